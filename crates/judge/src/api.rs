//! The shape of the type that a learner writes.

use nanoserde::{DeJson, SerJson};
use worker::Call;

/// Identifies a stage, and describes its type well enough to print calls on it.
#[derive(Clone, Debug, PartialEq, SerJson, DeJson)]
pub struct Api {
    pub stage: u32,
    pub stage_name: String,
    pub type_name: String,
    pub constructor: ConstructorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, SerJson, DeJson)]
pub enum ConstructorKind {
    /// Only `new(nodes)`.
    Fixed,
    /// `new(nodes)` and `with_virtual_nodes(nodes, count)`.
    Virtual,
    /// `new()` and `with_virtual_nodes(count)`.
    StartsEmpty,
    /// `new(nodes, percent)`, with `acquire` as the lookup.
    Percent,
    /// `new(servers)`, with no later changes of members.
    Weights,
}

impl ConstructorKind {
    /// A `percent` so high that no node reaches its capacity.
    pub const UNBOUNDED: u32 = 2_000;

    /// Returns true if the caller can choose the number of virtual nodes.
    pub fn has_virtual_nodes(self) -> bool {
        matches!(self, Self::Virtual | Self::StartsEmpty)
    }

    /// Returns the calls that build an unweighted, unbounded ring of `nodes`.
    /// `virtual_nodes` is ignored if the constructor has no such parameter.
    pub fn build_calls(self, nodes: &[impl AsRef<str>], virtual_nodes: Option<usize>) -> Vec<Call> {
        let nodes: Vec<String> = nodes.iter().map(|node| node.as_ref().to_owned()).collect();
        let construct = |nodes| match virtual_nodes {
            Some(count) => Call::WithVirtualNodes(nodes, count),
            None => Call::New(nodes),
        };
        match self {
            Self::Fixed => vec![Call::New(nodes)],
            Self::Virtual => vec![construct(nodes)],
            Self::StartsEmpty => {
                let additions = nodes.into_iter().map(Call::AddNode);
                [construct(Vec::new())].into_iter().chain(additions).collect()
            }
            Self::Percent => vec![Call::NewWithPercent(nodes, Self::UNBOUNDED)],
            Self::Weights => {
                vec![Call::NewWithWeights(nodes.into_iter().map(|node| (node, 1)).collect())]
            }
        }
    }

    /// Returns the call that looks up the owner of `key`.
    pub fn build_lookup(self, key: &str) -> Call {
        match self {
            Self::Percent => Call::Acquire(key.to_owned()),
            _ => Call::GetNode(key.to_owned()),
        }
    }
}

/// Returns `k0`, `k1` and so on: the keys of [`Call::LookupRange`].
pub fn create_key(index: usize) -> String {
    format!("k{index}")
}

/// Returns `n0`, `n1` and so on. An example prints such a list as a range.
pub fn create_node_names(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("n{index}")).collect()
}
