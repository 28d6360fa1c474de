//! Real code, compiled and judged for each task.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use interview::{Attempt, Form, Record, Report, Setup, Task};
use judge::Language;
use runner::{Compiler, Profile, Toolchain};
use tempfile::TempDir;

static COMPILER: LazyLock<Compiler> = LazyLock::new(|| {
    Toolchain::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Profile::Debug)
        .unwrap()
        .into()
});

fn create_attempt(task: Task) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let form = if task.get_script().stage == 6 { Form::Two } else { Form::One };
    let record = Record::new(1, Setup { form, ..Setup::default() });
    Attempt { directory: directory.path(), task, language: Language::Rust }
        .write_files(&record, "")
        .unwrap();
    directory
}

const RING: &str = include_str!("data/attempts/ring.rs");
const SHARED: &str = include_str!("data/attempts/shared.rs");

fn judge_code(task: Task, code: &str) -> Report {
    let directory = create_attempt(task);
    fs::write(directory.path().join("src/lib.rs"), code).unwrap();
    Attempt { directory: directory.path(), task, language: Language::Rust }
        .judge_code(&COMPILER)
        .unwrap()
}

#[test]
fn a_correct_ring_passes_and_is_measured() {
    let report = judge_code(Task::Ring, RING);
    assert_eq!(
        (report.passed, report.is_logarithmic, report.moved_percent),
        (true, Some(true), Some(23.62))
    );
    assert!(report.add_node_microseconds.is_some());
    assert!(report.code["lib.rs"].contains("pub struct ConsistentHash"));
}

#[test]
fn a_wrong_ring_reports_its_mistake() {
    let report = judge_code(Task::Ring, &RING.replace(".chain(before)", ".chain(&before[..0])"));
    assert_eq!(
        (report.passed, report.mistake.as_deref(), report.is_logarithmic),
        (false, Some("no-wrap"), None)
    );
    assert_eq!(judge_code(Task::Ring, &RING.replace("150", "")).outcome, "did not compile");
}

#[test]
fn weights_are_judged_without_get_nodes() {
    let without_replicas = RING.replace("fn get_nodes", "fn unused");
    let report = judge_code(Task::Weights, &without_replicas);
    assert!(report.passed, "{}", report.text);
    let report = judge_code(Task::Weights, &without_replicas.replace("add_weighted_node", "other"));
    assert_eq!(report.outcome, "`add_weighted_node` was unwritten");
    let report = judge_code(Task::Weights, &without_replicas.replace("weight as usize * ", ""));
    assert_eq!(report.mistake.as_deref(), Some("weight-ignored"));
}

#[test]
#[ignore = "times a join, which takes seconds"]
fn reads_pass_only_if_they_are_not_blocked() {
    let report = judge_code(Task::Reads, SHARED);
    // On a loaded machine the suite may be unable to assess a race.
    assert!(report.passed != report.is_inconclusive, "{}", report.text);
    assert!(report.text.ends_with("lookups were not blocked."), "{}", report.text);
    let one_lock = SHARED.replace("let position", "let _guard = self.members.lock(); let position");
    let report = judge_code(Task::Reads, &one_lock);
    assert_eq!((report.passed, report.outcome.as_str()), (false, "lookups waited for the join"));
}

#[test]
fn the_stubs_compile_and_give_no_rule_away() {
    for task in [Task::Ring, Task::Shared] {
        let directory = create_attempt(task);
        let report = Attempt { directory: directory.path(), task, language: Language::Rust }
            .judge_code(&COMPILER)
            .unwrap();
        assert!(report.outcome.ends_with("was unwritten"), "{}", report.text);
        assert!(!report.code["lib.rs"].contains("//"));
    }
}

#[test]
fn rewriting_the_files_keeps_the_candidates_files() {
    let directory = create_attempt(Task::Ring);
    let files = ["src/lib.rs", "tests/mine.rs"].map(|path| directory.path().join(path));
    files.iter().for_each(|file| fs::write(file, "mine").unwrap());
    let attempt =
        Attempt { directory: directory.path(), task: Task::Replicas, language: Language::Rust };
    attempt.write_files(&Record::default(), "").unwrap();
    assert_eq!(files.map(|file| fs::read_to_string(file).unwrap()), ["mine", "mine"]);
    assert!(fs::read_to_string(directory.path().join("RULES.md")).unwrap().contains("get_nodes"));
}
