//! `kata check` returns cargo's verdict, about the source that is on disk.

use std::path::Path;
use std::{fs, thread};

use course::FileTree;
use judge::Mistake;
use walkdir::WalkDir;

use crate::support::fixtures::{MODULO, RING, create_ring_without_wrap};
use crate::support::{CommandOutput, KATA, TestWorkspace, run_command};

const SOURCE: &str = "katas/stage2/src/lib.rs";
const OWN_TESTS: &str = "katas/stage2/tests/mine.rs";

fn check_with_variables(workspace: &TestWorkspace, variables: &[(&str, &str)]) -> CommandOutput {
    run_command(workspace.create_command(KATA, "check 2").envs(variables.iter().copied()))
}

fn to_str(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[test]
#[ignore = "compiles attempts"]
fn the_verdict_equals_that_of_cargo_test() {
    let workspace = TestWorkspace::with_shared_target();
    let run_cargo = |arguments| run_command(&mut workspace.create_command("cargo", arguments));
    let stub = workspace.read_file(SOURCE);
    for (source, exit_code) in [(stub, 1), (create_ring_without_wrap(), 1), (RING.into(), 0)] {
        workspace.write_attempt(2, &source);
        let expected = run_cargo("test -q -p stage2 --test check -- --json").stdout;
        let actual = workspace.run_kata("check 2 --json").assert_exit_code(exit_code).stdout;
        let parse_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(parse_json(&actual), parse_json(&expected));
    }
    let cargo_output = run_cargo("test -p stage2 --test check").stdout;
    let (expected, _) = cargo_output.split_once("Next: ").unwrap();
    assert!(workspace.run_successfully("check 2").starts_with(expected.trim()));
}

#[test]
#[ignore = "compiles attempts"]
fn a_failure_screen() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(2, &create_ring_without_wrap());
    insta::assert_snapshot!(workspace.run_kata("check 2").assert_exit_code(1).stdout);
}

#[test]
#[ignore = "compiles attempts"]
fn a_compile_error_screen() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(2, "compile_error!(\"a fault in the source\");\n");
    insta::assert_snapshot!(workspace.run_kata("check 2").assert_exit_code(1).stdout);
    let output = workspace.run_kata("check 2 --json").assert_exit_code(1);
    output.assert_contains(r#""compile_errors":"error: a fault in the source"#);
}

#[test]
#[ignore = "compiles attempts"]
fn own_tests_are_reported_apart_from_the_verdict() {
    let workspace = TestWorkspace::with_shared_target();
    workspace.write_attempt(2, RING);
    for (path, code, expected) in [
        (OWN_TESTS, "#[test] fn own() {}", "Your own tests: 1 passed"),
        (OWN_TESTS, "#[test] fn own() { panic!(\"my message\") }", "my message"),
        (OWN_TESTS, "#[test] fn own() { std::process::abort() }", "Your own tests fail"),
        (OWN_TESTS, "#[test] fn own() { loop { std::thread::park() } }", "after 10 seconds"),
        (SOURCE, &format!("{RING} #[test] fn unit() {{ absent() }}"), "tests do not compile"),
        ("katas/stage1/Cargo.toml", "[package", "Your own tests were not run: cargo failed"),
    ] {
        workspace.write_file(path, code);
        let output = workspace.run_kata("check 2").assert_exit_code(0);
        output.assert_contains("Stage 2 passes.").assert_contains(expected);
    }
}

#[test]
#[ignore = "compiles attempts"]
fn a_recorded_pass_lasts_until_a_source_file_changes() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(1, MODULO);
    workspace
        .write_attempt(2, &format!("{RING}\n#[path = \"../../stage1/src/lib.rs\"] pub mod old;"));
    workspace.run_successfully("check 2");
    workspace.write_file(OWN_TESTS, "// The learner's tests do not affect the verdict.");
    for path in [SOURCE, "katas/stage1/src/lib.rs"] {
        workspace.run_kata("status").assert_contains("ring passed");
        let content = workspace.read_file(path);
        workspace.write_file(path, format!("{content} "));
        workspace.run_kata("status").assert_contains("changed since it passed");
        workspace.write_file(path, content);
    }
}

#[test]
#[ignore = "compiles attempts"]
fn an_older_file_that_is_moved_back_is_compiled() {
    let workspace = TestWorkspace::with_shared_target();
    let (source, backup) = (workspace.get_path(SOURCE), workspace.get_path(".kata/older.rs"));
    workspace.write_attempt(2, &(create_ring_without_wrap() + "pub const WRAPS: bool = false;"));
    workspace.write_file(OWN_TESTS, "#[test] fn wraps() { assert!(stage2::WRAPS) }");
    workspace.run_kata("check 2").assert_exit_code(1);

    fs::rename(&source, &backup).unwrap();
    workspace.write_attempt(2, &format!("{RING}pub const WRAPS: bool = true;"));
    run_command(&mut workspace.create_command("cargo", "test -p stage2")).assert_exit_code(0);
    fs::rename(&backup, &source).unwrap();
    let output = workspace.run_kata("check 2").assert_exit_code(1);
    output.assert_contains("mistake[no-wrap]").assert_contains("Your own tests fail");
}

#[test]
#[ignore = "compiles attempts"]
fn workspaces_that_share_a_target_directory_get_their_own_results() {
    let (passing, stub) = (TestWorkspace::with_shared_target(), TestWorkspace::new());
    passing.write_attempt(2, RING);
    for workspace in [&passing, &stub] {
        workspace.write_file(OWN_TESTS, "#[test] fn own() { stage2::ConsistentHash::new(&[]); }");
    }
    let target_directory = passing.get_path("target");
    let variables = [("CARGO_TARGET_DIR", to_str(&target_directory))];
    check_with_variables(&passing, &variables).assert_exit_code(0).assert_contains("1 passed");
    check_with_variables(&stub, &variables).assert_exit_code(1).assert_contains("own tests fail");
}

#[test]
#[ignore = "builds the libraries twice"]
fn the_cache_works_under_any_cargo_layout_and_recovers_from_corruption() {
    let (workspace, cache) = (TestWorkspace::new(), tempfile::tempdir().unwrap());
    workspace.write_attempt(2, RING);
    let new_layout = [
        ("KATA_CACHE", to_str(cache.path())),
        ("RUSTC_BOOTSTRAP", "1"),
        ("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true"),
        ("CARGO_UNSTABLE_NO_EMBED_METADATA", "true"),
    ];
    check_with_variables(&workspace, &new_layout).assert_exit_code(0);

    let files = WalkDir::new(cache.path()).into_iter().map(|entry| entry.unwrap().into_path());
    for file in files.filter(|path| path.is_file()) {
        fs::write(file, "corrupt").unwrap();
    }
    let other_target = [new_layout[0], ("CARGO_BUILD_TARGET", "wasm32-unknown-unknown")];
    check_with_variables(&workspace, &other_target).assert_exit_code(0);
}

#[test]
#[ignore = "compiles attempts"]
fn a_missing_compiler_is_not_a_compile_error() {
    let output = check_with_variables(&TestWorkspace::new(), &[("RUSTC", "no-such-rustc")]);
    output.assert_exit_code(2).assert_contains("Rust is required");
}

#[test]
#[ignore = "compiles attempts"]
fn concurrent_checks_agree_and_the_first_hint_is_for_the_mistake() {
    let workspace = TestWorkspace::new();
    workspace.write_attempt(2, &create_ring_without_wrap());
    let check = || workspace.run_kata("check 2").assert_exit_code(1).assert_contains("[no-wrap]");
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(check);
        }
    });
    workspace.run_kata("hint").assert_contains(&Mistake::find("no-wrap").unwrap().what_it_is);
    workspace.run_kata("hint").assert_contains("Stage 2, hint 1 of");
}

#[test]
#[ignore = "compiles attempts"]
fn a_compile_error_is_shown_once_before_a_hint_is_counted() {
    let workspace = TestWorkspace::new();
    for (number, is_checked) in [(1, false), (2, true)] {
        workspace.write_attempt(2, &format!("compile_error!(\"version {number}\");"));
        if is_checked {
            workspace.run_kata("check 2").assert_exit_code(1);
        }
        workspace.run_kata("hint").assert_contains(&format!("error: version {number}"));
        workspace.run_kata("hint").assert_contains(&format!("hint {number} of"));
    }
    workspace.write_attempt(2, &create_ring_without_wrap());
    workspace.run_kata("hint").assert_contains("Hint for mistake[no-wrap]");
}

#[test]
#[ignore = "compiles attempts"]
fn a_forbidden_dependency_fails_in_every_interface_once_it_is_used() {
    let workspace = TestWorkspace::with_shared_target();
    let dependency = "[dependencies]\nstage1 = { path = \"../stage1\" }";
    workspace.edit_file("katas/stage2/Cargo.toml", "[dependencies]", dependency);
    let run_cargo = || run_command(&mut workspace.create_command("cargo", "test -p stage2"));
    workspace.write_attempt(2, &format!("{RING}// Not `stage1::position`.\n"));
    run_cargo().assert_exit_code(0);
    workspace.run_successfully("check 2");

    workspace
        .write_attempt(2, &format!("pub use stage1::ModuloHash;\n{}", RING.replace("//!", "//")));
    let expected = "the dependency `stage1` is forbidden: the brief allows only `std` and";
    run_cargo().assert_exit_code(101).assert_contains(expected);
    workspace.run_kata("check 2").assert_exit_code(1).assert_contains(expected);
    assert!(grade_stage_2(&workspace).contains(expected));
}

#[test]
#[ignore = "compiles attempts"]
fn a_module_of_another_stage_and_a_wrong_signature_are_graded_as_they_are_checked() {
    let workspace = TestWorkspace::new();
    workspace.write_file("katas/stage1/src/shared.rs", RING);
    workspace.write_attempt(
        2,
        "#[path = \"../../stage1/src/shared.rs\"]\nmod shared;\npub use shared::*;",
    );
    workspace.run_successfully("check 2");
    assert!(grade_stage_2(&workspace).contains("Stage 2 passes."));

    workspace.edit_file("katas/stage1/src/shared.rs", "get_node(&self", "get_node(&mut self");
    let expected = "error: `get_node` has the wrong signature";
    workspace
        .run_kata("check 2")
        .assert_contains(expected)
        .assert_contains("stage1/src/shared.rs:");
    let feedback = grade_stage_2(&workspace);
    assert!(
        feedback.contains(expected) && feedback.contains("stage1/src/shared.rs:"),
        "{feedback}"
    );
}

/// Submits the `katas` directory of `workspace`, and returns the text of every output file.
fn grade_stage_2(workspace: &TestWorkspace) -> String {
    let instructor = TestWorkspace::empty();
    let submission = FileTree::read(&workspace.get_path("katas")).unwrap();
    submission.write(&instructor.get_path("class/student/katas")).unwrap();
    instructor.run_successfully("grade class --stage 2 --out out --unconfined");
    let outputs = FileTree::read(&instructor.get_path("out")).unwrap();
    outputs.iter_text().map(|(_, text)| text).collect()
}
