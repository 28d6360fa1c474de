//! Grades one submission as Gradescope's autograder.

use std::env;
use std::path::Path;

use anyhow::{Context, Result};
use course::StageSpec;
use course::store::write_atomically;
use runner::{Profile, Toolchain};
use serde_json::{Value, json};

use crate::config::CourseConfig;
use crate::feedback::render_section;
use crate::grader::{Grader, Settings};
use crate::loader::Submission;
use crate::row::Row;
use crate::rubric::round_to_hundredths;
use crate::sandbox::SandboxMode;

const NOBODY_USER_ID: u32 = 65_534;

/// `autograder SUBMISSION RESULTS_FILE STAGE…`, run by root in the autograder's workspace.
pub fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let (submission_directory, results_file) = arguments
        .next()
        .zip(arguments.next())
        .context("usage: autograder SUBMISSION RESULTS_FILE STAGE…")?;
    let parse_stage = |number: String| StageSpec::find(number.parse().ok()?);
    let stages: Vec<&StageSpec> =
        arguments.map(parse_stage).collect::<Option<_>>().context("no such stage")?;
    let course = CourseConfig::load(Path::new("course.toml"))?;
    let settings = Settings { sandbox: SandboxMode::User(NOBODY_USER_ID), ..Settings::default() };
    let grader = Grader::new(settings, || {
        Toolchain::load_for_stages(Path::new("."), Profile::Debug, &stages)
    })?;

    let mut submission = Submission::default();
    let result = submission.add_from_disk("", Path::new(&submission_directory));
    submission.normalize_files();
    let submission = result.map(|()| submission);
    let mut rows = Vec::new();
    for stage in &stages {
        let (mut row, _) = grader.grade_stage(stage, &submission);
        row.apply_scoring(&course.load_rubric(stage), None);
        rows.push(row);
        // Gradescope reads whatever is there when its timeout kills this process.
        write_atomically(
            Path::new(&results_file),
            format!("{:#}\n", build_results(&stages, &rows)).as_bytes(),
        )?;
    }
    Ok(())
}

/// Returns `results.json`: a score out of 100, and a test for each stage. `rows` are the stages so far.
fn build_results(stages: &[&StageSpec], rows: &[Row]) -> Value {
    let scale_score = |score: u32| round_to_hundredths(f64::from(score) / stages.len() as f64);
    let describe_stage = |(index, stage): (usize, &&StageSpec)| {
        let row = rows.get(index);
        let unfinished =
            "The autograder was stopped before it graded this stage. Ask your instructor.";
        json!({
            "name": format!("Stage {}: {}", stage.number, stage.name),
            "score": scale_score(row.map_or(0, |row| row.score)),
            "max_score": scale_score(100),
            "status": if row.is_some_and(|row| row.passed) { "passed" } else { "failed" },
            "output": row.map_or(unfinished.to_owned(), render_section),
            // Any other format would interpret a student's output as markup.
            "output_format": "text",
            "visibility": "visible",
        })
    };
    let tests: Vec<Value> = stages.iter().enumerate().map(describe_stage).collect();
    json!({ "score": scale_score(rows.iter().map(|row| row.score).sum()), "tests": tests })
}
