// expect: torn-update
// remove_node lets go of the lock every 256 points, to be kind to readers.
use std::collections::BTreeMap;
use std::ops::Bound::*;
use std::sync::*;
use sha1::{Digest, Sha1};

type Pos = [u8; 20];

pub fn position(label: &str) -> Pos {
    let digest: [u8; 20] = Sha1::digest(label.as_bytes()).into();
    digest
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ZeroVirtualNodes;

impl Default for ConsistentHashRing {
    fn default() -> Self { Self::new() }
}

pub struct ConsistentHashRing {
    vnodes: usize,
    ring: RwLock<BTreeMap<Pos, String>>,
}

impl ConsistentHashRing {
    pub fn new() -> Self { Self::with_virtual_nodes(100).unwrap() }
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 { return Err(ZeroVirtualNodes); }
        Ok(Self { vnodes: virtual_nodes, ring: Default::default() })
    }
    fn positions(&self, node: &str) -> Vec<Pos> {
        (0..self.vnodes).map(|i| position(&format!("{node}#{i}"))).collect()
    }
    pub fn get_node(&self, key: &str) -> Option<String> {
        let at = position(key);
        let ring = self.ring.read().unwrap();
        ring.range((Excluded(at), Unbounded)).next().or_else(|| ring.iter().next()).map(|(_, n)| n.clone())
    }
    pub fn add_node(&self, node: &str) {
        let fresh = self.positions(node);
        let mut ring = self.ring.write().unwrap();
        for p in fresh { ring.insert(p, node.to_string()); }
    }
    pub fn remove_node(&self, node: &str) {
        for batch in self.positions(node).chunks(256) {
            let mut ring = self.ring.write().unwrap();
            for p in batch { ring.remove(p); }
        }
    }
}
