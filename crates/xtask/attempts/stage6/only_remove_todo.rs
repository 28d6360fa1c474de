// expect: fail
// No mistake; remove_node is not written.

use std::error::Error;
use std::fmt;
use std::sync::{Arc, Mutex, RwLock};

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
    writer: Mutex<()>,
    point_count: usize,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self::create_ring(100)
    }

    fn create_ring(point_count: usize) -> Self {
        Self {
            current: RwLock::default(),
            writer: Mutex::new(()),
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
        let snapshot = self.load_snapshot();
        let hash = position(key);
        let index = snapshot.partition_point(|point| point.0 <= hash);
        snapshot
            .get(index)
            .or(snapshot.first())
            .map(|point| point.1.to_string())
    }

    pub fn add_node(&self, node: &str) {
        let _guard = self.writer.lock().unwrap();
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
        todo!("take all the points of {node:?} off the ring at one instant")
    }
}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}
