// expect: pass
// Rc<str> names and a table that the first lookup after a change rebuilds.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Clone, Debug)]
struct Point {
    hash: u32,
    node: Rc<str>,
}

pub struct ConsistentHash {
    members: BTreeSet<Rc<str>>,
    point_count: usize,
    /// Built by the first lookup after a change of members.
    table: OnceCell<Vec<Point>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        Self {
            members: nodes.iter().map(|&node| Rc::from(node)).collect(),
            point_count: virtual_nodes,
            table: OnceCell::new(),
        }
    }

    fn get_table(&self) -> &[Point] {
        self.table.get_or_init(|| {
            let mut table = Vec::new();
            for node in &self.members {
                table.extend((0..self.point_count).map(|i| Point {
                    hash: position(&format!("{node}#{i}")),
                    node: Rc::clone(node),
                }));
            }
            table.sort();
            table
        })
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let hash = position(key);
        let table = self.get_table();
        let index = table.partition_point(|point| point.hash < hash);
        table.get(index).or(table.first()).map(|point| &*point.node)
    }

    pub fn add_node(&mut self, node: &str) {
        if self.members.insert(Rc::from(node)) {
            self.table.take();
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node) {
            self.table = OnceCell::new();
        }
    }
}
