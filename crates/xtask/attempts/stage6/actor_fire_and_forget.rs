// expect: pass
// An actor thread; changes are queued without waiting, and the FIFO queue keeps it linearizable.
use std::collections::BTreeMap;
use std::ops::Bound::*;
use std::sync::mpsc::*;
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

type Job = Box<dyn FnOnce(&mut BTreeMap<Pos, String>) + Send>;

pub struct ConsistentHashRing {
    vnodes: usize,
    inbox: Sender<Job>,
}

impl ConsistentHashRing {
    pub fn new() -> Self { Self::with_virtual_nodes(100).unwrap() }
    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 { return Err(ZeroVirtualNodes); }
        let (inbox, jobs) = channel::<Job>();
        std::thread::spawn(move || {
            let mut ring = BTreeMap::new();
            for job in jobs { job(&mut ring); }
        });
        Ok(Self { vnodes: virtual_nodes, inbox })
    }
    fn positions(&self, node: &str) -> Vec<Pos> {
        (0..self.vnodes).map(|i| position(&format!("{node}#{i}"))).collect()
    }
    pub fn get_node(&self, key: &str) -> Option<String> {
        let at = position(key);
        let (tx, rx) = channel();
        self.inbox.send(Box::new(move |ring| {
            let hit = ring.range((Excluded(at), Unbounded)).next().or(ring.first_key_value());
            let _ = tx.send(hit.map(|(_, n)| n.clone()));
        })).unwrap();
        rx.recv().unwrap()
    }
    pub fn add_node(&self, node: &str) {
        let (fresh, node) = (self.positions(node), node.to_string());
        self.inbox.send(Box::new(move |ring| ring.extend(fresh.into_iter().map(|p| (p, node.clone()))))).unwrap();
    }
    pub fn remove_node(&self, node: &str) {
        let old = self.positions(node);
        self.inbox.send(Box::new(move |ring| for p in old { ring.remove(&p); })).unwrap();
    }
}
