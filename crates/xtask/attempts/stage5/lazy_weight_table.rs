// expect: pass
// A map of weights and a lazily rebuilt table of Rc<str> points.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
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
    members: BTreeMap<Rc<str>, u32>,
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
            members: nodes.iter().map(|&node| (Rc::from(node), 1)).collect(),
            point_count: virtual_nodes,
            table: OnceCell::new(),
        }
    }

    fn get_table(&self) -> &[Point] {
        self.table.get_or_init(|| {
            let mut table = Vec::new();
            for (node, &weight) in &self.members {
                table.extend((0..self.point_count * weight as usize).map(|i| Point {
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
        self.members.entry(Rc::from(node)).or_insert(1);
        self.table.take();
    }

    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node).is_some() {
            self.table = OnceCell::new();
        }
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let hash = position(key);
        let table = self.get_table();
        let (head, tail) = table.split_at(table.partition_point(|point| point.hash < hash));
        let mut visited = BTreeSet::new();
        let mut output = Vec::new();
        for point in tail.iter().chain(head) {
            if output.len() >= count {
                break;
            }
            if visited.insert(&*point.node) {
                output.push(&*point.node);
            }
        }
        output
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        self.members.insert(Rc::from(node), weight);
        self.table.take();
    }
}
