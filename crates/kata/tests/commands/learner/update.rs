//! `kata update`. `fixtures/workspaces.tar.gz` has the output of `kata init` at two commits. In the
//! older, that release's `kata` then passed stage 1, saved an attempt and played a mock round.

use std::fs::{self, File};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use course::FileTree;
use flate2::read::GzDecoder;

use crate::support::{KATA, TestWorkspace, run_command};

const OLDEST: &str = "0cbd7f8-rust";

fn unpack_workspace(name: &str) -> TestWorkspace {
    let mut workspace = TestWorkspace::empty();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/workspaces.tar.gz");
    tar::Archive::new(GzDecoder::new(File::open(path).unwrap())).unpack(&workspace.root).unwrap();
    workspace.root.push(name);
    workspace
}

fn read_tree(workspace: &TestWorkspace, path: &str) -> FileTree {
    FileTree::read(&workspace.get_path(path)).unwrap()
}

fn append_text(workspace: &TestWorkspace, path: &str, text: &str) {
    workspace.write_file(path, workspace.read_file(path) + text);
}

#[test]
fn an_unedited_workspace_becomes_a_new_one_and_then_stays_unchanged() {
    for language in ["rust", "python", "javascript"] {
        let workspace = unpack_workspace(&format!("337a5bc-{language}"));
        workspace.run_kata("status").assert_contains("run `kata update`");
        assert!(!workspace.run_successfully("update").contains("saved"));
        let expected = TestWorkspace::empty();
        expected.run_successfully(&format!("init . --language {language}"));
        assert!(read_tree(&workspace, "") == read_tree(&expected, ""), "{language}");

        append_text(&workspace, "katas/stage1/README.md", "My note.");
        let files = read_tree(&workspace, "");
        workspace.run_kata("update").assert_exit_code(0).assert_contains("up to date");
        assert!(read_tree(&workspace, "") == files);
        assert!(!workspace.run_successfully("status").contains("update"));
    }
}

#[test]
fn a_brief_is_replaced_only_if_the_release_changed_it() {
    let workspace = TestWorkspace::new();
    let paths = ["katas/stage1/README.md", "katas/stage2/README.md"];
    let original = workspace.read_file(paths[0]);
    paths.iter().for_each(|path| append_text(&workspace, path, "My note."));
    let mut record: serde_json::Value = workspace.read_file("kata.lock").parse().unwrap();
    record["files"][paths[0]] = "another digest".into();
    workspace.write_file("kata.lock", record.to_string());

    workspace.run_kata("update").assert_exit_code(0).assert_contains(paths[0]);
    assert_eq!(workspace.read_file(paths[0]), original);
    assert_eq!(
        workspace.read_file(&format!(".kata/updates/1/{}", paths[0])),
        original + "My note."
    );
    assert!(workspace.read_file(paths[1]).ends_with("My note."));
}

#[test]
fn a_clone_a_handout_and_an_invalid_manifest_are_left_unchanged() {
    let [clone, invalid] = [OLDEST; 2].map(unpack_workspace);
    clone.write_file("crates/kata/Cargo.toml", "");
    fs::remove_file(clone.get_path(".kata/progress.toml")).unwrap();
    append_text(&invalid, "Cargo.toml", "[unclosed");
    let handout = TestWorkspace::empty();
    handout.run_successfully("handout --stage 1 --examples-only .");
    for (workspace, arguments, exit_code, expected) in [
        (&clone, "update", 0, "`git pull`"),
        (&handout, "update", 2, "ask your instructor"),
        (&invalid, "update", 2, "failed to parse Cargo.toml"),
        (&invalid, "reset 11", 2, "run `kata update`"),
    ] {
        let files = read_tree(workspace, "");
        workspace.run_kata(arguments).assert_exit_code(exit_code).assert_contains(expected);
        assert!(read_tree(workspace, "") == files);
    }
}

#[test]
#[ignore = "compiles the suite"]
fn the_oldest_workspace_keeps_all_work_when_updates_are_killed() {
    let workspace = unpack_workspace(OLDEST);
    workspace.write_file("katas/stage4/src/points.rs", "// A module.");
    workspace.write_file("katas/stage3/tests/mine.rs", "#[test] fn mine() { fastrand::bool(); }");
    for (path, text) in [
        ("katas/stage1/README.md", "My note."),
        ("katas/stage3/src/lib.rs", "// My note."),
        ("katas/stage3/Cargo.toml", "fastrand = \"2\"\n"),
        ("crates/suite/src/lib.rs", "// My note."),
        ("README.md", "My note."),
        ("Cargo.toml", "\n# My note.\n[profile.release]\ndebug = true\n"),
    ] {
        append_text(&workspace, path, text);
    }
    let [old_files, old_attempts] = ["", ".kata/attempts"].map(|path| read_tree(&workspace, path));

    let mut delay = Duration::from_millis(5);
    while !workspace.get_path("kata.lock").exists() {
        let mut update = workspace.create_command(KATA, "update");
        let mut update = update.stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(delay);
        update.kill().unwrap();
        assert_ne!(update.wait().unwrap().code(), Some(2));
        delay = delay * 5 / 4;
    }
    workspace.run_successfully("update");

    let (new_files, backups) = (read_tree(&workspace, ""), read_tree(&workspace, ".kata/updates"));
    let is_kept = |path: &str| {
        let is_stage_file = path.starts_with("katas/") && !path.ends_with("README.md");
        is_stage_file || path.starts_with("mock/") || path == "README.md"
    };
    let kept_files = old_files.filter(is_kept);
    assert_eq!(new_files.filter(|path| kept_files.contains(path)), kept_files);
    assert_eq!(read_tree(&workspace, ".kata/attempts"), old_attempts);
    for path in ["katas/stage1/README.md", "crates/suite/src/lib.rs", "Cargo.toml"] {
        assert!(
            backups.iter().any(|(_, contents)| Some(contents) == old_files.get(path)),
            "{path}"
        );
    }
    assert!(workspace.read_file("Cargo.toml").contains("# My note.\n[profile.release]"));
    assert!(read_tree(&workspace, "crates") == read_tree(&TestWorkspace::new(), "crates"));

    workspace.run_kata("status").assert_contains("modulo passed, 1 hint");
    workspace.run_kata("status").assert_contains("vnodes untouched").assert_contains("11 testing");
    workspace.run_successfully("mock --history 1");
    workspace.run_successfully("restore 1");
    assert_eq!(
        workspace.read_file("katas/stage2/README.md").as_bytes(),
        new_files.get("katas/stage2/README.md").unwrap()
    );
    for (arguments, expected) in [
        ("test -p stage1 -p stage2", "Stage 2 passes"),
        ("test -p stage3 --test mine", "1 passed"),
        ("tree -p stage11", "proptest"),
    ] {
        let output = run_command(&mut workspace.create_command("cargo", arguments));
        let output = output.assert_exit_code(0).assert_contains(expected);
        assert!(!output.stderr.contains("warning"), "{}", output.stderr);
    }
}
