// expect: tie-order fail
// Equal positions put the larger name first, and from and to are swapped.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use std::collections::BTreeMap;

use md5::{Digest, Md5};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub range: std::ops::RangeInclusive<u32>,
    pub from: String,
    pub to: String,
}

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
            table.sort_by_key(|point| std::cmp::Reverse(point.hash));
            table.reverse();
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

    /// Pairs of (last position, owner) that cover 0..=u32::MAX in rising order.
    fn list_runs(&self) -> Vec<(u32, &str)> {
        let mut runs: Vec<(u32, &str)> = self
            .get_table()
            .iter()
            .map(|point| (point.hash, &*point.node))
            .collect();
        runs.dedup_by_key(|run| run.0);
        if let (Some(&first), Some(&last)) = (runs.first(), runs.last()) {
            if last.0 != u32::MAX {
                runs.push((u32::MAX, first.1));
            }
        }
        runs
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let (old, new) = (self.list_runs(), after.list_runs());
        let mut output: Vec<Move> = vec![];
        let (mut i, mut j, mut low) = (0, 0, 0u32);
        let mut previous_pair = None;
        while i < old.len() && j < new.len() {
            let high = old[i].0.min(new[j].0);
            let pair = (old[i].1, new[j].1);
            if pair.0 != pair.1 {
                let first = if previous_pair == Some(pair) {
                    *output.pop().unwrap().range.start()
                } else {
                    low
                };
                output.push(Move {
                    range: first..=high,
                    from: pair.1.into(),
                    to: pair.0.into(),
                });
            }
            previous_pair = Some(pair);
            if old[i].0 == high {
                i += 1;
            }
            if new[j].0 == high {
                j += 1;
            }
            low = high.saturating_add(1);
        }
        output
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut shares = BTreeMap::new();
        for name in &self.members {
            shares.insert(name.to_string(), 0u64);
        }
        let mut covered = 0u64;
        for (end, name) in self.list_runs() {
            *shares.entry(name.to_string()).or_insert(0) += end as u64 + 1 - covered;
            covered = end as u64 + 1;
        }
        shares
    }
}
