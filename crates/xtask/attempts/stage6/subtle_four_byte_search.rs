// expect: hash-width
// Keeps all 160 bits in order, but the search compares only the top 32; shows when a key shares them with a point just above it. Input: a and n23028 with 1 point each; key "n39516#0" returns Some("a"), not Some("n23028").
use sha1::{Digest, Sha1};
use std::sync::{Arc, Mutex};

type Pos = (u128, u32);

pub fn position(label: &str) -> Pos {
    let digest: [u8; 20] = Sha1::digest(label.as_bytes()).into();
    (
        u128::from_be_bytes(digest[..16].try_into().unwrap()),
        u32::from_be_bytes(digest[16..].try_into().unwrap()),
    )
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

/// Four bytes are plenty to steer the search.
fn top(pos: Pos) -> u32 {
    (pos.0 >> 96) as u32
}

type Points = Vec<(Pos, Arc<str>)>;

pub struct ConsistentHashRing {
    vnodes: usize,
    current: Mutex<Arc<Points>>,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self {
            vnodes: 100,
            current: Mutex::default(),
        }
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        match virtual_nodes {
            0 => Err(ZeroVirtualNodes),
            vnodes => Ok(Self {
                vnodes,
                current: Mutex::default(),
            }),
        }
    }

    fn snapshot(&self) -> Arc<Points> {
        Arc::clone(&self.current.lock().unwrap())
    }

    fn update(&self, change: impl Fn(&mut Points)) {
        loop {
            let seen = self.snapshot();
            let mut next = Points::clone(&seen);
            change(&mut next);
            let mut current = self.current.lock().unwrap();
            if Arc::ptr_eq(&current, &seen) {
                *current = Arc::new(next);
                return;
            }
        }
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        let at = position(key);
        let points = self.snapshot();
        let i = points.partition_point(|p| top(p.0) <= top(at));
        points.get(i).or(points.first()).map(|p| p.1.to_string())
    }

    pub fn add_node(&self, node: &str) {
        let name: Arc<str> = node.into();
        let fresh: Points = (0..self.vnodes)
            .map(|i| (position(&format!("{node}#{i}")), name.clone()))
            .collect();
        self.update(|points| {
            if points.iter().all(|p| p.1 != name) {
                points.extend_from_slice(&fresh);
                points.sort();
            }
        });
    }

    pub fn remove_node(&self, node: &str) {
        self.update(|points| points.retain(|p| &*p.1 != node));
    }
}
