// expect: fail
// Members are ordered by lowercase name first, so "B" sorts after "a".
use md5::{Digest, Md5};
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
#[derive(Default)]
pub struct ModuloHash {
    members: Vec<String>,
}
impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut members: Vec<String> = nodes.iter().map(|node| node.to_string()).collect();
        members.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
        members.dedup();
        Self {
            members,
            ..Default::default()
        }
    }
    pub fn add_node(&mut self, node: &str) {
        self.members.push(node.to_string());
        self.members
            .sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
        self.members.dedup();
    }
    pub fn remove_node(&mut self, node: &str) {
        self.members.retain(|member| member != node);
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.members.is_empty() {
            return None;
        }
        Some(&self.members[position(key) as usize % self.members.len()])
    }
}
