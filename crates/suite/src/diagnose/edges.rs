//! Mistakes in edge cases: no points, the end of the ring, exact matches and collisions.

use judge::MistakeId::*;
use worker::{Call, Response};

use super::counterexample::{Counterexample, Diagnosis};
use crate::builder::SequenceBuilder;

/// The attempt fails with no points, and not once the same example has some.
pub fn diagnose_empty_ring(example: &Counterexample) -> Diagnosis {
    let ring = SequenceBuilder::from_requests(example.oracle, &example.to_requests()).get_ring();
    let was_empty = !example.call().is_constructor() && example.ring.get_owner("key").is_none();
    if (ring.get_owner("key").is_some() && !was_empty) || *example.actual() == Response::Rejected {
        return Ok(None);
    }
    if example.actual().has_returned() {
        // A member that owns keys with 0 virtual nodes has been given points.
        let has_points = example.list_actual_nodes().iter().any(|node| ring.has_member(node));
        return Ok(Some(if has_points { PointCount } else { EmptyRing }));
    }
    let probe = example.run_probe(&example.add_points())?;
    let has_returned = probe.iter_steps().all(|(_, actual)| actual.has_returned());
    Ok(has_returned.then_some(EmptyRing))
}

/// Keys past the last point fail, and no others do.
pub fn diagnose_wrap(example: &Counterexample) -> Diagnosis {
    let ring = &example.ring;
    if !example.call().key().is_some_and(|key| ring.is_wrapping(key)) {
        return Ok(None);
    }
    let last_key = example.oracle.keys.last();
    let is_only_this_key = ring.is_wrapping(last_key)
        && example.is_correct_on(example.setup.clone().look_up(last_key))?;
    let mut control = example.setup.clone();
    control.look_up_before(ring.points()[0].position).sample_keys(20);
    Ok((!is_only_this_key && example.is_correct_on(&control)?).then_some(NoWrap))
}

/// A key exactly on a point fails, and keys near it do not.
pub fn diagnose_boundary(example: &Counterexample) -> Diagnosis {
    let ring = &example.ring;
    // On a huge ring, a key on a point may be the only one to show that the point is missing.
    let key =
        example.call().key().filter(|key| ring.is_on_point(key) && ring.point_count() <= 10_000);
    let Some(key) = key else { return Ok(None) };
    if !example
        .is_correct_on(example.setup.clone().look_up_before(ring.hash_key(key)).sample_keys(20))?
    {
        return Ok(None);
    }
    // Where a key belongs to the point strictly after it, a key on the last point must wrap.
    let mut control = example.start_experiment();
    control.build_ring(&["a", "b", "c"], 1).look_up_point(1);
    let is_wrap = ring.is_wrapping(key) && example.is_correct_on(&control)?;
    Ok(Some(if is_wrap { NoWrap } else { Boundary }))
}

/// The example has a collision, and the shrinker could not rename the nodes involved.
pub fn diagnose_tie(example: &Counterexample) -> Diagnosis {
    if example.find_collision().is_none() {
        return Ok(None);
    }
    let ring = &example.ring;
    let key = example.call().key().filter(|_| !matches!(example.call(), Call::GetNodes(..)));
    let is_still_tied = key.is_none_or(|key| ring.find_tie_at(key).is_some());
    if !example.list_removed_nodes().is_empty()
        || !is_still_tied
        || !example.actual().has_returned()
    {
        return Ok(Some(TieLost));
    }
    let is_lost = match (example.expected(), example.list_actual_nodes().as_slice(), key) {
        (Response::Node(_), [actual], Some(key)) => {
            let points: Vec<_> = ring.iter_from(ring.hash_key(key)).take(3).collect();
            let is_tied = points.iter().any(|point| {
                point.position == points[0].position && ring.get_name(point) == *actual
            });
            // If both points are still there, the correct owner takes over from the wrong one.
            !is_tied
                || !example.is_correct_on(example.setup.clone().remove_node(actual).look_up(key))?
        }
        (Response::Nodes(expected), actual, _) => actual.len() < expected.len(),
        _ => false,
    };
    Ok(Some(if is_lost { TieLost } else { TieOrder }))
}
