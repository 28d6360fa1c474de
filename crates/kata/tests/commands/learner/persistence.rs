//! No command loses work.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use course::StageSpec;

use crate::support::{KATA, TestWorkspace};

const SOURCE_PATH: &str = "katas/stage2/src/lib.rs";
const PROGRESS_PATH: &str = ".kata/progress.toml";

#[test]
fn reset_and_restore_round_trip_every_file() {
    let workspace = TestWorkspace::new();
    let files: [(&str, &[u8]); 3] = [
        (SOURCE_PATH, b"mod a;\r\n"),
        ("katas/stage2/src/a/mod.rs", b"// a"),
        ("katas/stage2/notes.bin", b"\xff\0"),
    ];
    files.iter().for_each(|(path, bytes)| workspace.write_file(path, bytes));
    workspace
        .run_kata("reset --all")
        .assert_exit_code(0)
        .assert_contains("saved in .kata/attempts/1.");
    assert_eq!(workspace.read_file(SOURCE_PATH), StageSpec::find(2).unwrap().get_rust_stub());
    assert!(!workspace.root.join("katas/stage2/src/a").exists());

    workspace.write_file(SOURCE_PATH, "// second");
    workspace
        .run_kata("restore 1")
        .assert_exit_code(0)
        .assert_contains("saved in .kata/attempts/2.");
    for (path, bytes) in files {
        assert_eq!(fs::read(workspace.root.join(path)).unwrap(), bytes);
    }
    workspace
        .run_kata("restore")
        .assert_contains("2 stage 2 · ring, saved just now before `restore`");
    workspace.run_kata("restore 2").assert_exit_code(0);
    assert_eq!(workspace.read_file(SOURCE_PATH), "// second");
    workspace.run_kata("restore 9").assert_exit_code(2).assert_contains("no saved attempt 9");
}

#[test]
fn each_attempt_keeps_its_hint_count() {
    let workspace = TestWorkspace::new();
    let run_all =
        |commands: &[&str]| commands.iter().for_each(|it| _ = workspace.run_successfully(it));
    run_all(&["hint 2", "hint 2", "solution 2 --yes"]);
    workspace.write_file(SOURCE_PATH, "// first");
    run_all(&["reset 2", "hint 2"]);
    workspace.write_file(SOURCE_PATH, "// second");
    run_all(&["restore 1"]);
    workspace.run_kata("status").assert_contains("not checked, 2 hints, solution seen");
    run_all(&["restore 2"]);
    workspace.run_kata("status").assert_contains("not checked, 1 hint, solution seen");
}

#[test]
fn stub_with_crlf_is_untouched() {
    let workspace = TestWorkspace::new();
    workspace.write_file(SOURCE_PATH, workspace.read_file(SOURCE_PATH).replace('\n', "\r\n"));
    workspace.run_kata("status").assert_contains("ring untouched");
    workspace.run_kata("reset 2").assert_exit_code(0);
    workspace.run_kata("restore").assert_contains("No attempt is saved");
}

#[test]
fn stub_with_notes_is_untouched_but_saved() {
    let workspace = TestWorkspace::new();
    let source = format!("// My plan.\n{}", workspace.read_file(SOURCE_PATH).replace("    ", "\t"));
    workspace.write_file(SOURCE_PATH, &source);
    workspace.run_kata("status").assert_contains("ring untouched");
    workspace.run_kata("reset 2").assert_contains("saved in .kata/attempts/1");
    assert_eq!(workspace.read_file(".kata/attempts/1/stage2/src/lib.rs"), source);
}

#[cfg(target_os = "linux")]
#[test]
fn reset_and_restore_keep_links_modes_and_names() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let workspace = TestWorkspace::new();
    let directory = workspace.get_path("katas/stage2");
    let script = directory.join(OsStr::from_bytes(b"caf\xe9.sh"));
    fs::write(&script, "true").unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o750)).unwrap();
    workspace.write_file("ring.rs", "// mine");
    fs::remove_file(directory.join("src/lib.rs")).unwrap();
    let links = [("src/lib.rs", "../../../ring.rs"), ("dangling", "missing")];
    links.iter().for_each(|(link, target)| symlink(target, directory.join(link)).unwrap());

    workspace.run_successfully("reset 2");
    assert!(!script.exists() && !directory.join("src/lib.rs").is_symlink());
    workspace.run_successfully("restore 1");
    assert_eq!(fs::metadata(&script).unwrap().permissions().mode() & 0o777, 0o750);
    for (link, target) in links {
        assert_eq!(directory.join(link).read_link().unwrap().to_str(), Some(target));
    }
    assert_eq!(workspace.read_file(SOURCE_PATH), "// mine");
}

#[cfg(target_os = "linux")]
#[test]
fn status_does_not_load_a_large_data_file() {
    let workspace = TestWorkspace::new();
    fs::File::create(workspace.get_path("katas/stage1/keys")).unwrap().set_len(300 << 20).unwrap();
    let mut shell = workspace.create_command("sh", "-c");
    shell.args(["ulimit -d 100000 && \"$0\" status", KATA]);
    crate::support::run_command(&mut shell).assert_exit_code(0).assert_contains("modulo untouched");
}

#[test]
fn init_completes_an_interrupted_run() {
    let workspace = TestWorkspace::new();
    let expected = course::FileTree::read(&workspace.root).unwrap();
    fs::remove_dir_all(workspace.get_path("katas")).unwrap();
    workspace.write_file("crates/.tmp123456", "an unfinished write");
    workspace.run_successfully("init .");
    assert!(course::FileTree::read(&workspace.root).unwrap() == expected);
}

#[test]
fn nothing_is_changed_if_the_code_cannot_be_saved() {
    let workspace = TestWorkspace::new();
    workspace.write_file(SOURCE_PATH, "// mine");
    workspace.write_file(".kata/attempts", "a file in the way");
    workspace.run_kata("reset 2").assert_exit_code(2).assert_contains("attempts");
    assert_eq!(workspace.read_file(SOURCE_PATH), "// mine");
}

#[cfg(unix)]
#[test]
fn reset_removes_a_link_and_not_what_it_points_to() {
    let workspace = TestWorkspace::new();
    workspace.write_file("shared/ring.rs", "// shared");
    std::os::unix::fs::symlink(
        workspace.root.join("shared"),
        workspace.root.join("katas/stage2/src/link"),
    )
    .unwrap();
    workspace.run_kata("reset 2").assert_exit_code(0);
    assert_eq!(workspace.read_file("shared/ring.rs"), "// shared");
    workspace.run_kata("status").assert_contains("ring untouched");
}

#[test]
fn killing_reset_loses_no_files() {
    let workspace = TestWorkspace::new();
    for round in 0..12 {
        let (names, text) = (["lib.rs", "a.rs", "b.rs"], format!("// round {round}"));
        names
            .iter()
            .for_each(|name| workspace.write_file(&format!("katas/stage2/src/{name}"), &text));
        let mut reset =
            workspace.create_command(KATA, "reset 2").stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::from_millis(2 * round));
        reset.kill().unwrap();
        reset.wait().unwrap();

        let saved = (1..=12).map(|number| format!(".kata/attempts/{number}/stage2"));
        let is_complete = |directory: String| {
            let source = workspace.root.join(directory).join("src");
            names.iter().all(|name| {
                fs::read_to_string(source.join(name)).is_ok_and(|actual| actual == text)
            })
        };
        assert!(saved.chain(["katas/stage2".into()]).any(is_complete), "round {round}");
    }
}

#[test]
fn concurrent_commands_lose_no_update() {
    let workspace = TestWorkspace::new();
    workspace.write_file(SOURCE_PATH, "// mine");
    thread::scope(|scope| {
        for arguments in ["hint 1", "hint 3", "reset 2"].repeat(3) {
            scope.spawn(|| workspace.run_kata(arguments).assert_exit_code(0));
        }
    });
    workspace
        .run_kata("status")
        .assert_contains("modulo untouched, 3 hints")
        .assert_contains("vnodes untouched, 3 hints");
    assert_eq!(fs::read_dir(workspace.root.join(".kata/attempts")).unwrap().count(), 1);
    assert_eq!(workspace.read_file(".kata/attempts/1/stage2/src/lib.rs"), "// mine");
}

#[test]
fn corrupt_progress_is_renamed() {
    let workspace = TestWorkspace::new();
    workspace.write_file(SOURCE_PATH, "// mine");
    for contents in
        [&b""[..], b"format = 1\n[stage1", b"\xff\0", b"format = 1\n[stage1]\nhints = -1"]
    {
        workspace.write_file(PROGRESS_PATH, contents);
        workspace
            .run_kata("status")
            .assert_exit_code(0)
            .assert_contains("progress.toml is corrupt")
            .assert_contains("ring in progress");
        assert_eq!(fs::read(workspace.root.join(".kata/progress.damaged.toml")).unwrap(), contents);
    }
}

#[test]
fn progress_in_a_newer_format_is_rejected_unmodified() {
    let workspace = TestWorkspace::new();
    workspace.write_file(PROGRESS_PATH, "format = 2\n");
    workspace.run_kata("hint").assert_exit_code(2).assert_contains("from a newer kata");
    assert_eq!(workspace.read_file(PROGRESS_PATH), "format = 2\n");
}

#[test]
fn init_overwrites_nothing() {
    let workspace = TestWorkspace::new();
    workspace.write_file(SOURCE_PATH, "// mine");
    workspace.run_kata("init .").assert_exit_code(2).assert_contains("not empty");
    assert_eq!(workspace.read_file(SOURCE_PATH), "// mine");
}
