// expect: replica-count
// count 0 returns every node.
use md5::{Digest, Md5};
use std::collections::BTreeSet;
use std::collections::HashMap;
use std::collections::HashSet;
use std::rc::Rc;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub struct ConsistentHash { vnodes: usize, members: HashMap<Rc<str>, u32>, points: BTreeSet<(u32, Rc<str>)> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { vnodes: virtual_nodes, members: HashMap::new(), points: BTreeSet::new() };
        nodes.iter().for_each(|n| ring.add_node(n));
        ring
    }
    fn set(&mut self, node: &str, weight: u32) {
        self.remove_node(node);
        let name: Rc<str> = node.into();
        for i in 0..weight as usize * self.vnodes {
            self.points.insert((position(&format!("{node}#{i}")), name.clone()));
        }
        self.members.insert(name, weight);
    }
    fn walk(&self, key: &str) -> impl Iterator<Item = &str> {
        let probe: (u32, Rc<str>) = (position(key), "".into());
        self.points.range(probe.clone()..).chain(self.points.range(..probe)).map(|p| &*p.1)
    }
    pub fn get_node(&self, key: &str) -> Option<&str> { self.walk(key).next() }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut out: Vec<&str> = Vec::new();
        
        let mut seen: HashSet<&str> = HashSet::new();
        for name in self.walk(key) {
            if seen.insert(name) { out.push(name); }
            if out.len() == count { break; }
        }
        out
    }
    pub fn add_node(&mut self, node: &str) {
        if !self.members.contains_key(node) { self.set(node, 1); }
    }
    pub fn remove_node(&mut self, node: &str) {
        let Some((name, old)) = self.members.remove_entry(node) else { return };
        for j in 0..old as usize * self.vnodes {
            self.points.remove(&(position(&format!("{node}#{j}")), name.clone()));
        }
    }
}
