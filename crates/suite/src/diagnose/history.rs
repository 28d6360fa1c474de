//! Mistakes that the calls and names left in a shrunk example point to.

use std::collections::HashSet;
use std::io;

use judge::MistakeId::*;
use worker::{Call, Request};

use super::counterexample::{Counterexample, Diagnosis};
use super::edges::diagnose_tie;
use super::placement::classify_ring_shape;
use crate::checks::placement::UTF16_PAIR;
use crate::exemption::{MAX_ORDINARY_LENGTH, is_edge_case_text};
use crate::keys::LETTERS;

pub fn diagnose_history(example: &Counterexample) -> Diagnosis {
    if let cause @ Some(_) = example.apply_rules(&[diagnose_stale_cache, diagnose_duplicate])? {
        return Ok(cause);
    }
    let removed = example.list_removed_nodes();
    let is_removed =
        |node: &&str| removed.iter().any(|name| name == node) && !example.ring.has_member(node);
    let returns_removed_node = example.list_actual_nodes().iter().any(is_removed);
    Ok(if example.find_collision().is_some() {
        if returns_removed_node { Some(StalePoints) } else { diagnose_tie(example)? }
    } else if has_overlapping_name(example) && !returns_removed_node {
        Some(RemovesTooMuch)
    } else if has_edge_case_text(example) && example.actual().has_returned() {
        Some(NameMangled)
    } else {
        returns_removed_node.then_some(StalePoints)
    })
}

/// The example has a lookup before a change, and passes without that lookup.
pub fn diagnose_stale_cache(example: &Counterexample) -> Diagnosis {
    if !example.iter_setup().skip_while(|call| !call.is_query()).any(Call::is_membership_change) {
        return Ok(None);
    }
    let mut requests = example.to_requests();
    let last = requests.pop();
    requests.retain(|request| !request.call.is_query());
    requests.extend(last);
    Ok(example.is_correct_on_requests(&requests)?.then_some(StaleCache))
}

/// The example adds a node twice, and passes without the duplicates.
pub fn diagnose_duplicate(example: &Counterexample) -> Diagnosis {
    let is_confirmed = has_repeated_member(example)
        && example.is_correct_on_requests(&remove_repeats(example.to_requests()))?;
    Ok(is_confirmed.then_some(DuplicateMember))
}

pub fn has_repeated_member(example: &Counterexample) -> bool {
    remove_repeats(example.to_requests()) != example.to_requests()
}

/// Removes each mention of a node that is already a member.
fn remove_repeats(mut requests: Vec<Request>) -> Vec<Request> {
    let mut members = HashSet::new();
    requests.retain_mut(|Request { ring, call }| {
        match call {
            Call::New(nodes)
            | Call::WithVirtualNodes(nodes, _)
            | Call::NewWithPercent(nodes, _) => {
                members.retain(|(index, _)| index != ring);
                nodes.retain(|node| members.insert((*ring, node.clone())));
            }
            Call::AddNode(node) | Call::AddWeightedNode(node, _) => {
                return members.insert((*ring, node.clone()));
            }
            Call::RemoveNode(node) => _ = members.remove(&(*ring, node.clone())),
            _ => {}
        }
        true
    });
    requests
}

/// Returns true if a removed or reweighted name contains another name, or the reverse.
pub fn has_overlapping_name(example: &Counterexample) -> bool {
    let normalize = |name: &str| name.trim().to_lowercase();
    let overlaps =
        |a: &str, b: &str| normalize(a) != normalize(b) && (a.contains(b) || b.contains(a));
    let changes = example
        .iter_setup()
        .filter(|call| matches!(call, Call::RemoveNode(_) | Call::AddWeightedNode(..)));
    changes
        .flat_map(Call::nodes)
        .any(|changed| example.list_names().iter().any(|name| overlaps(&changed, name)))
}

/// Returns true if the shrinker could not replace a name or the key by an ordinary one.
fn has_edge_case_text(example: &Counterexample) -> bool {
    let mut texts = example.list_names();
    // Both of these are needed only by an attempt that sorts names as UTF-16.
    if UTF16_PAIR.iter().all(|name| texts.iter().any(|text| text == name)) {
        texts.clear();
    }
    texts.extend(
        example.call().key().filter(|key| !example.ring.is_on_point(key)).map(str::to_owned),
    );
    // A long text may have been truncated by itself, or only as part of a label.
    // `__proto__` fails as a key of a JavaScript object, which does not change the name.
    texts.iter().any(|text| is_edge_case_text(text) && text != "__proto__")
        && texts.iter().all(|text| text.len() <= MAX_ORDINARY_LENGTH)
}

/// Diagnoses what a removal does to the remaining nodes.
pub fn diagnose_removal(example: &Counterexample) -> Diagnosis {
    let Some(removed) = example.list_removed_nodes().pop() else { return Ok(None) };
    if !example.list_ring_states().iter().any(|ring| ring.has_member(&removed)) {
        return Ok(Some(RemovesTooMuch));
    }
    if example.ring.point_count() > 0 && is_swap_removal(example)? {
        return Ok(Some(Unsorted));
    }
    let probe = example
        .run_probe(example.start_experiment().build_ring(&LETTERS[..5], None).remove_node("b"))?;
    let probe = probe.probe_densely()?;
    let mut survivors = probe.ring.clone();
    for node in probe.ring.names() {
        if probe.lookups.iter().all(|lookup| lookup.actual.as_ref() != Some(node)) {
            survivors.remove_node(node);
        }
    }
    if !probe.is_correct()
        && probe
            .lookups
            .iter()
            .all(|lookup| lookup.actual.as_deref() == survivors.get_owner(&lookup.key))
    {
        return Ok(Some(RemovesTooMuch));
    }
    let is_scrambled =
        probe.ring.point_count() > 8 && probe.get_error_rate() > 0.1 && !probe.is_permuted();
    Ok((is_scrambled && classify_ring_shape(&probe)? == Some(Unsorted)).then_some(Unsorted))
}

/// A `swap_remove` preserves the order only when it removes one of the last two points.
fn is_swap_removal(example: &Counterexample) -> io::Result<bool> {
    let mut experiment = example.start_experiment();
    let ring = experiment.build_ring(&LETTERS, 1).get_ring();
    let remove_point = |index: usize| {
        let node = ring.get_name(&ring.points()[index]);
        example.run_probe(experiment.clone().remove_node(node))?.probe_densely()
    };
    // If only the names were swapped, the positions are still in order.
    let is_out_of_order = |index| remove_point(index).map(|probe| !probe.is_permuted());
    Ok(ring.point_count() == LETTERS.len()
        && remove_point(7)?.is_correct()
        && remove_point(6)?.is_correct()
        && (is_out_of_order(0)? || is_out_of_order(3)?))
}
