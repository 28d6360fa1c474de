//! Builds a call sequence, with the model's response to each call.

use std::collections::HashSet;

use judge::{CallSequence, Step};
use model::{Position, Ring};
use worker::{Call, Request, Response};

use crate::model_state::ModelState;
use crate::oracle::Oracle;

/// The timeout of a call on a small ring.
const BASE_TIMEOUT_MILLIS: u64 = 1_200;
const MAX_TIMEOUT_MILLIS: u64 = 60_000;

/// Appends some calls to a sequence.
pub type Scenario = fn(&mut SequenceBuilder);

#[derive(Clone)]
pub struct SequenceBuilder<'a> {
    pub oracle: &'a Oracle,
    /// The model after all steps so far.
    pub state: ModelState,
    sequence: CallSequence,
    /// The index of the ring that the next call is made on.
    ring_index: usize,
    /// The time allowed for rebuilding the largest of the model's rings.
    rebuild_millis: u64,
}

impl<'a> SequenceBuilder<'a> {
    pub fn new(oracle: &'a Oracle) -> Self {
        SequenceBuilder {
            oracle,
            state: ModelState::new(oracle.rules()),
            sequence: CallSequence::default(),
            ring_index: 0,
            rebuild_millis: 0,
        }
    }

    /// Replays `requests` on the model, without those that are exempt.
    pub fn from_requests(oracle: &'a Oracle, requests: &[Request]) -> Self {
        let mut builder = SequenceBuilder::new(oracle);
        let mut queried_rings = HashSet::new();
        for request @ Request { ring, call } in requests {
            if call.is_constructor() {
                queried_rings.remove(ring);
            }
            if !builder.is_exempt(request, queried_rings.contains(ring)) {
                builder.select_ring(*ring).push_call(call.clone());
                queried_rings.extend(call.is_query().then_some(*ring));
                if let Call::Migration(after) = call {
                    queried_rings.insert(*after);
                }
            } else if call.is_constructor() {
                builder.state.rings.remove(ring);
            }
        }
        builder
    }

    fn is_exempt(&self, request: &Request, has_lookups: bool) -> bool {
        self.oracle.exemptions.iter().any(|exemption| {
            let mut fresh = ModelState::new(self.oracle.rules());
            let is_constructor = request.call.is_constructor();
            if is_constructor {
                (self.oracle.contract.execute_request)(&mut fresh, request);
            }
            let state = if is_constructor { &fresh } else { &self.state };
            let empty = Ring::new(self.oracle.rules());
            exemption.covers_call(
                &request.call,
                state.get_ring(request.ring).unwrap_or(&empty),
                has_lookups,
            )
        })
    }

    /// Returns the steps so far, without those that are exempt.
    pub fn to_sequence(&self) -> CallSequence {
        if self.oracle.exemptions.is_empty() {
            return self.sequence.clone();
        }
        SequenceBuilder::from_requests(self.oracle, &self.sequence.to_requests()).sequence
    }

    pub fn select_ring(&mut self, index: usize) -> &mut Self {
        self.ring_index = index;
        self
    }

    /// Returns the model of the selected ring, which is empty if it was never constructed.
    pub fn get_ring(&self) -> Ring {
        let Some(ring) = self.state.get_ring(self.ring_index) else {
            return Ring::new(self.oracle.rules());
        };
        // Computed first, so that the copy shares the points.
        ring.points();
        ring.clone()
    }

    /// Appends `call`, unless the contract leaves its result open.
    pub fn push_call(&mut self, call: Call) -> &mut Self {
        let request = Request { ring: self.ring_index, call };
        let Some(expected) = (self.oracle.contract.execute_request)(&mut self.state, &request)
        else {
            return self;
        };
        let timeout_millis = self.compute_timeout_millis(&request, &expected);
        self.sequence.steps.push(Step { request, expected, timeout_millis });
        self
    }

    fn compute_timeout_millis(&mut self, request: &Request, expected: &Response) -> u64 {
        // A removal works on the ring as it was before the call.
        let previous_millis = if request.call.is_constructor() { 0 } else { self.rebuild_millis };
        if *expected == Response::Done {
            let times = self.state.rings.values().map(|state| estimate_rebuild_millis(&state.ring));
            self.rebuild_millis = times.max().unwrap_or(0);
        }
        let mut rebuild_millis = previous_millis.max(self.rebuild_millis);
        // After one lookup, even a lazy ring is built. A rebuild in linear time is still allowed.
        let is_lookup = |other: &Request| other.ring == request.ring && other.call.key().is_some();
        if is_lookup(request)
            && self.sequence.steps.last().is_some_and(|step| is_lookup(&step.request))
        {
            rebuild_millis = rebuild_millis.isqrt() / 2;
        }
        let loop_millis = 2 * request.call.iteration_count() as u64;
        MAX_TIMEOUT_MILLIS.min(BASE_TIMEOUT_MILLIS + rebuild_millis + loop_millis)
    }

    /// Asserts that the model's last response is `expected`, which is known from another source.
    pub fn assert_response(&mut self, expected: Response) -> &mut Self {
        let last = self.sequence.steps.last().filter(|_| self.oracle.has_original_rules);
        assert!(last.is_none_or(|step| step.expected == expected), "{last:?} is not {expected:?}");
        self
    }

    pub fn assert_owner(&mut self, node: &str) -> &mut Self {
        self.assert_response(Response::Node(node.to_owned()))
    }

    /// Constructs a ring. `virtual_nodes` is ignored in a stage without that parameter.
    pub fn build_ring(
        &mut self,
        nodes: &[impl AsRef<str>],
        virtual_nodes: impl Into<Option<usize>>,
    ) -> &mut Self {
        for call in self.oracle.contract.constructor.build_calls(nodes, virtual_nodes.into()) {
            self.push_call(call);
        }
        self
    }

    pub fn build_empty_ring(&mut self, virtual_nodes: impl Into<Option<usize>>) -> &mut Self {
        self.build_ring(&[] as &[&str], virtual_nodes)
    }

    pub fn add_node(&mut self, node: &str) -> &mut Self {
        self.push_call(Call::AddNode(node.to_owned()))
    }

    pub fn remove_node(&mut self, node: &str) -> &mut Self {
        self.push_call(Call::RemoveNode(node.to_owned()))
    }

    pub fn look_up(&mut self, key: &str) -> &mut Self {
        self.push_call(self.oracle.contract.constructor.build_lookup(key))
    }

    /// Looks up the nearest ordinary key before `position`.
    pub fn look_up_before(&mut self, position: Position) -> &mut Self {
        match self.oracle.keys.find_before(position) {
            Some(key) => self.look_up(key),
            None => self,
        }
    }

    /// Looks up a key in the arc that ends at the point of `label`.
    pub fn look_up_near(&mut self, label: &str) -> &mut Self {
        self.look_up_before(self.oracle.rules().point_hash.get_position(label))
    }

    /// Looks up a key that the point at `index` in the selected ring owns.
    pub fn look_up_point(&mut self, index: usize) -> &mut Self {
        let ring = self.get_ring();
        let offset = ring.points().len().saturating_sub(usize::from(ring.rules().strictly_after));
        match (index + offset).checked_rem(ring.points().len()) {
            Some(index) => self.look_up(&ring.get_label(&ring.points()[index])),
            None => self,
        }
    }

    /// Looks up the arcs that one virtual node more or fewer would change.
    pub fn look_up_first_and_last_labels(&mut self) -> &mut Self {
        let ring = self.get_ring();
        let rules = ring.rules();
        for (node, &weight) in ring.weights() {
            let count = (rules.count_labels)(&ring, weight);
            for index in [0, count.saturating_sub(1), count] {
                let position = rules.point_hash.get_position(&rules.format_label(node, index));
                if ring.find_index(position) < ring.points().len() {
                    self.look_up_before(position);
                }
            }
        }
        self
    }

    /// Looks up `count` ordinary keys, and on a small ring one in each arc. None of them
    /// wraps, so that wrap-around has a check to itself.
    pub fn sample_keys(&mut self, count: usize) -> &mut Self {
        let (pool, ring) = (&self.oracle.keys, self.get_ring());
        let mut keys: Vec<&str> = pool.sample_evenly(count).collect();
        if ring.points().len() <= count {
            keys.extend(ring.points().iter().filter_map(|point| pool.find_before(point.position)));
        }
        for key in keys.into_iter().filter(|key| !ring.is_wrapping(key)) {
            self.look_up(key);
        }
        self
    }

    /// Returns `counts` of virtual nodes, or only the first in a stage without that parameter.
    pub fn select_counts(&self, counts: &'static [usize]) -> &'static [usize] {
        if self.has_virtual_nodes() { counts } else { &counts[..1] }
    }

    pub fn has_virtual_nodes(&self) -> bool {
        self.oracle.contract.constructor.has_virtual_nodes()
    }
}

/// A change of members has no cost bound, so this allows for a ring that is
/// sorted after every point and rebuilt for every node.
fn estimate_rebuild_millis(ring: &Ring) -> u64 {
    let (node_count, point_count) = (ring.weights().len() as f64, ring.point_count() as f64);
    (point_count.powi(2) * (1.0 + node_count / 30.0) * 1e-3) as u64
}
