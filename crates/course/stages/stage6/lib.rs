//! Stage 6: concurrent.
//!
//! A ring that threads share. Its hash and its rule for exact hits are new.
//! The rules are in `README.md`. Run `cargo test -p stage6` for a verdict.

use std::error::Error;
use std::fmt;

use sha1::{Digest, Sha1};

/// The whole 160-bit SHA-1 of `label`, big-endian. You may return another type.
pub fn position(label: &str) -> [u8; 20] {
    let digest: [u8; 20] = Sha1::digest(label.as_bytes()).into();
    todo!("return {digest:02x?} in a form that sorts as a big-endian number")
}

/// The error for a ring that was asked to have no virtual nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ZeroVirtualNodes;

impl fmt::Display for ZeroVirtualNodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a ring needs at least one virtual node")
    }
}

impl Error for ZeroVirtualNodes {}

/// A ring that any threads may use at once. It must be `Send` and `Sync`.
pub struct ConsistentHashRing {
    // Your fields go here.
}

impl ConsistentHashRing {
    /// An empty ring with 100 virtual nodes.
    pub fn new() -> Self {
        todo!("build an empty ring that gives each node 100 points")
    }

    /// An empty ring where a node has the points `"{node}#{i}"` for `i` in
    /// `0..virtual_nodes`, or an error if `virtual_nodes` is 0.
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        todo!("refuse 0, or build an empty ring with virtual_nodes = {virtual_nodes}")
    }

    /// The owner of `key`, or `None` if there are no members.
    ///
    /// Takes O(log v) time for v points.
    pub fn get_node(&self, key: &str) -> Option<String> {
        todo!("find the node of the first point strictly after {key:?}")
    }

    /// Makes `node` a member. Does nothing if it already is one.
    pub fn add_node(&self, node: &str) {
        todo!("put all the points of {node:?} on the ring at one instant")
    }

    /// Takes `node` away. Does nothing if it is not a member.
    pub fn remove_node(&self, node: &str) {
        todo!("take all the points of {node:?} off the ring at one instant")
    }
}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}
