//! Stage 5: weighted.
//!
//! Give a larger node a larger share, and drain a node that is leaving.
//! The rules are in `README.md`. Run `cargo test -p stage5` for a verdict.

use std::collections::{HashMap, HashSet};

use md5::{Digest, Md5};

/// Virtual nodes per unit of weight, unless the caller chooses another number.
const DEFAULT_VIRTUAL_NODES: usize = 150;
/// The weight of a node that is added without one.
const DEFAULT_WEIGHT: u32 = 1;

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

/// A consistent hash ring with virtual nodes in proportion to node weights.
///
/// With v virtual nodes in total, a lookup is O(log v). With n nodes, drained
/// ones included, memory is O(v + n).
pub struct ConsistentHash {
    /// Virtual nodes per unit of weight.
    virtual_nodes: usize,
    /// The weight of each member. A drained member has weight 0 and no points.
    weights: HashMap<String, u32>,
    /// Every virtual node, sorted.
    points: Vec<Point>,
}

impl ConsistentHash {
    /// Builds a ring of `nodes` with 150 virtual nodes per unit of weight.
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, DEFAULT_VIRTUAL_NODES)
    }

    /// Builds a ring of `nodes`, each of weight 1, with `virtual_nodes` per
    /// unit of weight, in O(v log v). A duplicate name counts once.
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let weights: HashMap<String, u32> = nodes
            .iter()
            .map(|node| (node.to_string(), DEFAULT_WEIGHT))
            .collect();
        let mut points: Vec<Point> = weights
            .keys()
            .flat_map(|node| create_points(node, virtual_nodes))
            .collect();
        points.sort();
        Self { virtual_nodes, weights, points }
    }

    /// Returns the owner of `key`, or `None` if the ring is empty. O(log v).
    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.walk_clockwise(key).next()
    }

    /// Returns the preference list of `key`: the first `count` distinct nodes
    /// clockwise, or all that have points if there are fewer.
    ///
    /// O(n + log v) plus the walk, which visits v points at worst.
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        // The walk never meets a drained member, so it must not wait for one.
        let active_count =
            self.weights.values().filter(|&&weight| weight > 0).count();
        let mut seen = HashSet::new();
        self.walk_clockwise(key)
            .filter(|&node| seen.insert(node))
            .take(count.min(active_count))
            .collect()
    }

    /// Adds `node` with weight 1. A member keeps its weight. O(v log v).
    pub fn add_node(&mut self, node: &str) {
        if !self.weights.contains_key(node) {
            self.add_weighted_node(node, DEFAULT_WEIGHT);
        }
    }

    /// Adds `node` with `weight`, or sets the weight of a member. Weight 0
    /// drains it. O(v log v), for the sort.
    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        // Labels do not include the weight, so the points that the node keeps
        // return to the same positions.
        self.remove_node(node);
        self.weights.insert(node.to_owned(), weight);
        let point_count = weight as usize * self.virtual_nodes;
        self.points.extend(create_points(node, point_count));
        self.points.sort();
    }

    /// Removes `node` and its weight if it is a member. O(v).
    pub fn remove_node(&mut self, node: &str) {
        if self.weights.remove(node).is_some() {
            // By name: another node may have a point at the same position.
            self.points.retain(|point| point.node != node);
        }
    }

    /// Yields the node of each point, for one lap from the successor of `key`.
    fn walk_clockwise(&self, key: &str) -> impl Iterator<Item = &str> {
        let target = position(key);
        // Binary search for the successor: the first point at or after target.
        let index =
            self.points.partition_point(|point| point.position < target);
        // Past the last point, wrap around to the first.
        let (before, after) = self.points.split_at(index);
        after.iter().chain(before).map(|point| point.node.as_str())
    }
}
