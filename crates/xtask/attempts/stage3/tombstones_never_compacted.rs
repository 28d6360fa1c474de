// expect: slow-lookup
// Removed points remain as tombstones, so lookups scan them after most members have left.
use md5::{Digest, Md5};
use std::collections::{BTreeMap, HashMap};
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
#[derive(Default)]
pub struct ConsistentHash {
    virtual_nodes: usize,
    names: Vec<String>,
    active: Vec<bool>,
    ids: HashMap<String, usize>,
    points: BTreeMap<(u32, String), usize>,
}
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            virtual_nodes,
            ..Default::default()
        };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let target = (position(key), String::new());
        let (_, &id) = self
            .points
            .range(&target..)
            .chain(self.points.range(..&target))
            .find(|point| self.active[*point.1])?;
        Some(&self.names[id])
    }
    pub fn add_node(&mut self, node: &str) {
        if self.ids.contains_key(node) {
            return;
        }
        let id = self.names.len();
        self.names.push(node.to_string());
        self.active.push(true);
        self.ids.insert(node.to_string(), id);
        for i in 0..self.virtual_nodes {
            self.points
                .insert((position(&format!("{node}#{i}")), node.to_string()), id);
        }
    }
    pub fn remove_node(&mut self, node: &str) {
        if let Some(id) = self.ids.remove(node) {
            self.active[id] = false;
        }
    }
}
