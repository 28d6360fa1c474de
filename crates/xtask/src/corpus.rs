//! Attempts whose expected verdict is known, and the accuracy of verdicts on them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use course::StageSpec;
use judge::{Language, Verdict};

use crate::table::print_header;

pub struct LabelledAttempt {
    pub stage: &'static StageSpec,
    pub path: PathBuf,
    /// `pass`, or the mistake ids that are true of the attempt. `fail` also accepts no id.
    pub label: String,
}

/// Reads each `stageN/NAME.rs` in `directory` whose path contains `filter`.
pub fn load_attempts(directory: &Path, filter: &str) -> Result<Vec<LabelledAttempt>> {
    load_attempts_in(Language::Rust, directory, filter)
}

/// Like [`load_attempts`], for the files in `language`.
pub fn load_attempts_in(
    language: Language,
    directory: &Path,
    filter: &str,
) -> Result<Vec<LabelledAttempt>> {
    let mut attempts = Vec::new();
    for stage in StageSpec::all() {
        let stage_directory = directory.join(stage.get_package_name());
        if !stage_directory.is_dir() {
            continue;
        }
        for entry in fs::read_dir(stage_directory)? {
            let path = entry?.path();
            if Language::from_path(&path) == Some(language)
                && path.to_string_lossy().contains(filter)
            {
                attempts.push(LabelledAttempt { stage, label: read_label(&path)?, path });
            }
        }
    }
    ensure!(!attempts.is_empty(), "no attempt in {} matches {filter:?}", directory.display());
    attempts.sort_by_key(|attempt| (attempt.stage.number, attempt.path.clone()));
    Ok(attempts)
}

fn read_label(path: &Path) -> Result<String> {
    let source = fs::read_to_string(path)?;
    let label = source
        .lines()
        .next()
        .and_then(|line| line.trim_start_matches(['\u{feff}', '/', '#']).strip_prefix(" expect: "));
    let label = label.with_context(|| format!("{} lacks `// expect: …`", path.display()))?;
    Ok(label.to_owned())
}

impl LabelledAttempt {
    pub fn has_label(&self, word: &str) -> bool {
        self.label.split_whitespace().any(|accepted| accepted == word)
    }

    pub fn classify(&self, verdict: &Verdict) -> Outcome {
        match (self.has_label("pass"), verdict.passed, verdict.mistake()) {
            (true, true, _) => Outcome::TruePass,
            (true, false, _) => Outcome::FalseFailure,
            (false, true, _) => Outcome::FalsePass,
            _ if verdict.mistakes().any(|id| !self.has_label(id.as_str())) => Outcome::Misnamed,
            (false, false, Some(_)) => Outcome::Named,
            (false, false, None) if self.has_label("fail") => Outcome::Uncatalogued,
            (false, false, None) => Outcome::Unnamed,
        }
    }
}

/// How a verdict compares with the attempt's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    TruePass,
    Named,
    Uncatalogued,
    Unnamed,
    /// A hand-out passed an attempt that fails only checks which the hand-out omits.
    GradingOnly,
    Misnamed,
    FalsePass,
    FalseFailure,
}

impl Outcome {
    pub fn is_false_verdict(self) -> bool {
        matches!(self, Outcome::Misnamed | Outcome::FalsePass | Outcome::FalseFailure)
    }

    pub fn description(self) -> &'static str {
        match self {
            Outcome::TruePass => "right, and passed",
            Outcome::Named => "wrong, failed and named",
            Outcome::Uncatalogued => "wrong, uncatalogued, and failed with no id",
            Outcome::Unnamed => "wrong, catalogued, and failed but not named",
            Outcome::GradingOnly => "wrong, but only in checks that run in grading",
            Outcome::Misnamed => "MISNAMED",
            Outcome::FalsePass => "WRONG, BUT PASSED",
            Outcome::FalseFailure => "RIGHT, BUT FAILED",
        }
    }
}

/// The number of runs with each outcome.
#[derive(Default)]
pub struct OutcomeCounts(BTreeMap<Outcome, usize>);

impl OutcomeCounts {
    pub fn add(&mut self, outcome: Outcome) {
        *self.0.entry(outcome).or_default() += 1;
    }

    pub fn print(&self, title: &str) {
        print_header(&[title, "runs"]);
        for (outcome, count) in &self.0 {
            println!("| {} | {count} |", outcome.description());
        }
    }

    /// Fails on any false verdict, or if under `min_named_percent` of catalogued mistakes are named.
    pub fn verify(&self, min_named_percent: usize) -> Result<()> {
        ensure!(
            !self.0.keys().any(|outcome| outcome.is_false_verdict()),
            "some verdicts were false"
        );
        let [named, unnamed, omitted] = [Outcome::Named, Outcome::Unnamed, Outcome::GradingOnly]
            .map(|outcome| self.0.get(&outcome).copied().unwrap_or(0));
        let catalogued = named + unnamed + omitted;
        ensure!(
            100 * named >= min_named_percent * catalogued,
            "{named} of {catalogued} catalogued mistakes were named, below {min_named_percent}%"
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_outcomes(outcomes: &[Outcome]) -> OutcomeCounts {
        let mut tally = OutcomeCounts::default();
        outcomes.iter().for_each(|&outcome| tally.add(outcome));
        tally
    }

    #[test]
    fn verify_rejects_a_false_verdict() {
        for outcome in [Outcome::Misnamed, Outcome::FalsePass, Outcome::FalseFailure] {
            assert!(count_outcomes(&[Outcome::Named, outcome]).verify(0).is_err());
        }
    }

    #[test]
    fn verify_rejects_a_naming_rate_below_the_floor() {
        let tally = count_outcomes(&[Outcome::Named, Outcome::Unnamed, Outcome::Uncatalogued]);
        assert!(tally.verify(50).is_ok());
        assert!(tally.verify(51).is_err());
    }
}
