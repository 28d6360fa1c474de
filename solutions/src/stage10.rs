//! Stage 10: ketama.
//!
//! Place every key exactly where the memcached proxy twemproxy does.
//! The rules are in `README.md`. Run `cargo test -p stage10` for a verdict.

use md5::{Digest, Md5};

/// The nominal number of virtual nodes for a server of average weight.
const POINTS_PER_SERVER: usize = 160;
/// An MD5 digest is four 32-bit words, and each is a position.
const POINTS_PER_DIGEST: usize = 4;

/// Returns the MD5 of `label` as little-endian words.
fn hash_to_words(label: &str) -> [u32; POINTS_PER_DIGEST] {
    let digest = Md5::digest(label.as_bytes());
    let (words, _) = digest.as_chunks();
    std::array::from_fn(|i| u32::from_le_bytes(words[i]))
}

/// Returns the first four bytes of the MD5 of `label`, read little-endian.
pub fn position(label: &str) -> u32 {
    hash_to_words(label)[0]
}

/// Returns the number of digests for a server of `weight`.
///
/// These are twemproxy's `f32` operations, in its order. Exact arithmetic would
/// give each of 25 equal servers 40 digests, where the proxy computes 39.
fn count_digests(weight: u32, total_weight: u32, server_count: usize) -> usize {
    let share = weight as f32 / total_weight as f32;
    let digests = share * POINTS_PER_SERVER as f32 / POINTS_PER_DIGEST as f32;
    (digests * server_count as f32).floor() as usize
}

/// A virtual node. The derived order is by position and then by name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    position: u32,
    server: String,
}

/// The ring of twemproxy with `distribution: ketama` and `hash: md5`.
///
/// With n servers there are about v = 160n virtual nodes. A lookup is O(log v),
/// and memory is O(v).
pub struct Ketama {
    /// Every virtual node, sorted.
    points: Vec<Point>,
}

impl Ketama {
    /// Builds a ring of `servers`, each a name and a weight, in O(v log v).
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let total_weight = servers.iter().map(|(_, weight)| weight).sum();
        let mut points = Vec::new();
        for &(name, weight) in servers {
            for i in 0..count_digests(weight, total_weight, servers.len()) {
                for position in hash_to_words(&format!("{name}-{i}")) {
                    points.push(Point { position, server: name.to_owned() });
                }
            }
        }
        points.sort();
        Self { points }
    }

    /// Returns the owner of `key`, or `None` if the ring is empty. O(log v).
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let target = position(key);
        // Binary search for the successor: the first point at or after target.
        let index =
            self.points.partition_point(|point| point.position < target);
        // Past the last point, wrap around to the first.
        let point = self.points.get(index).or(self.points.first())?;
        Some(&point.server)
    }
}
