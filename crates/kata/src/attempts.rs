//! Saved attempts. Every change to a stage's directory goes through this module, which first
//! saves any code that the change would lose.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use course::store::{self, CorruptFile, Versioned};
use course::{FileTree, StageSpec};
use serde::{Deserialize, Serialize};

use crate::invocation::get_program_name;
use crate::progress::{Progress, StageProgress};
use crate::release::{ReleaseRecord, compute_file_digest};
use crate::stage_directory::{DirectoryTransaction, copy_files, read_regular_file};
use crate::workspace::Workspace;

const BRIEF_PATH: &str = "README.md";

/// `.kata/attempts/NUMBER`, which holds `attempt.toml` and a copy of the stage's directory.
pub struct SavedAttempt {
    pub number: u32,
    pub stage: &'static StageSpec,
    /// `None` if `attempt.toml` is missing or corrupt. The code can be restored without it.
    pub metadata: Option<AttemptMetadata>,
    stage_directory: PathBuf,
}

#[derive(Deserialize, Serialize)]
pub struct AttemptMetadata {
    /// The subcommand that replaced the code.
    #[serde(rename = "before")]
    pub command: String,
    /// A Unix timestamp in seconds.
    saved_at: u64,
    /// The hints that the attempt had used. Optional in the file.
    progress: Option<StageProgress>,
}

impl Versioned for AttemptMetadata {}

impl AttemptMetadata {
    pub fn get_age(&self) -> Duration {
        get_unix_time().saturating_sub(Duration::from_secs(self.saved_at))
    }
}

/// Writes `new_files` into the directory of `stage`, and removes its other files for which
/// `should_remove` returns true. If that saves an attempt, returns a message with its number.
/// Files equal to those in `generated_files` need no saving.
pub fn replace_stage(
    workspace: &Workspace,
    stage: &StageSpec,
    new_files: &FileTree,
    should_remove: impl Fn(&str) -> bool,
    generated_files: &FileTree,
    command: &str,
) -> Result<Option<String>> {
    let write_files = |staging_directory: &Path| new_files.write(staging_directory);
    replace_files(workspace, stage, write_files, should_remove, generated_files, command)
}

/// Like [`replace_stage`], with the files and the hint count of `attempt`. The current brief
/// stays, unless the attempt has one that the learner edited.
pub fn restore_attempt(workspace: &Workspace, attempt: &SavedAttempt) -> Result<Option<String>> {
    let record = ReleaseRecord::load(&workspace.root)?;
    let write_files = |staging_directory: &Path| {
        copy_files(&attempt.stage_directory, staging_directory)?;
        delete_generated_brief(staging_directory, |contents| record.is_generated(contents))
    };
    let should_remove = |path: &str| path != BRIEF_PATH;
    let no_files = FileTree::default();
    let message =
        replace_files(workspace, attempt.stage, write_files, should_remove, &no_files, "restore")?;
    if let Some(AttemptMetadata { progress: Some(saved), .. }) = &attempt.metadata {
        Progress::update(workspace, |progress| {
            let progress = progress.get_stage_mut(attempt.stage);
            progress.hint_count = saved.hint_count;
            progress.hinted_mistakes = saved.hinted_mistakes.clone();
            progress.solution_viewed |= saved.solution_viewed;
        })?;
    }
    Ok(message)
}

fn replace_files(
    workspace: &Workspace,
    stage: &StageSpec,
    write_files: impl FnOnce(&Path) -> Result<()>,
    should_remove: impl Fn(&str) -> bool,
    generated_files: &FileTree,
    command: &str,
) -> Result<Option<String>> {
    // Loading can take the lock, so it must come first.
    let progress = Progress::load(workspace)?.get_stage(stage);
    let _lock_guard = workspace.lock()?;
    let record = ReleaseRecord::load(&workspace.root)?;
    let initial_files = stage.generate_files(workspace.language);
    let is_generated = |contents: &[u8]| {
        let digest = compute_file_digest(contents);
        let mut files = initial_files.iter().chain(generated_files.iter());
        record.is_generated(contents) || files.any(|(_, it)| compute_file_digest(it) == digest)
    };
    let directory = workspace.get_stage_directory(stage);
    let staging_directory = tempfile::tempdir_in(workspace.get_state_directory())?;
    write_files(staging_directory.path())?;
    let replacement =
        DirectoryTransaction::plan(&directory, staging_directory.path(), should_remove)?;
    if replacement.displaced_paths.is_empty() {
        return replacement.add_new_files().map(|()| None);
    }

    // The learner can save at any time, so only the moved files tell if the attempt is needed.
    let (number, attempt_directory) = save_attempt(workspace, stage, command, progress)
        .context("failed to save your code in .kata/attempts, so nothing was changed")?;
    let saved_directory = attempt_directory.join(stage.get_package_name());
    replacement.move_displaced_files(&saved_directory)?;
    replacement.add_new_files()?;
    let is_disposable = |path: &PathBuf| {
        read_regular_file(&saved_directory.join(path)).is_some_and(|(it, _)| is_generated(&it))
    };
    if replacement.displaced_paths.iter().all(is_disposable) {
        fs::remove_dir_all(&attempt_directory)
            .with_context(|| format!("failed to delete {}", attempt_directory.display()))?;
        return Ok(None);
    }
    delete_generated_brief(&saved_directory, is_generated)?;
    Ok(Some(format!(
        "Your katas/{} is saved in .kata/attempts/{number}. `{} restore {number}` restores it.",
        stage.get_package_name(),
        get_program_name()
    )))
}

/// An attempt that kept an unedited brief would restore the rules of an earlier release.
fn delete_generated_brief(directory: &Path, is_generated: impl Fn(&[u8]) -> bool) -> Result<()> {
    let path = directory.join(BRIEF_PATH);
    if read_regular_file(&path).is_some_and(|(contents, _)| is_generated(&contents)) {
        fs::remove_file(&path).with_context(|| format!("failed to delete {}", path.display()))?;
    }
    Ok(())
}

/// Returns the saved attempts, oldest first.
pub fn list_attempts(workspace: &Workspace) -> Result<Vec<SavedAttempt>> {
    let root = get_attempts_directory(workspace);
    let mut attempts = Vec::new();
    for number in store::list_numbered_entries(&root)? {
        let directory = root.join(number.to_string());
        let metadata = match store::load(&directory.join("attempt.toml")) {
            Err(error) if error.is::<CorruptFile>() => None,
            result => result?,
        };
        let stage =
            StageSpec::all().iter().find(|stage| directory.join(stage.get_package_name()).is_dir());
        attempts.extend(stage.map(|stage| {
            let stage_directory = directory.join(stage.get_package_name());
            SavedAttempt { number, stage, metadata, stage_directory }
        }));
    }
    Ok(attempts)
}

/// Copies the directory of `stage` into a new attempt, and returns its number and directory.
fn save_attempt(
    workspace: &Workspace,
    stage: &StageSpec,
    command: &str,
    progress: StageProgress,
) -> Result<(u32, PathBuf)> {
    let root = get_attempts_directory(workspace);
    let number = store::find_next_number(&root)?;
    // The rename makes the attempt appear complete or not at all.
    fs::create_dir_all(&root)?;
    let temporary_directory = tempfile::tempdir_in(&root)?;
    let staging_directory = temporary_directory.path().join("attempt");
    let metadata = AttemptMetadata {
        command: command.into(),
        saved_at: get_unix_time().as_secs(),
        progress: Some(StageProgress { last_verdict: None, hint_fingerprint: None, ..progress }),
    };
    let saved_directory = staging_directory.join(stage.get_package_name());
    copy_files(&workspace.get_stage_directory(stage), &saved_directory)?;
    store::save(&staging_directory.join("attempt.toml"), &metadata)?;
    let attempt_directory = root.join(number.to_string());
    fs::rename(staging_directory, &attempt_directory)?;
    Ok((number, attempt_directory))
}

fn get_attempts_directory(workspace: &Workspace) -> PathBuf {
    workspace.get_state_directory().join("attempts")
}

fn get_unix_time() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
