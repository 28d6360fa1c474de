//! Names the mistake behind a wrong migration, by where on the ring it is wrong.

use std::io;

use judge::CallResult;
use judge::MistakeId::{self, *};
use model::Ring;
use worker::{Call, Move, Response};

use super::arcs;
use crate::builder::SequenceBuilder;
use crate::diagnose::{self, Counterexample, Diagnosis};
use crate::keys::LETTERS;

pub fn diagnose_migration(example: &Counterexample) -> Diagnosis {
    if !matches!(example.call(), Call::Migration(_) | Call::Ownership) {
        return diagnose::diagnose_ring(example);
    }
    let (expected, actual) = (example.expected(), example.actual());
    if !actual.is_response() {
        return Ok(None);
    }
    if let (Some(text), Response::Shares(shares)) = (actual.as_invalid_result(), expected) {
        // No response can hold a negative share. Only the first point's arc crosses zero.
        let first_owner = example.ring.points().first().map(|point| example.ring.get_name(point));
        let is_explained = |(node, share): &(String, u64)| {
            text.contains(&share.to_string()) != (Some(node.as_str()) == first_owner)
        };
        return Ok((text.contains(" -") && shares.iter().all(is_explained)).then_some(WrapArc));
    }
    if let cause @ Some(_) = diagnose::diagnose_stale_cache(example)? {
        return Ok(cause);
    }
    // On a ring of one or two points every arc is a special case, so simple rings come first.
    let mistakes = classify_on_simple_rings(example)?;
    if let Some(&first) = mistakes.first() {
        return Ok(first.filter(|_| mistakes.iter().all(|mistake| *mistake == first)));
    }
    let has_point_count =
        |count| example.setup.state.rings.values().any(|state| state.ring.point_count() == count);
    // The shrinker leaves a tiny ring for any fault, so its size is a cause only by experiment.
    let is_size_the_cause = (has_point_count(0) || has_point_count(1))
        && example.is_correct_on(&example.add_points())?;
    if is_size_the_cause && has_point_count(0) {
        let omits_idle_members = *actual == Response::Shares(Vec::new());
        return Ok((!omits_idle_members).then_some(EmptyRing));
    }
    if example.find_collision().is_some() {
        return Ok(is_well_formed(expected, actual).then_some(TieOrder));
    }
    let ends = list_positions(&example.setup);
    let cause = diagnose::diagnose_history(example)?;
    if cause != Some(NameMangled)
        && (ends.contains(&0) || ends.contains(&u32::MAX) || is_size_the_cause)
    {
        let is_whole_ring =
            actual.has_returned() || ends.len() > 1 || *example.call() == Call::Ownership;
        return Ok(classify_moves(&ends, expected, actual).or(is_whole_ring.then_some(WrapArc)));
    }
    Ok(cause.or_else(|| classify_moves(&ends, expected, actual)))
}

fn list_positions(builder: &SequenceBuilder) -> Vec<u32> {
    builder.state.rings.values().flat_map(|state| arcs::iter_positions(&state.ring)).collect()
}

/// Classifies each wrong result on some rings with no special case in them.
fn classify_on_simple_rings(example: &Counterexample) -> io::Result<Vec<Option<MistakeId>>> {
    let pairs: [(&[&str], &[&str]); 3] = [
        (&LETTERS[..3], &LETTERS[2..6]),
        (&LETTERS[2..6], &LETTERS[..3]),
        (&["a", "b", "e", "f"], &["c", "d"]),
    ];
    let mut mistakes = Vec::new();
    for (before, after) in pairs {
        let mut experiment = example.start_experiment();
        match example.call() {
            Call::Ownership => experiment.build_ring(before, 4).push_call(Call::Ownership),
            _ => experiment.plan_migration((before, 4), (after, 4)),
        };
        let Some(mismatch) = example.find_mismatch(&experiment)? else { continue };
        mistakes.push(match (&mismatch.expected, &mismatch.actual) {
            (Response::Shares(expected), CallResult::Response(Response::Shares(actual))) => {
                classify_shares(&experiment.get_ring(), expected, actual)
            }
            (expected, actual) => classify_moves(&list_positions(&experiment), expected, actual),
        });
    }
    Ok(mistakes)
}

fn classify_moves(ends: &[u32], expected: &Response, actual: &CallResult) -> Option<MistakeId> {
    let (Response::Moves(expected), CallResult::Response(Response::Moves(actual))) =
        (expected, actual)
    else {
        return None;
    };
    if arcs::merge_moves(actual.clone()) == *expected {
        return Some(Unmerged);
    }
    let (first, last) = (*ends.iter().min()?, *ends.iter().max()?);
    if actual.iter().any(|range| range.start > last && range.end < range.start)
        || is_rotation(actual, expected)
    {
        return Some(WrapArc);
    }
    let cuts =
        expected.iter().chain(actual).flat_map(|range| [range.start.wrapping_sub(1), range.end]);
    let mut differences = arcs::split_ring(cuts.chain([first, last]));
    differences
        .retain(|&(start, _)| list_owners_at(expected, start) != list_owners_at(actual, start));
    if differences.is_empty() {
        None
    } else if differences.iter().all(|&(start, end)| start == end && start != 0 && end != u32::MAX)
    {
        Some(ArcBounds)
    } else if differences.iter().all(|&(start, end)| end <= first || start > last) {
        Some(WrapArc)
    } else {
        differences.iter().all(|(start, end)| start == end).then_some(ArcBounds)
    }
}

/// Returns true if the moves are correct, but one half of the arc across zero is at the wrong end.
fn is_rotation(actual: &[Move], expected: &[Move]) -> bool {
    let is_moved_to_front = |list: &[Move], other: &[Move]| {
        list.len() > 1 && list.last() == other.first() && list[..list.len() - 1] == other[1..]
    };
    actual.len() == expected.len()
        && (is_moved_to_front(actual, expected) || is_moved_to_front(expected, actual))
}

fn list_owners_at(moves: &[Move], position: u32) -> Vec<(&str, &str)> {
    let covering = moves.iter().filter(|range| (range.start..=range.end).contains(&position));
    covering.map(|range| (range.from.as_str(), range.to.as_str())).collect()
}

fn classify_shares(
    ring: &Ring,
    expected: &[(String, u64)],
    actual: &[(String, u64)],
) -> Option<MistakeId> {
    if !expected.iter().map(|(node, _)| node).eq(actual.iter().map(|(node, _)| node)) {
        return None;
    }
    let differences: Vec<_> =
        expected.iter().zip(actual).filter(|(expected, actual)| expected != actual).collect();
    let at_zero = [ring.points().first()?, ring.points().last()?].map(|point| ring.get_name(point));
    if differences.iter().all(|((node, _), _)| at_zero.contains(&node.as_str()))
        && differences.len() < expected.len()
    {
        return Some(WrapArc);
    }
    differences
        .iter()
        .all(|(expected, actual)| expected.1.abs_diff(actual.1) <= ring.point_count() as u64)
        .then_some(ArcBounds)
}

/// Returns true if `actual` could be correct for some ring, so that only its owners are wrong.
fn is_well_formed(expected: &Response, actual: &CallResult) -> bool {
    match (expected, actual) {
        (Response::Shares(expected), CallResult::Response(Response::Shares(shares))) => {
            let total: u128 = shares.iter().map(|(_, share)| u128::from(*share)).sum();
            shares.len() == expected.len() && total == arcs::POSITION_COUNT.into()
        }
        (_, CallResult::Response(Response::Moves(moves))) => {
            let is_ascending = moves.windows(2).all(|pair| pair[0].end < pair[1].start);
            is_ascending
                && moves.iter().all(|range| range.start <= range.end)
                && arcs::merge_moves(moves.clone()) == *moves
        }
        _ => false,
    }
}
