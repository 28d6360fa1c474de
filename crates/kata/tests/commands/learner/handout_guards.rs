//! The learner's commands inside a hand-out.

use std::fs;

use course::FileTree;

use crate::support::TestWorkspace;

#[track_caller]
fn assert_references_are_disabled(workspace: &TestWorkspace) {
    for arguments in ["solution 2 --yes", "next 2 --from-solution"] {
        let output = workspace.run_kata(arguments).assert_exit_code(2);
        assert_eq!(output.assert_contains("is disabled in a hand-out").stdout, "");
    }
}

#[test]
fn handout_disables_references_and_keeps_its_tests_on_reset() {
    for options in ["", "--examples-only"] {
        let workspace = TestWorkspace::empty();
        workspace.run_successfully(&format!("handout --stage 2 {options} ."));
        let read_stages = || FileTree::read(&workspace.get_path("katas")).unwrap();
        let initial_files = read_stages();
        assert_references_are_disabled(&workspace);

        workspace.write_attempt(2, "// mine");
        workspace.run_kata("reset 2").assert_contains("saved in .kata/attempts/1");
        workspace.run_kata("reset 3").assert_exit_code(2).assert_contains("no katas/stage3");
        assert_eq!(read_stages(), initial_files);
    }
}

#[test]
fn each_trait_of_a_format_1_handout_disables_references() {
    let workspace = TestWorkspace::new();
    workspace.write_file("README.md", "Unless you are told otherwise, hand in `src/lib.rs` if");
    assert_references_are_disabled(&workspace);

    let workspace = TestWorkspace::new();
    workspace.write_file("crates/suite/Cargo.toml", "[features]\ndefault = [\"handout\"]\n");
    assert_references_are_disabled(&workspace);

    let workspace = TestWorkspace::new();
    fs::remove_dir_all(workspace.get_path("crates")).unwrap();
    assert_references_are_disabled(&workspace);
}
