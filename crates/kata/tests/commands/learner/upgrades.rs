//! Files that an earlier release wrote. `fixtures/format-1` is the output of that release's
//! commands, less the briefs, with `.kata` renamed to `state`.

use course::FileTree;

use crate::support::{KATA, TestWorkspace, run_command};

fn create_format_1_workspace() -> TestWorkspace {
    let workspace = TestWorkspace::new();
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
    let files = FileTree::read(directory.as_ref()).unwrap();
    files.get_subtree("katas").write(&workspace.get_path("katas")).unwrap();
    files.get_subtree("state").write(&workspace.get_path(".kata")).unwrap();
    workspace
}

#[test]
fn format_1_progress_and_attempts_load() {
    let workspace = create_format_1_workspace();
    workspace
        .run_kata("status")
        .assert_contains("> 1 modulo in progress, not checked since the suite changed,")
        .assert_contains("2 hints, solution seen 2 ring untouched");
    // A hint needs no compiler, and the earlier verdict stays if no check can replace it.
    let mut hint = workspace.create_command(KATA, "hint");
    run_command(hint.env("RUSTC", "no-such-rustc"))
        .assert_exit_code(0)
        .assert_contains("Rust is required")
        .assert_contains("hint 3 of 3")
        .assert_contains("For a hint on a mistake in your current code");
    assert!(workspace.read_file(".kata/progress.toml").contains("passed = true"));

    workspace
        .run_kata("restore")
        .assert_contains("1 stage 2 · ring, saved")
        .assert_contains("before `reset`");
    workspace.run_successfully("hint 2");
    workspace.run_successfully("restore 1");
    workspace.run_kata("status").assert_contains("not checked, 1 hint");
    let read_tree = |path| FileTree::read(&workspace.get_path(path)).unwrap();
    let restored_files = read_tree("katas/stage2").filter(|path| path != "README.md");
    assert_eq!(restored_files, read_tree(".kata/attempts/1/stage2"));
}

#[test]
#[ignore = "compiles attempts"]
fn pass_is_unchecked_after_the_suite_changes() {
    let workspace = create_format_1_workspace();
    workspace.run_successfully("check 1");
    workspace.run_kata("status").assert_contains("modulo passed");

    let mut progress: toml::Table = workspace.read_file(".kata/progress.toml").parse().unwrap();
    progress["stage1"]["checked"]["suite"] = "another digest".into();
    workspace.write_file(".kata/progress.toml", progress.to_string());
    workspace.run_kata("status").assert_contains("not checked since the suite changed");
    workspace.run_kata("next").assert_exit_code(0).assert_contains("provides `position`");
    workspace.run_kata("status").assert_contains("modulo passed");
}

#[test]
#[ignore = "compiles the suite"]
fn restored_format_1_attempt_gets_its_verdict_from_kata_and_cargo() {
    let workspace = TestWorkspace::with_shared_target();
    let attempts = FileTree::read(&create_format_1_workspace().get_path(".kata")).unwrap();
    attempts.write(&workspace.get_path(".kata")).unwrap();
    workspace.run_successfully("restore 1");
    workspace.run_successfully("check 2");
    let mut cargo = workspace.create_command("cargo", "test -p stage2");
    run_command(&mut cargo).assert_exit_code(0).assert_contains("Stage 2 passes");
}
