//! Names the mistake behind a wrong load or a wrong choice of node.

use judge::ConstructorKind;
use judge::MistakeId::*;
use worker::{Call, Response};

use super::scenarios::HOT_KEY;
use crate::diagnose::{self, Counterexample, Diagnosis};
use crate::model_state::RingState;

pub fn diagnose_loads(example: &Counterexample) -> Diagnosis {
    let Some(state) =
        example.setup.state.rings.values().next().filter(|_| !example.has_several_rings())
    else {
        return diagnose::diagnose_ring(example);
    };
    let has_function = |name| example.iter_setup().any(|call| call.function_name() == name);
    let has_requests = has_function("acquire") || has_function("release");
    let is_bounded = state.percent != ConstructorKind::UNBOUNDED
        && (has_requests || !state.ring.names().is_empty());
    let is_heavy = example.iter_calls().any(|call| call.iteration_count() > 0);
    let key = match example.call() {
        Call::Acquire(key) if is_bounded => key,
        Call::Load(_) => {
            let actual = example.actual();
            let is_negative = actual.as_invalid_result().is_some_and(|text| text.starts_with('-'));
            return Ok(
                ((actual.has_returned() || is_negative) && !is_heavy).then_some(LoadAccounting)
            );
        }
        Call::Release(_) => return Ok(example.actual().is_response().then_some(LoadAccounting)),
        Call::AcquireRepeatedly(..) => return Ok(None),
        _ => return diagnose::diagnose_ring(example),
    };
    let has_repeats = diagnose::has_repeated_member(example);
    if has_repeats && example.is_correct_on(example.setup.clone().query_loads())? {
        return diagnose::diagnose_duplicate(example);
    }
    let had_no_members =
        example.setup.to_sequence().steps.iter().any(|step| step.expected == Response::Nothing);
    let changes_total = has_repeats
        || had_no_members
        || has_function("release")
        || (has_requests && has_function("remove_node"));
    // A query of a load must not change the ring, as by inserting the node into a map.
    let is_correct_without_queries = || {
        let mut requests = example.to_requests();
        requests.retain(|request| !matches!(request.call, Call::Load(_)));
        example.is_correct_on_requests(&requests)
    };
    if example.actual().is_response()
        && (changes_total || (has_function("load") && is_correct_without_queries()?))
    {
        return Ok(Some(LoadAccounting));
    }
    if example.find_collision().is_some() {
        return diagnose::diagnose_tie(example);
    }
    diagnose_choice(example, state, key)
}

/// Names a wrong choice that another capacity, or a walk that stops at the end, explains.
fn diagnose_choice(example: &Counterexample, state: &RingState, key: &str) -> Diagnosis {
    let ring = &state.ring;
    let Response::Node(expected) = example.expected() else { return Ok(None) };
    let position = ring.hash_key(key);
    let crosses_zero = ring.points()[ring.find_index(position)..]
        .iter()
        .all(|point| ring.get_name(point) != expected);
    let is_near = ring.iter_from(position).take(16).any(|point| ring.get_name(point) == expected);
    if crosses_zero
        && is_near
        && example.is_correct_on(
            example.start_experiment().build_bounded_ring(3, 100).send_requests(HOT_KEY, 6),
        )?
    {
        return Ok(Some(NoWrap));
    }
    let nodes = ring.rank_nodes(key, usize::MAX);
    let select_node = |capacity| nodes.iter().copied().find(|node| state.get_load(node) < capacity);
    // A key's owner reaches its capacity first, so a wrong capacity shows in whether it is chosen.
    let is_explained = match example.actual().as_node() {
        Some(actual) => {
            [actual, expected].contains(&nodes[0])
                && select_node(state.get_load(actual) + 1) == Some(actual)
        }
        // The capacity's product overflows, if the same calls pass with a smaller `percent`.
        None if state.percent > ConstructorKind::UNBOUNDED => {
            let mut requests = example.to_requests();
            if let Call::NewWithPercent(_, percent) = &mut requests[0].call {
                *percent = ConstructorKind::UNBOUNDED;
            }
            example.is_correct_on_requests(&requests)?
        }
        None if nodes.iter().any(|node| state.get_load(node) < state.get_load(expected)) => false,
        // With too low a capacity every node is full. But a walk that ends early looks the same.
        None => {
            let probe = example.run_probe(
                example.start_experiment().build_bounded_ring(6, 290).send_requests(HOT_KEY, 12),
            )?;
            let owner = probe.ring.get_owner(HOT_KEY);
            probe.lookups.iter().any(|lookup| {
                (lookup.actual.as_deref() == owner) != (lookup.expected.as_deref() == owner)
            })
        }
    };
    Ok(is_explained.then_some(Capacity))
}
