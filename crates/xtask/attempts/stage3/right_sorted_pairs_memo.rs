// expect: pass
// Sorted owned pairs, with a bounded Mutex memo that every change clears.
use md5::{Digest, Md5};
use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() {
        return None;
    }
    let i = sorted.partition_point(|x| x < target);
    Some(if i == sorted.len() { 0 } else { i })
}

pub struct ConsistentHash {
    memo: Mutex<HashMap<u32, usize>>,
    points: Vec<(u32, String)>,
    members: HashSet<String>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            memo: Mutex::default(),
            points: Vec::new(),
            members: HashSet::new(),
            virtual_nodes,
        };
        for node in nodes {
            if ring.members.insert(node.to_string()) {
                ring.push_points(node);
            }
        }
        ring.points.sort();
        ring
    }

    fn push_points(&mut self, node: &str) {
        for i in 0..self.virtual_nodes {
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let at = position(key);
        let mut memo = self.memo.lock().unwrap();
        if memo.len() >= 1024 {
            memo.clear();
        }
        let i = match memo.get(&at) {
            Some(&i) => i,
            None => successor(&self.points, &(at, String::new()))?,
        };
        memo.insert(at, i);
        Some(&self.points[i].1)
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.members.insert(node.to_string()) {
            return;
        }
        self.memo.get_mut().unwrap().clear();
        self.push_points(node);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.memo.get_mut().unwrap().clear();
        self.members.remove(node);
        self.points.retain(|(_, name)| name != node);
    }
}
