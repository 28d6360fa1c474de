//! Tests of how the cost of a lookup grows with the ring.

use std::io;
use std::time::Duration;

use nanoserde::{DeJson, SerJson};
use worker::{Call, Request, Response};

use crate::client::{CallResult, WorkerClient};
use crate::language::Language;
use crate::mistake::MistakeId;
use crate::sequence::{CallSequence, Mismatch};
use crate::session::{Outcome, Session};
use crate::symptom::describe_symptom;
use crate::text::format_thousands;
use crate::verdict::Failure;

const CALL_TIMEOUT: Duration = Duration::from_secs(5);
const LOOKUPS_PER_ROUND: usize = 64;

/// A ratio above this fails without a larger pair of rings: no logarithm is nearly as steep.
const DECISIVE_RATIO: f64 = 12.0;
/// A ratio above this fails on the largest pair. The depth of a search grows at most
/// 2.2 times there, and hashing costs the same on both rings.
const MAX_RATIO: f64 = 4.5;
/// A smaller difference per lookup can be cache misses alone.
const MIN_SIGNIFICANT_NANOS: u64 = 3_000;
/// A larger difference in allocated bytes per lookup means that the ring is copied.
const MAX_EXTRA_BYTES: u64 = 1_000;

/// Compares the CPU time of lookups on a small and a large ring, as the judge measures it.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct GrowthTest {
    /// In order of size. A later pair is built only if the earlier one is inconclusive.
    pub pairs: Vec<RingPair>,
    /// Each list of lookups is measured separately.
    pub workloads: Vec<Vec<Call>>,
    /// A ratio up to this passes on any pair, in percent.
    pub passing_percent: u32,
}

#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct RingPair {
    /// Builds the small ring at index 0 and the large ring at index 1.
    pub setup: CallSequence,
    /// The two sizes, such as "256 points".
    pub sizes: Vec<String>,
}

/// The minimum cost of one lookup on the small ring, then on the large ring.
struct Growth {
    nanos: [u64; 2],
    bytes: [u64; 2],
}

impl GrowthTest {
    pub(crate) fn run(&self, session: &Session) -> io::Result<Outcome> {
        let passing_ratio = f64::from(self.passing_percent) / 100.0;
        let mut inconclusive: Vec<&Vec<Call>> = self.workloads.iter().collect();
        for (index, pair) in self.pairs.iter().enumerate() {
            let max_ratio = if index + 1 == self.pairs.len() { MAX_RATIO } else { DECISIVE_RATIO };
            let mut worker = session.start_worker()?;
            if let mismatch @ Some(_) = pair.setup.execute_until_mismatch(&mut worker)? {
                return Ok(mismatch.into());
            }
            for lookups in std::mem::take(&mut inconclusive) {
                let growth = match measure_growth(
                    &mut worker,
                    lookups,
                    passing_ratio,
                    session.dialect.language,
                )? {
                    Ok(growth) => growth,
                    Err(result) => return describe_interruption(&mut worker, &lookups[0], result),
                };
                if growth.is_copying() || growth.is_slower_than(max_ratio) {
                    return Ok(growth.describe_failure(session, lookups, pair).into());
                }
                inconclusive.extend((growth.get_ratio() > passing_ratio).then_some(lookups));
            }
            if inconclusive.is_empty() {
                break;
            }
        }
        Ok(Outcome::Passed)
    }
}

/// Returns the outcome of a measurement in which `call` did not return.
fn describe_interruption(
    worker: &mut WorkerClient,
    call: &Call,
    actual: CallResult,
) -> io::Result<Outcome> {
    let output = worker.take_output()?;
    if !actual.is_todo() {
        return Ok(describe_symptom(&actual, output).into());
    }
    let request = Request { ring: 0, call: call.clone() };
    Ok(Some(Mismatch { setup: Vec::new(), request, expected: Response::Done, actual, output })
        .into())
}

/// Alternates between the rings and keeps each one's cheapest round, since interference only
/// adds time. The inner error is the result of a lookup that did not return.
fn measure_growth(
    worker: &mut WorkerClient,
    lookups: &[Call],
    passing_ratio: f64,
    language: Language,
) -> io::Result<Result<Growth, CallResult>> {
    let mut growth = Growth { nanos: [u64::MAX; 2], bytes: [u64::MAX; 2] };
    let mut clock = worker.read_clock();
    for (round, calls) in lookups.chunks(LOOKUPS_PER_ROUND).enumerate() {
        for ring in 0..2 {
            let request = Request { ring, call: Call::Time(calls.to_vec()) };
            let result = worker.execute_requests(&[request], CALL_TIMEOUT)?.remove(0);
            let CallResult::Response(Response::Cost { nanos: inner_nanos, bytes, call_count }) =
                result
            else {
                return Ok(Err(result));
            };
            let start_time = std::mem::replace(&mut clock, worker.read_clock());
            let mut nanos = clock.saturating_sub(start_time).as_nanos() as u64 / call_count.max(1);
            // An interpreter's CPU time includes its compiler, which can hide a compiled scan.
            if language != Language::Rust {
                nanos = nanos.min(inner_nanos);
            }
            growth.nanos[ring] = growth.nanos[ring].min(nanos.max(1));
            growth.bytes[ring] = growth.bytes[ring].min(bytes);
        }
        let has_passed = growth.get_ratio() <= passing_ratio && !growth.is_copying();
        if round >= 2 && (has_passed || growth.get_ratio() > 3.0 * DECISIVE_RATIO) {
            break;
        }
    }
    Ok(Ok(growth))
}

impl Growth {
    fn get_ratio(&self) -> f64 {
        self.nanos[1] as f64 / self.nanos[0] as f64
    }

    fn is_slower_than(&self, ratio: f64) -> bool {
        self.get_ratio() > ratio && self.nanos[1] - self.nanos[0] > MIN_SIGNIFICANT_NANOS
    }

    fn is_copying(&self) -> bool {
        self.bytes[1].saturating_sub(self.bytes[0]) > MAX_EXTRA_BYTES
    }

    fn describe_failure(&self, session: &Session, lookups: &[Call], pair: &RingPair) -> Failure {
        let format_lookup = |call: &Call| {
            session.dialect.format_statement(&Request { ring: 0, call: call.clone() })
        };
        let width = pair.sizes[1].len();
        let format_row = |ring: usize| {
            let (size, micros) = (&pair.sizes[ring], self.nanos[ring] as f64 / 1e3);
            let time = format!("mean with {size:>width$}: {micros:>9.1} µs");
            match session.dialect.language {
                Language::Rust => format!("{time}, {:>8} bytes allocated", self.bytes[ring]),
                _ => time,
            }
        };
        Failure {
            mistake: Some(MistakeId::SlowLookup),
            example: lookups.iter().take(4).map(format_lookup).collect(),
            drawing: vec![format_row(0), format_row(1)],
            details: vec!["A binary search costs almost the same on both rings.".to_owned()],
            ..Failure::default()
        }
    }
}

/// Counts the comparisons of one call to `successor`.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct ComparisonTest {
    /// The slice, as runs of (value, length).
    pub runs: Vec<(u32, usize)>,
    pub targets: Vec<u32>,
    pub max_comparisons: u64,
}

impl ComparisonTest {
    pub(crate) fn run(&self, session: &Session) -> io::Result<Outcome> {
        let mut worker = session.start_worker()?;
        for &target in &self.targets {
            let call = Call::CountComparisons(self.runs.clone(), target);
            let request = Request { ring: 0, call: call.clone() };
            match worker.execute_requests(&[request], CALL_TIMEOUT)?.remove(0) {
                CallResult::Response(Response::Number(count)) if count > self.max_comparisons => {
                    return Ok(self.describe_failure(count).into());
                }
                CallResult::Response(Response::Number(_)) => {}
                result => return describe_interruption(&mut worker, &call, result),
            }
        }
        Ok(Outcome::Passed)
    }

    fn describe_failure(&self, comparison_count: u64) -> Failure {
        let length: usize = self.runs.iter().map(|(_, length)| length).sum();
        let detail = format!(
            "On {} elements{}, `successor` made {} comparisons. A binary search needs {}.",
            format_thousands(length),
            if length > self.runs.len() { ", many of them equal" } else { "" },
            format_thousands(comparison_count as usize),
            length.ilog2() + 1
        );
        Failure {
            mistake: Some(MistakeId::SlowLookup),
            details: vec![detail],
            ..Failure::default()
        }
    }
}
