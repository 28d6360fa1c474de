// expect: stale-cache
// The cache stamp is the number of members. Input: a, b, c; look up "k0" (c), remove a, add d, look up "k0" again: d, not c.
use std::cell::RefCell;
use std::collections::HashMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct RendezvousHash {
    names: Vec<String>,
    cache: RefCell<HashMap<String, (u64, Vec<usize>)>>,
}

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut names: Vec<String> = nodes.iter().map(|n| n.to_string()).collect();
        names.sort();
        names.dedup();
        Self {
            names,
            cache: RefCell::default(),
        }
    }

    fn rank(&self, key: &str) -> Vec<usize> {
        let scores: Vec<u32> = self
            .names
            .iter()
            .map(|n| position(&format!("{n}#{key}")))
            .collect();
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| scores[b].cmp(&scores[a]));
        order
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.get_nodes(key, 1).first().copied()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let stamp = self.names.len() as u64;
        let mut cache = self.cache.borrow_mut();
        if cache.len() > 1000 {
            cache.clear();
        }
        let entry = cache
            .entry(key.to_string())
            .or_insert_with(|| (stamp, self.rank(key)));
        if entry.0 != stamp {
            *entry = (stamp, self.rank(key));
        }
        entry
            .1
            .iter()
            .take(count)
            .map(|&i| self.names[i].as_str())
            .collect()
    }

    pub fn add_node(&mut self, node: &str) {
        if let Err(i) = self.names.binary_search_by(|n| n.as_str().cmp(node)) {
            self.names.insert(i, node.to_string());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.names.retain(|n| n != node);
    }
}
