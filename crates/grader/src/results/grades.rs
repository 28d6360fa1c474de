//! `grades.json`, from which every other result is generated.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Result, ensure};
use course::store::{self, Document, Versioned};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::config::CourseConfig;
use crate::row::Row;

pub const GRADES_FILE: &str = "grades.json";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grades {
    /// The version of the last run.
    pub kata_version: String,
    /// The default for the next run.
    pub seed: u64,
    /// False if any run was without the sandbox.
    pub confined: bool,
    pub stages: Vec<u32>,
    /// The `course.toml` that was last given.
    pub course: CourseConfig,
    /// Sorted by student, then by stage.
    pub grades: Vec<Row>,
}

impl Versioned for Grades {
    const MIGRATIONS: &'static [fn(&mut Document)] = &[add_rubric_fields];
}

impl Grades {
    /// Returns `None` if `directory` has no grades.
    pub fn load(directory: &Path) -> Result<Option<Grades>> {
        let Some(mut grades) = store::load::<Grades>(&directory.join(GRADES_FILE))? else {
            return Ok(None);
        };
        for row in &mut grades.grades {
            let path = Path::new(&row.student.feedback_path);
            ensure!(
                path.starts_with("feedback")
                    && path.components().all(|part| matches!(part, Component::Normal(_))),
                "{GRADES_FILE} has the feedback path {path:?}, which is outside feedback/"
            );
            // A deleted feedback file loses only the details.
            if row.details.is_none()
                && let Ok(text) = fs::read_to_string(directory.join(path))
            {
                row.details = extract_details(&text.replace('\r', ""), row.stage);
            }
        }
        Ok(Some(grades))
    }
}

fn add_rubric_fields(document: &mut Document) {
    let seed = document.get("seed").cloned();
    let mut stages = Vec::new();
    let rows = document.get_mut("grades").and_then(Value::as_array_mut).into_iter().flatten();
    for row in rows.filter(|row| row.is_object()) {
        stages.extend(row["stage"].as_u64());
        let note = row["note"].as_str().unwrap_or("");
        row["late"] = json!(note == "late" || note.ends_with("; late"));
        row["download_name"] = row["student"].clone();
        row["measured_score"] = row["score"].clone();
        row["seed"] = json!(seed);
        row["criteria"] = json!([]);
    }
    stages.sort();
    stages.dedup();
    document.extend([("stages".to_owned(), json!(stages)), ("course".to_owned(), json!({}))]);
}

/// Returns the text after a stage's heading block in a feedback file of format 1.
fn extract_details(feedback: &str, stage: u32) -> Option<String> {
    let (_, section) = feedback.split_once(&format!("\n\nStage {stage}: "))?;
    let (_, rest) = section.split_once("\n\n")?;
    let is_heading = |line: &&str| {
        let number = line.strip_prefix("Stage ").and_then(|rest| rest.split_once(": "));
        number.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    };
    let lines: Vec<&str> = rest.lines().take_while(|line| !is_heading(line)).collect();
    Some(lines.join("\n").trim_end().to_owned() + "\n")
}
