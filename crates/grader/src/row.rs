//! One student's grade for one stage.

use judge::{CheckStatus, RenderOptions, Verdict, escape_controls};
use serde::{Deserialize, Serialize};

use crate::config::Override;
use crate::rubric::{CriterionResult, Rubric};
use crate::student::Student;

pub const COMPILE_ERROR: &str = "compile-error";
const MAX_DIAGNOSTIC_LINES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    #[serde(flatten)]
    pub student: Student,
    pub stage: u32,
    /// The verdict, which no weight or override changes.
    pub passed: bool,
    /// Out of 100: the override if there is one, and otherwise `measured_score`.
    pub score: u32,
    pub measured_score: u32,
    pub override_reason: Option<String>,
    /// A mistake id, [`COMPILE_ERROR`], a [`ReviewReason`], or empty.
    pub mistake: String,
    pub note: String,
    /// True if `score` is a placeholder that the instructor must review.
    pub needs_review: bool,
    /// The graded crate root, within the submission.
    pub source: Option<String>,
    pub seed: u64,
    /// Empty if no check ran, or if the row was scored before there were rubrics.
    pub criteria: Vec<CriterionResult>,
    /// The rendered verdict, or rustc's diagnostics. Format 1 has it only in the feedback file.
    pub details: Option<String>,
}

/// Why there is no verdict.
#[derive(Clone, Copy)]
pub enum ReviewReason {
    NoSource,
    Unclear,
    Unreadable,
    OverLimit,
    /// The machine or the sandbox failed.
    NoVerdict,
}

impl ReviewReason {
    const ALL: [ReviewReason; 5] =
        [Self::NoSource, Self::Unclear, Self::Unreadable, Self::OverLimit, Self::NoVerdict];

    fn as_str(self) -> &'static str {
        match self {
            Self::NoSource => "no-source",
            Self::Unclear => "unclear",
            Self::Unreadable => "unreadable",
            Self::OverLimit => "over-limit",
            Self::NoVerdict => "no-verdict",
        }
    }
}

impl Row {
    pub(crate) fn from_verdict(verdict: &Verdict, rubric: &Rubric) -> Row {
        let mut row = Row {
            passed: verdict.passed,
            mistake: verdict.mistake().map(|id| id.to_string()).unwrap_or_default(),
            criteria: rubric.assess_verdict(verdict),
            details: Some(judge::render(verdict, RenderOptions::default())),
            ..Row::default()
        };
        let checks = || verdict.checks.iter();
        if let Some(check) = checks().find(|check| check.status == CheckStatus::Failed) {
            row.add_note(&format!("first failed check: {}", check.name));
        }
        if verdict.count_checks(CheckStatus::Todo) > 0 {
            row.add_note("unfinished: it reached a todo!()");
        } else if !rubric.meets_baseline(verdict) {
            row.add_note("little partial credit, because the stage's main behaviour does not work");
        }
        for check in checks().filter(|check| check.status == CheckStatus::NotAssessed) {
            row.add_note(&format!(
                "not assessed: {}",
                check.reason.as_ref().unwrap_or(&check.name)
            ));
        }
        row.apply_scoring(rubric, None);
        row
    }

    pub(crate) fn from_compile_error(diagnostics: &str) -> Row {
        let lines = diagnostics.lines().take(MAX_DIAGNOSTIC_LINES);
        let details = Some(lines.map(|line| escape_controls(line) + "\n").collect());
        let mut row = Row { mistake: COMPILE_ERROR.to_owned(), details, ..Row::default() };
        let first_error = diagnostics.lines().find(|line| line.starts_with("error")).unwrap_or("");
        row.add_note(&format!(
            "does not compile: {}",
            String::from_iter(first_error.chars().take(200))
        ));
        row
    }

    pub(crate) fn for_review(reason: ReviewReason, note: &str) -> Row {
        let (mistake, details) = (reason.as_str().to_owned(), Some(String::new()));
        Row { mistake, note: escape_controls(note), needs_review: true, details, ..Row::default() }
    }

    pub(crate) fn add_note(&mut self, note: &str) {
        let note = escape_controls(note);
        if !self.note.contains(&note) {
            self.note += if self.note.is_empty() { "" } else { "; " };
            self.note += &note;
        }
    }

    pub fn has_verdict(&self) -> bool {
        !ReviewReason::ALL.iter().any(|reason| reason.as_str() == self.mistake)
    }

    /// Returns true if the score is the percentage of checks passed, as format 1 computed it.
    pub fn predates_rubric(&self) -> bool {
        self.criteria.is_empty() && self.has_verdict() && self.mistake != COMPILE_ERROR
    }

    /// Recomputes the score with the weights of `rubric`, and sets or removes the override.
    pub(crate) fn apply_scoring(&mut self, rubric: &Rubric, score_override: Option<&Override>) {
        if let Some(score) = rubric.assign_points(&mut self.criteria) {
            self.measured_score = score;
        }
        self.score = score_override.map_or(self.measured_score, |entry| entry.score);
        self.override_reason = score_override.map(|entry| escape_controls(&entry.reason));
        self.needs_review = !self.has_verdict() && score_override.is_none();
    }
}

/// Splits `rows`, which are sorted by student, into each student's rows.
pub fn group_by_student(rows: &[Row]) -> impl Iterator<Item = &[Row]> + Clone {
    rows.chunk_by(|left, right| left.student.label == right.student.label)
}
