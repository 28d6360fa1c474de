//! This project's own files, embedded at compile time. `build.rs` sets the paths.

use course::{FileTree, StageSpec};
use include_dir::{Dir, include_dir};
use judge::Language;

pub const ROOT_MANIFEST: &str = include_str!(env!("EMBEDDED_ROOT_MANIFEST"));
pub const LOCK_FILE: &str = include_str!(env!("EMBEDDED_LOCK_FILE"));

/// Returns the source of the reference solution. It is never copied into a generated workspace.
pub fn get_reference_source(stage: &StageSpec, language: Language) -> &'static str {
    static RUST: Dir = include_dir!("$EMBEDDED_SOLUTIONS/src");
    static PYTHON: Dir = include_dir!("$EMBEDDED_SOLUTIONS/python");
    static JAVASCRIPT: Dir = include_dir!("$EMBEDDED_SOLUTIONS/javascript");
    let name = format!("{}.{}", stage.get_package_name(), language.extension());
    let file = language.select([&RUST, &PYTHON, &JAVASCRIPT]).get_file(&name);
    file.and_then(|file| file.contents_utf8()).unwrap_or_else(|| panic!("{name} is not embedded"))
}

static CRATES: [(&str, Dir); 8] = [
    ("course", include_dir!("$EMBEDDED_COURSE")),
    ("grader", include_dir!("$EMBEDDED_GRADER")),
    ("judge", include_dir!("$EMBEDDED_JUDGE")),
    ("model", include_dir!("$EMBEDDED_MODEL")),
    ("mutants", include_dir!("$EMBEDDED_MUTANTS")),
    ("runner", include_dir!("$EMBEDDED_RUNNER")),
    ("suite", include_dir!("$EMBEDDED_SUITE")),
    ("worker", include_dir!("$EMBEDDED_WORKER")),
];

/// Returns the files of the crate at `path` in the repository, such as `crates/worker`.
pub fn get_crate(path: &str) -> FileTree {
    let entry = CRATES.iter().find(|(name, _)| path.strip_prefix("crates/") == Some(name));
    let (_, directory) = entry.unwrap_or_else(|| panic!("{path} is not embedded"));
    // Undo `cargo package`, which adds a lock file and hidden files, and renames the manifest.
    let mut files =
        FileTree::from(directory).filter(|path| path != "Cargo.lock" && !path.starts_with('.'));
    if let Some(manifest) = files.remove("Cargo.toml.orig") {
        files.insert("Cargo.toml", manifest);
    }
    files
}

/// Returns the crates that determine a verdict.
pub fn get_engine_sources() -> FileTree {
    let mut files = FileTree::default();
    for path in ["crates/judge", "crates/model", "crates/mutants", "crates/suite", "crates/worker"]
    {
        files.insert_directory(path, get_crate(path));
    }
    files
}
