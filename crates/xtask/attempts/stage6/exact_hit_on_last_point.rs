// expect: no-wrap
// binary_search wraps for a miss but not for an exact hit on the last point.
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
    let i = match points.binary_search_by(|p| p.0.cmp(&at)) {
        Ok(i) => i + 1,
        Err(i) => i % points.len(),
    };
    Some(points[i].1.to_string())
}

#[derive(Default)]
struct State { members: HashSet<String>, points: Points }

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
        let s = self.state.lock().unwrap();
        owner(&s.points, position(key))
    }
    pub fn add_node(&self, node: &str) {
        let mut s = self.state.lock().unwrap();
        if !s.members.insert(node.to_string()) { return; }
        let name: Arc<str> = node.into();
        s.points.extend(self.positions(node).into_iter().map(|p| (p, name.clone())));
        s.points.sort();
    }
    pub fn remove_node(&self, node: &str) {
        let mut s = self.state.lock().unwrap();
        if !s.members.remove(node) { return; }
        s.points.retain(|p| &*p.1 != node);
    }
}
