// expect: zero-accepted
// 0 virtual nodes is quietly raised to 1.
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
struct State { members: BTreeMap<Arc<str>, Vec<Pos>>, points: Option<Points> }

pub struct ConsistentHashRing {
    vnodes: usize,
    state: RwLock<State>,
}

impl ConsistentHashRing {
    pub fn new() -> Self { Self::with_virtual_nodes(100).unwrap() }
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        let virtual_nodes = virtual_nodes.max(1);
        Ok(Self { vnodes: virtual_nodes, state: Default::default() })
    }
    fn positions(&self, node: &str) -> Vec<Pos> {
        (0..self.vnodes).map(|i| position(&format!("{node}#{i}"))).collect()
    }
    fn build(&self, members: &BTreeMap<Arc<str>, Vec<Pos>>) -> Points {
        let mut points: Points = members.iter().flat_map(|(n, ps)| ps.iter().map(move |p| (*p, n.clone()))).collect();
        points.sort_unstable();
        points
    }
    pub fn get_node(&self, key: &str) -> Option<String> {
        let at = position(key);
        if let Some(points) = &self.state.read().unwrap().points { return owner(points, at); }
        let mut s = self.state.write().unwrap();
        if s.points.is_none() { s.points = Some(self.build(&s.members)); }
        owner(s.points.as_ref().unwrap(), at)
    }
    pub fn add_node(&self, node: &str) {
        let fresh = self.positions(node);
        let mut s = self.state.write().unwrap();
        s.members.insert(node.into(), fresh);
        s.points = None;
    }
    pub fn remove_node(&self, node: &str) {
        let mut s = self.state.write().unwrap();
        if s.members.remove(node).is_some() { s.points = None; }
    }
}
