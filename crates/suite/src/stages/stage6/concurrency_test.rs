//! Runs threads against one ring until their calls have overlapped often enough.

use std::time::{Duration, Instant};
use std::{io, thread};

use judge::{CallResult, CallSequence, Failure, Language, Outcome, Session};
use model::Ring;
use worker::{Call, Event, Race, Request, Response, THREADS_CAPABILITY};

use super::linearizability::{History, Operation, apply_call, list_ring_states};
use super::timeline;
use crate::builder::SequenceBuilder;
use crate::oracle::Oracle;

/// How many changes must overlap another thread's call. A busy machine needs more rounds for it.
const RACE_OVERLAPS: usize = 120;
const STRESS_OVERLAPS: usize = 6_000;
/// Python's worker preempts a thread in almost every call, so far fewer overlaps are enough.
const TRACED_STRESS_OVERLAPS: usize = 300;
/// After this wall-clock time with too few overlaps, a test is reported as not assessed.
const MAX_DURATION: Duration = Duration::from_secs(10);
/// On one core, more time adds almost no overlaps.
const MAX_SINGLE_CORE_DURATION: Duration = Duration::from_secs(1);

const ROUND_TIMEOUT: Duration = Duration::from_millis(1_500);

/// Looks for a fault in the events of the call at an index.
type EventVerifier<'a> = &'a dyn Fn(usize, &[Vec<Event>]) -> Option<Failure>;

/// A ring for threads to share. Each round must leave its members as they were.
pub struct ConcurrencyTest<'a> {
    oracle: &'a Oracle,
    session: &'a Session<'a>,
    setup: CallSequence,
    /// The model's ring in each state of the linearizability checker.
    rings: Vec<Ring>,
}

impl<'a> ConcurrencyTest<'a> {
    pub fn new(
        oracle: &'a Oracle,
        session: &'a Session,
        members: &[&str],
        virtual_nodes: usize,
    ) -> Self {
        // A race cannot leave out calls, so exemptions do not apply.
        let unexempted = Oracle { exemptions: Vec::new(), ..oracle.clone() };
        let mut builder = SequenceBuilder::new(&unexempted);
        let rings = list_ring_states(&builder.build_ring(members, virtual_nodes).get_ring());
        let setup = builder.to_sequence();
        ConcurrencyTest { oracle, session, setup, rings }
    }

    /// Returns lookups of keys that `node` owns whenever it is a member, from its first
    /// virtual node to its last.
    pub fn create_lookups(&self, node: &str) -> Vec<Call> {
        let ring = &self.rings[self.rings.len() - 1];
        let mut points: Vec<_> =
            ring.points().iter().filter(|point| ring.get_name(point) == node).collect();
        points.sort_by_key(|point| point.index);
        let keys = points.iter().filter_map(|point| self.oracle.keys.find_before(point.position));
        let keys: Vec<&str> = keys.filter(|key| ring.get_owner(key) == Some(node)).collect();
        let select_key = |part: usize| {
            keys.get(part * keys.len().saturating_sub(1) / 3).unwrap_or(&"k0").to_string()
        };
        (0..4).map(|part| Call::GetNode(select_key(part))).collect()
    }

    pub fn create_lookup(&self, node: &str) -> Call {
        self.create_lookups(node).remove(0)
    }

    pub fn create_evenly_spaced_lookups(&self) -> Vec<Call> {
        self.oracle.keys.sample_evenly(12).map(|key| Call::GetNode(key.to_owned())).collect()
    }

    /// Runs short races, in which every call is recorded and the history must be linearizable.
    pub fn run_races(&self, races: &[Race]) -> io::Result<Outcome> {
        let calls: Vec<Call> = races.iter().cloned().map(Call::Race).collect();
        self.repeat_calls(&calls, RACE_OVERLAPS, &|index, events| {
            let history = History::new(&races[index], events, &self.rings);
            (!history.is_linearizable()).then(|| {
                timeline::describe_history(
                    self.session.dialect,
                    &self.setup,
                    &races[index],
                    history,
                )
            })
        })
    }

    /// Runs far more calls, for faults with a narrow window. No two threads may change the
    /// same node, so each thread knows whether its own is a member.
    pub fn run_stress_test(&self, threads: &[Vec<Call>]) -> io::Result<Outcome> {
        let is_rust = self.session.dialect.language == Language::Rust;
        let overlaps = if is_rust { STRESS_OVERLAPS } else { TRACED_STRESS_OVERLAPS };
        self.repeat_calls(&[Call::StressTest(threads.to_vec())], overlaps, &|_, events| {
            let mut events = events
                .iter()
                .enumerate()
                .flat_map(|(thread, events)| events.iter().map(move |event| (thread, event)));
            let failure =
                events.find_map(|(thread, event)| self.verify_lookup(threads, thread, event))?;
            Some(timeline::add_thread_listing(self.session.dialect, &self.setup, threads, failure))
        })
    }

    /// Returns a failure if `event` contradicts the earlier calls of its own thread.
    fn verify_lookup(
        &self,
        threads: &[Vec<Call>],
        thread: usize,
        event: &Event,
    ) -> Option<Failure> {
        let calls = threads.get(thread)?;
        let lookup = Operation { call: calls.get(event.call)?, event };
        let states: Vec<usize> = (0..self.rings.len())
            .filter(|&state| lookup.is_lookup_on(&self.rings[state]))
            .collect();
        let includes_own_changes =
            |&state: &usize| calls[..event.call].iter().fold(state, apply_call) == state;
        if !lookup.is_lookup() || states.iter().any(includes_own_changes) {
            return None;
        }
        let explanation = match states.is_empty() {
            true => "which is correct for no membership that the ring had",
            false => "as if the thread's own change had not happened",
        };
        let call = timeline::format_call(self.session.dialect, lookup.call);
        let result = self.session.dialect.format_value(lookup.call, &event.owner.clone().into());
        let detail =
            format!("Once, in thread {}, {call} returned {result}, {explanation}.", thread + 1);
        Some(timeline::classify_race(detail, states.is_empty(), threads))
    }

    /// Returns the setup, then the lookups of `calls` on one thread, as each racing node is added
    /// and removed. A fault that shows there is not a race.
    fn build_control(&self, calls: &[Call]) -> CallSequence {
        let oracle = Oracle { exemptions: Vec::new(), ..self.oracle.clone() };
        let mut builder = SequenceBuilder::from_requests(&oracle, &self.setup.to_requests());
        let calls = calls.iter().flat_map(list_threads).flatten();
        let mut keys: Vec<String> =
            calls.filter_map(|call| call.key().map(str::to_owned)).collect();
        keys.sort();
        keys.dedup();
        for node in ["x", "y", "x", "z", "y", "z"] {
            match builder.get_ring().has_member(node) {
                true => builder.remove_node(node),
                false => builder.add_node(node),
            };
            keys.iter().for_each(|key| _ = builder.look_up(key));
        }
        builder.to_sequence()
    }

    /// Repeats `calls` until `required_overlaps` are reached.
    fn repeat_calls(
        &self,
        calls: &[Call],
        required_overlaps: usize,
        verify_events: EventVerifier,
    ) -> io::Result<Outcome> {
        let mut worker = self.session.start_worker()?;
        if !worker.has_capability(THREADS_CAPABILITY) {
            let language = self.session.dialect.language;
            return Ok(Outcome::NotApplicable(format!("{language} has no threads")));
        }
        match self.build_control(calls).execute_until_mismatch(&mut worker)? {
            None => {}
            mismatch if self.oracle.exemptions.is_empty() => return Ok(mismatch.into()),
            Some(_) => {
                return Ok(Outcome::NotAssessed("its calls fail on a single thread".to_owned()));
            }
        }
        let requests: Vec<_> =
            calls.iter().map(|call| Request { ring: 0, call: call.clone() }).collect();
        // A correct attempt may rebuild the whole ring for each of a round's changes.
        let timeout =
            ROUND_TIMEOUT + Duration::from_millis(20) * self.rings[0].point_count() as u32;
        let mut total_overlaps = 0;
        let is_single_core = thread::available_parallelism()?.get() == 1;
        let deadline =
            Instant::now() + if is_single_core { MAX_SINGLE_CORE_DURATION } else { MAX_DURATION };
        while Instant::now() < deadline {
            for (index, result) in worker.execute_requests(&requests, timeout)?.iter().enumerate() {
                let CallResult::Response(Response::Events { threads, overlap_count }) = result
                else {
                    let symptom = judge::describe_symptom(result, worker.take_output()?);
                    let threads = list_threads(&calls[index]);
                    return Ok(timeline::add_thread_listing(
                        self.session.dialect,
                        &self.setup,
                        &threads,
                        symptom,
                    )
                    .into());
                };
                if let Some(failure) = verify_events(index, threads) {
                    return Ok(failure.into());
                }
                total_overlaps += overlap_count;
            }
            if total_overlaps >= required_overlaps {
                return Ok(Outcome::Passed);
            }
        }
        if is_single_core {
            return Ok(Outcome::NotAssessed("threads rarely overlap on a single core".to_owned()));
        }
        Ok(Outcome::NotAssessed(format!(
            "only {total_overlaps} changes overlapped another thread's call, of {required_overlaps} required"
        )))
    }
}

fn list_threads(call: &Call) -> Vec<Vec<Call>> {
    match call {
        Call::Race(race) => race.writers.iter().chain(race.readers.first()).cloned().collect(),
        Call::StressTest(threads) => threads.clone(),
        _ => Vec::new(),
    }
}
