//! The model's counterpart of a worker's rings, and the calls that all stages share.

use std::collections::{BTreeMap, HashMap};

use model::{Ring, Rules};
use worker::{Call, Request, Response};

#[derive(Clone)]
pub struct ModelState {
    pub(crate) rules: Rules,
    pub(crate) rings: BTreeMap<usize, RingState>,
}

#[derive(Clone)]
pub struct RingState {
    pub ring: Ring,
    /// The constructor's `percent`, in a stage that bounds loads.
    pub percent: u32,
    pub loads: HashMap<String, u64>,
}

impl ModelState {
    pub fn new(rules: Rules) -> Self {
        ModelState { rules, rings: BTreeMap::new() }
    }

    pub(crate) fn get_ring(&self, index: usize) -> Option<&Ring> {
        Some(&self.rings.get(&index)?.ring)
    }

    fn get_ring_mut(&mut self, index: usize) -> Option<&mut Ring> {
        Some(&mut self.rings.get_mut(&index)?.ring)
    }

    pub(crate) fn insert_ring(
        &mut self,
        index: usize,
        rules: Rules,
        nodes: &[String],
    ) -> &mut RingState {
        let mut ring = Ring::new(rules);
        nodes.iter().for_each(|node| ring.add_node(node));
        self.rings.remove(&index);
        self.rings.entry(index).or_insert(RingState { ring, percent: 0, loads: HashMap::new() })
    }

    /// Executes `request` on the model. Returns `None` if its ring does not exist.
    pub(crate) fn execute_request(&mut self, request: &Request) -> Option<Response> {
        let index = request.ring;
        match &request.call {
            Call::Position(label) => {
                return Some(Response::Number(
                    self.rules.key_hash.get_position(label).to_u32().into(),
                ));
            }
            Call::GetNode(key) => {
                return Some(self.get_ring(index)?.get_owner(key).map(str::to_owned).into());
            }
            Call::GetNodes(key, count) => {
                let nodes = self.get_ring(index)?.rank_nodes(key, *count);
                return Some(Response::Nodes(nodes.into_iter().map(str::to_owned).collect()));
            }
            Call::New(nodes) => _ = self.insert_ring(index, self.rules, nodes),
            Call::WithVirtualNodes(nodes, count) => {
                self.insert_ring(index, Rules { virtual_nodes: *count, ..self.rules }, nodes);
            }
            Call::AddNode(node) => self.get_ring_mut(index)?.add_node(node),
            Call::AddWeightedNode(node, weight) => {
                self.get_ring_mut(index)?.set_weight(node, *weight)
            }
            Call::RemoveNode(node) => self.get_ring_mut(index)?.remove_node(node),
            Call::LookupRange(_) => _ = self.get_ring(index)?,
            _ => return None,
        }
        Some(Response::Done)
    }
}
