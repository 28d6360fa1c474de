// expect: fail stale-cache
// A per-thread snapshot is keyed by version alone, so two rings at the same version share it.
use std::collections::*;
use std::sync::atomic::{Ordering::SeqCst, *};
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

type Points = Vec<(Pos, Arc<str>)>;

fn owner(points: &Points, at: Pos) -> Option<String> {
    if points.is_empty() { return None; }
    let i = points.partition_point(|p| p.0 <= at);
    Some(points[i % points.len()].1.to_string())
}

pub struct ConsistentHashRing {
    vnodes: usize,
    writer: Mutex<()>,
    version: AtomicU64,
    current: RwLock<Arc<Points>>,
}

impl ConsistentHashRing {
    pub fn new() -> Self { Self::with_virtual_nodes(100).unwrap() }
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 { return Err(ZeroVirtualNodes); }
        Ok(Self { vnodes: virtual_nodes, writer: Mutex::new(()), version: AtomicU64::new(0), current: Default::default() })
    }
    fn positions(&self, node: &str) -> Vec<Pos> {
        (0..self.vnodes).map(|i| position(&format!("{node}#{i}"))).collect()
    }
    fn snapshot(&self) -> Arc<Points> { self.current.read().unwrap().clone() }
    fn update(&self, change: impl Fn(&mut Points)) {
        let _turn = self.writer.lock().unwrap();
        let mut next = (*self.snapshot()).clone();
        change(&mut next);
        let mut slot = self.current.write().unwrap();
        *slot = Arc::new(next);
        self.version.fetch_add(1, SeqCst);
    }
    pub fn get_node(&self, key: &str) -> Option<String> {
        thread_local!(static SEEN: std::cell::RefCell<(u64, Arc<Points>)> = Default::default());
        SEEN.with_borrow_mut(|seen| {
            let version = self.version.load(SeqCst);
            if seen.0 != version { *seen = (version, self.snapshot()); }
            owner(&seen.1, position(key))
        })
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
