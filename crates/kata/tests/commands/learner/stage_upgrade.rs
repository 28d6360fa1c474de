//! `kata next`

use course::StageSpec;

use crate::support::TestWorkspace;
use crate::support::fixtures::{MODULO, RING, VIRTUAL_NODES};

const STAGE_4_SOURCE: &str = "katas/stage4/src/lib.rs";

#[test]
fn next_requires_a_pass_unless_a_stage_is_named() {
    let workspace = TestWorkspace::new();
    workspace.run_kata("next").assert_exit_code(1).assert_contains("Stage 1 does not pass yet");
    workspace
        .run_kata("next replicas")
        .assert_exit_code(0)
        .assert_contains("`kata next 4 --from-solution`");
    workspace.run_kata("status").assert_contains("> 4 replicas untouched");
    workspace
        .run_kata("next 6 --from-solution")
        .assert_exit_code(2)
        .assert_contains("builds on no other");
}

#[test]
fn started_stage_is_not_modified() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(3, VIRTUAL_NODES);
    workspace.write_file(STAGE_4_SOURCE, "// mine");
    workspace.run_kata("next 4").assert_exit_code(0).assert_contains("as you left it");
    assert_eq!(workspace.read_file(STAGE_4_SOURCE), "// mine");
}

#[test]
#[ignore = "compiles attempts"]
fn every_reference_carries_forward_without_warnings() {
    let workspace = TestWorkspace::new();
    for stage in StageSpec::all().iter().filter(|stage| stage.builds_on.is_some()) {
        let code = format!("katas/{}/src/lib.rs", stage.get_package_name());
        workspace.write_file(&code, "// mine");
        let opened = workspace
            .run_kata(&format!("next {} --from-solution", stage.number))
            .assert_exit_code(0);
        opened.assert_contains("To write:").assert_contains("is saved in");
        let checked = workspace.run_kata("check").assert_exit_code(1).assert_contains("todo");
        assert!(!checked.stdout.contains("warning"), "{}", checked.stdout);
    }
}

#[test]
#[ignore = "compiles attempts"]
fn next_skips_the_stages_that_have_passed() {
    let workspace = TestWorkspace::new();
    for (number, source) in [(2, RING), (3, VIRTUAL_NODES), (1, MODULO)] {
        workspace.write_attempt(number, source);
        workspace.run_successfully(&format!("check {number}"));
    }
    workspace.run_kata("next").assert_contains("Stage 4 · replicas is open");
}

#[test]
#[ignore = "compiles attempts"]
fn next_completes_an_interrupted_run_and_saves_notes_on_the_stub() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(3, &format!("{VIRTUAL_NODES}\nmod notes;\n"));
    workspace.write_file("katas/stage3/src/notes.rs", "// A module.\n");
    let stub = workspace.read_file(STAGE_4_SOURCE);
    workspace.write_attempt(4, &format!("// My plan.\n{stub}"));
    workspace.run_kata("next 4").assert_contains("saved in .kata/attempts/1");
    let read_stage = || course::FileTree::read(&workspace.get_path("katas/stage4")).unwrap();
    let expected = read_stage();

    for missing_path in [STAGE_4_SOURCE, "katas/stage4/src/notes.rs"] {
        std::fs::remove_file(workspace.get_path(missing_path)).unwrap();
        workspace.run_kata("next 4").assert_contains("is carried in");
        assert_eq!(read_stage(), expected);
    }
    workspace.write_attempt(4, &stub);
    assert!(!workspace.run_successfully("next 4").contains("saved"));
    assert_eq!(read_stage(), expected);
}

#[test]
#[ignore = "compiles attempts"]
fn falls_back_to_the_stub_on_a_compile_error() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(3, VIRTUAL_NODES);
    let clash = "    pub fn get_nodes(&self) -> usize { 0 }\n    pub fn get_node(";
    workspace.edit_file("katas/stage3/src/lib.rs", "    pub fn get_node(", clash);
    workspace
        .run_kata("next 4")
        .assert_exit_code(0)
        .assert_contains("would not compile there (error: `get_nodes`")
        .assert_contains("from-stage3");
    assert_eq!(workspace.read_file(STAGE_4_SOURCE), StageSpec::find(4).unwrap().get_rust_stub());
    assert_eq!(
        workspace.read_file("katas/stage4/from-stage3/src/lib.rs"),
        workspace.read_file("katas/stage3/src/lib.rs")
    );
    workspace.run_kata("restore").assert_contains("No attempt is saved");
}

#[test]
#[ignore = "compiles attempts"]
fn drops_uncompilable_tests_and_keeps_dependencies() {
    let workspace = TestWorkspace::with_shared_target();
    workspace.write_attempt(3, VIRTUAL_NODES);
    workspace.edit_file(
        "katas/stage3/Cargo.toml",
        "md-5.workspace = true",
        "md-5.workspace = true\nsha1.workspace = true",
    );
    workspace.write_file("katas/stage3/tests/mine.rs", "#[test]\nfn broken() { nothing() }\n");
    workspace
        .run_kata("next 4")
        .assert_exit_code(0)
        .assert_contains("is carried in")
        .assert_contains("stay in the old: `broken`");
    assert!(!workspace.root.join("katas/stage4/tests/mine.rs").exists());
    assert_eq!(
        workspace.read_file("katas/stage4/Cargo.toml"),
        workspace.read_file("katas/stage3/Cargo.toml").replace("stage3", "stage4")
    );
}
