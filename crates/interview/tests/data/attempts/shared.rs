use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, RwLock};

use sha1::{Digest, Sha1};

type Point = ([u8; 20], Arc<str>);

pub struct ConsistentHashRing {
    virtual_nodes: usize,
    members: Mutex<BTreeSet<String>>,
    snapshot: RwLock<Arc<Vec<Point>>>,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self::with_virtual_nodes(100).unwrap()
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, String> {
        if virtual_nodes == 0 {
            return Err("virtual_nodes must be positive".into());
        }
        Ok(Self { virtual_nodes, members: Mutex::default(), snapshot: RwLock::default() })
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        let position: [u8; 20] = Sha1::digest(key).into();
        let points = self.load_snapshot();
        let index = points.partition_point(|(point, _)| *point <= position);
        points.get(index).or(points.first()).map(|(_, node)| node.to_string())
    }

    pub fn add_node(&self, node: &str) {
        let mut members = self.members.lock().unwrap();
        if members.insert(node.to_owned()) {
            let (name, mut points) = (Arc::<str>::from(node), self.load_snapshot().to_vec());
            for index in 0..self.virtual_nodes {
                points.push((Sha1::digest(format!("{node}#{index}")).into(), name.clone()));
            }
            points.sort();
            self.store_snapshot(points);
        }
    }

    pub fn remove_node(&self, node: &str) {
        let mut members = self.members.lock().unwrap();
        if members.remove(node) {
            let mut points = self.load_snapshot().to_vec();
            points.retain(|(_, owner)| &**owner != node);
            self.store_snapshot(points);
        }
    }

    fn load_snapshot(&self) -> Arc<Vec<Point>> {
        self.snapshot.read().unwrap().clone()
    }

    fn store_snapshot(&self, points: Vec<Point>) {
        let previous = std::mem::replace(&mut *self.snapshot.write().unwrap(), Arc::new(points));
        drop(previous);
    }
}
