// expect: fail lost-update
// remove_node stores has_points after it unlocks, so remove_node("a") of the last member racing with add_node("b") can leave get_node returning None with b a member.
use sha1::{Digest, Sha1};
use std::collections::*;
use std::sync::atomic::*;
use std::sync::*;

type Position = [u8; 20];
type Points = BTreeMap<Position, String>;

fn position(label: &str) -> Position {
    Sha1::digest(label.as_bytes()).into()
}

fn find_owner(points: &Points, target: Position) -> Option<String> {
    use std::ops::Bound::*;
    points
        .range((Excluded(target), Unbounded))
        .next()
        .or(points.first_key_value())
        .map(|(_, name)| name.clone())
}

#[derive(Debug)]
pub struct ZeroVirtualNodes;

#[derive(Default)]
pub struct ConsistentHashRing {
    virtual_nodes: usize,
    points: RwLock<Points>,
    has_points: AtomicBool,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self::with_virtual_nodes(100).unwrap()
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 {
            return Err(ZeroVirtualNodes);
        }
        Ok(Self {
            virtual_nodes,
            ..Self::default()
        })
    }

    fn build_points(&self, node: &str) -> Vec<(Position, String)> {
        (0..self.virtual_nodes)
            .map(|i| (position(&format!("{node}#{i}")), node.to_owned()))
            .collect()
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        if !self.has_points.load(Ordering::SeqCst) {
            return None;
        }
        find_owner(&self.points.read().unwrap(), position(key))
    }

    pub fn add_node(&self, node: &str) {
        let added = self.build_points(node);
        let mut points = self.points.write().unwrap();
        points.extend(added);
        self.has_points.store(true, Ordering::SeqCst);
    }

    pub fn remove_node(&self, node: &str) {
        let (removed, has_points) = {
            let mut points = self.points.write().unwrap();
            let removed: Vec<_> = self
                .build_points(node)
                .iter()
                .filter_map(|(point, _)| points.remove(point))
                .collect();
            (removed, !points.is_empty())
        };
        drop(removed);
        self.has_points.store(has_points, Ordering::SeqCst);
    }
}
