//! Stage 6: concurrent.
//!
//! A ring that threads share. Its hash and its rule for exact hits are new.
//! The rules are in `README.md`. Run `cargo test -p stage6` for a verdict.

use std::collections::HashSet;
use std::error::Error;
use std::fmt;
use std::sync::{Arc, Mutex, RwLock};

use sha1::{Digest, Sha1};

/// Virtual nodes per node, unless the caller chooses another number.
const DEFAULT_VIRTUAL_NODES: usize = 100;

/// Returns the 160-bit SHA-1 of `label`. Byte arrays compare lexicographically,
/// which is the order of big-endian numbers.
pub fn position(label: &str) -> [u8; 20] {
    Sha1::digest(label.as_bytes()).into()
}

/// The error for a ring with 0 virtual nodes per node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ZeroVirtualNodes;

impl fmt::Display for ZeroVirtualNodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("virtual_nodes must be at least 1")
    }
}

impl Error for ZeroVirtualNodes {}

/// A virtual node. The name is shared, so copying a point does not allocate.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    position: [u8; 20],
    node: Arc<str>,
}

/// A linearizable consistent hash ring, updated by copy-on-write.
///
/// Readers search an immutable snapshot, and block only while a writer swaps
/// the pointer to it. With v virtual nodes in total, a lookup is O(log v), and
/// each snapshot that is still in use takes O(v) memory.
pub struct ConsistentHashRing {
    /// Virtual nodes per node.
    virtual_nodes: usize,
    /// Locked for the whole of an update. That serializes writers, so two of
    /// them cannot copy the same snapshot and lose an update.
    members: Mutex<HashSet<String>>,
    /// Every virtual node, sorted. Locked only to clone or swap the `Arc`.
    snapshot: RwLock<Arc<Vec<Point>>>,
}

impl ConsistentHashRing {
    /// Builds an empty ring with 100 virtual nodes per node.
    pub fn new() -> Self {
        Self::with_virtual_nodes(DEFAULT_VIRTUAL_NODES)
            .expect("the default is not 0")
    }

    /// Builds an empty ring with `virtual_nodes` per node. 0 is an error.
    pub fn with_virtual_nodes(
        virtual_nodes: usize,
    ) -> Result<Self, ZeroVirtualNodes> {
        if virtual_nodes == 0 {
            return Err(ZeroVirtualNodes);
        }
        Ok(Self {
            virtual_nodes,
            members: Mutex::default(),
            snapshot: RwLock::default(),
        })
    }

    /// Returns the owner of `key`, or `None` if the ring is empty. O(log v).
    pub fn get_node(&self, key: &str) -> Option<String> {
        let target = position(key);
        let points = self.load_snapshot();
        // Binary search for the first point strictly after target.
        let index = points.partition_point(|point| point.position <= target);
        // Past the last point, wrap around to the first.
        let point = points.get(index).or(points.first())?;
        Some(point.node.to_string())
    }

    /// Atomically adds `node` unless it is a member. O(v log v), for the sort.
    pub fn add_node(&self, node: &str) {
        let mut members = self.members.lock().expect("no writer panicked");
        if members.insert(node.to_owned()) {
            let name: Arc<str> = Arc::from(node);
            self.update_snapshot(|points| {
                points.extend((0..self.virtual_nodes).map(|i| Point {
                    position: position(&format!("{node}#{i}")),
                    node: Arc::clone(&name),
                }));
                points.sort();
            });
        }
    }

    /// Atomically removes `node` if it is a member. O(v).
    pub fn remove_node(&self, node: &str) {
        let mut members = self.members.lock().expect("no writer panicked");
        if members.remove(node) {
            self.update_snapshot(|points| {
                points.retain(|point| &*point.node != node);
            });
        }
    }

    fn load_snapshot(&self) -> Arc<Vec<Point>> {
        Arc::clone(&self.snapshot.read().expect("no writer panicked"))
    }

    /// Applies `update` to a copy of the snapshot, and then publishes the copy.
    /// The caller must hold the `members` lock.
    fn update_snapshot(&self, update: impl FnOnce(&mut Vec<Point>)) {
        // `old` outlives the swap, so it is not freed under the write lock.
        let old = self.load_snapshot();
        let mut new = old.to_vec();
        update(&mut new);
        // The linearization point: readers see all of the update or none of it.
        *self.snapshot.write().expect("no writer panicked") = Arc::new(new);
    }
}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}
