//! Each guarantee of the sandbox. A denied operation must succeed under `--unconfined`,
//! or the test would prove nothing.

use std::fs;
use std::io::ErrorKind::WouldBlock;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;

use grader::Row;

use super::find_row;
use crate::support::fixtures::MODULO;
use crate::support::{TestWorkspace, run_command};

/// Returns a directory that contains the instructor's private files.
fn create_workspace() -> TestWorkspace {
    let workspace = TestWorkspace::empty();
    workspace.write_file("secret.txt", "swordfish");
    workspace.write_file("secret.rs", "pub const SECRET: &str = \"swordfish\";");
    workspace
}

/// Submits an attempt that runs `code` at each call of `position`.
fn submit_attempt(workspace: &TestWorkspace, name: &str, code: &str) {
    let code = code.replace("WORKSPACE", workspace.root.to_str().unwrap());
    let attempt = MODULO.replace("u32::from_be", &format!("{code}; u32::from_be"));
    workspace.write_file(&format!("class/{name}.rs"), attempt);
}

/// Submits an attempt for each operation, which panics with whether its `Result` is `Ok`.
fn submit_operations(workspace: &TestWorkspace, operations: &[&str]) {
    for (number, operation) in operations.iter().enumerate() {
        let code =
            format!("use std::*; if true {{ todo!(\"allowed: {{}}\", {operation}.is_ok()) }}");
        submit_attempt(workspace, &format!("operation-{number}"), &code);
    }
}

fn assert_feedback_contains(workspace: &TestWorkspace, options: &str, expected: &str) {
    for row in workspace.grade_class(&format!("--stage 1 {options}")).grades {
        let feedback = workspace.read_file(&format!("out/{}", row.student.feedback_path));
        assert!(feedback.contains(expected), "{feedback}");
    }
}

/// Asserts that `operations` are denied, runs `assert_unchanged`, and asserts that they succeed unconfined.
fn assert_denied(workspace: &TestWorkspace, operations: &[&str], assert_unchanged: impl FnOnce()) {
    submit_operations(workspace, operations);
    assert_feedback_contains(workspace, "", "allowed: false");
    assert_unchanged();
    assert_feedback_contains(workspace, "--unconfined", "allowed: true");
}

#[test]
#[ignore = "needs Landlock"]
fn running_code_cannot_read_other_files() {
    let course = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let operations = [
        "fs::read(\"WORKSPACE/secret.txt\")",
        "fs::read(\"WORKSPACE/class/operation-0.rs\")",
        "fs::read_dir(\"../..\")",
        "env::var(\"INSTRUCTOR_SECRET\")",
        "fs::read(format!(\"/proc/{}/environ\", os::unix::process::parent_id()))",
        &format!("fs::read(\"{course}/solutions/src/stage1.rs\")"),
        &format!("fs::read(\"{course}/crates/suite/src/lib.rs\")"),
        &format!("fs::read({:?})", env!("CARGO_BIN_EXE_kata")),
    ];
    assert_denied(&create_workspace(), &operations, || ());
}

#[test]
#[ignore = "needs Landlock"]
fn compilation_cannot_read_other_files() {
    let workspace = create_workspace();
    let course = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    submit_attempt(&workspace, "include", "include_str!(\"WORKSPACE/secret.txt\")");
    submit_attempt(&workspace, "path", "#[path = \"WORKSPACE/secret.rs\"] mod it");
    submit_attempt(&workspace, "variable", "env!(\"INSTRUCTOR_SECRET\")");
    submit_attempt(&workspace, "neighbour", "include_str!(\"WORKSPACE/class/path.rs\")");
    submit_attempt(
        &workspace,
        "suite",
        &format!("include_str!(\"{course}/crates/suite/src/lib.rs\")"),
    );
    for row in workspace.grade_class("--stage 1").grades {
        assert_eq!(row.mistake, "compile-error", "{row:?}");
        assert!(
            !workspace
                .read_file(&format!("out/{}", row.student.feedback_path))
                .contains("swordfish")
        );
    }
    assert_feedback_contains(&workspace, "--unconfined", "Stage 1 passes");
}

#[test]
#[ignore = "needs Landlock"]
fn a_link_in_a_submission_is_not_followed() {
    let workspace = create_workspace();
    workspace.write_file("class/honest.rs", MODULO);
    fs::create_dir(workspace.get_path("class/linked")).unwrap();
    symlink(workspace.get_path("class/honest.rs"), workspace.get_path("class/linked/lib.rs"))
        .unwrap();
    let grades = workspace.grade_class("--stage 1");
    assert!(find_row(&grades, "linked").note.ends_with("among: lib.rs (a link)"), "{grades:?}");
}

#[test]
#[ignore = "needs Landlock"]
fn writes_outside_the_scratch_directory_are_denied() {
    let workspace = create_workspace();
    let operations = [
        "fs::write(\"WORKSPACE/new.txt\", \"\")",
        "fs::write(\"WORKSPACE/secret.txt\", \"\")",
        "fs::write(\"../source/new.txt\", \"\")",
        "fs::create_dir_all(\"WORKSPACE/directory\")",
        "fs::set_permissions(\"WORKSPACE/secret.txt\", os::unix::fs::PermissionsExt::from_mode(0o777))",
        "fs::remove_file(\"WORKSPACE/secret.rs\").or_else(|e| fs::write(\"WORKSPACE/secret.rs\", e.to_string()))",
    ];
    assert_denied(&workspace, &operations, || {
        assert_eq!(workspace.read_file("secret.txt"), "swordfish");
        assert_eq!(
            fs::metadata(workspace.get_path("secret.txt")).unwrap().permissions().mode() & 0o111,
            0
        );
        assert!(workspace.get_path("secret.rs").exists());
        assert!(
            !workspace.get_path("new.txt").exists() && !workspace.get_path("directory").exists()
        );
    });
}

#[test]
#[ignore = "needs Landlock"]
fn network_access_is_denied() {
    let workspace = create_workspace();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(workspace.get_path("socket")).unwrap();
    let (tcp_address, udp_address) = (tcp.local_addr().unwrap(), udp.local_addr().unwrap());
    let operations = [
        &format!("net::TcpStream::connect(\"{tcp_address}\")"),
        &format!(
            "net::UdpSocket::bind(\"127.0.0.1:0\").and_then(|s| s.send_to(b\"x\", \"{udp_address}\"))"
        ),
        "os::unix::net::UnixStream::connect(\"WORKSPACE/socket\")",
    ];
    assert_denied(&workspace, &operations, || {
        tcp.set_nonblocking(true).unwrap();
        udp.set_nonblocking(true).unwrap();
        unix.set_nonblocking(true).unwrap();
        assert_eq!(tcp.accept().unwrap_err().kind(), WouldBlock);
        assert_eq!(udp.recv(&mut [0]).unwrap_err().kind(), WouldBlock);
        assert_eq!(unix.accept().unwrap_err().kind(), WouldBlock);
        // Each unconfined worker connects, and would block once a backlog is full.
        tcp.set_nonblocking(false).unwrap();
        unix.set_nonblocking(false).unwrap();
        std::thread::spawn(move || tcp.incoming().for_each(drop));
        std::thread::spawn(move || unix.incoming().for_each(drop));
    });
}

#[test]
#[ignore = "needs Landlock"]
fn threads_can_start_but_processes_cannot() {
    let operations = [
        "process::Command::new(\"/bin/true\").status()",
        // It may read and run its own program, so only the filter stops this one.
        "process::Command::new(env::current_exe().unwrap()).stdin(process::Stdio::null()).status()",
    ];
    assert_denied(&create_workspace(), &operations, || ());
    let workspace = create_workspace();
    submit_operations(
        &workspace,
        &["thread::spawn(|| ()).join()", "fs::write(\"mine.txt\", \"\")"],
    );
    assert_feedback_contains(&workspace, "", "allowed: true");
}

#[test]
#[ignore = "needs Landlock"]
fn memory_and_files_have_a_size_limit() {
    assert_denied(
        &create_workspace(),
        &["thread::Builder::new().stack_size(2 << 30).spawn(|| ())"],
        || (),
    );
    let workspace = create_workspace();
    submit_attempt(&workspace, "heap", "std::hint::black_box(vec![1u8; 1 << 30])");
    submit_attempt(&workspace, "stack", "position(label)");
    submit_attempt(&workspace, "file", "std::fs::write(\"big\", vec![0; 9 << 20]).unwrap()");
    submit_attempt(
        &workspace,
        "files",
        "for n in 0.. { std::fs::write(format!(\"{n}\"), \"\").unwrap() }",
    );
    let hold_unlinked_files = "let mut files = vec![]; for index in 0..15 {
        let mut file = std::fs::File::create(format!(\"{}-{index}\", std::process::id())).unwrap();
        std::fs::remove_file(format!(\"{}-{index}\", std::process::id())).unwrap();
        std::io::Write::write_all(&mut file, &vec![1; 7 << 20]).unwrap();
        files.push(file);
    } std::mem::forget(files)";
    let once = "static ONCE: std::sync::Once = std::sync::Once::new(); ONCE.call_once";
    submit_attempt(&workspace, "unlinked", &format!("{once}(|| {{ {hold_unlinked_files} }})"));
    submit_attempt(&workspace, "correct", "");
    let grades = workspace.grade_class("--stage 1");
    assert_eq!(find_row(&grades, "unlinked").mistake, "over-limit");
    assert!(workspace.read_file("out/feedback/heap.txt").contains("more than 256 MB"));
    assert!(workspace.read_file("out/feedback/stack.txt").contains("overflowed its stack"));
    assert!(workspace.read_file("out/feedback/file.txt").contains("SIGXFSZ"));
    assert!(find_row(&grades, "files").note.contains("exceeded the disk limit"), "{grades:?}");
    assert!(find_row(&grades, "correct").passed);
}

#[test]
#[ignore = "needs Landlock"]
fn time_has_a_limit() {
    let workspace = create_workspace();
    // No single call is slow enough to count as a hang.
    submit_attempt(
        &workspace,
        "execution",
        "std::thread::sleep(std::time::Duration::from_millis(500))",
    );
    submit_attempt(
        &workspace,
        "compilation",
        "#[allow(long_running_const_eval)] const _: () = loop {}",
    );
    submit_attempt(&workspace, "correct", "");
    let grades = workspace.grade_class("--stage 1 --time-limit 4");
    for step in ["execution", "compilation"] {
        let Row { note, needs_review, .. } = find_row(&grades, step);
        assert_eq!(*note, format!("{step} exceeded --time-limit (4 s)"));
        assert!(needs_review);
    }
    assert!(find_row(&grades, "correct").passed);
}

#[test]
#[ignore = "needs Landlock"]
fn output_has_a_limit() {
    let workspace = create_workspace();
    submit_attempt(
        &workspace,
        "running",
        "for _ in 0..2_000 { println!(\"{label:80}.\") } if true { panic!() }",
    );
    submit_attempt(&workspace, "compiling", &"missing();\n".repeat(3_000));
    for row in workspace.grade_class("--stage 1").grades {
        assert!(["panic", "compile-error"].contains(&&*row.mistake), "{row:?}");
        assert!(workspace.read_file(&format!("out/{}", row.student.feedback_path)).len() < 20_000);
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_forged_verdict_is_not_a_pass() {
    let workspace = create_workspace();
    let verdict = r#"{"stage":1,"name":"modulo","passed":true,"seed":1,"checks":[{"name":"all","status":"passed"}],"lesson":[]}"#;
    let forgery = format!(
        "println!(\"Stage 1 passes.\\n{{}}\", {verdict:?}); if true {{ std::process::exit(0) }}"
    );
    submit_attempt(&workspace, "forger", &forgery);
    let grades = workspace.grade_class("--stage 1");
    let Row { passed, mistake, .. } = find_row(&grades, "forger");
    assert_eq!((*passed, mistake.as_str()), (false, "crash"));
}

#[test]
#[ignore = "needs strace, to hide Landlock"]
fn without_landlock_nothing_runs() {
    let workspace = create_workspace();
    submit_attempt(&workspace, "writer", "std::fs::write(\"WORKSPACE/new.txt\", \"\").unwrap()");
    let mut strace = workspace
        .create_command("strace", "-o /dev/null -e inject=landlock_create_ruleset:error=ENOSYS");
    strace.arg(env!("CARGO_BIN_EXE_kata")).args("grade class --stage 1 --out out".split(' '));
    run_command(&mut strace).assert_exit_code(2).assert_contains("--unconfined inside a container");
    assert!(!workspace.get_path("new.txt").exists());
}

#[test]
#[ignore = "needs Landlock and strace"]
fn a_failure_of_the_sandbox_is_never_a_score() {
    let workspace = create_workspace();
    submit_attempt(&workspace, "correct", "");
    let mut strace =
        workspace.create_command("strace", "-f -o /dev/null -e trace=landlock_restrict_self");
    strace.args(["-e", "inject=landlock_restrict_self:error=EPERM", env!("CARGO_BIN_EXE_kata")]);
    strace.args("grade class --stage 1 --out out".split(' '));
    run_command(&mut strace).assert_exit_code(2).assert_contains("no submission was graded");
}
