//! Whole rounds, in a real terminal, with real code.

use std::fs;

use super::candidate::Candidate;
use super::{RING, SHARED_RING, assert_contains, assert_documented};
use crate::support::{KATA, TestWorkspace, TmuxSession, wait_until};

const QUESTIONS: &str = "Do you care which hash I use? | How many vnodes, and what if two collide? | Is it called from several threads? | Any replication?";
const APPROACH: &str = "3 in 4 | 1/(n+1) | log v I think | Hash the nodes onto a ring, binary search for the key. | done | ok | RIGHT*";
const FOLLOW_UP: &str = "done | all | RIGHT*";
const OWN_TEST: &str =
    "#[test] fn empty() { assert_eq!(ring::ConsistentHash::new(&[]).get_node(\"k\"), None); }";

#[test]
#[ignore = "needs tmux"]
fn a_strong_candidate_reaches_staff() {
    let workspace = TestWorkspace::new();
    let candidate = Candidate::start(&workspace, "mock --level staff --form one");
    candidate.send_lines(QUESTIONS).set_clock(3).send_lines("done | 50%").send_lines(APPROACH);
    candidate.set_clock(7).wait_for_text("[code, 38:00 left]");
    workspace.write_file("mock/1/tests/mine.rs", OWN_TEST);
    workspace.write_file("mock/1/src/lib.rs", RING);
    candidate.set_clock(19).wait_for_text("Your own tests: 1 passed.").send_lines("submit");
    candidate.send_lines("Empty ring, a single node, a second node takes a share.").set_clock(23);
    candidate
        .send_lines("done | ok | RIGHT*")
        .wait_for_text("Your tests missed a ring that finds no owner")
        .send_lines("done | RIGHT*")
        .set_clock(28)
        .wait_for_text("[extension, 17:00 left]");
    candidate
        .send_lines("submit")
        .send_lines(&[FOLLOW_UP; 5].join(" | "))
        .wait_for_text("[ended with 0]");

    assert_documented("kata mock --level staff --form one", &candidate.terminal.capture_screen());
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &[
            "supports: staff.",
            "asked 5 of the 5",
            "- The ring (measured): passed at 19:00;",
            "(measured): passed at 28:00",
            "- Your own tests (measured): caught 1 of 23 mutants",
            "I timed your `add_node`",
            "Run `kata mock --level principal`",
            "pub fn add_weighted_node",
        ],
    );
    assert_eq!(
        workspace.read_file("katas/stage3/src/lib.rs"),
        course::StageSpec::find(3).unwrap().get_rust_stub()
    );
}

#[test]
#[ignore = "needs tmux"]
fn correct_code_with_irrelevant_answers_does_not_reach_senior() {
    const IRRELEVANT_LINES: &str = "(spoken aloud) | done | all | (spoken aloud) | all | all";
    let workspace = TestWorkspace::new();
    let candidate = Candidate::start(&workspace, "mock --level staff --form one");
    candidate
        .send_lines(QUESTIONS)
        .send_lines("done | 75% | 25% | log v")
        .send_lines(IRRELEVANT_LINES);
    workspace.write_file("mock/1/src/lib.rs", RING);
    candidate
        .send_lines("submit")
        .send_lines(IRRELEVANT_LINES)
        .send_lines("all | all | all | submit");
    candidate.send_lines(&[IRRELEVANT_LINES; 5].join(" | ")).wait_for_text("[ended with 0]");
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &["supports: mid.", "Run `kata quiz --topic "],
    );
    assert_contains(
        &workspace.run_successfully("status"),
        &["level shown on", "Next: Review what is due."],
    );
}

#[test]
#[ignore = "needs tmux"]
fn a_ring_without_the_wrap_is_the_largest_gap() {
    let workspace = TestWorkspace::new();
    let candidate = Candidate::start(&workspace, "mock --form one");
    candidate
        .send_lines("done")
        .send_lines(APPROACH)
        .wait_for_text("past the last point, a key belongs to the first");
    workspace
        .write_file("mock/1/src/lib.rs", RING.replace(".chain(before)", ".chain(&before[..0])"));
    candidate.set_clock(15).send_lines("submit").wait_for_text("mistake[no-wrap]");
    candidate.send_lines("hint | skip").wait_for_text("it is not judged again");
    candidate.send_lines("skip | RIGHT*").wait_for_text("failed with `no-wrap`");
    candidate
        .send_lines("done | RIGHT*")
        .wait_for_text("needs a working ring")
        .send_lines("finish");
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &[
            "supports: mid.",
            "## Gaps\n\n- The ring (measured, needed for senior): no-wrap",
            "asked 0 of the 5",
            "took 1 of 4",
            "Your largest gap: the ring. Run `kata explain no-wrap`.",
        ],
    );
    // In 24 rows the scorecard's first line scrolls off, so the level is repeated.
    let script = r#"stty rows 24; "$0" mock --history 1; read -r line"#;
    TmuxSession::start(&workspace, "80", &["sh", "-c", script, KATA])
        .wait_for_screen(|screen| screen.contains("Level: mid. Target: senior."));
}

#[test]
#[ignore = "needs tmux"]
fn a_pass_after_the_time_limit_does_not_count() {
    let workspace = TestWorkspace::new();
    let candidate = Candidate::start(&workspace, "mock --form one --minutes 30");
    candidate
        .send_lines("done")
        .send_lines(APPROACH)
        .set_clock(20)
        .wait_for_text("We are running short");
    candidate
        .set_clock(31)
        .wait_for_text("is still to be written")
        .wait_for_text("[code, off the clock]");
    workspace.write_file("mock/1/src/lib.rs", RING);
    candidate.set_clock(40).send_lines("submit").wait_for_text("checks pass.").send_lines("finish");
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &[
            "was unwritten at 30:00; passed off the clock at 40:00",
            "- 30:00 time was up",
            "## Code, as submitted at 30:00",
            "## Code, as submitted at 40:00",
        ],
    );
}

#[test]
#[ignore = "needs tmux"]
fn a_killed_round_resumes_with_its_half_finished_answer() {
    let workspace = TestWorkspace::new();
    let candidate = Candidate::start(&workspace, "mock --form two");
    candidate.send_lines("done | RIGHT*").set_clock(4).send_lines("Half of my plan,").kill();

    workspace.write_file("clock", "6000");
    let candidate = Candidate::start(&workspace, "mock --resume");
    candidate.wait_for_text("Resumed at 04:00").send_lines("and the rest. | done");
    candidate
        .wait_for_text("Your answer: Half of my plan, and the rest.")
        .send_lines("none | RIGHT*");
    workspace.write_file("mock/1/src/lib.rs", SHARED_RING);
    // `done` also moves on if the races could not be assessed, as on one core.
    candidate
        .set_clock(110)
        .send_lines("done")
        .send_lines(FOLLOW_UP)
        .wait_for_text("thousands of virtual nodes");
    candidate.send_lines("skip | quit");
    Candidate::start(&workspace, "mock --resume").send_lines("finish");
    assert_contains(&workspace.read_file("mock/1/scorecard.md"), &["had 2 pauses", " at 14:00"]);
}

#[test]
#[ignore = "needs tmux"]
fn a_closed_terminal_loses_no_answer() {
    let workspace = TestWorkspace::new();
    Candidate::start(&workspace, "mock").send_lines("done | 60%");
    // The lock is free once the hang-up has terminated `kata`.
    fs::File::open(workspace.get_path("mock/1/.lock")).unwrap().lock().unwrap();
    Candidate::start(&workspace, "mock --resume").send_lines("75% | finish");
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &["you answered 60%", "1 at the second"],
    );
}

#[test]
#[ignore = "needs tmux"]
fn a_save_and_the_clock_leave_half_typed_text_editable() {
    let workspace = TestWorkspace::new();
    let candidate = Candidate::start(&workspace, "mock --drill");
    let terminal = &candidate.terminal;
    ["u", "b", "m", "i"].iter().for_each(|key| terminal.send_key(key));
    terminal.wait_for_screen(|screen| screen.ends_with("[drill, 15:00 left] ubmi"));
    workspace.write_file("mock/1/src/lib.rs", RING);
    candidate.set_clock(9);
    terminal.wait_for_screen(|screen| {
        screen.contains("The examples: 2 passed.") && screen.ends_with("[drill, 06:00 left] ubmi")
    });
    ["t", "Home", "s", "Enter"].iter().for_each(|key| terminal.send_key(key));
    candidate.wait_for_text("The ring passed in 09:00.").wait_for_text("[ended with 0]");
    assert_eq!(terminal.capture_screen().matches("[drill,").count(), 1);
}

#[test]
#[ignore = "needs tmux"]
fn the_quiz_stops_when_its_minutes_are_up() {
    let workspace = TestWorkspace::new();
    let candidate = Candidate::start(&workspace, "quiz");
    candidate.set_clock(4).send_lines("done | all").wait_for_text("[quiz, 01:00 left]");
    candidate
        .set_clock(5)
        .send_lines("skip")
        .wait_for_text("1 open question, and 0 of 1 probe")
        .wait_for_text("[ended with 0]");
}

#[test]
#[ignore = "needs tmux"]
fn an_edit_after_interrupted_judging_does_not_change_the_verdict() {
    let unwritten = "pub struct ConsistentHash;";
    for (submitted, edited, expected) in [
        (unwritten, RING, "did not compile at 45:00; passed off the clock"),
        (RING, unwritten, "passed at 45:00"),
    ] {
        let workspace = TestWorkspace::new();
        let candidate = Candidate::start(&workspace, "mock --form one");
        candidate.send_lines("done").send_lines(APPROACH).wait_for_text("in your editor");
        workspace.write_file("mock/1/src/lib.rs", submitted);
        candidate.set_clock(46);
        let store = interview::Store { root: workspace.get_path("mock") };
        assert!(wait_until(|| store.load_record(1).unwrap().seconds > 0));
        // The expected result is the same if the judging ends before the signal arrives.
        candidate.kill();
        workspace.write_file("mock/1/src/lib.rs", edited);
        super::run_piped(&workspace, "mock --resume", "finish\n");
        assert_contains(&workspace.read_file("mock/1/scorecard.md"), &[expected]);
    }
}
