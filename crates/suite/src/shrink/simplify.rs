//! The ways in which one call can be made simpler.

use judge::ConstructorKind;
use worker::Call;

/// A longer list of nodes is only truncated, so that it still prints as a range.
pub const MAX_SHORT_LIST: usize = 26;

/// Returns calls that are each one step simpler than `call`.
pub fn list_simpler_calls(call: &Call, constructor: ConstructorKind) -> Vec<Call> {
    match call.clone() {
        Call::New(nodes) => {
            let reduced = if constructor.has_virtual_nodes() { 1..3 } else { 0..0 };
            let reduced = reduced.map(|count| Call::WithVirtualNodes(nodes.clone(), count));
            reduced.chain(list_shorter_lists(&nodes).map(Call::New)).collect()
        }
        Call::WithVirtualNodes(nodes, count) => {
            let reduced = list_smaller_numbers(count)
                .map(|count| Call::WithVirtualNodes(nodes.clone(), count));
            reduced
                .chain(list_shorter_lists(&nodes).map(|nodes| Call::WithVirtualNodes(nodes, count)))
                .collect()
        }
        Call::NewWithPercent(nodes, percent) => {
            list_shorter_lists(&nodes).map(|nodes| Call::NewWithPercent(nodes, percent)).collect()
        }
        Call::NewWithWeights(servers) => {
            list_shorter_lists(&servers).map(Call::NewWithWeights).collect()
        }
        Call::AddWeightedNode(node, weight) => {
            let lighter = list_smaller_numbers(weight as usize)
                .map(|weight| Call::AddWeightedNode(node.clone(), weight as u32));
            [Call::AddNode(node.clone())].into_iter().chain(lighter).collect()
        }
        Call::GetNodes(key, count) => {
            list_smaller_numbers(count).map(|count| Call::GetNodes(key.clone(), count)).collect()
        }
        Call::AcquireRepeatedly(key, count) => list_smaller_numbers(count)
            .map(|count| Call::AcquireRepeatedly(key.clone(), count))
            .collect(),
        Call::LookupRange(keys) => list_smaller_numbers(keys).map(Call::LookupRange).collect(),
        Call::Successor(runs, target) => {
            list_shorter_lists(&runs).map(|runs| Call::Successor(runs, target)).collect()
        }
        _ => Vec::new(),
    }
}

fn list_smaller_numbers(number: usize) -> impl Iterator<Item = usize> {
    let half = (5..100_000).contains(&(number / 2)).then_some(number / 2);
    (1..number.min(5)).chain(half)
}

fn list_shorter_lists<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let length = items.len();
    let removals: Vec<_> = if length > MAX_SHORT_LIST {
        (1..=length.ilog2()).map(|shift| length - (length >> shift)..length).collect()
    } else {
        (0..length).rev().map(|index| index..index + 1).collect()
    };
    removals.into_iter().map(|range| [&items[..range.start], &items[range.end..]].concat())
}
