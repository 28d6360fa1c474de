//! The walk to a key's replicas. It is not in the model, which stage 11's hand-out contains.

use model::{Point, Ring};

pub fn rank_clockwise<'a>(ring: &'a Ring, key: &str, count: usize) -> Vec<&'a str> {
    // The model is optimised, and most calls request a single node.
    if count == 1 {
        return ring.rank_successor(key, count);
    }
    take_distinct(ring, ring.iter_from(ring.hash_key(key)), count)
}

pub fn rank_counter_clockwise<'a>(ring: &'a Ring, key: &str, count: usize) -> Vec<&'a str> {
    take_distinct(ring, ring.iter_from(ring.hash_key(key)).rev(), count)
}

/// Returns the first `count` distinct nodes of `points`.
pub fn take_distinct<'a, 'b>(
    ring: &'a Ring,
    points: impl Iterator<Item = &'b Point>,
    count: usize,
) -> Vec<&'a str> {
    let mut is_seen = vec![false; ring.names().len()];
    let distinct = points.filter(|point| !std::mem::replace(&mut is_seen[point.node], true));
    distinct.take(count.min(ring.names().len())).map(|point| ring.get_name(point)).collect()
}
