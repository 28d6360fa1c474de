// expect: pass
// A recursive successor; get_node scans for the minimum clockwise distance, which this stage allows.

use std::collections::HashSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

fn count_smaller<T: Ord>(slice: &[T], target: &T) -> usize {
    if slice.is_empty() {
        return 0;
    }
    let half = slice.len() / 2;
    if &slice[half] < target {
        half + 1 + count_smaller(&slice[half + 1..], target)
    } else {
        count_smaller(&slice[..half], target)
    }
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    count_smaller(sorted, target).checked_rem(sorted.len())
}

pub struct ConsistentHash {
    members: HashSet<String>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self {
            members: nodes.iter().map(|node| node.to_string()).collect(),
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let origin = position(key);
        self.members
            .iter()
            .map(|node| {
                (
                    position(&format!("{node}#0")).wrapping_sub(origin),
                    node.as_str(),
                )
            })
            .min()
            .map(|(_, node)| node)
    }

    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
    }
}
