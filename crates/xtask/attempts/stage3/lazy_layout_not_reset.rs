// expect: stale-cache stale-points
// The lazily built layout is not reset after a change.
use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

use std::cell::OnceCell;

struct Layout {
    tree: Vec<(u32, usize)>,
    first_owner: Option<usize>,
}

fn fill_tree(tree: &mut [(u32, usize)], index: usize, sorted: &mut impl Iterator<Item = (u32, usize)>) {
    if index < tree.len() {
        fill_tree(tree, 2 * index, sorted);
        tree[index] = sorted.next().unwrap();
        fill_tree(tree, 2 * index + 1, sorted);
    }
}

pub struct ConsistentHash {
    virtual_nodes: usize,
    names: Vec<String>,
    layout: OnceCell<Layout>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { virtual_nodes, names: vec![], layout: OnceCell::new() };
        nodes.iter().for_each(|node| ring.add_node(node));
        ring
    }
    fn build_layout(&self) -> Layout {
        let mut points = Vec::new();
        for (owner, name) in self.names.iter().enumerate() {
            points.extend((0..self.virtual_nodes).map(|i| (position(&format!("{name}#{i}")), owner)));
        }
        points.sort_unstable();
        let first_owner = points.first().map(|point| point.1);
        let mut tree = vec![(0, 0); points.len() + 1];
        fill_tree(&mut tree, 1, &mut points.into_iter());
        Layout { tree, first_owner }
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let layout = self.layout.get_or_init(|| self.build_layout());
        let hash = position(key);
        let mut index = 1usize;
        while index < layout.tree.len() {
            index = 2 * index + usize::from(layout.tree[index].0 < hash);
        }
        index >>= index.trailing_ones() + 1;
        let owner = if index == 0 { layout.first_owner? } else { layout.tree[index].1 };
        Some(&self.names[owner])
    }
    pub fn add_node(&mut self, node: &str) {
        if let Err(index) = self.names.binary_search_by(|name| name.as_str().cmp(node)) {
            self.names.insert(index, node.into());
            self.layout.take();
        }
    }
    pub fn remove_node(&mut self, node: &str) {
        if let Ok(index) = self.names.binary_search_by(|name| name.as_str().cmp(node)) {
            self.names.remove(index);
        }
    }
}
