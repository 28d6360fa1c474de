//! Stage 9: bounded.
//!
//! Cap the load of each node, and pass what does not fit along the ring.
//! The rules are in `README.md`. Run `cargo test -p stage9` for a verdict.

use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    todo!("read the first four bytes of {digest:02x?} as a big-endian number")
}

/// A ring with 150 points a node that counts the requests each node carries.
pub struct BoundedHash {
    // Your fields go here.
}

impl BoundedHash {
    /// A ring of idle `nodes` whose capacity is `percent` (at least 100) of the
    /// mean load. A repeated name counts once.
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        todo!("build a ring of {nodes:?} capped at {percent}% of the mean load")
    }

    /// Gives one request to the first node clockwise from `key` whose load is
    /// below the capacity, and returns it. `None` if there are no members.
    pub fn acquire(&mut self, key: &str) -> Option<String> {
        todo!("give a request for {key:?} to the first node with room")
    }

    /// Takes one request off `node`. Does nothing if it is idle or not a member.
    pub fn release(&mut self, node: &str) {
        todo!("take one request off {node:?}")
    }

    /// How many requests `node` carries: 0 if it is not a member.
    pub fn load(&self, node: &str) -> usize {
        todo!("report the load of {node:?}")
    }

    /// Makes `node` a member with load 0. A member keeps the load it has.
    pub fn add_node(&mut self, node: &str) {
        todo!("put {node:?} on the ring, idle, unless it is a member")
    }

    /// Takes `node` and its load away. Does nothing if it is not a member.
    pub fn remove_node(&mut self, node: &str) {
        todo!("take {node:?}, its points and its load off the ring")
    }
}
