// expect: pass
// Stores an MD5 state for the label prefix of each member and clones it for each key.

use std::collections::HashMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    finish_hash(Md5::new_with_prefix(label))
}

fn finish_hash(hasher: Md5) -> u32 {
    let digest: [u8; 16] = hasher.finalize().into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// Maps each member to an MD5 state that has consumed its label prefix.
pub struct RendezvousHash {
    prefixes: HashMap<String, Md5>,
}

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut hash = Self {
            prefixes: HashMap::new(),
        };
        nodes.iter().for_each(|node| hash.add_node(node));
        hash
    }

    fn rank_nodes(&self, key: &str) -> Vec<&str> {
        let mut scored: Vec<(u32, &str)> = self
            .prefixes
            .iter()
            .map(|(name, prefix)| (finish_hash(prefix.clone().chain_update(key)), name.as_str()))
            .collect();
        scored.sort_unstable_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(b.1)));
        scored.into_iter().map(|entry| entry.1).collect()
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.rank_nodes(key).into_iter().next()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        self.rank_nodes(key).into_iter().take(count).collect()
    }

    pub fn add_node(&mut self, node: &str) {
        self.prefixes
            .insert(node.to_string(), Md5::new_with_prefix(format!("{node}#")));
    }

    pub fn remove_node(&mut self, node: &str) {
        self.prefixes.remove(node);
    }
}
