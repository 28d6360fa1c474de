// expect: boundary
// Keeps stage 3's range(at..). Input: a, b, c with 1 point each; key "b#0" returns b, not a.
use sha1::{Digest, Sha1};
use std::collections::BTreeMap;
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
        })
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        let at = position(key);
        let ring = self.ring.read().unwrap();
        ring.range(at..)
            .next()
            .or_else(|| ring.first_key_value())
            .map(|(_, node)| node.clone())
    }

    pub fn add_node(&self, node: &str) {
        let mut ring = self.ring.write().unwrap();
        for i in 0..self.vnodes {
            ring.insert(position(&format!("{node}#{i}")), node.to_string());
        }
    }

    pub fn remove_node(&self, node: &str) {
        self.ring.write().unwrap().retain(|_, owner| owner != node);
    }
}
