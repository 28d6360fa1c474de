//! Asks for a follow-up question, and checks it before it is shown.

use std::collections::BTreeSet;

use anyhow::Result;
use judge::Mistake;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::prompt::{ChatPrompt, TEMPLATES, parse_reply, truncate_text};
use super::rating::find_quotation;
use crate::parse::is_printable;
use crate::question::Question;
use crate::record::{Record, Report};

const MAX_WORDS: usize = 40;
const CODE_MARKERS: [&str; 14] =
    ["{", "}", "[", "]", ";", "=", "|", "::", "->", "&", "\\", "fn ", "def ", "://"];
/// Words are compared by this many leading letters, so that "moves" matches "moved".
const STEM_LENGTH: usize = 4;
const STOP_WORDS: &str = "about all and are because but can does each every for from has have how \
    into its not only own that the their them then there they this those was what when where which \
    why will with would you your";

/// Everything that the model is told. It has neither a reference nor a hidden case.
#[derive(Serialize)]
pub struct FollowUpContext {
    #[serde(skip_serializing_if = "Option::is_none")]
    candidate_code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    question: &'static str,
    candidate_answer: String,
    points_left_out: Vec<&'static str>,
    /// `None` if the follow-up is about the code.
    #[serde(skip)]
    open_question: Option<&'static Question>,
}

#[derive(Deserialize)]
struct FollowUpResponse {
    question: String,
}

/// The result of checking a reply.
#[derive(Debug, PartialEq)]
pub enum FollowUp {
    Accepted(String),
    /// Has the reason.
    Withheld(&'static str),
}

impl FollowUpContext {
    /// `question_id` is the open question that was just answered, or `None` for the code.
    pub fn new(record: &Record, question_id: Option<&str>) -> FollowUpContext {
        let report = record.submissions.last().map(|submission| &submission.report);
        let open_question = question_id.map(Question::get);
        let answer = question_id.and_then(|id| record.answers.get(id)).cloned().unwrap_or_default();
        let join_code = |report: &Report| Vec::from_iter(report.code.values().cloned()).join("\n");
        FollowUpContext {
            candidate_code: report.map(|report| truncate_text(&join_code(report)).to_owned()),
            verdict: report.map(|report| describe_verdict(record, report)),
            question: open_question
                .map_or("Write a consistent hash ring.", |question| &question.prompt),
            candidate_answer: truncate_text(&answer.text).to_owned(),
            points_left_out: open_question.map_or(Vec::new(), |question| {
                question.list_missed_points(&answer.suggested_points)
            }),
            open_question,
        }
    }

    pub fn create_prompt(&self) -> ChatPrompt {
        TEMPLATES.follow_up.create_prompt(
            self,
            "question",
            json!({ "type": "string", "maxLength": 240 }),
        )
    }

    /// Keeps only the first question in `reply`, so that no praise or statement is shown.
    pub fn check_reply(&self, reply: &str) -> Result<FollowUp> {
        // A server that ignores `response_format` may return the bare question.
        let is_bare = !reply.contains('{') && reply.contains('?');
        let text = if is_bare {
            reply.to_owned()
        } else {
            parse_reply::<FollowUpResponse>(reply)?.question
        };
        let Some(question) = extract_question(&text) else {
            return Ok(FollowUp::Withheld("it was not one short question"));
        };
        let reason = if text.contains("```") || contains_code(&question) {
            "it contained code"
        } else if self.is_answer_revealed(&question) {
            "it gave an answer away"
        } else if !self.is_grounded(&question) {
            "it had a figure, a name or a quotation that is not yours"
        } else if find_quotation(self.question, &question).is_some() {
            "it repeated the question"
        } else {
            return Ok(FollowUp::Accepted(question));
        };
        Ok(FollowUp::Withheld(reason))
    }

    /// Returns true if `text` matches the patterns of a point that was left out, or has at least
    /// half of the words that the point adds to the question and the answer.
    fn is_answer_revealed(&self, text: &str) -> bool {
        let Some(question) = self.open_question else { return false };
        let mut matched_points = question.analyze_answer(text).matched_points.into_iter();
        let known_stems = collect_stems(&format!("{} {}", self.question, self.candidate_answer));
        let stems = collect_stems(text);
        matched_points
            .any(|number| self.points_left_out.contains(&&*question.points[number - 1].text))
            || self.points_left_out.iter().any(|point| {
                let new_stems = &collect_stems(point) - &known_stems;
                let shared_count = new_stems.intersection(&stems).count();
                shared_count >= new_stems.len().clamp(1, 2) && 2 * shared_count >= new_stems.len()
            })
    }

    /// Returns true if each figure, identifier and quotation in `text` is one that the candidate
    /// has written or seen. Any other is either a hint or an invention.
    fn is_grounded(&self, text: &str) -> bool {
        let [code, verdict] =
            [&self.candidate_code, &self.verdict].map(|text| text.as_deref().unwrap_or_default());
        let source =
            [self.question, &self.candidate_answer, code, verdict].join("\n").to_lowercase();
        let source_words: BTreeSet<&str> = split_words(&source).collect();
        let is_specific = |word: &&str| {
            let is_camel_case = word.chars().skip(1).any(char::is_uppercase)
                && word.trim_end_matches('s').contains(char::is_lowercase);
            is_camel_case || word.contains(|c: char| c == '_' || c.is_ascii_digit())
        };
        let mut quotations = text.split(['"', '“', '”', '`']).skip(1).step_by(2);
        split_words(text)
            .filter(is_specific)
            .all(|word| source_words.contains(&*word.to_lowercase()))
            && quotations.all(|quotation| {
                source
                    .contains(&quotation.trim_end_matches(['.', ',', '?', '(', ')']).to_lowercase())
            })
    }
}

/// Omits `report.text`, whose counterexample is a hidden case.
fn describe_verdict(record: &Record, report: &Report) -> String {
    let mistake = report.mistake.as_deref().and_then(Mistake::find);
    let mut facts = vec![report.outcome.clone()];
    facts.extend(
        mistake.map(|mistake| mistake.translate(record.setup.language).headline.to_string()),
    );
    facts.extend(
        report.moved_percent.map(|percent| format!("a fourth node moved {percent:.1}% of keys")),
    );
    facts.extend(
        report.add_node_microseconds.map(|time| format!("adding a node took {time} microseconds")),
    );
    facts.join("; ")
}

/// Returns the first sentence of `text` that is a question, if it is short and printable.
fn extract_question(text: &str) -> Option<String> {
    let head = &text[..=text.find('?')?];
    let is_sentence_start = |(index, character): &(usize, char)| {
        let before = &head[..*index];
        before.ends_with('\n')
            || (character.is_uppercase() && (before.ends_with(". ") || before.ends_with("! ")))
    };
    let start = head.char_indices().rfind(is_sentence_start).map_or(0, |(index, _)| index);
    let words: Vec<&str> = head[start..].split_whitespace().collect();
    let question = words.join(" ");
    (question.chars().all(is_printable)
        && (2..=MAX_WORDS).contains(&words.len())
        && question.len() <= 8 * MAX_WORDS)
        .then_some(question)
}

/// Returns true if `text` has an operator, or a call with arguments other than `O(…)`.
fn contains_code(text: &str) -> bool {
    let is_call = |(index, _): (usize, &str)| {
        text[..index].ends_with(char::is_lowercase) && !text[index..].starts_with("()")
    };
    CODE_MARKERS.iter().any(|marker| text.contains(marker)) || text.match_indices('(').any(is_call)
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn collect_stems(text: &str) -> BTreeSet<String> {
    let text = text.to_lowercase();
    let words = split_words(&text).filter(|word| {
        word.len() > 2 && !STOP_WORDS.split(' ').any(|stop_word| stop_word == *word)
    });
    words.map(|word| word.trim_end_matches('s').chars().take(STEM_LENGTH).collect()).collect()
}
