//! Stage 8: rendezvous.
//!
//! No ring: every node gets a score for the key, and the highest wins.
//! The rules are in `README.md`. Run `cargo test -p stage8` for a verdict.

use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    todo!("read the first four bytes of {digest:02x?} as a big-endian number")
}

/// Ranks nodes by `position("{node}#{key}")`: highest first, ties in name order.
pub struct RendezvousHash {
    // Your fields go here.
}

impl RendezvousHash {
    /// Starts with `nodes` as the members. A repeated name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        todo!("store the members {nodes:?}")
    }

    /// The owner of `key`, or `None` if there are no members.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        todo!("find the member with the highest score for {key:?}")
    }

    /// The first `count` nodes in the ranking for `key`, or all of them if
    /// there are fewer.
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        todo!("rank the members for {key:?} and keep the first {count}")
    }

    /// Makes `node` a member. Does nothing if it already is one.
    pub fn add_node(&mut self, node: &str) {
        todo!("make {node:?} a member")
    }

    /// Takes `node` away. Does nothing if it is not a member.
    pub fn remove_node(&mut self, node: &str) {
        todo!("take {node:?} out of the members")
    }
}
