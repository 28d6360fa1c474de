//! Stage 1: modulo.
//!
//! Share keys among nodes by the remainder of their hash.
//! The rules are in `README.md`. Run `cargo test -p stage1` for a verdict.

use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    todo!("read the first four bytes of {digest:02x?} as a big-endian number")
}

/// Gives a key to the member at index `position(key) % n` in name order.
pub struct ModuloHash {
    // Your fields go here.
}

impl ModuloHash {
    /// Starts with `nodes` as the members. A repeated name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        todo!("store the members {nodes:?}")
    }

    /// The owner of `key`, or `None` if there are no members.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        todo!("pick the member that owns {key:?}")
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
