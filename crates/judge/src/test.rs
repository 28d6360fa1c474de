//! The tests that need no model at run time. They are data, so they can be recorded.

use std::io;
use std::time::Duration;

use nanoserde::{DeJson, SerJson};

use crate::cost::{ComparisonTest, GrowthTest};
use crate::sequence::CallSequence;
use crate::session::{Outcome, Session};

/// Below this CPU time for the small probe, even a quadratic attempt finishes the full size.
const FAST_PROBE_TIME: Duration = Duration::from_millis(25);
/// Above this, even a linear attempt would exceed [`MAX_PREDICTED_TIME`].
const SLOW_PROBE_TIME: Duration = Duration::from_millis(320);
const MAX_PREDICTED_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub enum Test {
    Calls(CallSequence),
    Comparisons(ComparisonTest),
    Growth(GrowthTest),
    Scaled(ScaledTest),
}

/// Tests at a size that a correct but slow attempt could need minutes for.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct ScaledTest {
    /// Work of 1/32 of the full size.
    pub small_probe: CallSequence,
    /// Work of 1/8 of the full size.
    pub large_probe: CallSequence,
    pub full: Vec<Test>,
    /// Run instead of `full` on a slow attempt.
    pub reduced: Vec<Test>,
    /// The full size, such as "132,000 virtual nodes".
    pub size: String,
}

/// Runs `tests` in order, up to the first failure.
pub fn run_tests(session: &Session, tests: &[Test]) -> io::Result<Outcome> {
    tests.iter().try_fold(Outcome::Passed, |outcome, test| {
        outcome.and_then(|| match test {
            Test::Calls(sequence) => Ok(session.find_mismatch(sequence)?.into()),
            Test::Comparisons(test) => test.run(session),
            Test::Growth(test) => test.run(session),
            Test::Scaled(test) if test.is_feasible(session)? => run_tests(session, &test.full),
            Test::Scaled(test) => run_tests(session, &test.reduced)?.and_then(|| {
                let size = &test.size;
                Ok(Outcome::NotAssessed(format!("the attempt is too slow to test with {size}")))
            }),
        })
    })
}

impl ScaledTest {
    fn is_feasible(&self, session: &Session) -> io::Result<bool> {
        let small_time = session.measure_cpu_time(&self.small_probe, SLOW_PROBE_TIME)?;
        if !(FAST_PROBE_TIME..SLOW_PROBE_TIME).contains(&small_time) {
            return Ok(small_time < FAST_PROBE_TIME);
        }
        let large_time = session.measure_cpu_time(&self.large_probe, 4 * SLOW_PROBE_TIME)?;
        Ok(predict_full_seconds(small_time, large_time) < MAX_PREDICTED_TIME.as_secs_f64())
    }
}

/// Extrapolates a power law from sizes 1 and 4 to size 32.
fn predict_full_seconds(small_time: Duration, large_time: Duration) -> f64 {
    large_time.as_secs_f64() * large_time.div_duration_f64(small_time).powf(1.5)
}

#[test]
fn the_prediction_follows_the_order_of_growth() {
    let predict = |large| predict_full_seconds(Duration::from_secs(1), Duration::from_secs(large));
    assert_eq!([predict(4), predict(16)], [32.0, 1024.0]);
}
