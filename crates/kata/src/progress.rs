//! `.kata/progress.toml`: the current stage, the last verdicts and the hints used.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use course::StageSpec;
use course::store::{self, CorruptFile, Versioned};
use serde::{Deserialize, Serialize};

use crate::invocation::get_program_name;
use crate::stage_files::has_stub;
use crate::stages;
use crate::terminal::{NEXT, apply_style, eprintln, wrap};
use crate::update::find_update_notice;
use crate::workspace::Workspace;

#[derive(Default, Deserialize, Serialize)]
pub struct Progress {
    /// The stage last opened or checked.
    #[serde(rename = "current")]
    pub current_stage: Option<u32>,
    #[serde(flatten)]
    stages: BTreeMap<String, StageProgress>,
}

impl Versioned for Progress {}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct StageProgress {
    /// How many of the hints in the stage's `hints.toml` have been shown.
    #[serde(rename = "hints")]
    pub hint_count: usize,
    pub hinted_mistakes: Vec<String>,
    /// The fingerprint of the source that `kata hint` last checked.
    pub hint_fingerprint: Option<String>,
    #[serde(rename = "saw_solution")]
    pub solution_viewed: bool,
    #[serde(rename = "checked")]
    pub last_verdict: Option<VerdictRecord>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct VerdictRecord {
    /// Identifies the source that was judged.
    #[serde(rename = "code")]
    pub fingerprint: String,
    /// Identifies the suite that judged it. Optional in the file.
    #[serde(rename = "suite")]
    pub suite_digest: Option<String>,
    pub passed: bool,
    pub mistake: Option<String>,
}

impl Progress {
    /// Loads the file. A corrupt one is moved aside, with a warning on stderr.
    pub fn load(workspace: &Workspace) -> Result<Progress> {
        match store::load(&get_path(workspace)) {
            Err(error) if error.is::<CorruptFile>() => {
                if let Some(warning) = recover_corrupt_file(workspace)? {
                    eprintln!("{warning}");
                }
                Ok(store::load(&get_path(workspace))?.unwrap_or_default())
            }
            result => Ok(result?.unwrap_or_default()),
        }
    }

    /// Applies `modify` to the file under the workspace lock.
    pub fn update<T>(workspace: &Workspace, modify: impl FnOnce(&mut Progress) -> T) -> Result<T> {
        // Recovery takes the lock, so it must come first.
        Progress::load(workspace)?;
        let _lock_guard = workspace.lock()?;
        let mut progress = store::load(&get_path(workspace))?.unwrap_or_default();
        let result = modify(&mut progress);
        store::save(&get_path(workspace), &progress)?;
        Ok(result)
    }

    pub fn get_stage(&self, stage: &StageSpec) -> StageProgress {
        self.stages.get(&stage.get_package_name()).cloned().unwrap_or_default()
    }

    pub fn get_stage_mut(&mut self, stage: &StageSpec) -> &mut StageProgress {
        self.stages.entry(stage.get_package_name()).or_default()
    }
}

/// Moves the file aside if it is corrupt, and returns the warning to display.
pub fn recover_corrupt_file(workspace: &Workspace) -> Result<Option<String>> {
    let (path, _lock_guard) = (get_path(workspace), workspace.lock()?);
    let error = match store::load::<Progress>(&path) {
        Err(error) if error.is::<CorruptFile>() => error,
        result => return result.map(|_| None),
    };
    fs::rename(&path, path.with_extension("damaged.toml"))
        .with_context(|| format!("failed to rename {}", path.display()))?;
    let cause = error.root_cause().to_string();
    Ok(Some(wrap(&format!(
        "{}: .kata/progress.toml is corrupt ({}), so it was renamed to \
         .kata/progress.damaged.toml. Your code is unchanged. Hint counts are reset, and a check \
         restores each pass.",
        apply_style(NEXT, "warning"),
        judge::escape_controls(cause.lines().next().unwrap_or_default())
    ))))
}

/// Returns the stage last opened or checked. If there is none, returns the last stage that has
/// the learner's code in it, or else the first.
pub fn get_current_stage(workspace: &Workspace) -> Result<&'static StageSpec> {
    let recorded_number = Progress::load(workspace)?.current_stage;
    if let Some(stage) = workspace.list_stages().find(|stage| Some(stage.number) == recorded_number)
    {
        return Ok(stage);
    }
    for stage in workspace.list_stages().rev() {
        if !has_stub(&workspace.scan_stage(stage)?, stage, workspace.language) {
            return Ok(stage);
        }
    }
    workspace.list_stages().next().with_context(|| {
        format!("katas/ has no stage in it: `{} reset 1` writes the first", get_program_name())
    })
}

pub fn set_current_stage(workspace: &Workspace, stage: &StageSpec) -> Result<()> {
    Progress::update(workspace, |progress| progress.current_stage = Some(stage.number))
}

/// Returns the stage that the command line names, or else the current one.
pub fn select_stage(
    workspace: &Workspace,
    requested_stage: Option<&'static StageSpec>,
) -> Result<&'static StageSpec> {
    let Some(stage) = requested_stage else { return get_current_stage(workspace) };
    stages::require_support(stage, workspace.language)?;
    ensure!(
        workspace.get_stage_directory(stage).is_dir(),
        "this workspace has no katas/{}{}",
        stage.get_package_name(),
        find_update_notice(workspace).map(|notice| format!(". {notice}")).unwrap_or_default()
    );
    Ok(stage)
}

fn get_path(workspace: &Workspace) -> PathBuf {
    workspace.get_state_directory().join("progress.toml")
}
