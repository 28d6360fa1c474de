// expect: torn-update unsorted
// Appends under one write lock and sorts under the next.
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
    members: Mutex<HashSet<String>>,
    points: RwLock<Points>,
}

impl ConsistentHashRing {
    pub fn new() -> Self { Self::with_virtual_nodes(100).unwrap() }
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 { return Err(ZeroVirtualNodes); }
        Ok(Self { vnodes: virtual_nodes, members: Default::default(), points: Default::default() })
    }
    fn positions(&self, node: &str) -> Vec<Pos> {
        (0..self.vnodes).map(|i| position(&format!("{node}#{i}"))).collect()
    }
    pub fn get_node(&self, key: &str) -> Option<String> {
        owner(&self.points.read().unwrap(), position(key))
    }
    pub fn add_node(&self, node: &str) {
        let mut members = self.members.lock().unwrap();
        if !members.insert(node.to_string()) { return; }
        let name: Arc<str> = node.into();
        let fresh = self.positions(node);
        let mut points = self.points.write().unwrap();
        points.extend(fresh.into_iter().map(|p| (p, name.clone())));
        drop(points);
        self.points.write().unwrap().sort();
    }
    pub fn remove_node(&self, node: &str) {
        let mut members = self.members.lock().unwrap();
        if !members.remove(node) { return; }
        self.points.write().unwrap().retain(|p| &*p.1 != node);
    }
}
