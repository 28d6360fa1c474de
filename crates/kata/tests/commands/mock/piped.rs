//! `kata mock` and `kata quiz` with standard input from a file.

use super::{assert_contains, assert_documented, run_piped};
use crate::support::{KATA, TestWorkspace, docs, run_command};

/// Returns whether `kata` succeeded, and its standard output and error.
fn run_with_input(
    workspace: &TestWorkspace,
    arguments: &str,
    input: impl AsRef<[u8]>,
) -> (bool, String) {
    let output = run_piped(workspace, arguments, input);
    (output.exit_code == Some(0), output.stdout + &output.stderr)
}

#[track_caller]
fn assert_outcome(result: (bool, String), succeeds: bool, parts: &[&str]) {
    assert_eq!(result.0, succeeds, "{}", result.1);
    assert_contains(&result.1, parts);
}

#[test]
#[ignore = "builds the suites' libraries"]
fn a_round_is_saved_at_the_end_of_its_input() {
    let workspace = TestWorkspace::new();
    let run = |arguments, input: &[u8]| run_with_input(&workspace, arguments, input);
    assert_outcome(run("mock --form one", b""), true, &["Resume it with `kata mock --resume 1`"]);
    let input =
        b"\xef\xbb\xbfWhich hash?\r\n\xff\r\nDONE\r\n\r\n75\r\n25\r\nlog n\r\ndone\r\n\r\nskip";
    assert_outcome(run("mock --resume", input), true, &["Use MD5", "== Code", "is saved"]);
    assert_outcome(run("mock --resume", b"finish\n"), true, &["supports: mid."]);
    assert_outcome(run("mock --resume 1", b""), false, &["round 1 is over"]);

    assert_outcome(run("mock", b"finish\n"), true, &["- level: mid → none yet"]);
    assert_outcome(run("mock --history 1", b""), true, &["asked 1 of the 5"]);
    assert_outcome(run("mock", &[b'\n'; 9_000]), false, &["is saved", "more than 500 lines"]);
    assert_outcome(run("mock", &[b'x'; 9_000]), false, &["is saved", "longer than 8000"]);
}

#[test]
fn a_partner_gets_a_sheet_and_the_round_waits() {
    let workspace = TestWorkspace::new();
    let run = |arguments| run_with_input(&workspace, arguments, "");
    assert_outcome(run("mock --history"), true, &["No rounds yet"]);
    assert_outcome(run("mock --resume"), false, &["no round is unfinished"]);
    assert_documented("kata mock --partner", &run("mock --partner").1.replace('\\', "/"));
    assert_contains(&workspace.read_file("mock/1/partner.html"), &["senior level, 45 minutes"]);
    assert_outcome(run("mock --history"), true, &["unfinished"]);
    assert_outcome(
        run("status"),
        true,
        &["Next: Round 1 is unfinished. Run `kata mock --resume 1`."],
    );
    assert_outcome(run("mock --history 1"), false, &["round 1 is unfinished"]);
    assert_outcome(run("mock --resume 7"), false, &["there is no round 7"]);
}

#[test]
fn a_corrupt_file_hides_nothing_else() {
    let workspace = TestWorkspace::new();
    workspace.run_successfully("mock --partner --level staff");
    workspace.run_successfully("mock --partner --level mid");
    workspace.write_file("mock/1/round.json", "{");
    workspace.write_file("mock/quiz.json", r#"{"format": 1, "data": 3}"#);
    assert_outcome(
        run_with_input(&workspace, "mock --history", ""),
        true,
        &["fix or delete the file", "mid"],
    );
    assert_outcome(run_with_input(&workspace, "status", ""), true, &["quiz.json", "0 of"]);
}

#[test]
fn a_miss_in_the_quiz_is_due_in_status_and_asked_first() {
    let workspace = TestWorkspace::new();
    let run = |arguments, input| run_with_input(&workspace, arguments, input);
    assert_outcome(run("quiz --question maglev", "skip\n"), true, &["One way to say it"]);
    assert_documented("kata status", &run("status", "").1);
    let list = run("quiz --list --topic Alternatives", "").1;
    assert!(
        list.lines().any(|line| line.contains("maglev") && line.ends_with("today"))
            && !list.contains("cdn")
    );
    let output = run("quiz", "an answer that is not done yet\n").1;
    assert!(output.contains("use Maglev hashing") && !output.contains("A good answer"), "{output}");
    assert_outcome(run("quiz --sheet", ""), true, &["sheet.html"]);
    assert_contains(&workspace.read_file("mock/sheet.html"), &["Maglev fills"]);
    assert_outcome(run("quiz --topic cooking", ""), false, &["choose from alternatives"]);
}

#[test]
fn an_answer_is_checked_without_a_workspace() {
    let directory = TestWorkspace::empty();
    let mut command = directory.create_command(KATA, "quiz --question complexity --json --answer");
    let output = run_command(command.arg("A lookup is O(1). If changes are frequent, use a tree."))
        .assert_exit_code(0);
    let (command, _) = docs::read_examples("docs/mock-interview.md")
        .into_iter()
        .find(|(command, _)| command.contains("--json"))
        .unwrap();
    assert_documented(&command, &output.stdout);
    assert_contains(
        &directory.run_expecting_error("quiz --question other --answer x"),
        &["quiz --list"],
    );
}

#[test]
fn quiz_screen_matches_snapshot() {
    let workspace = TestWorkspace::new();
    workspace.write_file("clock", "0");
    let input = "Walk clockwise and take the next three points.\ndone\n\nb\nskip\n";
    let output =
        run_with_input(&workspace, "quiz --topic replicas --seed=3 --clock=clock", input).1;
    insta::assert_snapshot!(output.lines().map(str::trim_end).collect::<Vec<_>>().join("\n"));
}
