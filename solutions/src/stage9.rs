//! Stage 9: bounded.
//!
//! Cap the load of each node, and pass what does not fit along the ring.
//! The rules are in `README.md`. Run `cargo test -p stage9` for a verdict.

use std::collections::HashMap;

use md5::{Digest, Md5};

/// Virtual nodes per node.
const VIRTUAL_NODES: usize = 150;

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

/// Returns the virtual nodes of `node`.
fn create_points(node: &str) -> impl Iterator<Item = Point> {
    (0..VIRTUAL_NODES).map(move |i| Point {
        position: position(&format!("{node}#{i}")),
        node: node.to_owned(),
    })
}

/// Consistent hashing with bounded loads: a request spills over from a node
/// that is at capacity to the next one clockwise.
///
/// With v virtual nodes in total, memory is O(v).
pub struct BoundedHash {
    /// The capacity, as a percentage of the mean load.
    percent: u32,
    /// The number of in-flight requests of each member.
    loads: HashMap<String, usize>,
    /// The sum of `loads`.
    total_load: usize,
    /// Every virtual node, sorted.
    points: Vec<Point>,
}

impl BoundedHash {
    /// Builds a ring of idle `nodes`, in O(v log v). A duplicate name counts
    /// once. `percent` must be at least 100.
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let loads: HashMap<String, usize> =
            nodes.iter().map(|node| (node.to_string(), 0)).collect();
        let mut points: Vec<Point> =
            loads.keys().flat_map(|node| create_points(node)).collect();
        points.sort();
        Self { percent, loads, total_load: 0, points }
    }

    /// Assigns a request to the first node clockwise from `key` that is below
    /// capacity, and returns that node, or `None` if there are no members.
    ///
    /// O(log v) plus the walk past full nodes, which visits v points at worst.
    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.loads.is_empty() {
            return None;
        }
        let capacity = self.compute_capacity();
        // The capacities add up to more than `total_load`, so this finds one.
        let node = self
            .walk_clockwise(key)
            .find(|node| (self.load(node) as u64) < capacity)?
            .to_owned();
        *self.loads.get_mut(&node)? += 1;
        self.total_load += 1;
        Some(node)
    }

    /// Completes a request on `node`, unless it is idle or unknown. O(1).
    pub fn release(&mut self, node: &str) {
        if let Some(load) = self.loads.get_mut(node)
            && *load > 0
        {
            *load -= 1;
            self.total_load -= 1;
        }
    }

    /// Returns the in-flight requests of `node`, or 0 if it is unknown. O(1).
    pub fn load(&self, node: &str) -> usize {
        self.loads.get(node).copied().unwrap_or(0)
    }

    /// Adds `node` with load 0. A member keeps its load. O(v log v).
    pub fn add_node(&mut self, node: &str) {
        if !self.loads.contains_key(node) {
            self.loads.insert(node.to_owned(), 0);
            self.points.extend(create_points(node));
            self.points.sort();
        }
    }

    /// Removes `node` and its load if it is a member. O(v).
    pub fn remove_node(&mut self, node: &str) {
        if let Some(load) = self.loads.remove(node) {
            self.total_load -= load;
            self.points.retain(|point| point.node != node);
        }
    }

    /// Returns `percent` of the mean load, counting the next request, rounded
    /// up. In floating point, an exact quotient could round up to one too many.
    fn compute_capacity(&self) -> u64 {
        let request_count = self.total_load as u64 + 1;
        let node_count = self.loads.len() as u64;
        (u64::from(self.percent) * request_count).div_ceil(100 * node_count)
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
