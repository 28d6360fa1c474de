// expect: pass
// A table built lazily in a OnceCell; a galloping successor of about 2 log n comparisons.
use md5::{Digest, Md5};
use std::cell::OnceCell;
use std::collections::BTreeSet;

pub fn position(label: &str) -> u32 {
    let mut hasher = Md5::new();
    hasher.update(label.as_bytes());
    let digest: [u8; 16] = hasher.finalize().into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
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
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self {
            members: nodes.iter().map(|n| n.to_string()).collect(),
            table: OnceCell::new(),
        }
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            let names: Vec<String> = self.members.iter().cloned().collect();
            let mut points = Vec::new();
            for (id, name) in names.iter().enumerate() {
                points.push((position(&format!("{name}#0")), id));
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
