// expect: pass
// One mutex, a dirty flag, a rebuild on the next lookup, and (u128, u32) positions.

use std::error::Error;
use std::fmt;
use std::sync::Mutex;

use sha1::{Digest, Sha1};

/// The whole 160-bit SHA-1 of `label`, big-endian. You may return another type.
pub fn position(label: &str) -> (u128, u32) {
    let digest: [u8; 20] = Sha1::digest(label.as_bytes()).into();
    (
        u128::from_be_bytes(digest[..16].try_into().unwrap()),
        u32::from_be_bytes(digest[16..].try_into().unwrap()),
    )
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

#[derive(Default)]
struct State {
    names: Vec<String>,
    table: Vec<((u128, u32), usize)>,
    dirty: bool,
}

pub struct ConsistentHashRing {
    state: Mutex<State>,
    vnodes: usize,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self {
            state: Mutex::default(),
            vnodes: 100,
        }
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        (virtual_nodes > 0)
            .then(|| Self {
                state: Mutex::default(),
                vnodes: virtual_nodes,
            })
            .ok_or(ZeroVirtualNodes)
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        let mut state = self.state.lock().unwrap();
        if state.dirty {
            let mut table = Vec::new();
            for (owner, name) in state.names.iter().enumerate() {
                for i in 0..self.vnodes {
                    table.push((position(&format!("{name}#{i}")), owner));
                }
            }
            table.sort_unstable();
            state.table = table;
            state.dirty = false;
        }
        if state.table.is_empty() {
            return None;
        }
        let index = match state
            .table
            .binary_search_by_key(&position(key), |entry| entry.0)
        {
            Ok(index) => index + 1,
            Err(index) => index,
        };
        Some(state.names[state.table[index % state.table.len()].1].clone())
    }

    pub fn add_node(&self, node: &str) {
        let mut state = self.state.lock().unwrap();
        if state.names.iter().all(|name| name != node) {
            state.names.push(node.to_owned());
            state.dirty = true;
        }
    }

    pub fn remove_node(&self, node: &str) {
        let mut state = self.state.lock().unwrap();
        if let Some(index) = state.names.iter().position(|name| name == node) {
            state.names.swap_remove(index);
            state.dirty = true;
        }
    }
}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}
