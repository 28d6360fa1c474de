//! The worker's main loop.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, mpsc};
use std::{iter, process, thread};

use nanoserde::{DeJson, SerJson};

use crate::attempt::{Attempt, CountingItem, Ring};
use crate::protocol::{
    Call, Handshake, MEMORY_GROWTH_EXIT_CODE, PROTOCOL_VERSION, Request, Response,
    THREADS_CAPABILITY,
};
use crate::{concurrency, measure, system};

/// The first panic of the current call. Later ones are usually poisoned locks.
static FIRST_PANIC: Mutex<Option<Response>> = Mutex::new(None);

/// Executes the requests that arrive on standard input, until it closes.
pub fn serve(attempt: &dyn Attempt) -> ! {
    if let Err(error) = run_server(attempt) {
        eprintln!("the worker failed to write a response: {error}");
    }
    process::exit(1)
}

fn run_server(attempt: &dyn Attempt) -> io::Result<()> {
    let mut output = system::take_stdout()?;
    let mut write_line = |json: String| output.write_all((json + "\n").as_bytes());
    let capabilities = vec![THREADS_CAPABILITY.to_owned()];
    write_line(Handshake { version: PROTOCOL_VERSION, capabilities }.serialize_json())?;

    measure::limit_memory();
    install_panic_hook();
    let mut executor = Executor { attempt, rings: BTreeMap::new() };
    for Request { ring, call } in read_requests().into_iter().flatten() {
        measure::record_heap_size();
        let result = panic::catch_unwind(AssertUnwindSafe(|| executor.execute_call(ring, &call)));
        let panic = FIRST_PANIC.lock().expect("the hook does not panic").take();
        // `resume_unwind` bypasses the hook.
        let unrecorded =
            || Response::Panicked { message: String::new(), file: String::new(), line: 0 };
        write_line(result.unwrap_or_else(|_| panic.unwrap_or_else(unrecorded)).serialize_json())?;
    }
    Ok(())
}

/// Reads on another thread, so that even a hung worker exits when its judge does.
fn read_requests() -> mpsc::Receiver<Vec<Request>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let requests = Vec::deserialize_json(&line).expect("the judge sends valid requests");
            sender.send(requests).expect("the main thread never returns");
        }
        process::exit(if measure::has_heap_grown() { MEMORY_GROWTH_EXIT_CODE } else { 0 })
    });
    receiver
}

fn install_panic_hook() {
    panic::set_hook(Box::new(|info| {
        let literal = info.payload().downcast_ref::<&str>().map(|text| text.to_string());
        let message: String =
            literal.or_else(|| info.payload().downcast_ref().cloned()).unwrap_or_default();
        let panic = Response::Panicked {
            // It can contain a whole ring.
            message: message.chars().take(1_000).collect(),
            file: info.location().map_or("", |location| location.file()).to_owned(),
            line: info.location().map_or(0, |location| location.line()),
        };
        FIRST_PANIC.lock().expect("the hook does not panic").get_or_insert(panic);
    }));
}

struct Executor<'a> {
    attempt: &'a dyn Attempt,
    rings: BTreeMap<usize, Ring>,
}

impl Executor<'_> {
    fn execute_call(&mut self, index: usize, call: &Call) -> Response {
        let attempt = self.attempt;
        let new_ring = match call {
            Call::Position(label) => return Response::Number(attempt.position(label).into()),
            Call::Successor(runs, target) => return self.find_successor(runs, *target).0,
            Call::CountComparisons(runs, target) => {
                return Response::Number(self.find_successor(runs, *target).1);
            }
            Call::Time(calls) => {
                return measure::measure_cost(calls, &mut |call| self.execute_call(index, call));
            }
            Call::MeasureMemory => return measure::measure_freed_bytes(self.rings.remove(&index)),
            Call::Migration(after) => {
                return Response::Moves(attempt.migration(&self.rings[&index], &self.rings[after]));
            }
            Call::New(nodes) => Some(attempt.with_nodes(&borrow_names(nodes))),
            Call::WithVirtualNodes(nodes, count) => {
                attempt.with_virtual_nodes(&borrow_names(nodes), *count)
            }
            Call::NewWithPercent(nodes, percent) => {
                Some(attempt.with_percent(&borrow_names(nodes), *percent))
            }
            Call::NewWithWeights(servers) => {
                let servers: Vec<_> =
                    servers.iter().map(|(name, weight)| (&**name, *weight)).collect();
                Some(attempt.with_weights(&servers))
            }
            _ => {
                let ring = self.rings.get_mut(&index).expect("the ring was constructed");
                return call_method(attempt, ring, call);
            }
        };
        let Some(ring) = new_ring else { return Response::Rejected };
        self.rings.insert(index, ring);
        Response::Done
    }

    /// Returns the result of `successor`, and its number of comparisons.
    fn find_successor(&self, runs: &[(u32, usize)], target: u32) -> (Response, u64) {
        let comparisons = &Cell::new(0);
        let values = runs.iter().flat_map(|&(value, length)| iter::repeat_n(value, length));
        let sorted: Vec<_> = values.map(|value| CountingItem { value, comparisons }).collect();
        let index = self.attempt.successor(&sorted, &CountingItem { value: target, comparisons });
        (index.map_or(Response::Nothing, |index| Response::Number(index as u64)), comparisons.get())
    }
}

fn call_method(attempt: &dyn Attempt, ring: &mut Ring, call: &Call) -> Response {
    match call {
        Call::GetNode(key) => return attempt.get_node(ring, key).into(),
        Call::GetNodeBatch(keys) => return get_owners(attempt, ring, keys),
        Call::GetNodes(key, count) => return Response::Nodes(attempt.get_nodes(ring, key, *count)),
        Call::Ownership => return Response::Shares(attempt.ownership(ring)),
        Call::Acquire(key) => return attempt.acquire(ring, key).into(),
        Call::Load(node) => return Response::Number(attempt.load(ring, node) as u64),
        Call::Race(race) => return concurrency::run_race(&attempt.share_ring(ring), race),
        Call::StressTest(threads) => {
            return concurrency::run_stress_test(&attempt.share_ring(ring), threads);
        }
        Call::ReaderLatency(node) => {
            return concurrency::measure_reader_latency(&attempt.share_ring(ring), node);
        }
        Call::AddNode(node) => attempt.add_node(ring, node),
        Call::AddWeightedNode(node, weight) => attempt.add_weighted_node(ring, node, *weight),
        Call::RemoveNode(node) => attempt.remove_node(ring, node),
        Call::Release(node) => attempt.release(ring, node),
        Call::AcquireRepeatedly(key, count) => {
            for _ in 0..*count {
                attempt.acquire(ring, key);
            }
        }
        Call::LookupRange(count) => {
            for index in 0..*count {
                attempt.get_node(ring, &format!("k{index}"));
            }
        }
        _ => unreachable!("{call:?} is not a method"),
    }
    Response::Done
}

fn get_owners(attempt: &dyn Attempt, ring: &Ring, keys: &[String]) -> Response {
    let (mut owners, mut indices) = (Vec::new(), Vec::new());
    for key in keys {
        let owner = attempt.get_node(ring, key);
        let index = owners.iter().position(|known| *known == owner).unwrap_or(owners.len());
        if index == owners.len() {
            owners.push(owner);
        }
        indices.push(index);
    }
    Response::Owners(owners, indices)
}

fn borrow_names(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}
