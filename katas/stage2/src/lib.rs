//! Stage 2: ring.
//!
//! Put nodes and keys on one circle, so that a change moves few keys.
//! The rules are in `README.md`. Run `cargo test -p stage2` for a verdict.

use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    todo!("read the first four bytes of {digest:02x?} as a big-endian number")
}

/// The index of the first element of `sorted` at or after `target`: 0 if every
/// element is smaller, `None` if there are no elements.
///
/// Makes O(log n) comparisons.
pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    let _ = (sorted, target);
    todo!("find the first element at or after the target, wrapping to 0")
}

/// A ring on which each node has one point, at `position("{node}#0")`.
pub struct ConsistentHash {
    // Your fields go here.
}

impl ConsistentHash {
    /// A ring of `nodes`. A repeated name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        todo!("build a ring of {nodes:?} with one point each")
    }

    /// The owner of `key`, or `None` if there are no members.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        todo!("find the node of the first point at or after {key:?}")
    }

    /// Makes `node` a member. Does nothing if it already is one.
    pub fn add_node(&mut self, node: &str) {
        todo!("put the point of {node:?} on the ring")
    }

    /// Takes `node` away. Does nothing if it is not a member.
    pub fn remove_node(&mut self, node: &str) {
        todo!("take the point of {node:?} off the ring")
    }
}
