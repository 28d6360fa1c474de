//! Stage 1: modulo.
//!
//! Share keys among nodes by the remainder of their hash.
//! The rules are in `README.md`. Run `cargo test -p stage1` for a verdict.

use md5::{Digest, Md5};

/// Returns the first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest = Md5::digest(label.as_bytes());
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// Assigns a key to the member at index `position(key) % n`, for n nodes.
///
/// A lookup is O(1), but changing n remaps almost every key. Memory is O(n).
pub struct ModuloHash {
    /// In lexicographic order, so that every client agrees on the indices.
    members: Vec<String>,
}

impl ModuloHash {
    /// Starts with `nodes`, in O(n log n). A duplicate name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        let mut members: Vec<String> =
            nodes.iter().map(|node| node.to_string()).collect();
        members.sort();
        members.dedup();
        Self { members }
    }

    /// Returns the owner of `key`, or `None` if there are no members. O(1).
    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.members.is_empty() {
            return None;
        }
        let index = position(key) as usize % self.members.len();
        Some(&self.members[index])
    }

    /// Adds `node` unless it is a member. O(n), to shift the later names.
    pub fn add_node(&mut self, node: &str) {
        let node = node.to_owned();
        if let Err(index) = self.members.binary_search(&node) {
            self.members.insert(index, node);
        }
    }

    /// Removes `node` if it is a member. O(n).
    pub fn remove_node(&mut self, node: &str) {
        self.members.retain(|member| member != node);
    }
}
