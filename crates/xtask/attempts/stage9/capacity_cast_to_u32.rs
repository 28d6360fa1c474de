// expect: capacity
// The capacity is cast to u32, so with one node at percent 2147483648 the 200th acquire sees capacity 0 and returns None.
use std::collections::BTreeMap;
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

struct Member {
    load: usize,
    positions: [u32; 150],
}

impl Member {
    fn measure_distance(&self, target: u32) -> u32 {
        self.positions[self.positions.partition_point(|&point| point < target) % 150].wrapping_sub(target)
    }
}

pub struct BoundedHash {
    members: BTreeMap<String, Member>,
    percent: u32,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self { members: BTreeMap::new(), percent };
        nodes.iter().for_each(|node| hash.add_node(node));
        hash
    }
    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.members.is_empty() {
            return None;
        }
        let total: usize = self.members.values().map(|member| member.load).sum();
        let capacity = (u64::from(self.percent) * (total as u64 + 1)).div_ceil(100 * self.members.len() as u64);
        let target = position(key);
        let candidates = self.members.iter_mut().filter(|(_, member)| (member.load as u32) < capacity as u32);
        let (name, member) = candidates.min_by_key(|(_, member)| member.measure_distance(target))?;
        member.load += 1;
        Some(name.clone())
    }
    pub fn release(&mut self, node: &str) {
        if let Some(member) = self.members.get_mut(node) {
            member.load = member.load.saturating_sub(1);
        }
    }
    pub fn load(&self, node: &str) -> usize {
        self.members.get(node).map_or(0, |member| member.load)
    }
    pub fn add_node(&mut self, node: &str) {
        self.members.entry(node.into()).or_insert_with(|| {
            let mut positions = std::array::from_fn(|index| position(&format!("{node}#{index}")));
            positions.sort();
            Member { load: 0, positions }
        });
    }
    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
    }
}
