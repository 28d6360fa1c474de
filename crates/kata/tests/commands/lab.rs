//! `kata lab`.

use serde_json::Value;

use crate::support::TestWorkspace;
use crate::support::docs::{assert_matches_example, read_examples};
use crate::support::fixtures::{VIRTUAL_NODES, create_mutant, replace_once};

fn run_experiment(workspace: &TestWorkspace, arguments: &str) -> Value {
    let json = workspace.run_successfully(&format!("lab --json {arguments}"));
    serde_json::from_str::<Value>(&json).unwrap()["experiments"][0].take()
}

fn measure_reference(arguments: &str) -> Value {
    run_experiment(&TestWorkspace::empty(), arguments)
}

fn find_row<'a>(result: &'a Value, chart: &str, label: &str) -> Option<&'a Value> {
    result["charts"][chart]["rows"].as_array()?.iter().find(|row| row["label"] == label)
}

fn get_cell(result: &Value, [chart, label, column]: [&str; 3]) -> f64 {
    find_row(result, chart, label).unwrap()[column].as_f64().unwrap()
}

#[track_caller]
fn assert_near(result: &Value, cell: [&str; 3], expected: f64, tolerance: f64) {
    let actual = get_cell(result, cell);
    assert!((actual - expected).abs() <= tolerance, "{cell:?} is {actual}, not {expected}");
}

#[test]
fn invalid_input_is_rejected_before_compiling() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("lib.rs", "my work");
    for (arguments, expected) in [
        ("lab balanse", "similar value exists: 'balance'"),
        ("lab --nodes 257", "2 to 256 nodes"),
        ("lab --virtual-nodes 1001", "from 1 to 1000"),
        ("lab --target-imbalance 0.1", "below 1, include the % sign"),
        ("lab --keys missing.txt", "failed to read keys from missing.txt"),
        ("lab --html missing/lab.html", "does not exist"),
        ("lab --html lib.rs", "lib.rs exists, and is not a page that the lab wrote"),
        ("lab --html .", "is not a page that the lab wrote"),
    ] {
        let stderr = workspace.run_expecting_error(arguments);
        assert!(stderr.contains(expected), "{arguments}: {stderr}");
    }
    assert_eq!(workspace.read_file("lib.rs"), "my work");
}

#[test]
#[ignore = "makes release builds"]
fn measurements_match_theory() {
    let movement = measure_reference("movement");
    assert_near(&movement, ["join", "modulo", "moved"], 0.75, 0.005);
    assert_near(&movement, ["join", "modulo", "needless"], 0.5, 0.005);
    assert_near(&movement, ["join", "ring", "moved"], 0.236, 0.003);
    assert_near(&movement, ["join", "rendezvous", "moved"], 0.25, 0.005);
    assert_near(&movement, ["join_routes", "b → c", "modulo"], 1.0 / 12.0, 0.003);
    assert_near(&movement, ["leave", "rendezvous", "moved"], 1.0 / 3.0, 0.005);
    assert_near(&movement, ["leave", "ring", "needless"], 0.0, 0.0);

    // For n nodes with k virtual nodes per node, the square of the CV is (n - 1) / (nk + 1).
    let balance = measure_reference("balance");
    for (label, variation) in [("10", 0.298), ("100", 0.095), ("1,000", 0.030)] {
        assert_near(&balance, ["spread", label, "typical"], variation, variation / 10.0);
    }
    // With one point each, a, b and c split the ring 73 / 6 / 21.
    assert_near(
        &measure_reference("balance --nodes 3"),
        ["spread", "1", "busiest"],
        0.73 * 3.0,
        0.02,
    );

    let weights = measure_reference("weights --virtual-nodes 1000");
    for (node, share) in [("a", 0.1), ("b", 0.2), ("c", 0.3), ("d", 0.4)] {
        assert_near(&weights, ["shares", node, "share"], share, 0.015);
    }
    assert_near(&weights, ["raise", "measured", "moved"], 2.0 / 11.0 - 0.1, 0.01);

    let hash = measure_reference("hash");
    assert_near(&hash, ["hashes", "MD5", "busiest"], 1.1, 0.1);
    for poor in ["sum of bytes", "Java's hashCode", "FNV-1a"] {
        assert!(get_cell(&hash, ["hashes", poor, "busiest"]) > 1.5, "{poor}");
    }

    let hot = measure_reference("hot-keys");
    assert_near(&hot, ["traffic", "even", "busiest"], 1.15, 0.1);
    assert!(get_cell(&hot, ["traffic", "skewed, 1,000 vnodes", "busiest"]) > 2.0);
    assert_near(&hot, ["traffic", "skewed, bound 125%", "busiest"], 1.25, 0.001);
}

#[test]
#[ignore = "makes release builds"]
fn balance_ends_in_a_decision_that_meets_the_target() {
    let decide = |arguments| measure_reference(&format!("balance {arguments}"))["decision"].take();
    let get_number = |decision: &Value, name| decision[name].as_f64().unwrap();
    // A typical cluster of ten needs 90 virtual nodes per node for 10%, and 360 for 5%. One with
    // unlucky names needs more.
    for (arguments, target, range) in
        [("", 0.1, 80.0..=250.0), ("--target-imbalance 5%", 0.05, 300.0..=600.0)]
    {
        let decision = decide(arguments);
        let get = |name| get_number(&decision, name);
        assert!(decision["reached"] == true && decision["extrapolated_per_node"].is_null());
        assert!(range.contains(&get("virtual_nodes_per_node")), "{decision}");
        assert!(get("spread") <= target && get("typical") <= target, "{decision}");
        assert_eq!(get("total_virtual_nodes"), 10.0 * get("virtual_nodes_per_node"));
        // A point holds at least a position of 4 bytes.
        assert!((4.0..100.0).contains(&(get("memory_bytes") / get("total_virtual_nodes"))));
    }

    let decision = decide("--target-imbalance 1");
    assert!(decision["reached"] == false && decision["virtual_nodes_per_node"] == 1_000);
    assert!((8e3..16e3).contains(&get_number(&decision, "extrapolated_per_node")), "{decision}");
}

#[test]
#[ignore = "makes release builds"]
fn experiments_handle_minimum_and_maximum_cluster_sizes() {
    let workspace = TestWorkspace::empty();
    workspace.write_file("one.txt", "k");
    for size in ["2 --virtual-nodes 1 --keys one.txt", "256 --virtual-nodes 1000"] {
        let text = workspace.run_successfully(&format!("lab --nodes {size}"));
        assert_eq!(text.matches("Say: ").count(), 6);
        assert!(!text.contains("NaN") && !text.contains("missing"), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    }
}

#[test]
#[ignore = "makes release builds, and waits out a hang"]
fn an_attempt_is_measured_only_while_it_passes() {
    let workspace = TestWorkspace::new();
    let get_source = |arguments| run_experiment(&workspace, arguments)["code"][0]["source"].clone();
    assert_eq!(get_source("hot-keys"), "stand_in");

    // The suite never builds a ring with this many nodes and points together.
    let hang = "while self.virtual_nodes > 99 && self.points.len() > 500 * self.virtual_nodes {}";
    let source =
        replace_once(VIRTUAL_NODES, "self.points.sort();", &format!("{hang} self.points.sort();"));
    workspace.write_attempt(3, &source);
    assert_eq!(get_source("hot-keys"), "attempt");
    assert_eq!(get_source("hot-keys --reference"), "reference");
    assert_eq!(get_source("hash"), "reference");
    let speed = run_experiment(&workspace, "speed");
    let has_row = |label| find_row(&speed, "lookups", label).is_some();
    assert!(has_row("your ring, 100 nodes") && has_row("reference ring, 1,000 nodes"));
    assert!(!has_row("your ring, 1,000 nodes"));
    let note = speed["charts"]["lookups"]["notes"][0].as_str().unwrap();
    assert!(note.contains("did not respond within 5s on 1,000 nodes"), "{note}");

    workspace.write_attempt(3, &create_mutant("boundary"));
    assert_eq!(get_source("hot-keys"), "stand_in");
}

#[test]
#[ignore = "makes release builds"]
fn documented_examples_match_real_output() {
    let workspace = TestWorkspace::new();
    workspace.write_file("keys.txt", "one\ntwo\n");
    for (command, expected) in read_examples("docs/lab.md") {
        assert_matches_example(
            &expected,
            &workspace.run_successfully(command.strip_prefix("kata ").unwrap()),
        );
    }
    // A page may replace a page.
    workspace.run_successfully("lab weights --html lab.html");
}

#[test]
#[ignore = "makes release builds"]
fn examples_only_handout_falls_back_to_the_reference() {
    let workspace = TestWorkspace::empty();
    workspace.run_successfully("handout --stage 5 --examples-only .");
    workspace.write_reference(5, "katas/stage5/src");
    assert_eq!(run_experiment(&workspace, "weights")["code"][0]["source"], "stand_in");
}
