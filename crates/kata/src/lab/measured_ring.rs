//! The code under measurement, running in a worker.

use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow};
use judge::{CallResult, ConstructorKind, CrashCause, WorkerClient, escape_controls, pluralize};
use runner::Program;
use suite::StageSuite;
use worker::{Call, Request, Response};

use crate::lab::results::{CodeSource, MeasuredCode};

/// Bounds the worker's memory use, whatever the number of keys.
const KEYS_PER_CALL: usize = 10_000;

/// A correct attempt can still be too slow for a large ring.
#[derive(Clone, Copy)]
pub struct Timeouts {
    pub call: Duration,
    /// For all the calls that an experiment makes to one stage.
    pub total: Duration,
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        Timeouts { call: Duration::from_secs(5), total: Duration::from_secs(60) }
    }
}

pub struct MeasuredRing {
    pub code: MeasuredCode,
    worker: WorkerClient,
    constructor: ConstructorKind,
    timeouts: Timeouts,
    elapsed_time: Duration,
    /// Describes the ring that was last built, for error messages.
    ring_description: String,
    /// Keeps the executable in the cache.
    _program: Program,
}

impl MeasuredRing {
    pub fn start(code: MeasuredCode, program: Program, timeouts: Timeouts) -> Result<MeasuredRing> {
        let constructor =
            StageSuite::find(code.stage).context("the stage has no suite")?.constructor();
        let worker = WorkerClient::start(&|| program.create_command())
            .with_context(|| format!("failed to start {}", program.executable().display()))?;
        Ok(MeasuredRing {
            code,
            worker,
            constructor,
            timeouts,
            elapsed_time: Duration::ZERO,
            ring_description: String::new(),
            _program: program,
        })
    }

    /// Replaces the ring, and returns the elapsed nanoseconds.
    pub fn build_ring(&mut self, nodes: &[String], virtual_nodes: usize) -> Result<f64> {
        self.ring_description = format!(" on {}", pluralize(nodes.len(), "node"));
        if self.constructor.has_virtual_nodes() {
            self.ring_description +=
                &format!(" with {} per node", pluralize(virtual_nodes, "virtual node"));
        }
        let calls = self.constructor.build_calls(nodes, Some(virtual_nodes));
        calls.into_iter().map(|call| self.measure_change_time(call)).sum()
    }

    /// Executes `call`, and returns the elapsed nanoseconds. A lazy ring defers
    /// its work, which shows as a first lookup that is slower than the second.
    pub fn measure_change_time(&mut self, call: Call) -> Result<f64> {
        let immediate_nanos = self.time_calls(vec![call])?;
        let first = self.time_calls(vec![self.constructor.build_lookup("first")])?;
        let second = self.time_calls(vec![self.constructor.build_lookup("second")])?;
        Ok(immediate_nanos + (first - second).max(0.0))
    }

    /// Returns the mean nanoseconds of the calls, by the worker's clock.
    pub fn time_calls(&mut self, calls: Vec<Call>) -> Result<f64> {
        match self.send_call(Call::Time(calls))? {
            Response::Cost { nanos, .. } => Ok(nanos as f64),
            other => Err(self.create_response_error(&other)),
        }
    }

    /// Builds a ring, and returns the number of positions that each node owns.
    pub fn measure_shares(&mut self, nodes: &[String], virtual_nodes: usize) -> Result<Vec<f64>> {
        self.build_ring(nodes, virtual_nodes)?;
        match self.send_call(Call::Ownership)? {
            Response::Shares(shares) => Ok(shares.iter().map(|(_, share)| *share as f64).collect()),
            other => Err(self.create_response_error(&other)),
        }
    }

    /// Builds a ring and drops it. Returns the heap bytes that it held after its first lookups.
    pub fn measure_memory(&mut self, nodes: &[String], virtual_nodes: usize) -> Result<u64> {
        self.build_ring(nodes, virtual_nodes)?;
        match self.send_call(Call::MeasureMemory)? {
            Response::Number(bytes) => Ok(bytes),
            other => Err(self.create_response_error(&other)),
        }
    }

    /// Returns each key's owner, as an index into `nodes`.
    pub fn get_owners(&mut self, nodes: &[String], keys: &[String]) -> Result<Vec<usize>> {
        let mut owners = Vec::with_capacity(keys.len());
        for keys in keys.chunks(KEYS_PER_CALL) {
            let (names, name_indices) = match self.send_call(Call::GetNodeBatch(keys.to_vec()))? {
                Response::Owners(names, name_indices) => (names, name_indices),
                other => return Err(self.create_response_error(&other)),
            };
            let indices = names.into_iter().map(|name| self.get_node_index(nodes, &name.into()));
            let indices = indices.collect::<Result<Vec<usize>>>()?;
            owners.extend(name_indices.into_iter().map(|index| indices[index]));
        }
        Ok(owners)
    }

    /// Returns the index in `nodes` of the node in a lookup response.
    pub fn get_node_index(&self, nodes: &[String], response: &Response) -> Result<usize> {
        let is_named = |node: &String| matches!(response, Response::Node(name) if name == node);
        nodes.iter().position(is_named).ok_or_else(|| self.create_response_error(response))
    }

    pub fn send_call(&mut self, call: Call) -> Result<Response> {
        Ok(self.send_calls(vec![call])?.remove(0))
    }

    pub fn send_calls(&mut self, calls: Vec<Call>) -> Result<Vec<Response>> {
        let mut requests = calls.into_iter().map(|call| Request { ring: 0, call }).peekable();
        let mut responses = Vec::new();
        while requests.peek().is_some() {
            if self.elapsed_time > self.timeouts.total {
                return Err(self.create_error(&format!(
                    "exceeded the total timeout of {:?}",
                    self.timeouts.total
                )));
            }
            // Small batches, so that the total timeout is checked often.
            let batch: Vec<Request> = requests.by_ref().take(100).collect();
            let start_time = Instant::now();
            for result in self.worker.execute_requests(&batch, self.timeouts.call)? {
                responses.push(self.check_result(result)?);
            }
            self.elapsed_time += start_time.elapsed();
        }
        Ok(responses)
    }

    fn check_result(&self, result: CallResult) -> Result<Response> {
        Err(self.create_error(&match result {
            CallResult::Response(Response::Panicked { message, .. }) => {
                format!("panicked ({message:.200})")
            }
            CallResult::Response(response) => return Ok(response),
            // A large ring needs memory, so a growing heap is no sign of a fault here.
            CallResult::Hang | CallResult::Crash(CrashCause::MemoryGrowth) => {
                format!("did not respond within {:?}", self.timeouts.call)
            }
            CallResult::Crash(cause) => cause.to_string(),
        }))
    }

    pub fn create_response_error(&self, response: &Response) -> Error {
        self.create_error(&format!("returned an invalid response ({response:?})"))
    }

    fn create_error(&self, problem: &str) -> Error {
        let (origin, alternative) = match self.code.source {
            CodeSource::Attempt => ("your attempt at", ", or --reference"),
            CodeSource::Reference | CodeSource::Fallback => ("the reference for", ""),
        };
        anyhow!(
            "{origin} stage {} {}{}. Try a smaller cluster or fewer keys{alternative}.",
            self.code.stage,
            escape_controls(problem),
            self.ring_description
        )
    }
}
