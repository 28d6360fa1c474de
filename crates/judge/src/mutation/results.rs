//! What the runs of a learner's tests have shown.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::mutants::{MUTANTS, Mutant};
use super::test_run::{FailedTest, QUICK_CASE_COUNT, TestRun};
use crate::check::Check;
use crate::options::Options;
use crate::text::{pluralize, truncate_text};
use crate::verdict::{CheckResult, CheckStatus, Failure};

const MAX_OUTPUT_LINES: usize = 60;

pub struct MutationResults {
    /// The first run on a correct ring, with the failures of every later one.
    correct: TestRun,
    /// The names of the tests that failed, by mutant id.
    mutant_failures: HashMap<&'static str, Vec<String>>,
}

impl MutationResults {
    pub fn new(correct: TestRun) -> MutationResults {
        MutationResults { correct, mutant_failures: HashMap::new() }
    }

    pub fn has_usable_tests(&self) -> bool {
        self.correct.passed_count > 0
    }

    /// Returns true if a test failed in `run` and has not failed on a correct ring.
    pub fn has_new_failure(&self, run: &TestRun) -> bool {
        run.failed_tests.iter().any(|test| !self.is_invalid(&test.name))
    }

    pub fn add_correct_run(&mut self, run: TestRun) {
        for mut test in run.failed_tests {
            if !self.is_invalid(&test.name) {
                test.output.push("It passed on another correct ring, so it is flaky.".to_owned());
                self.correct.failed_tests.push(test);
            }
        }
    }

    pub fn add_mutant_run(&mut self, id: &'static str, run: TestRun) {
        let names = run.failed_tests.into_iter().map(|test| test.name);
        self.mutant_failures.insert(id, names.collect());
    }

    /// Returns the tests that fail on the mutant with `id`, and on no correct ring.
    pub fn list_killing_tests(&self, id: &str) -> Vec<&str> {
        let names = self.mutant_failures.get(id).into_iter().flatten();
        names.map(String::as_str).filter(|name| !self.is_invalid(name)).collect()
    }

    fn is_invalid(&self, name: &str) -> bool {
        self.correct.failed_tests.iter().any(|test| test.name == name)
    }

    /// Returns the result of each check, and the failure to explain.
    pub fn assess_checks(
        &self,
        checks: &[Check],
        options: &Options,
    ) -> (Vec<CheckResult>, Option<Failure>) {
        let (status, mut failure) = self.assess_correct_rings();
        let mut results = vec![CheckResult::new(&checks[0], status)];
        for (check, mutant) in checks[1..].iter().zip(MUTANTS) {
            let mut result = CheckResult::new(check, CheckStatus::Passed);
            if options.skip.contains(&check.id) {
                result.status = CheckStatus::Skipped;
            } else if !self.mutant_failures.contains_key(mutant.id) {
                result.status = CheckStatus::NotRun;
            } else if let Some(name) = self.list_killing_tests(mutant.id).first() {
                result.reason = Some(format!("caught by {}", shorten_name(name)));
            } else {
                (result.status, result.mistake) = (CheckStatus::Failed, Some(mutant.mistake));
                result.reason = Some("survived".to_owned());
                failure.get_or_insert_with(|| describe_survivor(mutant));
            }
            results.push(result);
        }
        (results, failure)
    }

    fn assess_correct_rings(&self) -> (CheckStatus, Option<Failure>) {
        let is_todo = |test: &&FailedTest| {
            let markers = ["not yet implemented", "not implemented"];
            let mut lines = test.output.iter().map(|line| line.trim_start_matches("Test failed: "));
            lines.any(|line| markers.iter().any(|marker| line.starts_with(marker)))
        };
        let (todos, failed): (Vec<_>, Vec<_>) = self.correct.failed_tests.iter().partition(is_todo);
        // After an abort, only the last failed test has any output.
        let failed = if self.correct.is_aborted { failed.last() } else { failed.first() };
        if let Some(test) = failed {
            let failure = Failure {
                headline: Some(format!("`{}` fails on a correct ring", shorten_name(&test.name))),
                example: format_output(&test.output),
                details: vec![
                    "The ring follows the brief, so the test expects something that the rules do \
                     not promise. A test that fails on a correct ring catches no mutant."
                        .to_owned(),
                ],
                ..Failure::default()
            };
            return (CheckStatus::Failed, Some(failure));
        }
        let todo = match todos.first() {
            Some(test) => get_function_name(&test.name),
            None if self.has_usable_tests() => return (CheckStatus::Passed, None),
            None => "#[test]",
        };
        (CheckStatus::Todo, Some(Failure { todo: Some(todo.to_owned()), ..Failure::default() }))
    }

    pub fn describe_lesson(&self) -> Vec<String> {
        let mut catch_counts = HashMap::new();
        for mutant in MUTANTS {
            let mut functions: Vec<_> =
                self.list_killing_tests(mutant.id).into_iter().map(get_function_name).collect();
            functions.dedup();
            functions.into_iter().for_each(|name| *catch_counts.entry(name).or_insert(0) += 1);
        }
        let mut ranking: Vec<(&str, usize)> = catch_counts.into_iter().collect();
        ranking.sort_by_key(|&(name, count)| (Reverse(count), name));
        let mut lines = vec![format!(
            "Your {} caught all {} mutants. These caught the most (a property is credited for \
             its first {QUICK_CASE_COUNT} cases):",
            pluralize(self.correct.passed_count, "test"),
            MUTANTS.len()
        )];
        lines.push(String::new());
        lines.extend(ranking.iter().take(3).map(|(name, count)| format!("  {count:>4}  {name}")));
        let missed = MUTANTS.iter().filter(|mutant| !mutant.is_basic);
        let mut mistakes: Vec<_> = missed.clone().map(|mutant| mutant.mistake.as_str()).collect();
        mistakes.dedup();
        lines.push(String::new());
        lines.push(format!(
            "Interviewers expect four tests: an empty ring, one node that owns every key, a second \
             node that takes only a share, and a removal that moves only that node's keys. Those \
             miss {} of the mutants, of these kinds: {}.",
            missed.count(),
            mistakes.join(", ")
        ));
        lines
    }
}

fn describe_survivor(mutant: &Mutant) -> Failure {
    Failure {
        mistake: Some(mutant.mistake),
        headline: Some(format!("every test passes on a ring that {}", mutant.behaviour)),
        details: vec![format!("Untested: {}.", mutant.untested)],
        ..Failure::default()
    }
}

fn shorten_name(name: &str) -> &str {
    name.strip_prefix("tests::").unwrap_or(name)
}

/// Returns the test's name without the suffix that rstest appends to each parameterized case.
fn get_function_name(name: &str) -> &str {
    shorten_name(name.split("::case_").next().unwrap_or(name))
}

/// Returns the end of a failed test's output, without the panics that proptest's shrinking
/// repeats, and without the thread ids, which differ between runs.
fn format_output(output: &[String]) -> Vec<String> {
    let is_panic = |line: &String| line.starts_with("thread '") && line.contains(" panicked at ");
    let is_property = output.iter().any(|line| line.starts_with("minimal failing input"));
    let start = output.iter().rposition(is_panic).filter(|_| is_property).unwrap_or(0);
    let lines = output[start.max(output.len().saturating_sub(MAX_OUTPUT_LINES))..].iter();
    let format_line = |line: &String| match line.split_once(" panicked at ") {
        Some((_, location)) if is_panic(line) => format!("panicked at {location}"),
        _ => truncate_text(&line.replace('\t', "    ")),
    };
    lines.map(format_line).collect()
}
