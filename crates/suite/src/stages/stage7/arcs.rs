//! The expected moves and shares: splits the ring at every point, and finds each range's owner.

use model::{Point, Position, Ring};
use worker::Move;

pub const POSITION_COUNT: u64 = 1 << 32;

pub fn compute_shares(ring: &Ring) -> Vec<(String, u64)> {
    let mut shares: Vec<_> = ring.names().iter().map(|node| (node.clone(), 0)).collect();
    for (start, end) in split_ring(iter_positions(ring)) {
        if let Some(point) = find_successor(ring, end) {
            shares[point.node].1 += u64::from(end - start) + 1;
        }
    }
    shares
}

pub fn compute_moves(before: &Ring, after: &Ring) -> Vec<Move> {
    let changed = split_ring(iter_positions(before).chain(iter_positions(after)))
        .into_iter()
        .filter_map(|(start, end)| {
            let (from, to) = (find_owner(before, end)?, find_owner(after, end)?);
            (from != to).then(|| Move { start, end, from: from.to_owned(), to: to.to_owned() })
        });
    merge_moves(changed.collect())
}

pub fn merge_moves(mut moves: Vec<Move>) -> Vec<Move> {
    moves.dedup_by(|next, last| {
        let is_adjacent = last.end.checked_add(1) == Some(next.start)
            && (&last.from, &last.to) == (&next.from, &next.to);
        if is_adjacent {
            last.end = next.end;
        }
        is_adjacent
    });
    moves
}

/// Returns the whole ring as inclusive ranges that end at these positions and at `u32::MAX`.
pub fn split_ring(ends: impl Iterator<Item = u32>) -> Vec<(u32, u32)> {
    let mut ends: Vec<u32> = ends.chain([u32::MAX]).collect();
    ends.sort_unstable();
    ends.dedup();
    let starts = [0].into_iter().chain(ends.iter().map(|end| end.wrapping_add(1)));
    starts.zip(ends.iter().copied()).collect()
}

pub fn iter_positions(ring: &Ring) -> impl Iterator<Item = u32> {
    ring.points().iter().map(|point| point.position.to_u32())
}

fn find_owner(ring: &Ring, position: u32) -> Option<&str> {
    find_successor(ring, position).map(|point| ring.get_name(point))
}

fn find_successor(ring: &Ring, position: u32) -> Option<&Point> {
    ring.iter_from(Position::from_u32(position)).next()
}
