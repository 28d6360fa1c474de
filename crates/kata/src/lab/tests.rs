//! The experiments on debug builds and few keys. `tests/commands/lab.rs` runs them at full size.

use std::time::Duration;

use anyhow::Result;
use runner::{Profile, Toolchain};
use tempfile::TempDir;

use crate::lab::measured_ring::Timeouts;
use crate::lab::results::ExperimentResult;
use crate::lab::{EXPERIMENTS, Keys, Lab, LabConfig, render_page, render_text};

const KEY_COUNT: usize = 2_000;

fn create_lab(nodes: &str, virtual_nodes: &str) -> Lab {
    let keys: String = (0..KEY_COUNT).map(|number| format!("user:{number}\n")).collect();
    let config = LabConfig {
        nodes: nodes.parse().ok(),
        virtual_nodes: virtual_nodes.parse().ok(),
        keys: Keys::parse(keys.as_bytes()).unwrap(),
        ..LabConfig::default()
    };
    let project_root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    Lab::new(config, Toolchain::load(project_root.as_ref(), Profile::Debug).unwrap().into())
}

/// Uses a fixture as the stage 3 attempt, with `statement` at the start of `get_node`.
fn set_attempt(lab: &mut Lab, statement: &str) {
    let (directory, anchor) = (TempDir::new().unwrap(), "let start = position(key);");
    let source = include_str!("../../tests/fixtures/virtual_nodes.rs");
    let source = source.replace(anchor, &format!("{statement}{anchor}"));
    std::fs::write(directory.path().join("lib.rs"), source).unwrap();
    lab.find_attempt = Some(Box::new(move |stage| {
        Ok((stage.number == 3).then(|| directory.path().join("lib.rs")))
    }));
}

fn run_experiment(lab: &Lab, name: &str) -> Result<ExperimentResult> {
    EXPERIMENTS.iter().find(|experiment| experiment.name == name).unwrap().run(lab)
}

#[test]
fn movement_matches_a_direct_count_and_reports_the_measured_code() {
    let mut lab = create_lab("x,d,y", "20");
    set_attempt(&mut lab, "print!(\"looking {key} up\");");
    let result = run_experiment(&lab, "movement").unwrap();

    let create_ring = |nodes| solutions::stage3::ConsistentHash::with_virtual_nodes(nodes, 20);
    let (before, after) = (create_ring(&["x", "d", "y"]), create_ring(&["x", "d", "y", "e"]));
    let keys = lab.config.keys.as_slice().iter();
    let moved_count = keys.filter(|key| before.get_node(key) != after.get_node(key)).count();
    let ring_row = &result.charts[0].rows[1];
    assert_eq!(ring_row.values, [moved_count as f64 / KEY_COUNT as f64, 0.25, 0.0]);
    assert_eq!(
        result.code.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "stage 1 (modulo): the reference, until yours passes",
            "stage 3 (vnodes): your attempt",
            "stage 8 (rendezvous): the reference, until yours passes"
        ]
    );
}

#[test]
fn memory_is_what_the_attempt_retains() {
    let mut lab = create_lab("", "");
    set_attempt(&mut lab, "");
    let mut ring = lab.start_ring(3, &mut ExperimentResult::default()).unwrap();
    let nodes = ["a".repeat(200), "b".repeat(200)];
    // Each of the fixture's 128 points owns a copy of its node's name, and has a few more words.
    let bytes = ring.measure_memory(&nodes, 64).unwrap();
    assert!((128 * 200..128 * 250).contains(&bytes), "{bytes}");
}

#[test]
fn failing_attempt_returns_an_error_with_its_cause() {
    let mut lab = create_lab("", "");
    let default = Timeouts::default();
    let short_call = Timeouts { call: Duration::from_millis(200), ..default };
    let hang = "let _held = vec![1_u8; 8 << 20]; while !key.is_empty() { std::thread::park() }";
    for (statement, timeouts, cause) in [
        (hang, short_call, "did not respond within 200ms on 10 nodes"),
        ("", Timeouts { total: Duration::ZERO, ..default }, "exceeded the total timeout"),
        ("assert!(key != \"user:0\", \"\\x1b[2J\");", default, r"panicked (\u{1b}[2J) on 10 nodes"),
        ("std::mem::forget(vec![1_u8; 300 << 20]);", default, "allocated more than 256 MB"),
        ("if key == \"user:0\" { std::process::exit(3) }", default, "ended the process ("),
        ("if key == \"user:0\" { return None }", default, "returned an invalid response"),
    ] {
        lab.timeouts = timeouts;
        set_attempt(&mut lab, statement);
        let message = format!("{:#}", run_experiment(&lab, "hot-keys").err().unwrap());
        let expected = format!("experiment `hot-keys` failed: your attempt at stage 3 {cause}");
        assert!(
            message.starts_with(&expected) && message.ends_with("or --reference."),
            "{message}"
        );
    }
}

#[test]
fn node_names_are_escaped_in_the_terminal_and_the_page() {
    let lab = create_lab("\u{1b}[2J,</script><i>", "");
    let results = [run_experiment(&lab, "weights").unwrap()];
    assert!(!render_text(&results[0]).contains("\u{1b}[2J"));
    let page = render_page(&lab.config, &results).unwrap();
    assert!(page.contains("&lt;i&gt;") && !page.contains("<i>"));
}
