// expect: slow-lookup
// A lookup scans one of 16 buckets linearly.
//! A ring indexed by the top 4 bits of each position.
#![deny(warnings, missing_docs)]
use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

use std::{collections::BTreeSet, marker::PhantomData, sync::Arc};

/// Maps a label to a position.
pub trait LabelHasher {
    /// Returns the position of `label`.
    fn hash_label(label: &str) -> u32;
}

/// The MD5 implementation of [`LabelHasher`].
pub struct Md5Hasher;

impl LabelHasher for Md5Hasher {
    fn hash_label(label: &str) -> u32 {
        position(label)
    }
}

/// A consistent hash ring, generic over the hash function.
pub struct ConsistentHash<H = Md5Hasher, const BITS: u32 = 4> {
    virtual_nodes: usize,
    members: BTreeSet<Arc<str>>,
    points: Vec<(u32, Arc<str>)>,
    offsets: Vec<usize>,
    hasher: PhantomData<H>,
}

impl ConsistentHash {
    /// Builds a ring of `nodes` with 150 points each.
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }
    /// Builds a ring of `nodes` with `virtual_nodes` points each.
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { virtual_nodes, members: BTreeSet::new(), points: vec![], offsets: vec![], hasher: PhantomData };
        nodes.iter().for_each(|node| ring.push_points(node));
        ring.rebuild_index();
        ring
    }
}

impl<H: LabelHasher, const BITS: u32> ConsistentHash<H, BITS> {
    fn push_points(&mut self, node: &str) {
        let name: Arc<str> = node.into();
        if self.members.insert(name.clone()) {
            self.points.extend((0..self.virtual_nodes).map(|i| (H::hash_label(&format!("{node}#{i}")), name.clone())));
        }
    }
    fn rebuild_index(&mut self) {
        self.points.sort();
        self.offsets = vec![0; (1 << BITS) + 1];
        for point in &self.points {
            self.offsets[(point.0 >> (32 - BITS)) as usize + 1] += 1;
        }
        for bucket in 1..self.offsets.len() {
            self.offsets[bucket] += self.offsets[bucket - 1];
        }
    }
    /// Returns the owner of `key`.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let hash = H::hash_label(key);
        let bucket = (hash >> (32 - BITS)) as usize;
        let (start, end) = (self.offsets[bucket], self.offsets[bucket + 1]);
        let index = start + self.points[start..end].iter().take_while(|point| point.0 < hash).count();
        self.points.get(index).or(self.points.first()).map(|point| &*point.1)
    }
    /// Inserts `node`.
    pub fn add_node(&mut self, node: &str) {
        self.push_points(node);
        self.rebuild_index();
    }
    /// Removes `node`.
    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|point| &*point.1 != node);
        self.rebuild_index();
    }
}
