//! Stage 5: weighted.
//!
//! Give a larger node a larger share, and drain a node that is leaving.
//! The rules are in `README.md`. Run `cargo test -p stage5` for a verdict.

use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    todo!("read the first four bytes of {digest:02x?} as a big-endian number")
}

/// A ring on which a node has points in proportion to its weight.
pub struct ConsistentHash {
    // Your fields go here.
}

impl ConsistentHash {
    /// A ring of `nodes`, each of weight 1, with 150 virtual nodes. A repeated
    /// name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        todo!("build a ring of {nodes:?} with 150 points each")
    }

    /// A ring of `nodes`, each of weight 1, where one unit of weight is
    /// `virtual_nodes` points.
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        todo!("build a ring of {nodes:?} with virtual_nodes = {virtual_nodes}")
    }

    /// The owner of `key`, or `None` if the ring has no points.
    ///
    /// Takes O(log v) time for v points.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        todo!("find the node of the first point at or after {key:?}")
    }

    /// The first `count` distinct nodes met walking clockwise from `key`, or
    /// every node that has points if there are fewer.
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        todo!("walk clockwise from {key:?} and collect distinct nodes, up to {count}")
    }

    /// Makes `node` a member of weight 1. A member keeps the weight it has.
    pub fn add_node(&mut self, node: &str) {
        todo!("add {node:?} with weight 1, unless it is a member")
    }

    /// Sets the weight of `node`, adding it if it is new. It then has the
    /// points `"{node}#{i}"` for `i` in `0..weight * virtual_nodes`.
    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        todo!("give {node:?} exactly the points of weight {weight}")
    }

    /// Takes `node` away and forgets its weight. Does nothing if it is not a
    /// member.
    pub fn remove_node(&mut self, node: &str) {
        todo!("take {node:?}, its weight and its points off the ring")
    }
}
