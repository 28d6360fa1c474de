//! Whether a recorded verdict still applies to a stage's source and to this program's suite.

use std::sync::LazyLock;

use anyhow::Result;
use course::{FileTree, StageSpec};
use judge::Language;
use md5::{Digest, Md5};

use crate::generator::get_engine_sources;
use crate::progress::{Progress, VerdictRecord};
use crate::stage_files::{has_stub, is_editor_backup};
use crate::workspace::Workspace;

/// A digest of the embedded source that decides a verdict.
static SUITE_DIGEST: LazyLock<String> = LazyLock::new(|| compute_digest(&[get_engine_sources()]));

#[derive(Clone, Debug, PartialEq)]
pub enum StageStatus {
    Untouched,
    Unchecked(UncheckedReason),
    Failing { mistake: Option<String> },
    Passed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum UncheckedReason {
    NoVerdict,
    SourceChangedSincePass,
    SuiteChanged,
}

impl StageStatus {
    /// Derives the status from the recorded verdict, without compiling.
    pub fn load(workspace: &Workspace, stage: &StageSpec) -> Result<StageStatus> {
        let last_verdict = Progress::load(workspace)?.get_stage(stage).last_verdict;
        if has_stub(&workspace.scan_stage(stage)?, stage, workspace.language) {
            return Ok(StageStatus::Untouched);
        }
        let Some(verdict) = last_verdict else {
            return Ok(StageStatus::Unchecked(UncheckedReason::NoVerdict));
        };
        let is_same_source = verdict.fingerprint == compute_fingerprint(workspace, stage)?;
        let is_same_suite = verdict.suite_digest.as_ref() == Some(&SUITE_DIGEST);
        Ok(match (is_same_source, is_same_suite, verdict.passed) {
            (false, _, true) => StageStatus::Unchecked(UncheckedReason::SourceChangedSincePass),
            (false, _, false) => StageStatus::Unchecked(UncheckedReason::NoVerdict),
            (true, false, _) => StageStatus::Unchecked(UncheckedReason::SuiteChanged),
            (true, true, true) => StageStatus::Passed,
            (true, true, false) => StageStatus::Failing { mistake: verdict.mistake },
        })
    }
}

/// Returns the first stage after `stage` that has not passed, wrapping around to the earlier ones.
pub fn find_unpassed_stage(
    workspace: &Workspace,
    stage: &StageSpec,
) -> Result<Option<&'static StageSpec>> {
    let later = workspace.list_stages().filter(|other| other.number > stage.number);
    for other in later.chain(workspace.list_stages().filter(|other| other.number < stage.number)) {
        if StageStatus::load(workspace, other)? != StageStatus::Passed {
            return Ok(Some(other));
        }
    }
    Ok(None)
}

/// Returns the stages whose current source was last judged by another release's suite.
pub fn list_outdated_verdicts(workspace: &Workspace) -> Result<Vec<&'static StageSpec>> {
    let progress = Progress::load(workspace)?;
    let has_old_verdict = |stage: &&StageSpec| {
        let verdict = progress.get_stage(stage).last_verdict;
        verdict.is_some_and(|verdict| verdict.suite_digest.as_ref() != Some(&SUITE_DIGEST))
    };
    let mut stages = Vec::new();
    for stage in workspace.list_stages().filter(has_old_verdict) {
        let status = StageStatus::load(workspace, stage)?;
        let is_outdated = status == StageStatus::Unchecked(UncheckedReason::SuiteChanged);
        stages.extend(is_outdated.then_some(stage));
    }
    Ok(stages)
}

/// Records a verdict on the source that had `fingerprint` when the check started. If that source
/// has changed since, the judged version is unknown, so the record is cleared instead.
pub fn record_verdict(
    workspace: &Workspace,
    stage: &StageSpec,
    fingerprint: &str,
    passed: bool,
    mistake: Option<String>,
) -> Result<()> {
    let record = (compute_fingerprint(workspace, stage)? == fingerprint).then(|| VerdictRecord {
        fingerprint: fingerprint.to_owned(),
        suite_digest: Some(SUITE_DIGEST.clone()),
        passed,
        mistake,
    });
    Progress::update(workspace, |progress| progress.get_stage_mut(stage).last_verdict = record)
}

/// Returns a digest of the learner's files that the verdict on `stage` depends on.
pub fn compute_fingerprint(workspace: &Workspace, stage: &StageSpec) -> Result<String> {
    let affects_verdict = |path: &str| {
        if workspace.language != Language::Rust {
            return path == workspace.language.source_path();
        }
        let is_learner_test = path.starts_with("tests/") && path != "tests/check.rs";
        !is_learner_test && path != "README.md" && !is_editor_backup(path)
    };
    let mut stages = vec![stage];
    let mut trees = Vec::new();
    while let Some(stage) = stages.get(trees.len()) {
        let files = workspace.scan_stage(stage)?.filter(affects_verdict);
        // A stage can use another's code through a path dependency or `#[path]`.
        for (_, contents) in files.iter() {
            for suffix in String::from_utf8_lossy(contents).split("../stage").skip(1) {
                let digits = suffix.split(|character: char| !character.is_ascii_digit()).next();
                if let Some(dependency) =
                    digits.and_then(|digits| StageSpec::find(digits.parse().ok()?))
                    && stages.iter().all(|stage| stage.number != dependency.number)
                {
                    stages.push(dependency);
                }
            }
        }
        trees.push(files);
    }
    Ok(compute_digest(&trees))
}

fn compute_digest(trees: &[FileTree]) -> String {
    let mut digest = Md5::new();
    for (path, contents) in trees.iter().flat_map(FileTree::iter) {
        digest.update(format!("{path} {}\n", contents.len()));
        digest.update(contents);
    }
    runner::format_digest(digest)
}
