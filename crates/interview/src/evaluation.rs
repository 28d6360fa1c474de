//! Runs a task's suite and measurements on a compiled attempt.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use judge::{
    CallResult, CheckId, CheckStatus, Language, Launcher, MistakeId, Options, RenderOptions,
    TestSuite, Verdict, WorkerClient, create_key, create_node_names,
};
use suite::{DEFAULT_SEED, ReaderLatency, Suite};
use worker::{Call, Request, Response};

use crate::record::Report;
use crate::script::Task;

const MEASUREMENT_TIMEOUT: Duration = Duration::from_secs(5);

/// `directory` is the attempt's package.
pub fn evaluate_attempt(
    task: Task,
    language: Language,
    directory: &Path,
    launcher: Launcher,
) -> Result<Report> {
    let suite = Suite::new(task.get_suite(), DEFAULT_SEED);
    let options = Options {
        language,
        crate_name: Some("ring".into()),
        source_directory: Some(directory.to_owned()),
        ..Options::default()
    };
    let mut report = summarize_verdict(&suite.judge_attempt(launcher, &options)?);
    if report.passed && !task.is_extension() {
        report.moved_percent = measure_movement(task, launcher)?;
        report.add_node_microseconds = measure_add_node(task, launcher)?;
    }
    if (report.passed || report.is_inconclusive) && task == Task::Reads {
        let latency = suite.measure_reader_latency(launcher)?;
        let is_non_blocking = latency.is_some_and(|latency| latency.is_non_blocking(language));
        let finding = if is_non_blocking {
            "lookups were not blocked"
        } else {
            "lookups waited for the join"
        };
        // A blocked lookup is a failure, even if a race could not be assessed.
        report.passed &= is_non_blocking;
        report.is_inconclusive &= is_non_blocking;
        if !report.is_inconclusive {
            report.outcome = finding.into();
        }
        report.text += &match latency {
            Some(ReaderLatency { slowest_lookup, add_node }) => format!(
                "\nThe slowest lookup took {slowest_lookup:.1?}, and add_node {add_node:.1?}: {finding}."
            ),
            None => language.translate(
                "\nBut it panicked, hung or crashed when a large node joined during lookups.",
            ),
        };
    }
    Ok(report)
}

pub fn report_unimplemented(function: &str) -> Report {
    let outcome = format!("`{function}` was unwritten");
    Report { outcome, text: format!("`{function}` is still to be written."), ..Report::default() }
}

fn summarize_verdict(verdict: &Verdict) -> Report {
    let (check_count, pass_count) =
        (verdict.checks.len(), verdict.count_checks(CheckStatus::Passed));
    let mistake = verdict.mistake();
    let todo = verdict.failure.as_ref().and_then(|failure| failure.todo.as_ref());
    if let (Some(function), None) = (todo, mistake) {
        return report_unimplemented(function);
    }
    let passed = pass_count == check_count;
    let is_inconclusive = verdict.passed && !passed;
    let (outcome, text) = if passed {
        ("passed".into(), format!("All {check_count} checks pass."))
    } else {
        let cause = if is_inconclusive {
            "not fully assessed"
        } else {
            mistake.map_or("a wrong answer", MistakeId::as_str)
        };
        let text =
            judge::render(verdict, RenderOptions { show_stage: false, ..Default::default() });
        (format!("{cause} ({pass_count} of {check_count} checks)"), text.trim_end().to_owned())
    };
    let lookup_check = verdict.checks.iter().find(|check| check.id == CheckId::LOOKUP_TIME);
    let is_logarithmic = match lookup_check.map(|check| check.status) {
        _ if verdict.mistakes().any(|id| id == MistakeId::SlowLookup) => Some(false),
        Some(CheckStatus::Passed) => Some(true),
        _ => None,
    };
    let mistake = mistake.map(|id| id.to_string());
    Report { passed, is_inconclusive, outcome, text, mistake, is_logarithmic, ..Report::default() }
}

/// Returns the percentage of 10,000 keys that move when d joins a, b and c.
fn measure_movement(task: Task, launcher: Launcher) -> Result<Option<f64>> {
    let lookups = Call::GetNodeBatch((0..10_000).map(|index| format!("key-{index}")).collect());
    let calls = [lookups.clone(), Call::AddNode("d".into()), lookups];
    let responses = execute_calls(task, launcher, &["a", "b", "c"], &calls)?;
    let [Response::Owners(old_names, before), _, Response::Owners(new_names, after)] =
        &responses[..]
    else {
        return Ok(None);
    };
    let moved =
        before.iter().zip(after).filter(|(old, new)| old_names.get(**old) != new_names.get(**new));
    Ok(Some(moved.count() as f64 / 100.0))
}

/// Returns the microseconds of the fastest of three `add_node` calls on a ring of 40 nodes.
fn measure_add_node(task: Task, launcher: Launcher) -> Result<Option<u64>> {
    let names = create_node_names(40);
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    // The lookup makes a lazy ring do its work before the timed call.
    let trial = [
        Call::GetNode(create_key(0)),
        Call::Time(vec![Call::AddNode("extra".into())]),
        Call::RemoveNode("extra".into()),
    ];
    let responses = execute_calls(task, launcher, &names, &vec![trial; 3].concat())?;
    let durations = responses.iter().filter_map(|response| match response {
        Response::Cost { nanos, .. } => Some(nanos / 1000),
        _ => None,
    });
    Ok(durations.min())
}

/// Builds a ring of `nodes`, and returns the responses to those of `calls` that complete.
fn execute_calls(
    task: Task,
    launcher: Launcher,
    nodes: &[&str],
    calls: &[Call],
) -> Result<Vec<Response>> {
    let setup = task.get_suite().constructor().build_calls(nodes, None);
    let requests: Vec<_> =
        setup.iter().chain(calls).map(|call| Request { ring: 0, call: call.clone() }).collect();
    let results =
        WorkerClient::start(launcher)?.execute_requests(&requests, MEASUREMENT_TIMEOUT)?;
    let responses = results.into_iter().skip(setup.len()).map_while(|result| match result {
        CallResult::Response(response) => Some(response),
        _ => None,
    });
    Ok(responses.collect())
}

#[test]
fn a_check_that_was_not_assessed_is_not_a_pass() {
    let suite = Suite::new(Task::Shared.get_suite(), DEFAULT_SEED);
    let checks =
        suite.checks().iter().map(|check| judge::CheckResult::new(check, CheckStatus::Passed));
    let mut checks: Vec<_> = checks.collect();
    checks[0].status = CheckStatus::NotAssessed;
    let report =
        summarize_verdict(&Verdict::new(&Task::Shared.get_suite().to_api(), 0, checks, Vec::new()));
    assert!(report.is_inconclusive && !report.passed);
    assert!(report.outcome.starts_with("not fully assessed"));
}
