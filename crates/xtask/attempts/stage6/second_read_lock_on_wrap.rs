// expect: hang
// The wrap path takes the read lock again while holding it, which deadlocks when a writer is waiting.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::RwLock;

use sha1::{Digest, Sha1};

/// The whole 160-bit SHA-1 of `label`, big-endian. You may return another type.
pub fn position(label: &str) -> [u8; 20] {
    Sha1::digest(label.as_bytes()).into()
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

pub struct ConsistentHashRing {
    virtual_nodes: usize,
    points: RwLock<BTreeMap<[u8; 20], String>>,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self::with_virtual_nodes(100).unwrap()
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 {
            return Err(ZeroVirtualNodes);
        }
        Ok(Self {
            virtual_nodes,
            points: RwLock::default(),
        })
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        let hash = position(key);
        let points = self.points.read().unwrap();
        let next = points.range((Excluded(hash), Unbounded)).next();
        next.map(|(_, node)| node.clone())
            .or_else(|| self.get_first_node())
    }

    fn get_first_node(&self) -> Option<String> {
        self.points.read().unwrap().values().next().cloned()
    }

    pub fn add_node(&self, node: &str) {
        let mut points = self.points.write().unwrap();
        for i in 0..self.virtual_nodes {
            points.insert(position(&format!("{node}#{i}")), node.to_string());
        }
    }

    pub fn remove_node(&self, node: &str) {
        self.points.write().unwrap().retain(|_, name| name != node);
    }
}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}
