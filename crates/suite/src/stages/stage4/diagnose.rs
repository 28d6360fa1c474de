//! Names the mistake behind a wrong list of replicas.

use judge::CallResult;
use judge::MistakeId::*;
use model::Rules;
use worker::{Call, Response};

use crate::diagnose::{self, Counterexample, Diagnosis, ProbeResults};
use crate::exemption::is_walk_wrapping;
use crate::keys::LETTERS;
use crate::walk;

pub fn diagnose_replicas(example: &Counterexample) -> Diagnosis {
    let Call::GetNodes(key, count) = example.call() else {
        return diagnose::diagnose_ring(example);
    };
    let available_count = example.ring.rank_nodes(key, usize::MAX).len();
    let cause = match example.actual().is_response() {
        true if available_count == 0 => {
            example.apply_rules(&[diagnose::diagnose_history, diagnose::diagnose_empty_ring])?
        }
        true => diagnose::diagnose_history(example)?,
        false => diagnose::diagnose_duplicate(example)?,
    };
    if cause.is_some() {
        return Ok(cause);
    }
    let actual = example.list_actual_nodes();
    let has_repeats = actual.iter().enumerate().any(|(index, node)| actual[..index].contains(node));
    let is_permuted = matches!(example.expected(), Response::Nodes(expected) if is_permutation(expected, example.actual()));
    // A fault that needs a large ring is one of size, whatever the count.
    let is_edge_count =
        (*count == 0 || *count > available_count) && example.ring.point_count() < 1_000;
    if is_edge_count
        && !is_permuted
        && example.is_correct_on_call(Call::GetNodes(key.clone(), available_count))?
    {
        return Ok(Some(if has_repeats && example.get_virtual_nodes() != Some(1) {
            ReplicaRepeats
        } else {
            ReplicaCount
        }));
    }
    if has_repeats || !example.actual().is_response() {
        return Ok(has_repeats.then_some(ReplicaRepeats));
    }
    diagnose_walk(example, key, is_permuted)
}

/// Compares a simple ring's replicas with the walks that people write by mistake.
fn diagnose_walk(example: &Counterexample, key: &str, is_permuted: bool) -> Diagnosis {
    let probe_count = |count| {
        example.run_probe(
            example.start_experiment().build_ring(&LETTERS[..5], 3).sample_replicas(count),
        )
    };
    let (three, five) = (probe_count(3)?, probe_count(5)?);
    if three.is_correct() && five.is_correct() {
        let is_short = matches!(example.expected(), Response::Nodes(nodes) if nodes.len() != example.list_actual_nodes().len());
        let cause = match example.ring.is_on_point(key) {
            true => (!is_short).then_some(Boundary),
            false => is_permuted.then_some(ReplicaOrder),
        };
        return Ok(diagnose::diagnose_wrap(example)?.or(cause));
    }
    let matches_walk =
        |rank_nodes| three.matches_rules(Rules { rank_nodes, ..example.oracle.rules() });
    let (triples, quintuples) = (list_results(&three), list_results(&five));
    let has_all_nodes = |nodes: &&Vec<String>| {
        nodes.len() == 5 && five.ring.names().iter().all(|node| nodes.contains(node))
    };
    Ok(if matches_walk(walk::rank_counter_clockwise) {
        Some(CounterClockwise)
    } else if matches_walk(|ring, key, count| {
        walk::take_distinct(ring, ring.iter_from(ring.hash_key(key)).take(count), count)
    }) {
        Some(ReplicaRepeats)
    } else if fails_only_on_wrap(&five) && (three.is_correct() || fails_only_on_wrap(&three)) {
        Some(NoWrap)
    } else if triples.len() + quintuples.len() < three.lookups.len() + five.lookups.len() {
        None
    } else if triples.iter().all(|nodes| nodes.len() != 3)
        || (three.is_correct() && quintuples.iter().all(|nodes| nodes.len() != 5))
    {
        Some(ReplicaCount)
    } else {
        let has_correct_nodes = three.iter_steps().all(|(step, actual)| match &step.expected {
            Response::Nodes(expected) => is_permutation(expected, actual),
            expected => actual == expected,
        });
        (quintuples.iter().all(has_all_nodes)
            && (has_correct_nodes || probe_count(1)?.is_correct()))
        .then_some(ReplicaOrder)
    })
}

fn list_results<'a>(probe: &'a ProbeResults) -> Vec<&'a Vec<String>> {
    let results = probe.iter_steps().filter_map(|(_, actual)| match actual {
        CallResult::Response(Response::Nodes(nodes)) => Some(nodes),
        _ => None,
    });
    results.collect()
}

/// Returns true if some walks fail, and all of those should cross zero.
fn fails_only_on_wrap(probe: &ProbeResults) -> bool {
    let mut failures = probe.iter_steps().filter(|(step, actual)| **actual != step.expected);
    !probe.is_correct()
        && probe.ring.point_count() > 0
        && failures.all(|(step, _)| matches!(&step.request.call, Call::GetNodes(key, count) if is_walk_wrapping(&probe.ring, key, *count)))
}

fn is_permutation(expected: &[String], actual: &CallResult) -> bool {
    matches!(actual, CallResult::Response(Response::Nodes(actual))
        if actual.len() == expected.len() && expected.iter().all(|node| actual.contains(node)))
}
