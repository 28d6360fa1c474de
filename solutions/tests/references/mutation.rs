//! Stage 11's verdicts on test suites. These use only `std`, so no test library is built for them.

use course::{FileTree, StageSpec};
use judge::{CheckStatus, MUTANTS, MutationSuite, Options, TestSuite, Verdict};

use crate::support::TOOLCHAIN;

fn judge_source(source: &str) -> Verdict {
    let stage = StageSpec::find(MutationSuite::STAGE).unwrap();
    let compilation = TOOLCHAIN.compile_files(stage, [("lib.rs", source)]).unwrap();
    let program = compilation.result.unwrap();
    let launcher = || program.create_command();
    MutationSuite::default().judge_attempt(&launcher, &Options::default()).unwrap()
}

fn judge_test(body: &str) -> Verdict {
    judge_source(&format!("use ring_under_test::*;\n#[test] fn test() {{ {body} }}"))
}

fn list_killed_mutants(verdict: &Verdict) -> Vec<&str> {
    let caught = verdict.checks[1..].iter().filter(|check| check.status == CheckStatus::Passed);
    caught.map(|check| check.id.as_str()).collect()
}

#[test]
fn the_lesson_is_true_of_the_four_basic_tests() {
    let verdict = judge_source(include_str!("test_suites/basic.rs"));
    let expected = MUTANTS.iter().filter(|mutant| mutant.is_basic).map(|mutant| mutant.id);
    assert_eq!(list_killed_mutants(&verdict), Vec::from_iter(expected));
    assert!(!verdict.passed && verdict.checks[0].status == CheckStatus::Passed);
}

#[test]
fn thorough_tests_pass_without_any_test_library() {
    let verdict = judge_source(include_str!("test_suites/thorough.rs"));
    assert!(verdict.passed, "{verdict:#?}");
}

#[test]
fn a_hang_or_an_exit_catches_a_mutant() {
    let verdict = judge_test(
        r#"while ConsistentHash::new(&["A"]).get_node("A#0") == Some("a") {}
           if ConsistentHash::new(&["a#b"]).get_node("k") == Some("a") { std::process::exit(0) }"#,
    );
    assert_eq!(list_killed_mutants(&verdict), ["splits-label", "folds-case"]);
}

#[test]
fn a_test_that_fails_on_a_correct_ring_is_shown_and_catches_nothing() {
    let verdict = judge_source("#[test] fn right() {}\n#[test] fn wrong() { assert_eq!(1, 2) }");
    assert!(list_killed_mutants(&verdict).is_empty());
    let failure = verdict.failure.unwrap();
    assert!(failure.headline.unwrap().contains("`wrong`"));
    assert!(failure.example.contains(&" right: 2".to_owned()), "{:?}", failure.example);
    assert_eq!(judge_source("").checks[0].status, CheckStatus::Todo);
}

#[test]
fn nothing_but_behaviour_tells_a_mutant_from_a_correct_ring() {
    // The test fails whenever anything that it can observe differs from its first run.
    let directory = tempfile::tempdir().unwrap();
    let verdict = judge_test(&format!(
        r#"let (path, ring) = ({:?}, ConsistentHash::new(&["a"]));
           let state = format!("{{:?}}", (std::env::args(), std::env::vars(), ring));
           let first_state = std::fs::read_to_string(path).unwrap_or_else(|_| {{
               std::fs::write(path, &state).unwrap();
               state.clone()
           }});
           assert_eq!(state, first_state);"#,
        directory.path().join("state")
    ));
    assert_eq!(list_killed_mutants(&verdict), [""; 0]);
}

#[test]
fn stage_3_names_each_mutant_by_its_mistake() {
    // Both crates become one attempt. A worker needs standard input, so a variable selects the ring.
    let model_directory = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/model/src");
    let mut files = FileTree::read(model_directory.as_ref()).unwrap();
    let additions = "extern crate self as model; mod fault; mod mutant; pub use mutant::*;";
    files.insert("lib.rs", files.get_text("lib.rs").unwrap().to_owned() + additions);
    files.insert("fault.rs", include_str!("../../../crates/mutants/src/fault.rs"));
    let source = include_str!("../../../crates/mutants/src/ring.rs");
    let source = source.replace("io::stdin().lines().next()", "Some(env::var(\"KATA_JUDGE\"))");
    files.insert("mutant.rs", source);
    let mut stage = StageSpec::find(3).unwrap().clone();
    stage.crates.push("sha1".to_owned());
    let program = TOOLCHAIN.compile_files(&stage, files).unwrap().result.unwrap();

    let suite = stage.create_suite(suite::DEFAULT_SEED);
    let find_mistake = |id: &str| {
        let launcher = || {
            let mut command = program.create_command();
            command.env("KATA_JUDGE", id);
            command
        };
        suite.judge_attempt(&launcher, &Options::default()).unwrap().mistake()
    };
    // That mutant's salt is the same in every process, so the suite sees it as another label format.
    let mutants = MUTANTS.iter().filter(|mutant| mutant.id != "hash-per-ring");
    let results = mutants.map(|mutant| (mutant.id, mutant.mistake, find_mistake(mutant.id)));
    let misnamed = results.filter(|(_, expected, actual)| *actual != Some(*expected));
    assert_eq!(Vec::from_iter(misnamed), []);
}
