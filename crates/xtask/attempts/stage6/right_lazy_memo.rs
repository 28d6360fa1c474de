// expect: pass
// One Mutex; the ring is rebuilt on the first lookup after a change, a bounded memo is cleared under the same lock, and changes print.
use sha1::{Digest, Sha1};
use std::collections::HashMap;
use std::sync::Mutex;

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

#[derive(Default)]
struct State {
    members: Vec<(String, Vec<Pos>)>,
    sorted: Option<Vec<(Pos, usize)>>,
    memo: HashMap<String, usize>,
}

impl State {
    fn changed(&mut self) {
        self.sorted = None;
        self.memo.clear();
        eprintln!("[ring] now {} members", self.members.len());
    }

    fn owner(&mut self, key: &str) -> usize {
        if let Some(&hit) = self.memo.get(key) {
            return hit;
        }
        let sorted = self.sorted.get_or_insert_with(|| {
            let mut all = Vec::new();
            for (index, (_, points)) in self.members.iter().enumerate() {
                for &point in points {
                    all.push((point, index));
                }
            }
            all.sort_unstable();
            all
        });
        let next = match sorted.binary_search_by_key(&position(key), |p| p.0) {
            Ok(i) => i + 1,
            Err(i) => i,
        };
        let owner = sorted[next % sorted.len()].1;
        if self.memo.len() >= 512 {
            self.memo.clear();
        }
        self.memo.insert(key.to_owned(), owner);
        owner
    }
}

pub struct ConsistentHashRing(usize, Mutex<State>);

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self(100, Mutex::default())
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        (virtual_nodes > 0)
            .then(|| Self(virtual_nodes, Mutex::default()))
            .ok_or(ZeroVirtualNodes)
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        let mut state = self.1.lock().unwrap();
        if state.members.is_empty() {
            return None;
        }
        let owner = state.owner(key);
        Some(state.members[owner].0.clone())
    }

    pub fn add_node(&self, node: &str) {
        let points = (0..self.0)
            .map(|i| position(&format!("{node}#{i}")))
            .collect();
        let mut state = self.1.lock().unwrap();
        if !state.members.iter().any(|m| m.0 == node) {
            state.members.push((node.to_owned(), points));
            state.changed();
        }
    }

    pub fn remove_node(&self, node: &str) {
        let mut state = self.1.lock().unwrap();
        if let Some(i) = state.members.iter().position(|m| m.0 == node) {
            state.members.swap_remove(i);
            state.changed();
        }
    }
}
