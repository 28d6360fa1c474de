// expect: replica-count tie-lost fail
// get_nodes ranks in a map keyed by score, so the larger name of a tie is missing.
use md5::{Digest, Md5};
use std::cmp::Reverse;
use std::collections::BTreeMap;
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
fn compute_score(node: &str, key: &str) -> u32 {
    position(&format!("{node}#{key}"))
}
#[derive(Default)]
pub struct RendezvousHash {
    members: Vec<String>,
}
impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut members: Vec<String> = nodes.iter().map(|node| node.to_string()).collect();
        members.sort();
        members.dedup();
        Self {
            members,
            ..Default::default()
        }
    }
    pub fn add_node(&mut self, node: &str) {
        if let Err(index) = self
            .members
            .binary_search_by(|member| member.as_str().cmp(node))
        {
            self.members.insert(index, node.to_string());
        }
    }
    pub fn remove_node(&mut self, node: &str) {
        self.members.retain(|member| member != node);
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.members
            .iter()
            .map(String::as_str)
            .min_by_key(|node| Reverse(compute_score(node, key)))
    }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut ranking = BTreeMap::new();
        for node in &self.members {
            ranking
                .entry(compute_score(node, key))
                .or_insert(node.as_str());
        }
        ranking.into_values().rev().take(count).collect()
    }
}
