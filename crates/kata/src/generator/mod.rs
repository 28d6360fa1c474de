//! Generates Cargo workspaces: the learner's, the cache, a hand-out and a Gradescope autograder.
//!
//! Each is a [`FileTree`] that depends only on its arguments and needs only Rust to build.

mod autograder;
mod cache;
mod embedded;
mod handout;
mod lock_file;
mod scripts;
mod workspace;

use course::{FileTree, StageSpec};
use judge::Language;

pub use autograder::generate_autograder;
pub use cache::{get_cache_directory, load_toolchain, prepare_cache_workspace};
pub use embedded::{get_engine_sources, get_reference_source};
pub use grader::create_zip;
pub use handout::{generate_examples_handout, generate_handout};
use workspace::WorkspaceBuilder;

/// Returns the workspace that `kata init` writes for `language`, without its `kata.lock`.
pub fn generate_workspace_for(language: Language) -> FileTree {
    match language {
        Language::Rust => generate_workspace(),
        _ => scripts::generate_script_workspace(language),
    }
}

/// Returns the Rust workspace: every stage, with its suite.
pub fn generate_workspace() -> FileTree {
    let mut builder = WorkspaceBuilder::new();
    for stage in StageSpec::all() {
        builder.add_stage(stage, stage.generate_crate());
    }
    let mut files = builder.build();
    files.insert("README.md", include_str!("../../assets/generator/workspace.md"));
    files
}
