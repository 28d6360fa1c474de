//! Reduces a failing call sequence to a local minimum.
//!
//! Directed scenarios and random sequences are both lists of requests, so one
//! shrinker serves them all.

mod simplify;

use std::io;
use std::mem::discriminant;

use judge::{CallResult, ConstructorKind, Mismatch, PooledWorker, Session, create_key};
use worker::{Call, Request, Response};

use crate::builder::SequenceBuilder;
use crate::keys::LETTERS;
use crate::oracle::Oracle;
use simplify::{MAX_SHORT_LIST, list_simpler_calls};

/// The total cost of one shrink's trials. A point costs 1, and a call 10.
const BUDGET: usize = 600_000;
/// The cost of a trial that hangs or crashes.
const LOST_WORKER_COST: usize = BUDGET / 14;

pub fn shrink_mismatch(
    oracle: &Oracle,
    session: &Session,
    mismatch: Mismatch,
) -> io::Result<Mismatch> {
    // One worker for all trials is fast, but rings that share state fail there
    // because of earlier trials. So the result must fail in a new worker too.
    for should_reuse_worker in [true, false] {
        let mut idle_worker: Option<PooledWorker> = None;
        let divisor = if mismatch.actual.is_response() { 4 } else { 40 };
        let mut execute = |builder: &SequenceBuilder| {
            let sequence = builder.to_sequence().divide_timeouts(divisor);
            let mut worker = idle_worker.take().map_or_else(|| session.start_worker(), Ok)?;
            let results = sequence.collect_results(&mut worker)?;
            let is_alive = results.iter().all(CallResult::is_response);
            idle_worker = (should_reuse_worker && is_alive).then_some(worker);
            Ok((sequence.find_mismatch(&results), is_alive))
        };
        let mut shrinker = Shrinker::new(oracle, mismatch.clone(), &mut execute);
        // Each trial that hangs or crashes restarts the worker, which is slow for an interpreter.
        if !mismatch.actual.is_response() {
            shrinker.budget /= session.dialect.language.select([1, 2, 2]);
        }
        let smallest = shrinker.minimize()?;
        let sequence =
            SequenceBuilder::from_requests(oracle, &smallest.to_requests()).to_sequence();
        let sequence = sequence.divide_timeouts(if mismatch.actual.is_response() { 1 } else { 5 });
        // An attempt with a randomly seeded hash needs several runs.
        for _ in 0..6 {
            if let Some(confirmed) = session.find_mismatch(&sequence)? {
                return Ok(confirmed);
            }
        }
    }
    Ok(mismatch)
}

/// Executes a trial. Returns its first mismatch, and whether the worker survived.
type Executor<'a> = &'a mut dyn FnMut(&SequenceBuilder) -> io::Result<(Option<Mismatch>, bool)>;

/// Each pass returns true if it made the example smaller.
struct Shrinker<'a> {
    oracle: &'a Oracle,
    execute: Executor<'a>,
    best: Mismatch,
    budget: usize,
}

impl<'a> Shrinker<'a> {
    fn new(oracle: &'a Oracle, mismatch: Mismatch, execute: Executor<'a>) -> Self {
        Shrinker { oracle, execute, best: mismatch, budget: BUDGET }
    }

    fn minimize(mut self) -> io::Result<Mismatch> {
        while self.remove_requests()?
            | self.merge_addition()?
            | self.simplify_calls()?
            | self.rename_nodes()?
        {}
        Ok(self.best)
    }

    fn remove_requests(&mut self) -> io::Result<bool> {
        let initial_length = self.best.setup.len();
        // The most likely candidate is first: the failing ring's changes, with no other lookups.
        let Mismatch { setup, request: last, .. } = &self.best;
        let start = setup
            .iter()
            .rposition(|request| request.ring == last.ring && request.call.is_constructor());
        let changes = setup[start.unwrap_or(0)..].iter();
        let changes =
            changes.filter(|request| request.ring == last.ring && request.call.key().is_none());
        let candidate: Vec<Request> = changes.chain([last]).cloned().collect();
        if candidate.len() <= initial_length {
            self.try_requests(&candidate)?;
        }

        let mut length = self.best.setup.len();
        while length > 0 && self.budget > 0 {
            let mut start = 0;
            while start + length <= self.best.setup.len() && self.budget > 0 {
                let mut requests = self.best.to_requests();
                requests.drain(start..start + length);
                if !self.try_with_any_key(requests)? {
                    start += length;
                }
            }
            // Length 2 is always tried: an addition often goes only with its removal.
            length = if length == 3 { 2 } else { length / 2 };
        }
        Ok(self.best.setup.len() < initial_length)
    }

    /// Passes a node to the constructor, if the example adds it directly afterwards.
    fn merge_addition(&mut self) -> io::Result<bool> {
        let mut requests = self.best.to_requests();
        let [first, Request { call: Call::AddNode(node), .. }, _, ..] = &mut requests[..] else {
            return Ok(false);
        };
        match &mut first.call {
            _ if self.oracle.contract.constructor == ConstructorKind::StartsEmpty => {
                return Ok(false);
            }
            Call::New(nodes)
            | Call::WithVirtualNodes(nodes, _)
            | Call::NewWithPercent(nodes, _) => {
                nodes.push(node.clone());
            }
            _ => return Ok(false),
        }
        requests.remove(1);
        self.try_requests(&requests)
    }

    fn simplify_calls(&mut self) -> io::Result<bool> {
        let mut has_progress = false;
        let mut index = 0;
        'requests: while let Some(request) = self.best.to_requests().get(index) {
            for call in list_simpler_calls(&request.call, self.oracle.contract.constructor) {
                let mut requests = self.best.to_requests();
                requests[index].call = call;
                if self.try_with_any_key(requests)? {
                    has_progress = true;
                    continue 'requests;
                }
            }
            index += 1;
        }
        Ok(has_progress)
    }

    /// Tries single letters as names, and a short key. What stays unusual is evidence.
    fn rename_nodes(&mut self) -> io::Result<bool> {
        let list_names = |requests: &[Request]| -> Vec<String> {
            requests.iter().flat_map(|request| request.call.nodes()).collect()
        };
        let mut has_progress = false;
        for name in list_names(&self.best.to_requests()) {
            let mut requests = self.best.to_requests();
            let names = list_names(&requests);
            if names.len() > MAX_SHORT_LIST {
                break;
            }
            let unused = LETTERS.into_iter().find(|letter| names.iter().all(|name| name != letter));
            let is_renamable = names.contains(&name) && !LETTERS.contains(&&*name);
            let Some(letter) = unused.filter(|_| is_renamable) else { continue };
            let nodes = requests.iter_mut().flat_map(|request| request.call.nodes_mut());
            nodes.filter(|node| **node == name).for_each(|node| *node = letter.to_owned());
            has_progress |= self.try_with_any_key(requests)?;
        }
        let key = self.best.request.call.key();
        let is_short = key.is_none_or(|key| list_short_keys().any(|short| short == key));
        Ok(has_progress | (!is_short && self.try_with_short_key(self.best.to_requests())?))
    }

    /// A smaller ring has other arcs, so the fault may now show on another key.
    fn try_with_any_key(&mut self, requests: Vec<Request>) -> io::Result<bool> {
        Ok(self.try_requests(&requests)? || self.try_with_short_key(requests)?)
    }

    fn try_with_short_key(&mut self, mut requests: Vec<Request>) -> io::Result<bool> {
        let Some((last, setup)) = requests.split_last() else { return Ok(false) };
        let Some(old_key) = last.call.key().map(str::to_owned) else { return Ok(false) };
        let lookups = list_short_keys()
            .map(|key| Request { ring: last.ring, call: last.call.with_key(&key) });
        let mismatch = self.run_trial(&setup.iter().cloned().chain(lookups).collect::<Vec<_>>())?;
        let Some(new_key) = mismatch.as_ref().and_then(|mismatch| mismatch.request.call.key())
        else {
            return Ok(false);
        };
        for request in requests.iter_mut().filter(|request| request.call.key() == Some(&old_key)) {
            request.call = request.call.with_key(new_key);
        }
        self.try_requests(&requests)
    }

    /// Adopts `requests` as the example if they fail in the same way.
    fn try_requests(&mut self, requests: &[Request]) -> io::Result<bool> {
        let mismatch =
            self.run_trial(requests)?.filter(|mismatch| is_same_kind(mismatch, &self.best));
        Ok(mismatch.map(|mismatch| self.best = mismatch).is_some())
    }

    fn run_trial(&mut self, requests: &[Request]) -> io::Result<Option<Mismatch>> {
        if self.budget == 0 {
            return Ok(None);
        }
        let builder = SequenceBuilder::from_requests(self.oracle, requests);
        let (mismatch, is_alive) = (self.execute)(&builder)?;
        let point_count: usize =
            builder.state.rings.values().map(|state| state.ring.point_count()).sum();
        let call_cost: usize =
            requests.iter().map(|request| 10 + request.call.iteration_count()).sum();
        let worker_cost = if is_alive { 100 } else { LOST_WORKER_COST };
        self.budget = self.budget.saturating_sub(point_count + call_cost + worker_cost);
        Ok(mismatch)
    }
}

fn list_short_keys() -> impl Iterator<Item = String> {
    (0..20).map(create_key)
}

/// Keeps the example from turning into one of another fault, such as one with an empty ring.
fn is_same_kind(first: &Mismatch, second: &Mismatch) -> bool {
    let classify = |Mismatch { request, expected, actual, .. }: &Mismatch| {
        let is_empty = [Response::Nothing, Response::Nodes(Vec::new())].contains(expected);
        let call_kind = (*expected != Response::Done).then(|| discriminant(&request.call));
        (call_kind, is_empty, actual.is_response(), actual.has_returned(), actual.is_todo())
    };
    classify(first) == classify(second)
}

#[cfg(test)]
mod tests;
