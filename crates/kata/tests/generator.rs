//! The generated workspaces, as cargo sees them.

use std::fs;
use std::path::Path;
use std::process::Command;

use course::{FileTree, StageSpec};
use kata::generator::{
    generate_autograder, generate_examples_handout, generate_handout, generate_workspace,
};

/// Asserts that cargo succeeds in `directory`, without warnings.
fn assert_cargo_succeeds(directory: &Path, arguments: &str) {
    let mut cargo = Command::new("cargo");
    cargo.args(arguments.split(' ')).current_dir(directory);
    cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated"));
    let output = cargo.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && !text.contains("warning"), "cargo {arguments}:\n{text}");
}

fn write_temporary(files: &FileTree) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    files.write(directory.path()).unwrap();
    directory
}

#[test]
fn cargo_accepts_each_lock_file_unchanged() {
    let stages = StageSpec::all();
    for files in [
        generate_workspace(),
        generate_handout(&stages[..1]).unwrap(),
        generate_handout(&stages[10..]).unwrap(),
        generate_examples_handout(&stages[..1]).unwrap(),
        generate_examples_handout(&stages[5..6]).unwrap(),
    ] {
        let directory = write_temporary(&files);
        assert_cargo_succeeds(directory.path(), "tree --offline");
        let actual = fs::read_to_string(directory.path().join("Cargo.lock")).unwrap();
        assert_eq!(Some(actual.as_str()), files.get_text("Cargo.lock"));
        let is_needed = files.contains("katas/stage11/Cargo.toml");
        assert_eq!(actual.contains("\"proptest\""), is_needed, "only stage 11 needs proptest");
    }
}

#[test]
fn the_autograder_resolves_to_the_locked_versions() {
    let files = generate_autograder(&StageSpec::all()[..1]).get_subtree("grader");
    let directory = write_temporary(&files);
    assert_cargo_succeeds(directory.path(), "tree --offline");
    // Cargo drops the optional dependencies that only `kata` enables.
    let resolved = fs::read_to_string(directory.path().join("Cargo.lock")).unwrap();
    assert!(resolved.contains("landlock"));
    for checksum in resolved.lines().filter(|line| line.starts_with("checksum")) {
        assert!(files.get_text("Cargo.lock").unwrap().contains(checksum), "{checksum} is new");
    }
}

#[test]
fn crates_are_copied_whole_and_unmodified() {
    let files = generate_workspace();
    for name in ["judge", "model", "suite", "worker"] {
        let original = FileTree::read(&Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name));
        assert!(
            files.get_subtree(&format!("crates/{name}")) == original.unwrap(),
            "{name} differs"
        );
    }
}

#[test]
fn other_directories_in_katas_are_not_members() {
    let mut files = generate_workspace();
    files.insert_directory("katas/stage3-backup2", files.get_subtree("katas/stage3"));
    files.insert("katas/notes/todo.txt", "");
    assert_cargo_succeeds(write_temporary(&files).path(), "tree --offline --locked");
}

#[test]
#[ignore = "needs rustfmt"]
fn cargo_fmt_changes_nothing() {
    for files in [generate_workspace(), generate_examples_handout(StageSpec::all()).unwrap()] {
        assert_cargo_succeeds(write_temporary(&files).path(), "fmt --all --check");
    }
}

#[test]
#[ignore = "compiles a hand-out"]
fn the_examples_of_every_stage_compile() {
    let directory = write_temporary(&generate_examples_handout(StageSpec::all()).unwrap());
    assert_cargo_succeeds(directory.path(), "check --locked --all-targets");
}
