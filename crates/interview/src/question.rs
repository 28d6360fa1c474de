//! The open questions, from `data/questions.toml`, and the analysis of typed answers to them.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::pattern::{Scope, Sentence, split_sentences};

/// The ids of the two questions that every round has.
pub const PLAN_ID: &str = "plan";
pub const TESTS_ID: &str = "tests";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Mid,
    Senior,
    Staff,
    Principal,
}

impl Level {
    pub const ALL: [Level; 4] = [Level::Mid, Level::Senior, Level::Staff, Level::Principal];

    pub fn name(self) -> &'static str {
        ["mid", "senior", "staff", "principal"][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub id: String,
    pub level: Level,
    pub topic: String,
    /// The id of the probe template that follows the question in a round.
    pub probe: String,
    pub prompt: String,
    /// The model answer.
    pub answer: String,
    pub points: Vec<KeyPoint>,
    #[serde(default)]
    false_claims: Vec<FalseClaim>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyPoint {
    pub text: String,
    patterns: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FalseClaim {
    pub id: String,
    /// The interviewer's correction.
    challenge: String,
    /// The ids of the questions in whose context the same words are true.
    #[serde(default)]
    except: Vec<String>,
    patterns: Vec<String>,
}

/// What the patterns recognise in a typed answer. It is a suggestion, and never affects a level.
#[derive(Debug)]
pub struct AnswerAnalysis {
    /// Key points, numbered from 1.
    pub matched_points: Vec<usize>,
    pub false_claims: Vec<&'static FalseClaim>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuestionBank {
    false_claims: Vec<FalseClaim>,
    questions: Vec<Question>,
}

static QUESTION_BANK: LazyLock<QuestionBank> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/questions.toml")).expect("questions.toml is valid")
});

impl Question {
    /// Returns every question but the two that every round has.
    pub fn list_follow_ups() -> impl Iterator<Item = &'static Question> {
        QUESTION_BANK
            .questions
            .iter()
            .filter(|question| ![PLAN_ID, TESTS_ID].contains(&&*question.id))
    }

    pub fn find(id: &str) -> Option<&'static Question> {
        QUESTION_BANK.questions.iter().find(|question| question.id == id)
    }

    /// Returns the question with an `id` from a record.
    /// A [`Store`](crate::Store) loads no record with an unknown one.
    pub(crate) fn get(id: &str) -> &'static Question {
        Question::find(id).expect("the record's questions are in the bank")
    }

    pub fn analyze_answer(&'static self, text: &str) -> AnswerAnalysis {
        let sentences = parse_statements(text);
        let points =
            self.points.iter().zip(1..).filter(|(point, _)| {
                sentences.iter().any(|sentence| point.matches_sentence(sentence))
            });
        let matched_points: Vec<usize> = points.map(|(_, number)| number).collect();
        let mut false_claims = FalseClaim::find_general(text);
        false_claims.retain(|claim| !claim.except.contains(&self.id));
        // An answer that makes every point often describes the mistake that the question's own
        // patterns look for, and a sentence that makes one is probably correct.
        if matched_points.len() < self.points.len() {
            let get_scope = |sentence: &Sentence| {
                let makes_point = self.points.iter().any(|point| point.matches_sentence(sentence));
                if makes_point { Scope::Sentence } else { Scope::Clauses }
            };
            false_claims.extend(
                self.false_claims
                    .iter()
                    .filter(|claim| claim.is_asserted_in(&sentences, get_scope)),
            );
        }
        AnswerAnalysis { matched_points, false_claims }
    }

    /// Returns the text of each key point whose number is not in `selected_points`.
    pub fn list_missed_points(&self, selected_points: &[usize]) -> Vec<&str> {
        let points =
            self.points.iter().zip(1..).filter(|(_, number)| !selected_points.contains(number));
        points.map(|(point, _)| point.text.as_str()).collect()
    }
}

impl FalseClaim {
    pub fn format_challenge(&self) -> String {
        format!("I have to push back on that. {}", self.challenge)
    }

    /// Returns the claims in `text` that are false of a ring, whatever the question was.
    pub(crate) fn find_general(text: &str) -> Vec<&'static FalseClaim> {
        let sentences = parse_statements(text);
        QUESTION_BANK
            .false_claims
            .iter()
            .filter(|claim| claim.is_asserted_in(&sentences, |_| Scope::Sentence))
            .collect()
    }

    fn is_asserted_in(
        &self,
        sentences: &[Sentence],
        get_scope: impl Fn(&Sentence) -> Scope,
    ) -> bool {
        sentences.iter().enumerate().any(|(index, sentence)| {
            // A rhetorical question, or a claim that the next sentence rejects, is not asserted.
            let is_withdrawn = sentences
                .get(index + 1)
                .is_some_and(|next| sentence.is_question || next.is_rejection());
            let scope = get_scope(sentence);
            !is_withdrawn
                && self.patterns.iter().any(|pattern| sentence.is_asserted(pattern, scope))
        })
    }
}

impl KeyPoint {
    fn matches_sentence(&self, sentence: &Sentence) -> bool {
        self.patterns.iter().any(|pattern| sentence.is_affirmed(pattern))
    }
}

/// Returns the sentences of `text`, or none if it is only a list of keywords.
fn parse_statements(text: &str) -> Vec<Sentence> {
    const MIN_KEYWORD_LIST_LENGTH: usize = 6;
    let whole_text = Sentence::parse(text);
    let is_keyword_list =
        whole_text.len() >= MIN_KEYWORD_LIST_LENGTH && !whole_text.matches("GRAMMAR");
    if is_keyword_list { Vec::new() } else { split_sentences(text) }
}
