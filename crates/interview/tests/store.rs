//! Stored rounds and quiz histories, in the current format and in format 1.

mod common;

use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use common::{OPENING, TODAY, create_setup, run_script};
use interview::{Level, QuizItem, Scorecard, Store, render_history};

/// Never rewrite these files: every later version must open them.
fn open_samples() -> Store {
    Store { root: Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1") }
}

#[test]
fn a_finished_round_in_format_1_opens() {
    let rounds = [1, 2].map(|number| open_samples().load_record(number).unwrap());
    insta::assert_snapshot!(
        "format_1_scorecard",
        Scorecard::new(&rounds[0]).render_document(&[], "kata")
    );
    insta::assert_snapshot!("format_1_history", render_history(&rounds));
}

#[test]
fn an_unfinished_round_in_format_1_resumes_with_probes() {
    let follow_ups = "| done | all | RIGHT* ".repeat(5);
    let script = format!("PASS | done | all | RIGHT* | all | RIGHT* | submit | PASS {follow_ups}");
    let record = run_script(open_samples().load_record(2).unwrap(), &script);
    assert!(record.is_over());
    assert_eq!(Scorecard::new(&record).compute_level(), Some(Level::Staff));
}

#[test]
fn a_round_in_format_1_resumes_at_a_prediction() {
    let record = run_script(open_samples().load_record(3).unwrap(), "25% | finish");
    let document = Scorecard::new(&record).render_document(&[], "kata");
    assert!(
        document.contains("modulo: you answered 60.0%.") && document.contains("1 of 4 correct"),
        "{document}"
    );
}

#[test]
fn a_quiz_history_in_format_1_keeps_its_order() {
    let history = open_samples().load_history().unwrap();
    let ids: Vec<_> =
        history.order_items(QuizItem::list_all(), TODAY, 1).iter().map(|item| item.id()).collect();
    assert_eq!(ids[0], "which-keys");
    assert_eq!(ids[ids.len() - 2..], ["removal", "one-point"]);
    assert_eq!(history.count_due(TODAY), 1);
}

#[test]
fn a_round_is_open_in_one_process_at_a_time() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store { root: directory.path().join("mock") };
    let (lock, record) = store.create_round(create_setup(Level::Mid)).unwrap();
    lock.save(&run_script(record, &format!("{OPENING} | @3"))).unwrap();
    assert_eq!(
        store.open_round(1).err().unwrap().to_string(),
        "round 1 is open in another terminal"
    );
    assert_eq!(store.create_round(create_setup(Level::Mid)).unwrap().1.number, 2);
    drop(lock);
    assert_eq!(store.open_round(1).unwrap().1.seconds, 180);
}

#[test]
fn a_closed_round_opens_at_once_while_other_programs_are_starting() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store { root: directory.path().to_owned() };
    store.create_round(create_setup(Level::Mid)).unwrap();
    let spawner = thread::spawn(|| {
        for _ in 0..50 {
            Command::new(env::current_exe().unwrap()).arg("--list").output().unwrap();
        }
    });
    while !spawner.is_finished() {
        assert_eq!(store.open_round(1).unwrap().1.number, 1);
    }
    spawner.join().unwrap();
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store { root: directory.path().to_owned() };
    store.create_round(create_setup(Level::Mid)).unwrap();
    let original = fs::read_to_string(open_samples().root.join("1/round.json")).unwrap();
    let open = |text: &str| {
        fs::write(store.root.join("1/round.json"), text).unwrap();
        store.load_record(1).map(|record| record.seconds).map_err(|error| error.to_string())
    };
    assert_eq!(open(&format!("\u{feff}{}", original.replace('\n', "\r\n"))), open(&original));
    for (text, cause) in [
        (&original[..100], "fix or delete the file"),
        (&original.replace("\"format\": 1", "\"format\": 3"), "from a newer kata"),
        (&original.replace("which-keys", "other"), "question \"other\""),
    ] {
        assert!(open(text).unwrap_err().contains(cause), "{cause}");
    }
}
