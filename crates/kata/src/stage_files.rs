//! Predicates that tell the learner's files from generated ones.

use course::{FileTree, StageSpec};
use judge::Language;

use crate::stub::has_same_code;

/// Returns true if `path`, which is relative to a stage's directory, is part of the attempt.
pub fn is_source(path: &str, language: Language) -> bool {
    path == language.source_path() || language == Language::Rust && path.starts_with("src/")
}

/// Returns true if `path`, which is relative to the workspace, is a brief or part of a suite.
pub fn is_course_material(path: &str) -> bool {
    path.starts_with("crates/")
        || ["/README.md", "/tests/check.rs"].iter().any(|end| path.ends_with(end))
}

/// Returns true if the attempt has only the code of the stub of `stage`. It can still have the
/// learner's comments, so this does not mean that it can be discarded.
pub fn has_stub(files: &FileTree, stage: &StageSpec, language: Language) -> bool {
    files.paths().filter(|path| is_source(path, language) && !is_editor_backup(path)).count() == 1
        && files.get(language.source_path()).is_some_and(|source| {
            has_same_code(&String::from_utf8_lossy(source), stage.get_stub(language), language)
        })
}

pub fn is_editor_backup(path: &str) -> bool {
    path.ends_with(['~', '#'])
}
