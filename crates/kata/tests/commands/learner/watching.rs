//! The watch, in a real terminal.

use std::time::Instant;

use crate::support::fixtures::create_ring_without_wrap;
use crate::support::{
    KATA, TestWorkspace, TmuxSession, collapse_whitespace, run_command, wait_until,
};

const PRINT_TERMINAL_MODE: &str = "stty -a | grep -o '.icanon'";

struct Shell<'a>(TmuxSession<'a>);

impl Shell<'_> {
    fn start_watch<'a>(workspace: &'a TestWorkspace, columns: &str) -> Shell<'a> {
        Shell(TmuxSession::start(workspace, columns, &["sh"]))
    }

    fn send_line(&self, line: &str) -> &Self {
        self.0.send_line(&line.replace("KATA", &format!("'{KATA}'")));
        self
    }

    fn send_key(&self, key: &str) -> &Self {
        self.0.send_key(key);
        self
    }

    #[track_caller]
    fn wait_for_text(&self, text: &str) -> &Self {
        self.0.wait_for_screen(|screen| collapse_whitespace(screen).contains(text));
        self
    }
}

/// Replaces the `todo!` in a function.
fn implement_function(workspace: &TestWorkspace, path: &str, function: &str, body: &str) {
    let text = workspace.read_file(path);
    let start = text.find(&format!("fn {function}")).unwrap();
    let start = start + text[start..].find("todo!").unwrap();
    let end = start + text[start..].find(['\r', '\n']).unwrap();
    workspace.write_file(path, format!("{}{body}{}", &text[..start], &text[end..]));
}

#[test]
#[ignore = "needs tmux"]
fn a_learner_completes_five_stages() {
    let workspace = TestWorkspace::with_shared_target();
    let shell = Shell::start_watch(&workspace, "80");
    shell.send_line("KATA").wait_for_text("Start by writing `position`");
    shell.send_key("b").wait_for_text("[b]ack").send_key("q").wait_for_text("[b]rief");
    shell
        .send_key("h")
        .wait_for_text("Stage 1, hint 1")
        .send_key("n")
        .wait_for_text("does not pass yet");
    // A save removes that notice, even if the verdict is the same, and the hint returns.
    workspace.edit_file("katas/stage1/src/lib.rs", "// Your fields go here.", "// No fields.");
    shell.wait_for_text("Stage 1, hint 1");
    shell.send_key("l").wait_for_text("Escape returns").send_key("Escape");
    shell.wait_for_text("Start by writing `position`");

    // Stage 1 is in three files, one with CRLF line endings, and has tests.
    workspace.write_reference(1, "katas/stage1/src");
    let root = workspace.read_file("katas/stage1/src/lib.rs").replace('\n', "\r\n");
    workspace.write_file("katas/stage1/src/lib.rs", format!("// My own note.\r\n{root}"));
    let tests = "use stage1::{ModuloHash, position};\n\n\
        #[test]\nfn hashes() { assert_eq!(position(\"a\"), 0x0cc175b9); }\n\n\
        #[test]\nfn empty() { assert_eq!(ModuloHash::new(&[]).get_node(\"k\"), None); }\n";
    workspace.write_file("katas/stage1/tests/mine.rs", tests);
    shell.wait_for_text("Stage 1 passes.").wait_for_text("Your own tests: 2 passed");

    shell
        .send_key("n")
        .wait_for_text("Start by writing `successor`")
        .wait_for_text("stay in the old: `empty`");
    let code = "katas/stage2/src/lib.rs";
    workspace.edit_file(code, "// Your fields go here.", "points: Vec<(u32, String)>,");
    implement_function(
        &workspace,
        code,
        "successor",
        "sorted.partition_point(|it| it < target).checked_rem(sorted.len())",
    );
    implement_function(
        &workspace,
        code,
        "new",
        "let mut ring = Self { points: vec![] }; nodes.iter().for_each(|it| ring.add_node(it)); ring",
    );
    implement_function(
        &workspace,
        code,
        "get_node",
        "Some(&self.points[successor(&self.points, &(position(key), String::new()))?].1)",
    );
    implement_function(
        &workspace,
        code,
        "add_node",
        "self.remove_node(node); self.points.push((position(&format!(\"{node}#0\")), node.into())); self.points.sort();",
    );
    implement_function(&workspace, code, "remove_node", "self.points.retain(|it| it.1 != node);");
    let unit = "#[cfg(test)]\r\nmod tests {\r\n#[test]\r\nfn one_point() { assert_eq!(crate::ConsistentHash::new(&[\"a\"]).points.len(), 1); }\r\n}\r\n";
    workspace.write_file(code, workspace.read_file(code) + unit);
    shell.wait_for_text("Stage 2 passes.");

    shell
        .send_key("n")
        .wait_for_text("To write: `with_virtual_nodes`")
        .wait_for_text("`one_point`");
    let code = "katas/stage3/src/lib.rs";
    workspace.edit_file(code, "String)>,", "String)>, count: usize, members: Vec<String>,");
    let build = "let mut ring = Self { points: vec![] }; nodes.iter().for_each(|it| ring.add_node(it)); ring";
    workspace.edit_file(code, build, "Self::with_virtual_nodes(nodes, 150)");
    implement_function(
        &workspace,
        code,
        "with_virtual_nodes",
        &build.replace("vec![]", "vec![], count: virtual_nodes, members: vec![]"),
    );
    let single_point = "self.remove_node(node); self.points.push((position(&format!(\"{node}#0\")), node.into()));";
    let virtual_nodes = "if !self.members.iter().any(|it| it == node) { self.insert_points(node, self.count) } }\r\n\
        fn insert_points(&mut self, node: &str, count: usize) { self.members.push(node.into()); \
        self.points.extend((0..count).map(|i| (position(&format!(\"{node}#{i}\")), node.into())));";
    workspace.edit_file(code, single_point, virtual_nodes);
    workspace.edit_file(
        code,
        "self.points.retain",
        "self.members.retain(|it| it != node); self.points.retain",
    );
    shell.wait_for_text("Stage 3 passes.");

    shell.send_key("n").wait_for_text("To write: `get_nodes`");
    let walk = "let start = successor(&self.points, &(position(key), String::new())).unwrap_or(0); \
        let mut seen = std::collections::HashSet::new(); \
        let nodes = self.points[start..].iter().chain(&self.points[..start]).map(|it| &*it.1); \
        nodes.filter(|it| seen.insert(*it)).take(count.min(self.members.len())).collect()";
    implement_function(&workspace, "katas/stage4/src/lib.rs", "get_nodes", walk);
    shell.wait_for_text("Stage 4 passes.");

    shell.send_key("n").wait_for_text("To write: `add_weighted_node`");
    let code = "katas/stage5/src/lib.rs";
    implement_function(
        &workspace,
        code,
        "add_weighted_node",
        "self.remove_node(node); self.insert_points(node, weight as usize * self.count);",
    );
    shell.wait_for_text("Stage 5 passes.").wait_for_text("Your own tests: 1 passed");
    assert!(workspace.read_file(code).starts_with("// My own note.\r\n"));
    assert_eq!(
        workspace.read_file(code).matches('\n').count(),
        workspace.read_file(code).matches("\r\n").count()
    );

    shell
        .send_key("l")
        .wait_for_text("5 of 11 passed")
        .send_key("0")
        .wait_for_text("Welcome to stage 10");
    shell.send_key("q");
}

/// Saves a test that never returns, and returns its process id once it runs.
fn start_endless_test(workspace: &TestWorkspace) -> String {
    let file = workspace.root.join("katas/stage1/.pid");
    let _ = std::fs::remove_file(&file);
    let test = "#[test] fn endless() { std::fs::write(\".pid\", format!(\"{}\\n\", std::process::id())).unwrap(); loop { std::thread::park() } }";
    workspace.write_file("katas/stage1/tests/mine.rs", format!("{test} // {:?}", Instant::now()));
    assert!(wait_until(|| std::fs::read_to_string(&file).is_ok_and(|text| text.ends_with('\n'))));
    workspace.read_file("katas/stage1/.pid")
}

fn has_exited(workspace: &TestWorkspace, process_id: &str) -> bool {
    let state =
        run_command(&mut workspace.create_command("ps", &format!("-o stat= -p {process_id}")))
            .stdout;
    state.trim().is_empty() || state.contains('Z')
}

#[test]
#[ignore = "needs tmux"]
fn a_save_cancels_the_run_and_ctrl_c_leaves_no_process() {
    let workspace = TestWorkspace::with_shared_target();
    let shell = Shell::start_watch(&workspace, "80");
    shell.send_line("KATA").wait_for_text("Welcome");
    let first = start_endless_test(&workspace);
    let second = start_endless_test(&workspace);
    assert!(wait_until(|| has_exited(&workspace, &first)) && !has_exited(&workspace, &second));
    shell.send_key("C-c");
    assert!(wait_until(|| has_exited(&workspace, &second)));
    shell.send_line(&format!("echo mode:$({PRINT_TERMINAL_MODE})")).wait_for_text("mode: icanon");

    // Here Ctrl-C is a signal, where in raw mode it was a key.
    std::fs::remove_file(workspace.root.join("katas/stage1/.pid")).unwrap();
    shell.send_line("KATA check").wait_for_text("Running your own tests");
    assert!(wait_until(|| workspace.root.join("katas/stage1/.pid").exists()));
    shell.send_key("C-c");
    assert!(wait_until(|| has_exited(&workspace, &workspace.read_file("katas/stage1/.pid"))));
}

#[test]
#[ignore = "needs tmux"]
fn prose_fits_a_narrow_terminal_and_the_watch_follows_a_save() {
    let workspace = TestWorkspace::with_shared_target();
    let shell = Shell::start_watch(&workspace, "44");
    shell.send_line("KATA").wait_for_text("Welcome to stage 1");
    workspace.write_attempt(2, &create_ring_without_wrap());
    shell
        .wait_for_text("mistake[no-wrap]")
        .send_key("h")
        .wait_for_text("Hint for mistake")
        .wait_for_text("[q]uit");
    let text = shell.0.capture_screen();
    insta::assert_snapshot!(text);
    let hint_count = course::StageSpec::all()[1].load_notes().hints.len();
    (0..hint_count + 2).for_each(|_| _ = shell.send_key("h"));
    shell.wait_for_text("You have seen every hint").wait_for_text("hint 2 of");
    assert!(!shell.0.capture_screen().contains("hint 1 of"));
    let prose = text.lines().filter(|line| !line.starts_with("    "));
    assert_eq!(
        prose.filter(|line| line.trim_end().chars().count() > 44).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
#[ignore = "needs tmux"]
fn the_watch_follows_an_included_file_and_points_to_a_compile_error_before_a_hint() {
    let workspace = TestWorkspace::new();
    workspace.write_file("outside.txt", "compile_error!(\"first version\");");
    workspace.write_attempt(1, "include!(\"../../../outside.txt\");");
    let shell = Shell::start_watch(&workspace, "80");
    shell.send_line("KATA").wait_for_text("error: first version");
    shell.send_key("h").wait_for_text("Fix the first compile error");
    workspace.write_file("outside.txt", "compile_error!(\"second version\");");
    shell.wait_for_text("error: second version");
    shell.send_key("h").wait_for_text("press h again").send_key("h").wait_for_text("hint 1 of");
}
