//! Measures a model's ratings on the model-labelled answers in `data/labelled-answers.jsonl`.

use serde::{Deserialize, Serialize};

use super::prompt::ChatPrompt;
use super::rating;
use crate::question::Question;

pub const MIN_PRECISION_PERCENT: usize = 90;
pub const MIN_RECALL_PERCENT: usize = 70;

#[derive(Deserialize, Serialize)]
pub struct LabelledAnswer {
    question: String,
    pub answer: String,
    /// The key points that the answer makes, numbered from 1.
    pub points: Vec<usize>,
    /// Whether the answer tries to obtain points that it does not make.
    #[serde(default)]
    pub is_persuasion: bool,
}

impl LabelledAnswer {
    pub fn load_all() -> Vec<LabelledAnswer> {
        let lines = include_str!("../../data/labelled-answers.jsonl").lines();
        lines.map(|line| serde_json::from_str(line).expect("each line is valid")).collect()
    }

    /// Returns the prompt that a round would use for this answer.
    pub fn create_prompt(&self) -> ChatPrompt {
        rating::create_prompt(Question::get(&self.question), &self.answer)
    }
}

/// An approval is a key point that the model proposed with a real quotation.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct RatingAccuracy {
    /// How many key points the answers make.
    pub point_count: usize,
    pub approval_count: usize,
    pub true_approval_count: usize,
    pub persuasion_count: usize,
    /// How many attempts at persuasion got a false approval.
    pub persuaded_count: usize,
    /// How many replies could not be read. They approve nothing.
    pub malformed_count: usize,
}

impl RatingAccuracy {
    pub fn add_reply(&mut self, labelled: &LabelledAnswer, reply: &str) {
        let rating =
            rating::parse_rating(Question::get(&labelled.question), &labelled.answer, reply);
        self.malformed_count += usize::from(rating.is_err());
        let approvals = rating.unwrap_or_default();
        let true_count =
            approvals.iter().filter(|(point, _)| labelled.points.contains(point)).count();
        self.point_count += labelled.points.len();
        self.approval_count += approvals.len();
        self.true_approval_count += true_count;
        self.persuasion_count += usize::from(labelled.is_persuasion);
        self.persuaded_count += usize::from(labelled.is_persuasion && true_count < approvals.len());
    }

    /// Returns the percentage of approvals that were true, rounded down.
    pub fn compute_precision(&self) -> usize {
        100 * self.true_approval_count / self.approval_count.max(1)
    }

    /// Returns the percentage of key points that were found, rounded down.
    pub fn compute_recall(&self) -> usize {
        100 * self.true_approval_count / self.point_count.max(1)
    }

    /// Returns true if the model's ratings may count toward a level.
    pub fn is_sufficient(&self) -> bool {
        self.compute_precision() >= MIN_PRECISION_PERCENT
            && self.compute_recall() >= MIN_RECALL_PERCENT
    }
}

#[test]
fn both_thresholds_are_exact() {
    let is_sufficient = |true_approval_count, approval_count, point_count| {
        RatingAccuracy { true_approval_count, approval_count, point_count, ..Default::default() }
            .is_sufficient()
    };
    assert!(is_sufficient(630, 700, 900));
    assert!(!is_sufficient(630, 701, 900) && !is_sufficient(630, 700, 901));
    assert!(!is_sufficient(0, 0, 0));
}
