//! What an instructor's settings add to a hand-out or an autograder.

use anyhow::{Context, Error, Result};
use course::{FileTree, StageSpec};
use grader::CourseConfig;
use judge::Language;

use crate::carry::{TestPolicy, carry_forward};
use crate::stages::get_reference_attempt;

const SCORING_RULES: &str = "\
## Grading

Each stage is scored out of 100. A criterion is earned whole or not at all, and one
mistake costs one criterion. Code that does not compile earns nothing. Until a stage's
main behaviour works, only the criteria marked † can be earned.";

/// Appends the course's text and the rubric of each of `stages` to the hand-out's README.
pub fn add_course_material(files: &mut FileTree, stages: &[StageSpec], course: &CourseConfig) {
    let mut sections = vec![files.get_text("README.md").unwrap_or_default().trim_end().to_owned()];
    let text = course.handout_text.trim().replace("\r\n", "\n");
    sections.extend((!text.is_empty()).then_some(text));
    sections.push(SCORING_RULES.to_owned());
    for stage in stages {
        let rubric = course.load_rubric(stage);
        let mut table =
            format!("| stage {} criterion | points | requirement |\n|---|---|---|", stage.number);
        for criterion in &rubric.criteria {
            let marker = if criterion.standalone { " †" } else { "" };
            let points = rubric.get_max_points(criterion);
            table +=
                &format!("\n| `{}`{marker} | {points} | {} |", criterion.id, criterion.description);
        }
        sections.push(table);
    }
    files.insert("README.md", sections.join("\n\n") + "\n");
}

/// Adds the course's weights to an autograder. Overrides name students, so they are omitted.
pub fn add_weights(files: &mut FileTree, course: &CourseConfig) -> Result<()> {
    let weights = CourseConfig { weights: course.weights.clone(), ..CourseConfig::default() };
    files.insert("grader/course.toml", toml::to_string(&weights)?);
    Ok(())
}

/// Replaces the stub of `stage` with the reference of the stage that it builds on, plus stubs.
pub fn start_from_reference(files: &mut FileTree, stage: &StageSpec) -> Result<()> {
    let base = stage.builds_on.and_then(StageSpec::find).with_context(|| {
        format!("stage {} builds on no other, so omit --start-from-reference", stage.number)
    })?;
    let reference = get_reference_attempt(base, Language::Rust);
    let carried = carry_forward(&reference, base, stage, TestPolicy::Drop).map_err(Error::msg)?;
    files.insert_directory(&format!("katas/{}", stage.get_package_name()), carried.files);
    Ok(())
}
