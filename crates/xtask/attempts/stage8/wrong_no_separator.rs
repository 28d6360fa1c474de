// expect: label-format
// The primed hasher never gets the "#". Input: a, b, c; key "k0" returns Some("b"), not Some("c").
use std::collections::HashMap;

mod score {
    use md5::{Digest, Md5};

    pub struct Scorer(Md5);

    impl Scorer {
        pub fn new(node: &str) -> Self {
            Self(Md5::new().chain_update(node))
        }

        /// The score with its bits flipped, so that the best sorts first.
        pub fn rank(&self, key: &str) -> u32 {
            let digest: [u8; 16] = self.0.clone().chain_update(key).finalize().into();
            !((u128::from_be_bytes(digest) >> 96) as u32)
        }
    }
}

use score::Scorer;

pub struct RendezvousHash(HashMap<Box<str>, Scorer>);

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self(nodes.iter().map(|&n| (n.into(), Scorer::new(n))).collect())
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.get_nodes(key, 1).pop()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut all: Vec<(u32, &str)> = self.0.iter().map(|(n, s)| (s.rank(key), &**n)).collect();
        if count < all.len() {
            all.select_nth_unstable(count);
            all.truncate(count);
        }
        all.sort_unstable();
        all.into_iter().map(|(_, n)| n).collect()
    }

    pub fn add_node(&mut self, node: &str) {
        self.0.insert(node.into(), Scorer::new(node));
    }

    pub fn remove_node(&mut self, node: &str) {
        self.0.remove(node);
    }
}
