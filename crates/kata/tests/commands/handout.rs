//! `kata handout` and `kata init`.

use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;
use std::path::Path;

use course::{FileTree, StageSpec};
use judge::Language;
use serde_json::Value;

use crate::support::{CommandOutput, TestWorkspace, fixtures, run_command};

#[test]
fn the_same_arguments_produce_the_same_bytes() {
    let workspace = TestWorkspace::empty();
    let [first, second] = ["a.zip", "b.zip"].map(|name| {
        workspace.run_successfully(&format!("handout --through 2 {name}"));
        fs::read(workspace.get_path(name)).unwrap()
    });
    assert!(first == second);
    let archive = zip::ZipArchive::new(Cursor::new(first)).unwrap();
    assert!(archive.file_names().all(|name| name.starts_with("hash-ring-stages-1-to-2/")));
}

#[test]
fn nothing_is_overwritten() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("week1/README.md", "existing");
    workspace.write_file("week1.zip", "existing");
    for (arguments, expected) in [
        ("init week1", "is not empty"),
        ("handout --stage 2 week1", "is not empty"),
        ("handout --stage 2 week1.zip", "already exists"),
        ("handout --stage 2 week2.TGZ", "a directory or a zip"),
        ("handout --stage 2 --gradescope week2", "takes a zip"),
    ] {
        workspace.run_kata(arguments).assert_exit_code(2).assert_contains(expected);
    }
    assert_eq!(
        ["week1/README.md", "week1.zip"].map(|path| workspace.read_file(path)),
        ["existing"; 2]
    );
}

#[test]
fn an_interrupted_init_completes_unless_a_file_was_edited() {
    let workspace = TestWorkspace::new();
    let expected = FileTree::read(&workspace.root).unwrap();
    workspace.run_kata("init .").assert_exit_code(2);
    fs::remove_dir_all(workspace.get_path("katas/stage9")).unwrap();
    workspace.run_successfully("init .");
    assert!(FileTree::read(&workspace.root).unwrap() == expected);

    fs::remove_dir_all(workspace.get_path("katas/stage9")).unwrap();
    workspace.write_attempt(1, fixtures::MODULO);
    workspace.run_kata("init .").assert_exit_code(2).assert_contains("is not empty");
    assert_eq!(workspace.read_file("katas/stage1/src/lib.rs"), fixtures::MODULO);
}

#[test]
fn no_generated_workspace_has_the_answers_to_a_brief() {
    for (command, language) in [
        ("init .", Language::Rust),
        ("init --language python .", Language::Python),
        ("handout --stage 2 .", Language::Rust),
        ("handout --stage 2 --examples-only .", Language::Rust),
    ] {
        let workspace = TestWorkspace::empty();
        workspace.run_successfully(command);
        let files = FileTree::read(&workspace.root).unwrap();
        for item in StageSpec::find(2).unwrap().load_answers(language) {
            let leak = files.iter_text().find(|(_, text)| text.contains(&item.answer));
            assert_eq!(leak.map(|(path, _)| path), None, "kata {command}");
        }
    }
}

fn create_handout(options: &str) -> TestWorkspace {
    let workspace = TestWorkspace::empty();
    workspace.run_successfully(&format!("handout {options} ."));
    workspace
}

/// Runs `cargo test` with a target directory that all hand-outs share.
fn run_cargo_test(handout: &TestWorkspace, arguments: &str) -> CommandOutput {
    let mut cargo = handout.create_command("cargo", &format!("test --locked {arguments}"));
    run_command(
        cargo.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("handouts")),
    )
}

/// Tests a stage, and asserts that the output refers to nothing outside the hand-out.
fn run_stage_tests(handout: &TestWorkspace, stage_number: u32, exit_code: i32) -> CommandOutput {
    let output =
        run_cargo_test(handout, &format!("-p stage{stage_number}")).assert_exit_code(exit_code);
    let text = output.get_combined_output();
    for unexpected in ["warning", "`kata", "cargo kata", &format!("stage{}", stage_number + 1)] {
        assert!(!text.contains(unexpected), "{unexpected:?} is in:\n{text}");
    }
    output
}

#[test]
#[ignore = "compiles hand-outs"]
fn handouts_that_share_a_target_directory_get_their_own_verdicts() {
    let handouts = [1, 2, 2].map(|number| create_handout(&format!("--stage {number}")));
    run_stage_tests(&handouts[0], 1, 101).assert_contains("Welcome to stage 1");
    handouts[1].write_attempt(2, fixtures::RING);
    run_stage_tests(&handouts[1], 2, 0).assert_contains("Stage 2 passes");
    run_stage_tests(&handouts[2], 2, 101).assert_contains("Welcome to stage 2");
    handouts[0].write_attempt(1, fixtures::MODULO);
    run_stage_tests(&handouts[0], 1, 0).assert_contains("Stage 1 passes");
}

#[test]
fn a_handout_has_recordings_and_hints_but_no_ring() {
    let handout = create_handout("--stage 6");
    let files = FileTree::read(&handout.root).unwrap();
    let directories: BTreeSet<_> =
        files.paths().filter_map(|path| path.split('/').nth(1)).collect();
    let expected = ["Cargo.toml", "judge", "stage6", "stage6.json", "stage6.md", "worker"];
    assert_eq!(Vec::from_iter(directories), expected);
    let stage = StageSpec::find(6).unwrap();
    assert!(files.get_subtree("katas/stage6") == stage.generate_crate());
    assert!(handout.read_file("hints/stage6.md").contains(&stage.load_notes().hints[0]));
    assert_eq!(handout.read_file("README.md").matches("\n- stage 6: ").count(), 3);
    handout.run_kata("solution 6").assert_exit_code(2).assert_contains("hand-out");
}

#[test]
#[ignore = "compiles a hand-out"]
fn a_named_mistake_has_an_example_that_only_the_wrong_attempt_fails() {
    let handout = create_handout("--stage 3");
    for id in ["boundary", "byte-order", "label-format", "no-wrap"] {
        let mutant = fixtures::create_mutant(id);
        handout.write_attempt(3, &mutant);
        let output = run_cargo_test(&handout, "-p stage3 --test check -- --json");
        let failure = &serde_json::from_str::<Value>(&output.stdout).unwrap()["failure"];
        let example: Vec<String> = serde_json::from_value(failure["example"].clone()).unwrap();
        assert_eq!(failure["mistake"], id);
        assert!(failure["pastes"] == true && example.len() <= 4, "{failure}");

        let test = format!("#[test]\nfn example() {{\n{}\n}}\n", example.join("\n"));
        handout.write_file("katas/stage3/tests/mine.rs", test);
        run_cargo_test(&handout, "-p stage3 --test mine").assert_contains("example ... FAILED");
        handout.write_attempt(3, fixtures::VIRTUAL_NODES);
        run_cargo_test(&handout, "-p stage3 --test mine").assert_contains("example ... ok");
    }
}

#[test]
#[ignore = "compiles a hand-out"]
fn an_examples_handout_tests_the_examples_and_the_signatures() {
    let handout = create_handout("--stage 3 --examples-only");
    run_stage_tests(&handout, 3, 101).assert_contains("test example_1 ... FAILED");
    handout.run_kata("check 3").assert_exit_code(2).assert_contains("has no suite");
    handout.write_attempt(3, fixtures::VIRTUAL_NODES);
    run_stage_tests(&handout, 3, 0);
    handout.write_attempt(3, include_str!("../fixtures/remove_node_returns_bool.rs"));
    run_stage_tests(&handout, 3, 101)
        .assert_contains("could not compile `stage3` (test \"examples\")");
}
