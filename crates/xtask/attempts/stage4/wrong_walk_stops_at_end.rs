// expect: no-wrap
// The replica walk ends at the last point. with_virtual_nodes(["a", "b", "c"], 2); get_nodes("k4", 2) returns ["a"]; expected ["a", "c"].
use md5::{Digest, Md5};
use std::cell::OnceCell;
use std::collections::BTreeSet;

pub fn position(label: &str) -> u32 {
    let mut hasher = Md5::new();
    hasher.update(label.as_bytes());
    let digest: [u8; 16] = hasher.finalize().into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.last()? < target {
        return Some(0);
    }
    let mut end = 1;
    while end < sorted.len() && sorted[end - 1] < *target {
        end *= 2;
    }
    let window = &sorted[..end.min(sorted.len())];
    window
        .binary_search_by(|x| x.cmp(target).then(std::cmp::Ordering::Greater))
        .err()
}

struct Table {
    names: Vec<String>,
    positions: Vec<u32>,
    owners: Vec<usize>,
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
            let (positions, owners) = points.into_iter().unzip();
            Table {
                names,
                positions,
                owners,
            }
        })
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let table = self.table();
        successor(&table.positions, &position(key)).map(|i| table.names[table.owners[i]].as_str())
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let table = self.table();
        let start = successor(&table.positions, &position(key)).unwrap_or(0);
        let want = count.min(table.names.len());
        let mut seen = vec![false; table.names.len()];
        let mut out = Vec::with_capacity(want);
        for &id in &table.owners[start..] {
            if out.len() == want {
                break;
            }
            if !seen[id] {
                seen[id] = true;
                out.push(table.names[id].as_str());
            }
        }
        out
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
