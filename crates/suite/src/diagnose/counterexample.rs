//! A shrunk example, and experiments on the attempt that it fails on.

use std::cell::OnceCell;
use std::io;

use judge::{CallResult, CallSequence, Mismatch, MistakeId, Session};
use model::{Point, Ring, Rules};
use worker::{Call, Request, Response};

use super::probe::ProbeResults;
use super::variants::Variant;
use crate::builder::{Scenario, SequenceBuilder};
use crate::keys::LETTERS;
use crate::oracle::Oracle;

/// The mistake, if the evidence confirms one.
pub type Diagnosis = io::Result<Option<MistakeId>>;

/// How a stage classifies wrong placements.
pub struct PlacementAnalysis {
    /// Returns the rules with one mistake made in each.
    pub list_variants: fn(Rules) -> Vec<Variant>,
    /// Names a placement that no variant reproduces, from how its owners lie on the ring.
    pub classify_shape: fn(&ProbeResults) -> Diagnosis,
    /// Lookups that are correct only with a hash of the specified width.
    pub prefix_collisions: Scenario,
}

pub struct Counterexample<'a> {
    pub oracle: &'a Oracle,
    pub placement: &'a PlacementAnalysis,
    /// The calls before the one that failed.
    pub setup: SequenceBuilder<'a>,
    /// The model's ring before the failing call.
    pub ring: Ring,
    session: &'a Session<'a>,
    mismatch: &'a Mismatch,
    simple_probes: OnceCell<Vec<ProbeResults<'a>>>,
}

impl<'a> Counterexample<'a> {
    pub fn new(
        oracle: &'a Oracle,
        session: &'a Session,
        placement: &'a PlacementAnalysis,
        mismatch: &'a Mismatch,
    ) -> Self {
        let mut setup = SequenceBuilder::from_requests(oracle, &mismatch.setup);
        let ring = setup.select_ring(mismatch.request.ring).get_ring();
        Counterexample {
            oracle,
            placement,
            setup,
            ring,
            session,
            mismatch,
            simple_probes: OnceCell::new(),
        }
    }

    pub fn call(&self) -> &Call {
        &self.mismatch.request.call
    }

    pub fn expected(&self) -> &Response {
        &self.mismatch.expected
    }

    pub fn actual(&self) -> &CallResult {
        &self.mismatch.actual
    }

    pub fn to_requests(&self) -> Vec<Request> {
        self.mismatch.to_requests()
    }

    pub fn iter_setup(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.mismatch.setup.iter().map(|request| &request.call)
    }

    /// The setup, then the failing call.
    pub fn iter_calls(&self) -> impl Iterator<Item = &Call> {
        self.iter_setup().chain([self.call()])
    }

    /// Returns the first mistake that one of `rules` confirms.
    pub fn apply_rules(&self, rules: &[fn(&Counterexample) -> Diagnosis]) -> Diagnosis {
        rules.iter().find_map(|rule| rule(self).transpose()).transpose()
    }

    pub fn start_experiment(&self) -> SequenceBuilder<'a> {
        SequenceBuilder::new(self.oracle)
    }

    /// Returns the example as an experiment in which each ring has the points of two more nodes.
    pub fn add_points(&self) -> SequenceBuilder<'a> {
        let mut experiment = self.start_experiment();
        for Request { ring, call } in self.to_requests() {
            let nodes = [call.nodes(), vec!["y".to_owned(), "z".to_owned()]].concat();
            experiment.select_ring(ring);
            match call {
                Call::WithVirtualNodes(_, count) => experiment.build_ring(&nodes, count.max(1)),
                _ if call.is_constructor() => experiment.build_ring(&nodes, None),
                _ => experiment.push_call(call),
            };
        }
        experiment
    }

    /// Runs `experiment`, and returns its first mismatch.
    pub fn find_mismatch(&self, experiment: &SequenceBuilder) -> io::Result<Option<Mismatch>> {
        self.session.find_mismatch(&self.to_sequence(experiment))
    }

    pub fn is_correct_on(&self, experiment: &SequenceBuilder) -> io::Result<bool> {
        Ok(self.find_mismatch(experiment)?.is_none())
    }

    /// Returns true if the attempt is correct on `call` instead of the failing call.
    pub fn is_correct_on_call(&self, call: Call) -> io::Result<bool> {
        self.is_correct_on(self.setup.clone().push_call(call))
    }

    pub fn is_correct_on_requests(&self, requests: &[Request]) -> io::Result<bool> {
        self.is_correct_on(&SequenceBuilder::from_requests(self.oracle, requests))
    }

    /// Runs `experiment`, and returns all its results.
    pub fn run_probe(&self, experiment: &SequenceBuilder<'a>) -> io::Result<ProbeResults<'a>> {
        ProbeResults::collect(self.session, experiment, self.to_sequence(experiment))
    }

    /// Probes the ring of `experiment` with keys that neither wrap nor lie on a point.
    pub fn probe_ordinary_keys(
        &self,
        experiment: &SequenceBuilder<'a>,
    ) -> io::Result<ProbeResults<'a>> {
        self.run_probe(experiment.clone().look_up_first_and_last_labels().sample_keys(80))
    }

    /// Probes rings with simple names, built in each way that the example builds its own.
    pub fn probe_simple_rings(&self) -> io::Result<&[ProbeResults<'a>]> {
        if let Some(probes) = self.simple_probes.get() {
            return Ok(probes);
        }
        let is_large = self.get_virtual_nodes().unwrap_or(self.oracle.rules().virtual_nodes) > 10;
        // Not in lexicographic order, which reveals an attempt that relies on the order.
        let nodes = [2, 0, 1, 6, 4, 7, 3, 5].map(|index| LETTERS[index]);
        // A remainder by 3 does not depend on byte order, and one by 8 depends on a single byte.
        let has_points =
            self.start_experiment().build_ring(&["a"], None).get_ring().point_count() > 0;
        let nodes = &nodes[..if !has_points {
            7
        } else if is_large {
            3
        } else {
            8
        }];
        let virtual_nodes = self.get_virtual_nodes().map(|count| count.clamp(3, 200));
        let mut probes = vec![
            self.probe_ordinary_keys(self.start_experiment().build_ring(nodes, virtual_nodes))?,
        ];
        if self.iter_setup().any(|call| matches!(call, Call::AddNode(_))) {
            let mut experiment = self.start_experiment();
            experiment.build_empty_ring(virtual_nodes);
            nodes.iter().for_each(|node| _ = experiment.add_node(node));
            probes.push(self.probe_ordinary_keys(&experiment)?);
        }
        Ok(self.simple_probes.get_or_init(|| probes))
    }

    fn to_sequence(&self, experiment: &SequenceBuilder) -> CallSequence {
        experiment.to_sequence().divide_timeouts(if self.actual().is_response() { 1 } else { 10 })
    }

    /// Returns the nodes in the attempt's result.
    pub fn list_actual_nodes(&self) -> Vec<&str> {
        match self.actual() {
            CallResult::Response(Response::Node(node)) => vec![node],
            CallResult::Response(Response::Nodes(nodes)) => {
                nodes.iter().map(String::as_str).collect()
            }
            CallResult::Response(Response::Shares(shares)) => {
                shares.iter().map(|(node, _)| &**node).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns every node that the example mentions.
    pub fn list_names(&self) -> Vec<String> {
        self.iter_calls().flat_map(Call::nodes).collect()
    }

    pub fn list_removed_nodes(&self) -> Vec<String> {
        let removals = self.iter_calls().filter(|call| matches!(call, Call::RemoveNode(_)));
        removals.flat_map(Call::nodes).collect()
    }

    pub fn has_several_rings(&self) -> bool {
        self.iter_setup().filter(|call| call.is_constructor()).count() > 1
    }

    /// Returns the example's number of virtual nodes, unless it uses the default.
    pub fn get_virtual_nodes(&self) -> Option<usize> {
        match self.iter_setup().rfind(|call| call.is_constructor())? {
            Call::WithVirtualNodes(_, count) => Some(*count),
            _ => None,
        }
    }

    /// Returns the model's ring after each call.
    pub fn list_ring_states(&self) -> Vec<Ring> {
        let mut builder = self.start_experiment();
        let requests =
            self.to_requests().into_iter().filter(|request| request.call.key().is_none());
        requests
            .map(|Request { ring, call }| builder.select_ring(ring).push_call(call).get_ring())
            .collect()
    }

    /// Returns two points that have shared a position, if that can affect the failing call.
    pub fn find_collision(&self) -> Option<(Ring, [Point; 2])> {
        let mut rings = self.list_ring_states();
        // Removing an unknown node can take a member's point that is where its own would be.
        if let Some(mut union) = rings.last().cloned() {
            self.list_removed_nodes().iter().for_each(|node| union.add_node(node));
            rings.push(union);
        }
        rings.into_iter().find_map(|ring| {
            let pair = match self.call() {
                Call::GetNode(key) | Call::Acquire(key) if self.ring.point_count() > 0 => {
                    ring.find_tie_at(key)
                }
                // Large rings have collisions by chance.
                _ => ring.find_tie().filter(|_| ring.point_count() < 4_000),
            };
            pair.map(|pair| (ring, pair))
        })
    }

    pub fn describe_collision(&self) -> Option<String> {
        let (ring, [first, second]) = self.find_collision()?;
        let (labels, position) =
            ([first, second].map(|point| ring.get_label(&point)), first.position.to_u32());
        Some(format!(
            "The labels {:?} and {:?} collide: both are at position {position:08x}.",
            labels[0], labels[1]
        ))
    }

    /// Returns a sentence if the example passes without the calls on its other rings.
    pub fn describe_shared_state(&self) -> io::Result<Option<String>> {
        let mut requests = self.to_requests();
        let (length, ring) = (requests.len(), requests.last().map(|request| request.ring));
        requests.retain(|request| Some(request.ring) == ring);
        let start = requests.iter().rposition(|request| request.call.is_constructor());
        let requests = &requests[start.unwrap_or(0)..];
        let is_shared = requests.len() < length
            && !matches!(self.call(), Call::Migration(_))
            && self.is_correct_on_requests(requests)?;
        // A constructor also drops the ring that it replaces.
        let is_drop = self.call().is_constructor();
        let suspects = self.session.dialect.language.select([
            if is_drop { "a static, or a fault in `Drop`" } else { "a static or a thread-local" },
            "a class attribute, a global or a mutable default argument",
            "a static field or a variable outside the class",
        ]);
        Ok(is_shared
            .then(|| format!("Without the other ring the result is correct. Look for {suspects}.")))
    }
}
