//! A Gradescope autograder. It contains the grader's source, which `setup.sh` builds on
//! Gradescope, so it does not depend on the platform that generated it.

use course::{FileTree, StageSpec};

use super::cache::add_attempt_dependencies;
use super::workspace::WorkspaceBuilder;

/// Returns the contents of the autograder's zip archive.
pub fn generate_autograder(stages: &[StageSpec]) -> FileTree {
    let mut builder = WorkspaceBuilder::new();
    let main = include_str!("../../assets/generator/autograder/main.rs");
    builder.add_program("autograder", &["anyhow", "grader"], main);
    add_attempt_dependencies(&mut builder, stages.iter().any(StageSpec::is_testing));

    let stage_numbers: Vec<String> = stages.iter().map(|stage| stage.number.to_string()).collect();
    let rust_version = env!("CARGO_PKG_RUST_VERSION");
    let settings = format!("rust_version={rust_version}\nstages=({})\n", stage_numbers.join(" "));
    let mut files = FileTree::from_iter([
        ("run_autograder", include_str!("../../assets/generator/autograder/run_autograder.sh")),
        ("setup.sh", include_str!("../../assets/generator/autograder/setup.sh")),
        ("settings", &settings),
    ]);
    files.insert_directory("grader", builder.build());
    files
}
