//! `course.toml`: an instructor's weights, hand-out text and overrides.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use course::StageSpec;
use serde::{Deserialize, Serialize};

use crate::rubric::Rubric;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CourseConfig {
    /// Markdown that is added to the hand-out's README.
    pub handout_text: String,
    /// By stage (`stage3`), then by criterion id.
    pub weights: BTreeMap<String, BTreeMap<String, u16>>,
    pub overrides: Vec<Override>,
}

/// A score that the instructor sets in place of the measured one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub student: String,
    pub stage: u32,
    pub score: u32,
    pub reason: String,
}

impl CourseConfig {
    pub fn load(path: &Path) -> Result<CourseConfig> {
        let text = fs::read_to_string(path)
            .with_context(|| format!("failed to read {}", path.display()))?;
        CourseConfig::parse(&text).with_context(|| format!("{} is invalid", path.display()))
    }

    fn parse(text: &str) -> Result<CourseConfig> {
        let config: CourseConfig = toml::from_str(text)?;
        for (key, weights) in &config.weights {
            let stage = StageSpec::all().iter().find(|stage| stage.get_package_name() == *key);
            let stage = stage.with_context(|| {
                format!("[weights.{key}] names no stage: write it like [weights.stage3]")
            })?;
            let criteria = config.load_rubric(stage).criteria;
            let ids: Vec<&str> = criteria.iter().map(|criterion| criterion.id.as_str()).collect();
            for id in weights.keys() {
                ensure!(
                    ids.contains(&id.as_str()),
                    "{key} has no criterion {id:?}, only {}",
                    ids.join(", ")
                );
            }
            ensure!(
                criteria.iter().any(|criterion| criterion.weight > 0),
                "every weight of {key} is 0"
            );
        }
        let mut seen = BTreeSet::new();
        for Override { student, stage, score, reason } in &config.overrides {
            let subject = format!("the override for {student:?} at stage {stage}");
            ensure!(StageSpec::find(*stage).is_some(), "{subject} names no stage");
            ensure!(*score <= 100, "{subject} has score {score}: give 0 to 100");
            ensure!(!reason.trim().is_empty(), "{subject} has an empty reason");
            ensure!(seen.insert((student, stage)), "{subject} is given twice");
        }
        Ok(config)
    }

    /// Returns the stage's rubric with this course's weights.
    pub fn load_rubric(&self, stage: &StageSpec) -> Rubric {
        let mut rubric = Rubric::load(stage);
        for criterion in &mut rubric.criteria {
            let weight = self
                .weights
                .get(&stage.get_package_name())
                .and_then(|weights| weights.get(&criterion.id));
            criterion.weight = weight.map_or(criterion.weight, |&weight| weight.into());
        }
        rubric
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const OVERRIDE: &str =
        "[[overrides]]\nstudent = 'a'\nstage = 3\nscore = 80\nreason = 'appeal'\n";

    #[rstest]
    #[case("late_penalty = 5", "unknown field `late_penalty`")]
    #[case("[weights.3]", "[weights.3] names no stage")]
    #[case("[weights.stage3]\nspeeed = 1", "no criterion \"speeed\", only ")]
    #[case("[weights.stage3]\nlookup-time = -1", "expected u16")]
    #[case(&OVERRIDE.replace("80", "101"), "give 0 to 100")]
    #[case(&OVERRIDE.replace("appeal", " "), "empty reason")]
    #[case(&OVERRIDE.replace("reason", "raeson"), "unknown field `raeson`")]
    #[case(&OVERRIDE.repeat(2), "given twice")]
    fn rejects_an_invalid_file(#[case] text: &str, #[case] expected: &str) {
        let error = format!("{:#}", CourseConfig::parse(text).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }

    #[test]
    fn accepts_a_byte_order_mark_and_crlf() {
        let text = format!("\u{feff}{}", OVERRIDE.replace('\n', "\r\n"));
        assert_eq!(CourseConfig::parse(&text).unwrap().overrides[0].score, 80);
    }
}
