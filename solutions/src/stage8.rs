//! Stage 8: rendezvous.
//!
//! No ring: every node gets a score for the key, and the highest wins.
//! The rules are in `README.md`. Run `cargo test -p stage8` for a verdict.

use std::cmp::Reverse;
use std::collections::HashSet;

use md5::{Digest, Md5};

/// Returns the first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest = Md5::digest(label.as_bytes());
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// Returns the sort key of `node` for `key`: the highest score comes first, and
/// ties are in lexicographic order.
fn compute_rank<'a>(node: &'a str, key: &str) -> (Reverse<u32>, &'a str) {
    (Reverse(position(&format!("{node}#{key}"))), node)
}

/// Rendezvous hashing, also called highest random weight (HRW) hashing.
///
/// With n nodes, a lookup is O(n) and memory is O(n). There is no ring.
pub struct RendezvousHash {
    members: HashSet<String>,
}

impl RendezvousHash {
    /// Starts with `nodes`, in O(n). A duplicate name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        Self { members: nodes.iter().map(|node| node.to_string()).collect() }
    }

    /// Returns the owner of `key`, or `None` if there are no members. O(n).
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let nodes = self.members.iter().map(String::as_str);
        nodes.min_by_key(|&node| compute_rank(node, key))
    }

    /// Returns the `count` highest-ranked nodes for `key`, or all of them if
    /// there are fewer. O(n log n), for the sort.
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut nodes: Vec<&str> =
            self.members.iter().map(String::as_str).collect();
        // Hashes each node once, where `sort_by_key` would on every comparison.
        nodes.sort_by_cached_key(|&node| compute_rank(node, key));
        nodes.truncate(count);
        nodes
    }

    /// Adds `node` unless it is a member. O(1) on average.
    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.to_owned());
    }

    /// Removes `node` if it is a member. O(1) on average.
    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
    }
}
