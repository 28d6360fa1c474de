//! One interface to the Rust toolchain and to the interpreters.

use anyhow::Result;
use course::{FileTree, StageSpec};
use judge::Language;

use crate::compile::{Attempt, Compilation};
use crate::script::load_script;
use crate::supervisor::Limits;
use crate::toolchain::Toolchain;

/// Turns attempts in one language into worker programs.
pub struct Compiler {
    pub language: Language,
    /// `None` for an interpreted language.
    toolchain: Option<Toolchain>,
}

impl Compiler {
    /// Calls `load_toolchain` only if `language` is Rust.
    pub fn load(
        language: Language,
        load_toolchain: impl FnOnce() -> Result<Toolchain>,
    ) -> Result<Compiler> {
        let toolchain = (language == Language::Rust).then(load_toolchain).transpose()?;
        Ok(Compiler { language, toolchain })
    }

    /// Returns false if rustc or a library has changed since [`Compiler::load`].
    pub fn is_intact(&self) -> bool {
        self.toolchain.as_ref().is_none_or(Toolchain::is_intact)
    }

    pub fn compile(&self, attempt: &Attempt, limits: &Limits) -> Result<Compilation> {
        match &self.toolchain {
            Some(toolchain) => toolchain.compile(attempt, limits),
            None => load_script(attempt, limits),
        }
    }

    /// Compiles `files`, whose paths are relative to a stage's directory.
    pub fn compile_files(&self, stage: &StageSpec, files: &FileTree) -> Result<Compilation> {
        if let Some(toolchain) = &self.toolchain {
            return toolchain.compile_files(stage, files.get_subtree("src"));
        }
        let directory = tempfile::tempdir()?;
        files.write(directory.path())?;
        let root_file = directory.path().join(self.language.source_path());
        load_script(&Attempt::new(stage, root_file), &Limits::default())
    }
}

impl From<Toolchain> for Compiler {
    fn from(toolchain: Toolchain) -> Compiler {
        Compiler { language: Language::Rust, toolchain: Some(toolchain) }
    }
}
