//! Stage 3: vnodes.
//!
//! Give each node many points, so that the shares even out.
//! The rules are in `README.md`. Run `cargo test -p stage3` for a verdict.

use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    todo!("read the first four bytes of {digest:02x?} as a big-endian number")
}

/// A ring on which each node has many points.
pub struct ConsistentHash {
    // Your fields go here.
}

impl ConsistentHash {
    /// A ring of `nodes` with 150 points each. A repeated name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        todo!("build a ring of {nodes:?} with 150 points each")
    }

    /// A ring of `nodes` where every node, now or later, has the points
    /// `"{node}#{i}"` for `i` in `0..virtual_nodes`.
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        todo!("build a ring of {nodes:?} with virtual_nodes = {virtual_nodes}")
    }

    /// The owner of `key`, or `None` if the ring has no points.
    ///
    /// Takes O(log v) time for v points.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        todo!("find the node of the first point at or after {key:?}")
    }

    /// Makes `node` a member. Does nothing if it already is one.
    pub fn add_node(&mut self, node: &str) {
        todo!("put the points of {node:?} on the ring")
    }

    /// Takes `node` away. Does nothing if it is not a member.
    pub fn remove_node(&mut self, node: &str) {
        todo!("take the points of {node:?} off the ring")
    }
}
