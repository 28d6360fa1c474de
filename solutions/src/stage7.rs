//! Stage 7: migration.
//!
//! Say exactly which positions change owner between two rings.
//! The rules are in `README.md`. Run `cargo test -p stage7` for a verdict.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::RangeInclusive;

use md5::{Digest, Md5};

/// Virtual nodes per node, unless the caller chooses another number.
const DEFAULT_VIRTUAL_NODES: usize = 150;
/// The number of positions on the ring, which does not fit in a `u32`.
const RING_SIZE: i64 = 1 << 32;

/// Returns the first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest = Md5::digest(label.as_bytes());
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// A range of positions that changes owner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    /// The positions. The range is never empty, and never wraps around.
    pub range: RangeInclusive<u32>,
    /// The old owner.
    pub from: String,
    /// The new owner.
    pub to: String,
}

/// Appends `next`, or merges it into an adjacent move with the same owners.
fn append_move(moves: &mut Vec<Move>, next: Move) {
    if let Some(last) = moves.last_mut()
        && last.range.end() + 1 == *next.range.start()
        && last.from == next.from
        && last.to == next.to
    {
        last.range = *last.range.start()..=*next.range.end();
    } else {
        moves.push(next);
    }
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

/// A consistent hash ring with virtual nodes, which can plan a migration.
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
        self.find_owner(position(key))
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

    /// Returns the ranges that have another owner in `after`, in ascending
    /// order. O(v log v), where v counts the virtual nodes of both rings.
    pub fn migration(&self, after: &Self) -> Vec<Move> {
        // Split the ring at every point of both rings, and at the wrap-around.
        // Each segment then has one old owner and one new owner.
        let points = self.points.iter().chain(&after.points);
        let ends: BTreeSet<u32> =
            points.map(|point| point.position).chain([u32::MAX]).collect();

        let mut moves = Vec::new();
        let mut start = 0;
        for end in ends {
            // An empty ring has no owners, so it produces no moves.
            if let Some(from) = self.find_owner(end)
                && let Some(to) = after.find_owner(end)
                && from != to
            {
                let (from, to) = (from.to_owned(), to.to_owned());
                append_move(&mut moves, Move { range: start..=end, from, to });
            }
            // Overflows only after the last segment.
            start = end.wrapping_add(1);
        }
        moves
    }

    /// Returns the number of positions that each member owns, 0 included.
    /// O(v log n) for n nodes: one map update per point.
    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut counts: BTreeMap<String, u64> =
            self.members.iter().map(|node| (node.clone(), 0)).collect();
        let Some(last) = self.points.last() else {
            return counts;
        };
        // A point owns the arc from its predecessor. For the first point, that
        // is the last point, one lap earlier.
        let mut previous = i64::from(last.position) - RING_SIZE;
        for point in &self.points {
            let current = i64::from(point.position);
            let arc_length = current.abs_diff(previous);
            *counts.entry(point.node.clone()).or_default() += arc_length;
            previous = current;
        }
        counts
    }

    /// Returns the owner of the position `target`.
    fn find_owner(&self, target: u32) -> Option<&str> {
        // Binary search for the successor: the first point at or after target.
        let index =
            self.points.partition_point(|point| point.position < target);
        // Past the last point, wrap around to the first.
        let point = self.points.get(index).or(self.points.first())?;
        Some(&point.node)
    }
}
