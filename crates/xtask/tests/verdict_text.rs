//! What a learner reads for some of the labelled attempts.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use course::StageSpec;
use judge::{CheckStatus, MistakeId, Options, RenderOptions, Verdict, render};
use rstest::rstest;
use runner::{Profile, Program, Toolchain};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

static TOOLCHAIN: LazyLock<Toolchain> =
    LazyLock::new(|| Toolchain::load(&Path::new(PACKAGE).join("../.."), Profile::Debug).unwrap());

fn judge_source(stage: &'static StageSpec, source: &str) -> (Program, Verdict) {
    let program = TOOLCHAIN.compile_files(stage, [("lib.rs", source)]).unwrap().result.unwrap();
    let suite = stage.create_suite(suite::DEFAULT_SEED);
    let verdict = suite.judge_attempt(&|| program.create_command(), &Options::default()).unwrap();
    (program, verdict)
}

fn judge_labelled(number: u32, name: &str) -> (Program, Verdict) {
    let source = fs::read_to_string(format!("{PACKAGE}/attempts/stage{number}/{name}.rs")).unwrap();
    judge_source(StageSpec::find(number).unwrap(), &source)
}

fn list_check_ids(verdict: &Verdict, status: CheckStatus) -> Vec<&str> {
    verdict
        .checks
        .iter()
        .filter(|check| check.status == status)
        .map(|check| check.id.as_str())
        .collect()
}

#[rstest]
#[case(1, "hex_without_padding")]
#[case(1, "swap_remove")]
#[case(2, "no_wrap_with_todo")]
#[case(3, "colon_separator_loses_ties")]
#[case(3, "lazy_layout_not_reset")]
#[case(3, "panics_in_drop")]
#[case(3, "same_node_collision")]
#[case(4, "member_list_order")]
#[case(4, "take_before_filter")]
#[case(7, "starts_on_the_point")]
#[case(8, "max_by_key_last")]
#[case(9, "capacity_with_todo")]
#[case(9, "walk_stops_early")]
fn a_failure_shows_an_example_that_fails(#[case] number: u32, #[case] name: &str) {
    let (program, verdict) = judge_labelled(number, name);
    insta::assert_snapshot!(name, render(&verdict, RenderOptions::default()));
    let failure = verdict.failure.unwrap();
    assert!(failure.is_runnable);
    let code = format!("fn main() {{\n{}\n}}", failure.example.join("\n"));
    let output = TOOLCHAIN.run_example(StageSpec::find(number).unwrap(), &program, &code, &[]);
    assert!(!output.unwrap().status.success(), "{code}");
}

#[test]
fn a_hang_is_stated_before_its_cause() {
    let text = render(&judge_labelled(5, "endless_walk").1, RenderOptions::default());
    assert!(text.contains("mistake[replica-count]: the call never returned"), "{text}");
}

#[test]
fn one_wrong_rule_fails_one_check() {
    let (_, verdict) = judge_labelled(3, "colon_separator");
    assert_eq!(list_check_ids(&verdict, CheckStatus::Failed), ["placement"]);
    assert_eq!(Vec::from_iter(verdict.mistakes()), [MistakeId::LabelFormat]);
}

#[test]
fn a_slow_attempt_passes_with_the_largest_sizes_not_assessed() {
    let (_, verdict) = judge_labelled(3, "sorts_after_every_point");
    assert!(verdict.passed);
    assert_eq!(list_check_ids(&verdict, CheckStatus::NotAssessed), ["lookup-time", "large-ring"]);
    assert!(
        render(&verdict, RenderOptions::default())
            .contains("not assessed: the attempt is too slow")
    );
    assert!(verdict.to_json().contains(r#""status":"not_assessed""#));
}

#[test]
fn an_attempts_output_cannot_control_the_terminal() {
    let text = render(&judge_labelled(3, "prints_pass_and_exits").1, RenderOptions::default());
    assert!(text.contains("│ \\u{1b}[2JStage 3 passes.") && !text.contains('\x1b'), "{text}");
}

#[test]
fn a_stub_passes_no_check_and_has_no_mistake() {
    for stage in StageSpec::all().iter().filter(|stage| !stage.is_testing()) {
        let (_, verdict) = judge_source(stage, stage.get_rust_stub());
        assert_eq!(verdict.count_checks(CheckStatus::Passed), 0, "stage {}", stage.number);
        assert!(verdict.failure.is_some_and(|failure| failure.todo.is_some()));
    }
}

#[test]
fn the_readme_shows_a_real_failure() {
    let text = render(&judge_labelled(3, "clamps_to_last_point").1, RenderOptions::default());
    let readme = fs::read_to_string(format!("{PACKAGE}/../../README.md")).unwrap();
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    for part in shown.split("  …\n") {
        assert!(text.contains(part), "{part}\nis not in\n{text}");
    }
}

#[test]
fn every_mistake_is_the_label_of_some_attempt() {
    let directories = (1..=10).map(|number| format!("{PACKAGE}/attempts/stage{number}"));
    let files = directories.flat_map(|directory| fs::read_dir(directory).unwrap());
    let sources = files.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok());
    let labels: Vec<String> = sources.map(|source| source.lines().take(1).collect()).collect();
    for id in MistakeId::ALL {
        assert!(
            labels.iter().any(|label| label.split(' ').any(|word| word == id.as_str())),
            "{id}"
        );
    }
}
