// expect: stale-cache lost-update torn-update
// The memo is filled under a second lock, so an answer from before a change outlives it.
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

#[derive(Default)]
struct State { members: HashSet<String>, points: Points, memo: HashMap<String, Option<String>> }

pub struct ConsistentHashRing {
    vnodes: usize,
    state: Mutex<State>,
}

impl ConsistentHashRing {
    pub fn new() -> Self { Self::with_virtual_nodes(100).unwrap() }
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 { return Err(ZeroVirtualNodes); }
        Ok(Self { vnodes: virtual_nodes, state: Default::default() })
    }
    fn positions(&self, node: &str) -> Vec<Pos> {
        (0..self.vnodes).map(|i| position(&format!("{node}#{i}"))).collect()
    }
    pub fn get_node(&self, key: &str) -> Option<String> {
        let mut s = self.state.lock().unwrap();
        if let Some(hit) = s.memo.get(key) { return hit.clone(); }
        let found = owner(&s.points, position(key));
        drop(s);
        let mut s = self.state.lock().unwrap();
        if s.memo.len() >= 4096 { s.memo.clear(); }
        s.memo.insert(key.to_string(), found.clone());
        found
    }
    pub fn add_node(&self, node: &str) {
        let mut s = self.state.lock().unwrap();
        if !s.members.insert(node.to_string()) { return; }
        let name: Arc<str> = node.into();
        s.points.extend(self.positions(node).into_iter().map(|p| (p, name.clone())));
        s.points.sort();
        s.memo.clear();
    }
    pub fn remove_node(&self, node: &str) {
        let mut s = self.state.lock().unwrap();
        if !s.members.remove(node) { return; }
        s.points.retain(|p| &*p.1 != node);
        s.memo.clear();
    }
}
