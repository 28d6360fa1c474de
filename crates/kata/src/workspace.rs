//! The layout of the learner's workspace.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use course::store::{self, FileLock, StoredLanguage, Versioned};
use course::{FileTree, StageSpec};
use judge::Language;
use serde::{Deserialize, Serialize};
use toml_edit::DocumentMut;

use crate::invocation::get_program_name;

#[derive(Clone)]
pub struct Workspace {
    pub root: PathBuf,
    pub language: Language,
}

/// `kata.toml`. A Rust workspace needs none.
#[derive(Deserialize, Serialize)]
struct Settings {
    #[serde(with = "StoredLanguage")]
    language: Language,
}

impl Versioned for Settings {}

impl Workspace {
    /// Returns the workspace that contains the current directory.
    pub fn find() -> Result<Workspace> {
        Workspace::find_optional()?.with_context(|| {
            format!(
                "the current directory is not in a kata workspace: change to one, or create one \
                 with `{} init DIR`",
                get_program_name()
            )
        })
    }

    pub fn find_optional() -> Result<Option<Workspace>> {
        let directory = env::current_dir().context("failed to get the current directory")?;
        let is_root = |path: &&Path| {
            let has_manifest =
                ["Cargo.toml", "kata.toml"].iter().any(|name| path.join(name).is_file());
            has_manifest && path.join("katas").is_dir()
        };
        let Some(root) = directory.ancestors().find(is_root) else { return Ok(None) };
        let settings: Option<Settings> = store::load(&root.join("kata.toml"))?;
        let language = settings.map_or(Language::Rust, |settings| settings.language);
        Ok(Some(Workspace { root: root.to_owned(), language }))
    }

    pub fn get_stage_directory(&self, stage: &StageSpec) -> PathBuf {
        self.root.join("katas").join(stage.get_package_name())
    }

    /// Returns the stage's files for comparing. See [`FileTree::scan`].
    pub fn scan_stage(&self, stage: &StageSpec) -> Result<FileTree> {
        FileTree::scan(&self.get_stage_directory(stage))
    }

    /// Returns the stages that have a directory. A hand-out has a subset.
    pub fn list_stages(&self) -> impl DoubleEndedIterator<Item = &'static StageSpec> {
        let stages = StageSpec::all().iter().filter(|stage| stage.supports(self.language));
        stages.filter(|stage| self.get_stage_directory(stage).is_dir())
    }

    /// Fails in a hand-out written with `--examples-only`, which has neither of these crates.
    pub fn require_suite(&self, stage: &StageSpec) -> Result<()> {
        ensure!(
            self.language != Language::Rust
                || ["crates/suite", "crates/judge"]
                    .iter()
                    .any(|path| self.root.join(path).is_dir()),
            "this workspace has no suite for stage {0}: `cargo test -p stage{0}` runs its tests",
            stage.number
        );
        Ok(())
    }

    /// Fails in a hand-out. `command` is the one that would reveal a reference solution.
    pub fn require_references(&self, command: &str) -> Result<()> {
        let program = get_program_name();
        ensure!(
            !self.is_handout(),
            "`{program} {command}` is disabled in a hand-out, which is coursework: \
             run `{program} hint` for help"
        );
        Ok(())
    }

    /// Returns true if `kata handout` wrote this workspace. This guards against an accident:
    /// anyone with `kata` can read the references in a workspace of their own.
    pub fn is_handout(&self) -> bool {
        // A missing or invalid file holds no marker.
        let read_file = |path| fs::read_to_string(self.root.join(path)).unwrap_or_default();
        let get_value = |path, keys: &[&str]| {
            let manifest: DocumentMut = read_file(path).parse().ok()?;
            keys.iter().try_fold(manifest.as_item(), |item, key| item.get(key)).cloned()
        };
        let marker = get_value("Cargo.toml", &["workspace", "metadata", "kata", "handout"]);
        // Format 1 has no marker. It has this README, and either a reduced suite or none.
        let default_features = get_value("crates/suite/Cargo.toml", &["features", "default"]);
        marker.is_some_and(|marker| marker.as_bool() == Some(true))
            || read_file("README.md").contains("Unless you are told otherwise, hand in")
            || default_features
                .is_some_and(|list| list.get(0).and_then(|name| name.as_str()) == Some("handout"))
            || self.language == Language::Rust && !self.root.join("crates").is_dir()
    }

    /// Returns true if this is a checkout of the project, and not a generated workspace.
    pub fn is_clone(&self) -> bool {
        self.root.join("crates/kata/Cargo.toml").is_file()
    }

    /// Returns `.kata`, which may not exist yet.
    pub fn get_state_directory(&self) -> PathBuf {
        self.root.join(".kata")
    }

    /// Excludes other `kata` processes from writing to the workspace. Not reentrant.
    pub fn lock(&self) -> Result<FileLock> {
        FileLock::acquire(&self.get_state_directory().join("write.lock"))
    }
}
