//! Stage arguments on the command line, and the embedded reference solutions.

use anyhow::ensure;
use course::{FileTree, StageSpec};
use judge::Language;

use crate::generator::get_reference_source;

pub const HELP: &str = "A stage, by number or name: 3, stage3 or vnodes [default: the current one]";

/// Parses `3`, `stage3` or `vnodes`. For clap's `value_parser`.
pub fn parse(argument: &str) -> Result<&'static StageSpec, String> {
    let argument = argument.to_lowercase();
    // Shell completion produces `katas/stage3/`.
    let name = argument.trim().trim_end_matches('/').trim_start_matches("katas/");
    let number = name.trim_start_matches("stage").trim_start_matches([' ', '-']).parse().ok();
    let stages = StageSpec::all().iter();
    stages.clone().find(|stage| Some(stage.number) == number || stage.name == name).ok_or_else(
        || {
            let choices: Vec<_> =
                stages.map(|stage| format!("{} {}", stage.number, stage.name)).collect();
            format!("expected a stage number or name: {}", choices.join(", "))
        },
    )
}

/// Returns the reference solution of `stage` as the contents of a `src` directory.
pub fn get_reference_files(stage: &StageSpec) -> FileTree {
    FileTree::from_iter([("lib.rs", get_reference_source(stage, Language::Rust))])
}

/// Returns the reference solution in `language`, with paths relative to the stage's directory.
pub fn get_reference_attempt(stage: &StageSpec, language: Language) -> FileTree {
    FileTree::from_iter([(language.source_path(), get_reference_source(stage, language))])
}

pub fn require_support(stage: &StageSpec, language: Language) -> anyhow::Result<()> {
    ensure!(
        stage.supports(language),
        "stage {} exists only in Rust, not in {language}: `kata init DIR` writes a Rust workspace",
        stage.number
    );
    Ok(())
}
