//! Executes calls from several threads concurrently, and records their order.

use std::panic::resume_unwind;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};
use std::{hint, thread};

use crate::attempt::SharedRing;
use crate::measure::get_elapsed_nanos;
use crate::protocol::{Call, Event, Race, Response};
use crate::system::start_session;

/// A reader stops after this many passes over its lookups, so it cannot starve a writer.
const MAX_PASSES: usize = 3_000;
const MAX_REPORTED_PASSES: usize = 100;

const STRESS_DURATION: Duration = Duration::from_millis(10);
const PREEMPTION_INTERVAL: Duration = Duration::from_micros(30);

struct EventRecorder<'a> {
    ring: &'a SharedRing<'a>,
    clock: AtomicU64,
    /// The number of threads that have not reached the start barrier.
    pending_threads: AtomicUsize,
    overlap_count: AtomicUsize,
}

pub fn run_race(ring: &SharedRing, race: &Race) -> Response {
    let recorder = &EventRecorder::new(ring, race.writers.len() + race.readers.len());
    let mut threads: Vec<Vec<Event>> = thread::scope(|scope| {
        let spawn_writer = |calls| scope.spawn(move || recorder.run_writer(calls));
        let writers: Vec<_> = race.writers.iter().map(|calls| spawn_writer(calls)).collect();
        let is_finished = &|| writers.iter().all(|writer| writer.is_finished());
        let reader_events: Vec<_> = thread::scope(|scope| {
            let spawn_reader = |calls| scope.spawn(move || recorder.run_reader(calls, is_finished));
            let readers: Vec<_> = race.readers.iter().map(|calls| spawn_reader(calls)).collect();
            if race.force_preemption {
                force_preemption(is_finished);
            }
            readers.into_iter().map(join_thread).collect()
        });
        writers.into_iter().map(join_thread).chain(reader_events).collect()
    });
    threads.push(recorder.record_calls(&race.final_calls));
    Response::Events { threads, overlap_count: recorder.overlap_count.load(SeqCst) }
}

pub fn run_stress_test(ring: &SharedRing, threads: &[Vec<Call>]) -> Response {
    let recorder = &EventRecorder::new(ring, threads.len());
    let threads = thread::scope(|scope| {
        let spawn_thread = |calls| scope.spawn(move || recorder.repeat_calls(calls));
        let threads: Vec<_> = threads.iter().map(|calls| spawn_thread(calls)).collect();
        force_preemption(&|| threads.iter().all(|thread| thread.is_finished()));
        threads.into_iter().map(join_thread).collect()
    });
    Response::Events { threads, overlap_count: recorder.overlap_count.load(SeqCst) }
}

/// Wakes repeatedly to occupy a core briefly. The preempted thread stops at an
/// arbitrary instruction, which widens a race window of nanoseconds.
fn force_preemption(is_finished: &dyn Fn() -> bool) {
    while !is_finished() {
        thread::sleep(PREEMPTION_INTERVAL);
        let wake_time = Instant::now();
        while wake_time.elapsed() < PREEMPTION_INTERVAL {
            hint::spin_loop();
        }
    }
}

/// Propagates a thread's panic, so that it is reported as the call's.
fn join_thread<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}

impl<'a> EventRecorder<'a> {
    fn new(ring: &'a SharedRing, thread_count: usize) -> Self {
        start_session();
        let pending_threads = thread_count.into();
        EventRecorder { ring, clock: 0.into(), pending_threads, overlap_count: 0.into() }
    }

    /// A spinning barrier: threads woken from sleep start too far apart to overlap.
    fn wait_for_all_threads(&self) {
        self.pending_threads.fetch_sub(1, SeqCst);
        let start_time = Instant::now();
        while self.pending_threads.load(SeqCst) > 0 {
            if start_time.elapsed().as_micros() < 200 {
                hint::spin_loop();
            } else {
                // Unlike `yield_now`, this does not forfeit the time slice to other processes.
                thread::sleep(PREEMPTION_INTERVAL);
            }
        }
    }

    fn record_calls(&self, calls: &[Call]) -> Vec<Event> {
        let record_call = |(index, call): (usize, &Call)| {
            let start_time = self.clock.fetch_add(1, SeqCst);
            let owner = (self.ring)(call);
            let end_time = self.clock.fetch_add(1, SeqCst);
            // Every start and end advances the clock, so a call that overlaps none lasts 1.
            if end_time > start_time + 1 && call.is_membership_change() {
                self.overlap_count.fetch_add(1, SeqCst);
            }
            Event { call: index, start_time, end_time, owner }
        };
        calls.iter().enumerate().map(record_call).collect()
    }

    fn run_writer(&self, calls: &[Call]) -> Vec<Event> {
        self.wait_for_all_threads();
        self.record_calls(calls)
    }

    /// Repeats `lookups`. Reports each pass whose results changed, and the pass after it.
    fn run_reader(&self, lookups: &[Call], is_finished: &dyn Fn() -> bool) -> Vec<Event> {
        self.wait_for_all_threads();
        let mut reported = Vec::new();
        let mut previous_owners = Vec::new();
        let mut had_changed = false;
        for _ in 0..MAX_PASSES {
            let is_last = is_finished();
            let events = self.record_calls(lookups);
            let owners: Vec<_> = events.iter().map(|event| event.owner.clone()).collect();
            let has_changed = owners != previous_owners;
            if has_changed || had_changed || is_last {
                reported.extend(events);
            }
            if is_last || reported.len() >= MAX_REPORTED_PASSES * lookups.len() {
                break;
            }
            (previous_owners, had_changed) = (owners, has_changed);
        }
        reported
    }

    /// Repeats `calls`, and returns the first event for each pair of call and result.
    fn repeat_calls(&self, calls: &[Call]) -> Vec<Event> {
        self.wait_for_all_threads();
        let start_time = Instant::now();
        let mut distinct: Vec<Event> = Vec::new();
        while distinct.is_empty() || start_time.elapsed() < STRESS_DURATION {
            for event in self.record_calls(calls) {
                if !distinct.iter().any(|old| old.call == event.call && old.owner == event.owner) {
                    distinct.push(event);
                }
            }
        }
        distinct
    }
}

pub fn measure_reader_latency(ring: &SharedRing, node: &str) -> Response {
    let lookup = Call::GetNode("key".to_owned());
    let is_reading = AtomicBool::new(false);
    ring(&lookup);
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            while !is_reading.load(SeqCst) {
                thread::yield_now();
            }
            let start_time = Instant::now();
            ring(&Call::AddNode(node.to_owned()));
            get_elapsed_nanos(start_time)
        });
        let mut lookup_nanos = 0;
        let mut is_added = false;
        // The last lookup follows `add_node`, as a lazy rebuild would delay it.
        while !is_added {
            is_added = writer.is_finished();
            let start_time = Instant::now();
            is_reading.store(true, SeqCst);
            ring(&lookup);
            lookup_nanos = lookup_nanos.max(get_elapsed_nanos(start_time));
        }
        Response::ReaderLatency { lookup_nanos, add_nanos: join_thread(writer) }
    })
}
