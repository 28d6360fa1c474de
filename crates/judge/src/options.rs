//! What a caller can choose about one judgement.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::check::CheckId;
use crate::language::Language;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The attempt's language, which the verdict is written in.
    pub language: Language,
    /// The checks that a filter excludes. A verdict that skips any is not a pass.
    pub skip: Vec<CheckId>,
    /// Whether to run every check, whatever failed before it, as grading must.
    pub run_all: bool,
    /// Whether to measure the stage's lesson after a pass.
    pub lesson: bool,
    /// The library or module that examples import, if it is not the stage's.
    pub crate_name: Option<String>,
    /// A directory at or below the one that panic locations are relative to. With it, a
    /// `todo!()` in a helper function is reported under that function's name.
    pub source_directory: Option<PathBuf>,
    /// When another thread sets this, judging stops with [`std::io::ErrorKind::Interrupted`].
    pub cancelled: Arc<AtomicBool>,
}
