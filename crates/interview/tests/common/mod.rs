//! Simulates rounds with no terminal and no compiler.

// Each test file uses only some of these.
#![allow(dead_code)]

use chrono::NaiveDate;
use interview::{Expected, Form, Level, LineKind, QuizHistory, Record, Report, Round, Setup};

/// A strong candidate's input up to the coding phase.
pub const OPENING: &str = "Which hash? | How many virtual nodes? | What about ties? | done | 75% | 1/4 | O(log v) | A ring. | done | all | RIGHT*";

pub const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 5).unwrap();

pub fn create_setup(level: Level) -> Setup {
    QuizHistory::default().sample_setup(level, Some(Form::One), TODAY, 1)
}

/// Runs the actions in `script`, which are separated by `|`:
///
/// - `@N` sets the clock to N minutes.
/// - `PASS`, `FAIL` and `UNSURE` are the verdict that the round waits for.
/// - `RIGHT` and `WRONG` answer the current probe. With `*`, they repeat while there is one.
/// - Anything else is typed by the candidate.
pub fn run_script(record: Record, script: &str) -> Record {
    let mut round = Round::open(record);
    let mut now = 0;
    for action in script.split('|').map(str::trim) {
        round.tick(now);
        match action {
            "PASS" | "FAIL" | "UNSURE" => {
                assert!(round.get_pending_task().is_some(), "nothing was submitted");
                round.record_report(create_report(action));
            }
            "RIGHT" | "WRONG" => answer_probe(&mut round, action == "RIGHT"),
            "RIGHT*" | "WRONG*" => {
                while round.record().get_current_probe().is_some() {
                    answer_probe(&mut round, action == "RIGHT*");
                }
            }
            _ if action.starts_with('@') => {
                now = 60 * action[1..].parse::<u64>().unwrap();
                round.tick(now);
            }
            line => {
                assert!(round.get_pending_task().is_none(), "{line:?} came before a verdict");
                round.handle_input(line);
            }
        }
    }
    round.record().clone()
}

fn answer_probe(round: &mut Round, is_correct: bool) {
    let expected = &round.record().get_current_probe().expect("a probe is asked").expected;
    let answer = if is_correct { expected.to_string() } else { create_wrong_answer(expected) };
    round.handle_input(&answer);
}

pub fn create_wrong_answer(expected: &Expected) -> String {
    let find_other =
        |choices: &[String], name| choices.iter().find(|choice| *choice != name).unwrap().clone();
    match expected {
        Expected::Quantity { value, tolerance, .. } => {
            (value + tolerance + 2.0).round().to_string()
        }
        Expected::Name { name, choices } => find_other(choices, name),
        Expected::Names { names, choices, .. } => find_other(choices, &names[0]),
        Expected::Range { first, last } => format!("{first} to {}", last + 1),
        Expected::Logarithmic => "O(1)".into(),
    }
}

pub fn create_report(verdict: &str) -> Report {
    let outcome = match verdict {
        "PASS" => "passed",
        "FAIL" => "no-wrap",
        _ => "not fully assessed",
    };
    Report {
        passed: verdict == "PASS",
        is_inconclusive: verdict == "UNSURE",
        outcome: outcome.into(),
        text: format!("verdict: {outcome}"),
        mistake: (verdict == "FAIL").then(|| outcome.into()),
        add_node_microseconds: (verdict == "PASS").then_some(1_234),
        code: [("lib.rs".into(), format!("// {outcome}"))].into(),
        ..Report::default()
    }
}

/// Returns everything in the transcript that the candidate did not type.
pub fn get_output(record: &Record) -> String {
    let lines = record.transcript.iter().filter(|line| line.kind != LineKind::Candidate);
    lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}
