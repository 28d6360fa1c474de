//! Stage 3: vnodes.
//!
//! Give each node many points, so that the shares even out.
//! The rules are in `README.md`. Run `cargo test -p stage3` for a verdict.

use std::collections::HashSet;

use md5::{Digest, Md5};

/// Virtual nodes per node, unless the caller chooses another number.
const DEFAULT_VIRTUAL_NODES: usize = 150;

/// Returns the first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest = Md5::digest(label.as_bytes());
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// A virtual node. The derived order is by position and then by name, so a hash
/// collision is resolved the same way whichever node joined first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    position: u32,
    node: String,
}

/// Returns the first `count` virtual nodes of `node`.
fn create_points(node: &str, count: usize) -> impl Iterator<Item = Point> {
    (0..count).map(move |i| Point {
        position: position(&format!("{node}#{i}")),
        node: node.to_owned(),
    })
}

/// A consistent hash ring with virtual nodes.
///
/// With v virtual nodes in total, a lookup is O(log v) and memory is O(v).
pub struct ConsistentHash {
    /// Virtual nodes per node.
    virtual_nodes: usize,
    members: HashSet<String>,
    /// Every virtual node, sorted.
    points: Vec<Point>,
}

impl ConsistentHash {
    /// Builds a ring of `nodes` with 150 virtual nodes per node.
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, DEFAULT_VIRTUAL_NODES)
    }

    /// Builds a ring of `nodes` with `virtual_nodes` per node, in O(v log v).
    /// A duplicate name counts once.
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let members: HashSet<String> =
            nodes.iter().map(|node| node.to_string()).collect();
        let mut points: Vec<Point> = members
            .iter()
            .flat_map(|node| create_points(node, virtual_nodes))
            .collect();
        points.sort();
        Self { virtual_nodes, members, points }
    }

    /// Returns the owner of `key`, or `None` if the ring is empty. O(log v).
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let target = position(key);
        // Binary search for the successor: the first point at or after target.
        let index =
            self.points.partition_point(|point| point.position < target);
        // Past the last point, wrap around to the first.
        let point = self.points.get(index).or(self.points.first())?;
        Some(&point.node)
    }

    /// Adds `node` unless it is a member. O(v log v), for the sort.
    pub fn add_node(&mut self, node: &str) {
        if self.members.insert(node.to_owned()) {
            self.points.extend(create_points(node, self.virtual_nodes));
            self.points.sort();
        }
    }

    /// Removes `node` if it is a member. O(v).
    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node) {
            // By name: another node may have a point at the same position.
            self.points.retain(|point| point.node != node);
        }
    }
}
