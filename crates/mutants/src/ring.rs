//! Stage 3's API on the model, with a fault.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::{env, fmt, io};

use model::{LabelFormat, Point, Position, Ring, Rules};

use crate::fault::Fault;

/// The judge sets `KATA_JUDGE` to the same value for every ring, and answers a NUL byte on standard
/// error with the ring's id on standard input. Without the judge, the ring is correct.
static FAULT: LazyLock<Fault> = LazyLock::new(|| {
    if env::var_os("KATA_JUDGE").is_none() {
        return Fault::None;
    }
    io::stderr().write_all(&[0]).expect("the judge reads standard error");
    let id = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    Fault::from_id(&id).expect("standard input belongs to the judge, so a test must not read it")
});

static RING_COUNT: AtomicUsize = AtomicUsize::new(0);

/// The weights by which two mutants mark a node whose number of points is wrong.
const REMOVED_WEIGHT: u32 = 0;
const ADDED_WEIGHT: u32 = 2;

/// A ring with virtual nodes: a correct one, or a mutant.
pub struct ConsistentHash {
    ring: Ring,
    /// The members in order of arrival, with any repeats.
    arrivals: Vec<String>,
    initial_count: usize,
    lost_positions: Vec<Position>,
    unsorted_points: OnceLock<Vec<Point>>,
    cached_owners: Mutex<HashMap<String, String>>,
}

impl ConsistentHash {
    /// A ring of `nodes` with 150 virtual nodes each.
    pub fn new(nodes: &[&str]) -> Self {
        Self::from_rules(Rules::RING, nodes, None)
    }

    /// A ring on which each node has the points `"{node}#{i}"` for `i` in `0..virtual_nodes`.
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        Self::from_rules(Rules::RING, nodes, Some(virtual_nodes))
    }

    /// A ring with the same fault under other `rules`, for the mock round's second form.
    #[doc(hidden)]
    pub fn from_rules(rules: Rules, nodes: &[&str], virtual_nodes: Option<usize>) -> Self {
        let rules = apply_fault(rules);
        let virtual_nodes = virtual_nodes.unwrap_or(rules.virtual_nodes);
        let mut ring = Ring::new(Rules { virtual_nodes, ..rules });
        let arrivals: Vec<String> = nodes.iter().map(|node| get_stored_name(node)).collect();
        arrivals.iter().for_each(|node| ring.add_node(node));
        ConsistentHash::from_parts(ring, arrivals, nodes.len(), Vec::new())
    }

    /// Returns the owner of `key`, or `None` if the ring has no points.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let ring = &self.ring;
        let point = match *FAULT {
            Fault::Cached | Fault::StaleCache => return self.get_cached_owner(key),
            Fault::SplitsLabel => return ring.get_owner(key)?.split('#').next(),
            Fault::UnsortedAdd => self.search_unsorted(ring.hash_key(key))?,
            Fault::TieByArrival => match ring.find_tie_at(key) {
                Some(tie) => tie.into_iter().min_by_key(|point| self.get_arrival_index(point))?,
                None => return ring.get_owner(key),
            },
            Fault::TieRemovesBoth => *ring
                .iter_from(ring.hash_key(key))
                .find(|point| !self.lost_positions.contains(&point.position))?,
            _ => return ring.get_owner(key),
        };
        Some(ring.get_name(&point))
    }

    /// Makes `node` a member. Does nothing if it already is one.
    pub fn add_node(&mut self, node: &str) {
        let node = get_stored_name(node);
        if !self.arrivals.contains(&node) {
            let is_marked = matches!(*FAULT, Fault::DefaultCountOnAdd);
            self.ring.set_weight(&node, if is_marked { ADDED_WEIGHT } else { 1 });
        }
        self.arrivals.push(node);
        self.lost_positions.clear();
        self.unsorted_points.take();
        if !matches!(*FAULT, Fault::StaleCache) {
            self.cached_owners = Mutex::default();
        }
    }

    /// Removes `node`. Does nothing if it is not a member.
    pub fn remove_node(&mut self, node: &str) {
        let node = get_stored_name(node);
        let mut members = self.ring.weights().keys().cloned();
        let index = self.arrivals.iter().position(|name| *name == node);
        let removed_nodes: Vec<String> = match (*FAULT, index) {
            (Fault::RemovesByPrefix, _) => members.filter(|name| name.starts_with(&node)).collect(),
            (Fault::RemovesNeighbour, None) => {
                Vec::from_iter(members.clone().find(|name| *name > node).or(members.next()))
            }
            (_, None) => return,
            (Fault::CountsDuplicates, Some(index)) => {
                self.arrivals.remove(index);
                Vec::from_iter((!self.arrivals.contains(&node)).then_some(node))
            }
            _ => vec![node],
        };
        for node in removed_nodes {
            if let Fault::TieRemovesBoth = *FAULT {
                let ring = &self.ring;
                let ties = ring.points().windows(2).filter(|pair| {
                    pair[0].position == pair[1].position
                        && pair.iter().any(|point| ring.get_name(point) == node)
                });
                self.lost_positions.extend(ties.map(|pair| pair[0].position));
            }
            self.arrivals.retain(|name| *name != node);
            match *FAULT {
                Fault::KeepsFirstPoint => self.ring.set_weight(&node, REMOVED_WEIGHT),
                _ => self.ring.remove_node(&node),
            }
        }
        self.initial_count = self.initial_count.min(self.arrivals.len());
        self.unsorted_points.take();
        self.cached_owners = Mutex::default();
    }

    fn from_parts(
        ring: Ring,
        arrivals: Vec<String>,
        initial_count: usize,
        lost_positions: Vec<Position>,
    ) -> Self {
        let (unsorted_points, cached_owners) = Default::default();
        Self { ring, arrivals, initial_count, lost_positions, unsorted_points, cached_owners }
    }

    fn get_cached_owner(&self, key: &str) -> Option<&str> {
        let owner = self.ring.get_owner(key)?;
        let mut cached_owners = self.cached_owners.lock().expect("no lookup panics");
        // The cache is bounded, so that a long test uses no more memory on this ring.
        if cached_owners.len() < 100_000 && !cached_owners.contains_key(key) {
            cached_owners.insert(key.to_owned(), owner.to_owned());
        }
        let owner = cached_owners.get(key).map_or(owner, String::as_str);
        self.ring.weights().get_key_value(owner).map(|(name, _)| name.as_str())
    }

    fn get_arrival_index(&self, point: &Point) -> Option<usize> {
        self.arrivals.iter().position(|name| name == self.ring.get_name(point))
    }

    /// Searches the constructor's sorted points, followed by those of each added node.
    fn search_unsorted(&self, position: Position) -> Option<Point> {
        let points = self.unsorted_points.get_or_init(|| {
            let mut points = self.ring.points().to_vec();
            points.sort_by_cached_key(|point| {
                self.get_arrival_index(point).filter(|&index| index >= self.initial_count)
            });
            points
        });
        let index = points.partition_point(|point| point.position < position);
        points.get(index).or(points.first()).copied()
    }
}

impl Clone for ConsistentHash {
    fn clone(&self) -> Self {
        let (arrivals, lost_positions) = (self.arrivals.clone(), self.lost_positions.clone());
        ConsistentHash::from_parts(self.ring.clone(), arrivals, self.initial_count, lost_positions)
    }
}

/// Prints no field, since the fields would distinguish a mutant from a correct ring.
impl fmt::Debug for ConsistentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("ConsistentHash").finish_non_exhaustive()
    }
}

fn apply_fault(rules: Rules) -> Rules {
    let count_labels = match *FAULT {
        Fault::Rules(change_rules) => return change_rules(rules),
        Fault::HashPerRing => {
            // A salt stands in for a random seed, which would make a verdict unrepeatable.
            let salt = &"salt-0123456789abc"[..5 + RING_COUNT.fetch_add(1, Ordering::Relaxed) % 13];
            return Rules { label_format: LabelFormat::NodeFirst(salt), ..rules };
        }
        _ => |ring: &Ring, weight| match weight {
            REMOVED_WEIGHT => ring.rules().virtual_nodes.min(1),
            ADDED_WEIGHT => Rules::RING.virtual_nodes,
            _ => ring.rules().virtual_nodes,
        },
    };
    Rules { count_labels, ..rules }
}

fn get_stored_name(node: &str) -> String {
    if let Fault::FoldsCase = *FAULT { node.to_lowercase() } else { node.to_owned() }
}
