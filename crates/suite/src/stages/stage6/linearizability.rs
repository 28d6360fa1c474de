//! Searches for a sequential order of a race's calls that explains their results.
//!
//! A call may take effect at any instant between its start and its end. An attempt fails
//! only if no choice of instants fits, so scheduling cannot make a correct one fail.

use std::collections::HashSet;

use model::Ring;
use worker::{Call, Event, Race};

/// The nodes that races add and remove. Bit `i` of a state is set if node `i` is a member.
const RACING_NODES: [&str; 3] = ["x", "y", "z"];

/// Returns the model's ring in each state.
pub fn list_ring_states(initial: &Ring) -> Vec<Ring> {
    let build_ring = |state: usize| {
        let mut ring = initial.clone();
        RACING_NODES
            .iter()
            .filter(|node| state & get_node_mask(node) != 0)
            .for_each(|node| ring.add_node(node));
        ring
    };
    (0..1 << RACING_NODES.len()).map(build_ring).collect()
}

fn get_node_mask(node: &str) -> usize {
    RACING_NODES.iter().position(|name| *name == node).map_or(0, |index| 1 << index)
}

/// Returns the state after `call`.
pub fn apply_call(state: usize, call: &Call) -> usize {
    match call {
        Call::AddNode(node) => state | get_node_mask(node),
        Call::RemoveNode(node) => state & !get_node_mask(node),
        _ => state,
    }
}

/// One executed call.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub call: &'a Call,
    pub event: &'a Event,
}

impl Operation<'_> {
    pub fn is_lookup(&self) -> bool {
        matches!(self.call, Call::GetNode(_))
    }

    pub fn overlaps(&self, other: &Operation) -> bool {
        self.event.start_time < other.event.end_time && other.event.start_time < self.event.end_time
    }

    /// Returns true if the operation is a lookup whose result is correct for `ring`.
    pub fn is_lookup_on(&self, ring: &Ring) -> bool {
        matches!(self.call, Call::GetNode(key) if ring.get_owner(key) == self.event.owner.as_deref())
    }
}

#[derive(Clone)]
pub struct History<'a> {
    /// Each thread's operations, in program order. The last list is the race's final calls.
    pub threads: Vec<Vec<Operation<'a>>>,
    /// The model's ring in each state.
    pub rings: &'a [Ring],
}

impl<'a> History<'a> {
    pub fn new(race: &'a Race, events: &'a [Vec<Event>], rings: &'a [Ring]) -> Self {
        let call_lists = race.writers.iter().chain(&race.readers).chain([&race.final_calls]);
        let zip_events = |(calls, events): (&'a Vec<Call>, &'a Vec<Event>)| {
            events
                .iter()
                .filter_map(|event| Some(Operation { call: calls.get(event.call)?, event }))
                .collect()
        };
        History { threads: call_lists.zip(events).map(zip_events).collect(), rings }
    }

    pub fn is_linearizable(&self) -> bool {
        // A search node is each thread's number of linearized operations, and the state.
        let mut visited = HashSet::new();
        let mut stack = vec![(vec![0; self.threads.len()], 0)];
        while let Some((mut progress, state)) = stack.pop() {
            // A lookup changes no state, so it is never wrong to take one that fits now.
            while let Some((thread, _)) = self
                .list_candidates(&progress)
                .into_iter()
                .find(|(_, next)| next.is_lookup_on(&self.rings[state]))
            {
                progress[thread] += 1;
            }
            let candidates = self.list_candidates(&progress);
            if progress
                .iter()
                .zip(&self.threads)
                .all(|(&count, operations)| count == operations.len())
            {
                return true;
            }
            for (thread, change) in candidates.into_iter().filter(|(_, next)| !next.is_lookup()) {
                let mut successor = (progress.clone(), apply_call(state, change.call));
                successor.0[thread] += 1;
                if visited.insert(successor.clone()) {
                    stack.push(successor);
                }
            }
        }
        false
    }

    /// Returns each thread's next operation, if it started before any other pending one ended.
    fn list_candidates(&self, progress: &[usize]) -> Vec<(usize, Operation<'a>)> {
        let get_next =
            |(thread, &count): (usize, &usize)| Some((thread, *self.threads[thread].get(count)?));
        let mut pending: Vec<_> = progress.iter().enumerate().filter_map(get_next).collect();
        let first_end = pending.iter().map(|(_, operation)| operation.event.end_time).min();
        pending.retain(|(_, operation)| Some(operation.event.start_time) < first_end);
        pending
    }
}

#[cfg(test)]
mod tests {
    use model::Rules;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Tries every order in which no operation precedes one that ended before it started.
    fn search_exhaustively(pending: &[Operation], state: usize, rings: &[Ring]) -> bool {
        pending.is_empty()
            || pending.iter().enumerate().any(|(index, next)| {
                pending.iter().all(|other| other.event.end_time > next.event.start_time)
                    && (!next.is_lookup() || next.is_lookup_on(&rings[state]))
                    && search_exhaustively(
                        &[&pending[..index], &pending[index + 1..]].concat(),
                        apply_call(state, next.call),
                        rings,
                    )
            })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_checker_agrees_with_exhaustive_search(
            // Each entry is one clock tick: a thread starts a call, or ends its current one.
            ticks in prop::collection::vec((0..3_usize, 0..3_usize, 0..2_usize, any::<bool>()), 0..16),
        ) {
            let mut ring = Ring::new(Rules { virtual_nodes: 1, ..Rules::RING });
            ring.add_node("a");
            let rings = list_ring_states(&ring);
            let mut race = Race { writers: vec![Vec::new(); 3], ..Race::default() };
            let mut events: Vec<Vec<Event>> = vec![Vec::new(); 3];
            for (time, (thread, kind, node, is_member)) in (0..).zip(ticks) {
                if let Some(event) = events[thread].last_mut().filter(|event| event.end_time == u64::MAX) {
                    event.end_time = time;
                    continue;
                }
                let node = RACING_NODES[node].to_owned();
                let owner = Some(if is_member { node.clone() } else { "a".to_owned() });
                events[thread].push(Event { call: race.writers[thread].len(), start_time: time, end_time: u64::MAX, owner });
                let calls = [Call::GetNode(format!("{node}#0")), Call::AddNode(node.clone()), Call::RemoveNode(node)];
                race.writers[thread].push(calls[kind].clone());
            }
            let history = History::new(&race, &events, &rings);
            prop_assert_eq!(history.is_linearizable(), search_exhaustively(&history.threads.concat(), 0, &rings));
        }
    }
}
