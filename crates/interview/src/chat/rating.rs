//! Asks which key points an answer made, and keeps those whose quotation is in the answer.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::prompt::{ChatPrompt, TEMPLATES, parse_reply, truncate_text};
use crate::question::Question;

/// A shorter quotation is evidence only if it is a whole clause, such as "No".
const MIN_QUOTATION_WORDS: usize = 2;
const PUNCTUATION: [char; 7] = ['.', ',', ';', ':', '!', '?', '…'];

#[derive(Serialize)]
struct Input<'a> {
    question: &'a str,
    key_points: BTreeMap<usize, &'a str>,
    candidate_answer: &'a str,
}

#[derive(Deserialize)]
struct RatingResponse {
    points: Vec<ProposedPoint>,
}

#[derive(Deserialize)]
struct ProposedPoint {
    point: usize,
    quotation: Option<String>,
}

pub fn create_prompt(question: &Question, answer: &str) -> ChatPrompt {
    let key_points = (1..).zip(question.points.iter().map(|point| &*point.text)).collect();
    let input =
        Input { question: &question.prompt, key_points, candidate_answer: truncate_text(answer) };
    let proposal = json!({
        "type": "object",
        "properties": {
            "point": { "type": "integer", "enum": Vec::from_iter(1..=question.points.len()) },
            "quotation": { "type": "string", "maxLength": 200 },
        },
        "required": ["point", "quotation"],
        "additionalProperties": false,
    });
    let schema = json!({ "type": "array", "items": proposal, "maxItems": question.points.len() });
    TEMPLATES.rating.create_prompt(&input, "points", schema)
}

/// Returns each key point that `reply` proposes with evidence, and those words of `answer`.
pub fn parse_rating(
    question: &Question,
    answer: &str,
    reply: &str,
) -> Result<Vec<(usize, String)>> {
    let proposals = parse_reply::<RatingResponse>(reply)?.points.into_iter();
    let points: BTreeMap<usize, String> = proposals
        .filter(|proposal| (1..=question.points.len()).contains(&proposal.point))
        .filter_map(|proposal| {
            Some((proposal.point, find_quotation(answer, &proposal.quotation?)?))
        })
        .collect();
    Ok(points.into_iter().collect())
}

/// Returns the words of `text` that `quotation` repeats, whatever their case and outer punctuation.
pub(super) fn find_quotation(text: &str, quotation: &str) -> Option<String> {
    let normalize = |word: &str| {
        let is_outer = |c: char| PUNCTUATION.contains(&c) || "\"“”'()`".contains(c);
        word.replace('’', "'").trim_matches(is_outer).to_lowercase()
    };
    let expected: Vec<String> = quotation.split_whitespace().map(normalize).collect();
    let is_clause =
        || text.split(PUNCTUATION).any(|clause| [normalize(clause.trim())] == *expected);
    let word_count = expected.iter().filter(|word| !word.is_empty()).count();
    if word_count == 0 || (word_count < MIN_QUOTATION_WORDS && !is_clause()) {
        return None;
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_match =
        |window: &&[&str]| window.iter().map(|word| normalize(word)).eq(expected.iter().cloned());
    Some(words.windows(expected.len()).find(is_match)?.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_must_be_consecutive_whole_words_of_the_answer() {
        let answer = "No. It’s unbalanced,\nas h%3 != h%4 (mostly).";
        let find = |quotation| find_quotation(answer, quotation);
        assert_eq!(find("\"it's unbalanced as\"").unwrap(), "It’s unbalanced, as");
        assert_eq!(find("no").unwrap(), "No.");
        for quotation in ["", " . . ", "as", "balanced, as", "h%3 == h%4", "It's as", "mostly so"] {
            assert_eq!(find(quotation), None, "{quotation:?}");
        }
    }
}
