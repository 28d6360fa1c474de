// expect: no-wrap
// The ring returns None past the last point; successor is right. new(["a", "b", "c"]); get_node("k3") returns None; expected "c".
use md5::{Digest, Md5};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub fn position(label: &str) -> u32 {
    Md5::digest(label.as_bytes())
        .iter()
        .take(4)
        .fold(0, |acc, &b| (acc << 8) | u32::from(b))
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() {
        return None;
    }
    let (mut lo, mut hi) = (0, sorted.len());
    while lo < hi {
        let mid = lo + (hi - lo) / 2;
        if sorted[mid] < *target {
            lo = mid + 1;
        } else {
            hi = mid;
        }
    }
    Some(lo % sorted.len())
}

pub struct ConsistentHash {
    ring: BTreeMap<u32, BTreeSet<Rc<str>>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut this = Self {
            ring: BTreeMap::new(),
        };
        nodes.iter().for_each(|n| this.add_node(n));
        this
    }

    fn walk(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        let at = position(key);
        self.ring
            .range(at..)
            .flat_map(|(_, names)| names.iter())
            .map(|name| &**name)
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.walk(key).next()
    }

    pub fn add_node(&mut self, node: &str) {
        let name: Rc<str> = node.into();
        let at = position(&format!("{node}#0"));
        self.ring.entry(at).or_default().insert(Rc::clone(&name));
    }

    pub fn remove_node(&mut self, node: &str) {
        let at = position(&format!("{node}#0"));
        if let Some(names) = self.ring.get_mut(&at) {
            names.remove(node);
            if names.is_empty() {
                self.ring.remove(&at);
            }
        }
    }
}
