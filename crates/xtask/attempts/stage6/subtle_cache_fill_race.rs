// expect: stale-cache torn-update
// The cache is filled after the ring lock is dropped, so an old answer can land after the clear. Input: get_node(k) races remove_node(b); later lookups of k still give b.
use sha1::{Digest, Sha1};
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::RwLock;

type Pos = [u8; 20];

pub fn position(label: &str) -> Pos {
    let digest: [u8; 20] = Sha1::digest(label.as_bytes()).into();
    digest
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ZeroVirtualNodes;

impl std::fmt::Display for ZeroVirtualNodes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a ring needs at least one virtual node")
    }
}

impl std::error::Error for ZeroVirtualNodes {}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}

pub struct ConsistentHashRing {
    vnodes: usize,
    ring: RwLock<BTreeMap<Pos, String>>,
    cache: RwLock<HashMap<String, String>>,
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
            vnodes: virtual_nodes,
            ring: RwLock::default(),
            cache: RwLock::default(),
        })
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        if let Some(hit) = self.cache.read().unwrap().get(key) {
            return Some(hit.clone());
        }
        let owner = self.search(key)?;
        let mut cache = self.cache.write().unwrap();
        if cache.len() < 4096 {
            cache.insert(key.to_string(), owner.clone());
        }
        Some(owner)
    }

    fn search(&self, key: &str) -> Option<String> {
        let at = position(key);
        let ring = self.ring.read().unwrap();
        ring.range((Bound::Excluded(at), Bound::Unbounded))
            .next()
            .or_else(|| ring.first_key_value())
            .map(|(_, node)| node.clone())
    }

    pub fn add_node(&self, node: &str) {
        let mut ring = self.ring.write().unwrap();
        self.cache.write().unwrap().clear();
        for i in 0..self.vnodes {
            ring.insert(position(&format!("{node}#{i}")), node.to_string());
        }
    }

    pub fn remove_node(&self, node: &str) {
        let mut ring = self.ring.write().unwrap();
        self.cache.write().unwrap().clear();
        ring.retain(|_, owner| owner != node);
    }
}
