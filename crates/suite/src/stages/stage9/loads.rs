//! The model of bounded loads.

use worker::{Call, Request, Response};

use crate::model_state::{ModelState, RingState};

pub fn execute_request(state: &mut ModelState, request: &Request) -> Option<Response> {
    if let Call::NewWithPercent(nodes, percent) = &request.call {
        state.insert_ring(request.ring, state.rules, nodes).percent = *percent;
        return Some(Response::Done);
    }
    let ring_state = state.rings.get_mut(&request.ring)?;
    match &request.call {
        Call::Acquire(key) => return Some(ring_state.acquire_requests(key, 1).into()),
        Call::Load(node) => return Some(Response::Number(ring_state.get_load(node))),
        Call::AcquireRepeatedly(key, count) => _ = ring_state.acquire_requests(key, *count),
        Call::Release(node) => {
            _ = ring_state
                .loads
                .entry(node.clone())
                .and_modify(|load| *load = load.saturating_sub(1))
        }
        Call::RemoveNode(node) => {
            ring_state.loads.remove(node);
            ring_state.ring.remove_node(node);
        }
        _ => return state.execute_request(request),
    }
    Some(Response::Done)
}

impl RingState {
    pub fn get_load(&self, node: &str) -> u64 {
        self.loads.get(node).copied().unwrap_or(0)
    }

    /// Returns the capacity for the next request, when the loads add up to `total`.
    pub fn compute_capacity(&self, total: u64) -> u64 {
        (u64::from(self.percent) * (total + 1))
            .div_ceil(100 * self.ring.weights().len().max(1) as u64)
    }

    /// Places `count` requests for `key`, and returns the node that takes the last.
    fn acquire_requests(&mut self, key: &str, count: usize) -> Option<String> {
        let nodes = self.ring.rank_nodes(key, usize::MAX);
        let mut loads: Vec<u64> = nodes.iter().map(|node| self.get_load(node)).collect();
        let initial_total: u64 = loads.iter().sum();
        let mut index = 0;
        for total in initial_total..initial_total + count as u64 {
            let capacity = self.compute_capacity(total);
            index = loads.iter().position(|&load| load < capacity)?;
            loads[index] += 1;
        }
        self.loads = nodes.iter().map(|node| node.to_string()).zip(loads).collect();
        nodes.get(index).map(|node| node.to_string())
    }
}
