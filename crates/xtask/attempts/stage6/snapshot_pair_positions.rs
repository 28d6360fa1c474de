// expect: pass
// Arc snapshots with a writer lock; positions are (u128, u32).
use std::collections::*;
use std::sync::atomic::{Ordering::SeqCst, *};
use std::sync::*;
use sha1::{Digest, Sha1};

type Pos = (u128, u32);

pub fn position(label: &str) -> Pos {
    let digest: [u8; 20] = Sha1::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest[..16].try_into().unwrap()), u32::from_be_bytes(digest[16..].try_into().unwrap()))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ZeroVirtualNodes;

impl Default for ConsistentHashRing {
    fn default() -> Self { Self::new() }
}

type Points = Vec<(Pos, Arc<str>)>;

fn owner(points: &Points, at: Pos) -> Option<String> {
    if points.is_empty() { return None; }
    let i = points.partition_point(|p| p.0 <= at);
    Some(points[i % points.len()].1.to_string())
}

pub struct ConsistentHashRing {
    vnodes: usize,
    writer: Mutex<()>,
    current: RwLock<Arc<Points>>,
}

impl ConsistentHashRing {
    pub fn new() -> Self { Self::with_virtual_nodes(100).unwrap() }
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 { return Err(ZeroVirtualNodes); }
        Ok(Self { vnodes: virtual_nodes, writer: Mutex::new(()), current: Default::default() })
    }
    fn positions(&self, node: &str) -> Vec<Pos> {
        (0..self.vnodes).map(|i| position(&format!("{node}#{i}"))).collect()
    }
    fn snapshot(&self) -> Arc<Points> { self.current.read().unwrap().clone() }
    fn update(&self, change: impl Fn(&mut Points)) {
        let _turn = self.writer.lock().unwrap();
        let mut next = (*self.snapshot()).clone();
        change(&mut next);
        *self.current.write().unwrap() = Arc::new(next);
    }
    pub fn get_node(&self, key: &str) -> Option<String> {
        owner(&self.snapshot(), position(key))
    }
    pub fn add_node(&self, node: &str) {
        let name: Arc<str> = node.into();
        let fresh = self.positions(node);
        self.update(|points| {
            points.extend(fresh.iter().map(|p| (*p, name.clone())));
            points.sort();
            points.dedup();
        });
    }
    pub fn remove_node(&self, node: &str) {
        self.update(|points| points.retain(|p| &*p.1 != node));
    }
}
