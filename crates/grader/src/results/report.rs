//! One page for the class: the scores, each criterion's pass rate, and the most frequent mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use course::StageSpec;
use judge::{Mistake, MistakeId};
use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::grades::Grades;
use crate::row::{COMPILE_ERROR, Row};
use crate::rubric::{CriterionStatus, Rubric};
use crate::student::get_sort_key;

#[derive(Serialize)]
struct Section<'a> {
    number: u32,
    name: &'a str,
    student_count: usize,
    passed_count: usize,
    review_count: usize,
    /// Of the scores that need no review.
    median: Option<u32>,
    score_bands: Vec<Bar>,
    criteria: Vec<Bar>,
    mistakes: Vec<Bar>,
    /// Empty in the report without names.
    students: Vec<StudentRow<'a>>,
}

#[derive(Default, Serialize)]
struct Bar {
    label: String,
    count: usize,
    total: usize,
    headline: String,
    /// Alternating prose and code.
    explanation: Vec<String>,
}

#[derive(Serialize)]
struct StudentRow<'a> {
    name: String,
    feedback_path: &'a str,
    late: bool,
    passed: bool,
    has_verdict: bool,
    needs_review: bool,
    score: u32,
    override_reason: Option<&'a str>,
    mistake: &'a str,
    note: &'a str,
}

pub fn render_report(grades: &Grades, show_names: bool) -> Result<String> {
    let stages = grades.stages.iter().copied().filter_map(StageSpec::find);
    let sections: Vec<Section> =
        stages.map(|stage| summarize_stage(grades, stage, show_names)).collect();
    let values = context!(sections => Serde(&sections), show_names, confined => grades.confined);
    // The `.html` extension enables escaping.
    Ok(Environment::new().render_named_str("report.html", include_str!("report.html"), values)?)
}

fn summarize_stage<'a>(grades: &'a Grades, stage: &'a StageSpec, show_names: bool) -> Section<'a> {
    let rows: Vec<&Row> = grades.grades.iter().filter(|row| row.stage == stage.number).collect();
    let mut scores: Vec<u32> =
        rows.iter().filter(|row| !row.needs_review).map(|row| row.score).collect();
    scores.sort();
    let create_band = |(low, high)| Bar {
        label: if low == high { format!("{low}") } else { format!("{low} to {high}") },
        count: scores.iter().filter(|score| (low..=high).contains(*score)).count(),
        total: scores.len(),
        ..Bar::default()
    };
    let mut students: Vec<StudentRow> =
        rows.iter().filter(|_| show_names).map(|row| describe_student(row)).collect();
    students.sort_by_cached_key(|student| get_sort_key(&student.name));
    Section {
        number: stage.number,
        name: &stage.name,
        student_count: rows.len(),
        passed_count: rows.iter().filter(|row| row.passed).count(),
        review_count: rows.len() - scores.len(),
        median: (!scores.is_empty())
            .then(|| (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2),
        score_bands: [(100, 100), (75, 99), (50, 74), (25, 49), (1, 24), (0, 0)]
            .map(create_band)
            .into(),
        criteria: compute_pass_rates(&rows, &Rubric::load(stage)),
        mistakes: count_mistakes(&rows),
        students,
    }
}

fn describe_student(row: &Row) -> StudentRow<'_> {
    StudentRow {
        name: row.student.get_display_name(),
        feedback_path: &row.student.feedback_path,
        late: row.student.late,
        passed: row.passed,
        has_verdict: row.has_verdict(),
        needs_review: row.needs_review,
        score: row.score,
        override_reason: row.override_reason.as_deref(),
        mistake: &row.mistake,
        note: &row.note,
    }
}

/// The total of each bar is the number of attempts on which the criterion was assessed.
fn compute_pass_rates(rows: &[&Row], rubric: &Rubric) -> Vec<Bar> {
    let bars = rubric.criteria.iter().map(|criterion| {
        let results =
            rows.iter().flat_map(|row| &row.criteria).filter(|result| result.id == criterion.id);
        let assessed = results.filter(|result| result.status != CriterionStatus::NotAssessed);
        Bar {
            label: criterion.id.clone(),
            count: assessed.clone().filter(|result| result.is_earned()).count(),
            total: assessed.count(),
            headline: criterion.description.replace('`', ""),
            explanation: Vec::new(),
        }
    });
    bars.filter(|bar| bar.total > 0).collect()
}

fn count_mistakes(rows: &[&Row]) -> Vec<Bar> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.passed && row.has_verdict()) {
        *counts.entry(&row.mistake).or_default() += 1;
    }
    let total = counts.values().copied().max().unwrap_or(0);
    let create_bar = |(id, count): (&str, usize)| {
        let (headline, explanation) = match MistakeId::from_name(id).map(Mistake::from) {
            Some(mistake) => {
                (mistake.headline, format!("{} {}", mistake.what_it_is, mistake.why_it_matters))
            }
            None if id == COMPILE_ERROR => ("the code does not compile".into(), String::new()),
            None => ("unfinished, or wrong in another way".into(), String::new()),
        };
        let explanation = explanation.split_terminator('`').map(str::to_owned).collect();
        Bar { label: id.to_owned(), count, total, headline: headline.replace('`', ""), explanation }
    };
    let mut bars: Vec<Bar> = counts.into_iter().map(create_bar).collect();
    bars.sort_by_key(|bar| Reverse(bar.count));
    bars
}
