//! Decides which rings the tests run on.

use std::num::NonZero;
use std::sync::Mutex;
use std::time::Duration;
use std::{io, thread};

use super::mutants::MUTANTS;
use super::results::MutationResults;
use super::test_run::{PROPTEST_SEED, RunMode, TestRun, TestRunner};
use crate::check::{Check, CheckId, Tier};
use crate::client::Launcher;
use crate::harness::TestSuite;
use crate::options::Options;
use crate::verdict::{CheckStatus, Verdict};

/// For all of the tests together, on a correct ring.
const TIMEOUT: Duration = Duration::from_secs(10);
const CORRECT_RING: &str = "correct";
/// A second correct ring. It runs under the same settings as the mutants, and among them, so a
/// test that fails for any other reason than a ring's behaviour is exposed.
const CONTROL_RING: &str = "correct-cached";

/// Judges a libtest executable that uses `ring_under_test`. Its first check is that the tests pass
/// on correct rings, and it has one more for each of [`MUTANTS`].
pub struct MutationSuite {
    checks: Vec<Check>,
}

impl Default for MutationSuite {
    fn default() -> Self {
        let create_check = |id, name: &str| Check {
            id: CheckId::new(id),
            name: name.to_owned(),
            tier: Tier::Basic,
        };
        let mut checks = vec![create_check(CORRECT_RING, "the tests pass on correct rings")];
        checks.extend(
            MUTANTS.iter().map(|mutant| create_check(mutant.id, &mutant.format_check_name())),
        );
        MutationSuite { checks }
    }
}

impl TestSuite for MutationSuite {
    fn checks(&self) -> &[Check] {
        &self.checks
    }

    fn judge_attempt(&self, launcher: Launcher, options: &Options) -> io::Result<Verdict> {
        self.judge_tests(launcher, None, options)
    }
}

impl MutationSuite {
    pub const STAGE: u32 = 11;
    pub const STAGE_NAME: &str = "testing";
    /// The type that the learner tests.
    pub const TYPE_NAME: &str = "ConsistentHash";

    /// Tests that cannot link the ring need a `ring_server`. They send it requests on standard
    /// output, read its responses from standard input, and report on standard error.
    pub fn judge_tests(
        &self,
        launcher: Launcher,
        ring_server: Option<Launcher>,
        options: &Options,
    ) -> io::Result<Verdict> {
        let runner = TestRunner { launcher, ring_server, options };
        let baseline = runner.run_tests(CORRECT_RING, RunMode::Full, TIMEOUT)?;
        // No mutant is nearly ten times slower than a correct ring, so a longer run is a hang.
        let timeout = Duration::from_secs(1) + baseline.cost * 10;
        let mut results = MutationResults::new(baseline);
        let mut survivors: Vec<&str> = MUTANTS.iter().map(|mutant| mutant.id).collect();
        survivors.retain(|id| !options.skip.contains(&CheckId::new(id)));

        // The seed is fixed, so the quick cases are a prefix of the full ones.
        let has_proptest = ring_server.is_none();
        for depth in has_proptest.then_some(RunMode::Quick).into_iter().chain([RunMode::Full]) {
            if survivors.is_empty() || !results.has_usable_tests() {
                break;
            }
            let mut ring_ids = survivors.clone();
            ring_ids.push(CONTROL_RING);
            if ring_ids.len() > MUTANTS.len() {
                ring_ids.insert(MUTANTS.len() / 2, CONTROL_RING);
            }
            let runs = run_in_parallel(&ring_ids, &|id| runner.run_tests(id, depth, timeout))?;
            let is_failed_control =
                |(id, run): &(&str, TestRun)| *id == CONTROL_RING && results.has_new_failure(run);
            // A test may need all of its cases to pass, such as one that aggregates over them.
            if depth == RunMode::Quick && runs.iter().any(is_failed_control) {
                continue;
            }
            for (id, run) in runs {
                match id {
                    CONTROL_RING => results.add_correct_run(run),
                    _ => results.add_mutant_run(id, run),
                }
            }
            survivors.retain(|id| results.list_killing_tests(id).is_empty());
        }
        let (checks, failure) = results.assess_checks(&self.checks, options);
        let passed = checks.iter().all(|check| check.status == CheckStatus::Passed);
        Ok(Verdict {
            stage: Self::STAGE,
            name: Self::STAGE_NAME.to_owned(),
            passed,
            language: options.language,
            seed: PROPTEST_SEED,
            checks,
            failure,
            other_failures: Vec::new(),
            lesson: if passed && options.lesson { results.describe_lesson() } else { Vec::new() },
        })
    }
}

/// Calls `run_tests` for each of `ring_ids`, on every core.
fn run_in_parallel(
    ring_ids: &[&'static str],
    run_tests: &(dyn Fn(&str) -> io::Result<TestRun> + Sync),
) -> io::Result<Vec<(&'static str, TestRun)>> {
    let queue = Mutex::new(ring_ids.iter());
    let take_next = || queue.lock().expect("taking an id cannot panic").next();
    let run_queued = || -> io::Result<Vec<_>> {
        std::iter::from_fn(take_next).map(|&id| Ok((id, run_tests(id)?))).collect()
    };
    let thread_count = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let handles: Vec<_> = (0..thread_count).map(|_| scope.spawn(run_queued)).collect();
        let mut runs = Vec::new();
        for handle in handles {
            runs.extend(handle.join().expect("a test run does not panic")?);
        }
        Ok(runs)
    })
}
