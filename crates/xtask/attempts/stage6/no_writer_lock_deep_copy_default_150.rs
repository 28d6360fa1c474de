// expect: lost-update slow-lookup point-count
// Writers are not serialized, get_node copies the whole snapshot, and new uses 150.

use std::error::Error;
use std::fmt;
use std::sync::{Arc, RwLock};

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

type Snapshot = Vec<([u8; 20], Arc<str>)>;

pub struct ConsistentHashRing {
    current: RwLock<Arc<Snapshot>>,
    point_count: usize,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self::create_ring(150)
    }

    fn create_ring(point_count: usize) -> Self {
        Self {
            current: RwLock::default(),
            point_count,
        }
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        match virtual_nodes {
            0 => Err(ZeroVirtualNodes),
            count => Ok(Self::create_ring(count)),
        }
    }

    fn load_snapshot(&self) -> Arc<Snapshot> {
        self.current.read().unwrap().clone()
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        let snapshot = self.load_snapshot().to_vec();
        let hash = position(key);
        let index = snapshot.partition_point(|point| point.0 <= hash);
        snapshot
            .get(index)
            .or(snapshot.first())
            .map(|point| point.1.to_string())
    }

    pub fn add_node(&self, node: &str) {
        let mut next = self.load_snapshot().to_vec();
        if next.iter().any(|point| &*point.1 == node) {
            return;
        }
        let name: Arc<str> = node.into();
        next.extend(
            (0..self.point_count).map(|i| (position(&format!("{node}#{i}")), name.clone())),
        );
        next.sort();
        *self.current.write().unwrap() = Arc::new(next);
    }

    pub fn remove_node(&self, node: &str) {
        let remaining: Snapshot = self
            .load_snapshot()
            .iter()
            .filter(|point| &*point.1 != node)
            .cloned()
            .collect();
        *self.current.write().unwrap() = Arc::new(remaining);
    }
}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}
