// expect: fail
// A prefix table of search starts holds u16 indices, which wrap above 65535 points. new(n0 to n499); get_node("k3") returns "n77"; expected "n15".
use md5::{Digest, Md5};
use std::cell::OnceCell;
use std::collections::BTreeSet;

pub fn position(label: &str) -> u32 {
    let mut hasher = Md5::new();
    hasher.update(label.as_bytes());
    let digest: [u8; 16] = hasher.finalize().into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

struct Table {
    names: Vec<String>,
    positions: Vec<u32>,
    owners: Vec<usize>,
    starts: Vec<u16>,
}

pub struct ConsistentHash {
    members: BTreeSet<String>,
    table: OnceCell<Table>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        Self {
            members: nodes.iter().map(|n| n.to_string()).collect(),
            table: OnceCell::new(),
            virtual_nodes,
        }
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            let names: Vec<String> = self.members.iter().cloned().collect();
            let mut points = Vec::new();
            for (id, name) in names.iter().enumerate() {
                let total = self.virtual_nodes;
                points.extend((0..total).map(|i| (position(&format!("{name}#{i}")), id)));
            }
            points.sort_unstable();
            let (positions, owners): (Vec<u32>, Vec<usize>) = points.into_iter().unzip();
            let starts = (0..256u32)
                .map(|b| positions.partition_point(|&p| p < b << 24) as u16)
                .collect();
            Table {
                names,
                positions,
                owners,
                starts,
            }
        })
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let table = self.table();
        let at = position(key);
        let bucket = (at >> 24) as usize;
        let lo = table.starts[bucket] as usize;
        let hi = table
            .starts
            .get(bucket + 1)
            .map_or(table.positions.len(), |&i| i as usize)
            .max(lo);
        let i = lo + table.positions[lo..hi].partition_point(|&p| p < at);
        table
            .owners
            .get(i)
            .or(table.owners.first())
            .map(|&id| table.names[id].as_str())
    }

    pub fn add_node(&mut self, node: &str) {
        if self.members.insert(node.to_owned()) {
            self.table.take();
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node) {
            self.table.take();
        }
    }
}
