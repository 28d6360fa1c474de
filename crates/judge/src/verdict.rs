//! The result of judging an attempt, as data.

use nanoserde::SerJson;

use crate::api::Api;
use crate::check::{Check, CheckId};
use crate::language::Language;
use crate::mistake::MistakeId;

#[derive(Clone, Debug, PartialEq, SerJson)]
pub struct Verdict {
    pub stage: u32,
    pub name: String,
    pub language: Language,
    /// True if every check ran and none failed.
    pub passed: bool,
    /// The seed of the random call sequences.
    pub seed: u64,
    pub checks: Vec<CheckResult>,
    /// The first mistake, or, if there is none, the first `todo!()`.
    pub failure: Option<Failure>,
    /// The mistakes that are independent of the first, then the `todo!()`s.
    pub other_failures: Vec<Failure>,
    /// The stage's lesson, measured on an attempt that passed.
    pub lesson: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, SerJson)]
pub struct CheckResult {
    pub id: CheckId,
    pub name: String,
    pub status: CheckStatus,
    /// The mistake that made the check fail, if it is known.
    pub mistake: Option<MistakeId>,
    /// Why the check was not assessed, or which test caught its mutant.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, SerJson)]
pub enum CheckStatus {
    #[nserde(rename = "passed")]
    Passed,
    #[nserde(rename = "failed")]
    Failed,
    /// The check reached a `todo!()`.
    #[nserde(rename = "todo")]
    Todo,
    /// The check found no fault, but could not run at full strength.
    #[nserde(rename = "not_assessed")]
    NotAssessed,
    /// The attempt's language lacks the feature that the check is about.
    #[nserde(rename = "not_applicable")]
    NotApplicable,
    /// An earlier check failed.
    #[nserde(rename = "waiting")]
    NotRun,
    /// A filter excluded the check.
    #[nserde(rename = "skipped")]
    Skipped,
}

#[derive(Clone, Debug, Default, PartialEq, SerJson)]
pub struct Failure {
    /// The mistake, if the evidence identifies one.
    pub mistake: Option<MistakeId>,
    /// What is wrong with the learner's tests. `mistake` is then a surviving mutant's.
    pub headline: Option<String>,
    /// `panic`, `hang` or `crash`, if the example's last call did not return.
    pub symptom: Option<MistakeId>,
    /// The function to write next, if the attempt stopped at a `todo!()`.
    pub todo: Option<String>,
    /// The smallest example, as lines of source code.
    pub example: Vec<String>,
    /// Whether the example is complete, and fails when it is pasted into a test.
    #[nserde(rename = "pastes")]
    pub is_runnable: bool,
    /// Sentences that add to the example.
    pub details: Vec<String>,
    /// Where the attempt panicked.
    pub location: Option<Location>,
    /// A diagram or a table that shows how the expected result is computed.
    pub drawing: Vec<String>,
    /// The last lines that the attempt printed during the example.
    #[nserde(rename = "printed")]
    pub output: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, SerJson)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl CheckResult {
    pub fn new(check: &Check, status: CheckStatus) -> CheckResult {
        let Check { id, name, .. } = check.clone();
        CheckResult { id, name, status, mistake: None, reason: None }
    }
}

impl Verdict {
    /// `failures` are in the order in which they are reported.
    pub fn new(api: &Api, seed: u64, checks: Vec<CheckResult>, failures: Vec<Failure>) -> Verdict {
        let is_clear = |status| {
            matches!(
                status,
                CheckStatus::Passed | CheckStatus::NotAssessed | CheckStatus::NotApplicable
            )
        };
        let mut failures = failures.into_iter();
        Verdict {
            stage: api.stage,
            name: api.stage_name.clone(),
            language: Language::Rust,
            passed: checks.iter().all(|check| is_clear(check.status)),
            seed,
            checks,
            failure: failures.next(),
            other_failures: failures.collect(),
            lesson: Vec::new(),
        }
    }

    /// Sets the language, and translates all prose except the attempt's own messages.
    pub fn translate(&mut self, language: Language) {
        self.language = language;
        let names = self.checks.iter_mut().map(|check| &mut check.name);
        names.chain(&mut self.lesson).for_each(|text| *text = language.translate(text));
        for failure in self.failure.iter_mut().chain(&mut self.other_failures) {
            if let Some(function) = &mut failure.todo {
                *function = match function.as_str() {
                    "new" | "with_virtual_nodes" => {
                        language.select([function.as_str(), "__init__", "constructor"]).to_owned()
                    }
                    name => language.translate(name),
                };
            }
            for detail in &mut failure.details {
                // The attempt's message follows a colon.
                let (prose, message) = detail.split_at(detail.find(": ").unwrap_or(detail.len()));
                *detail = language.translate(prose) + message;
            }
        }
    }

    pub fn to_json(&self) -> String {
        self.serialize_json()
    }

    /// The mistake that is explained.
    pub fn mistake(&self) -> Option<MistakeId> {
        self.failure.as_ref()?.mistake
    }

    /// Every mistake that was identified, starting with the one that is explained.
    pub fn mistakes(&self) -> impl Iterator<Item = MistakeId> {
        self.failure.iter().chain(&self.other_failures).filter_map(|failure| failure.mistake)
    }

    pub fn count_checks(&self, status: CheckStatus) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}
