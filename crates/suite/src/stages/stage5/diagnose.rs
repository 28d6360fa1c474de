//! Names the mistake behind a wrong use of weights.

use std::io;

use judge::MistakeId::*;
use model::{Ring, Rules};
use worker::Call;

use crate::diagnose::{self, Counterexample, Diagnosis, Placement};
use crate::stages::stage4::diagnose::diagnose_replicas;

pub fn diagnose_weights(example: &Counterexample) -> Diagnosis {
    let has_weights = example.iter_calls().any(|call| matches!(call, Call::AddWeightedNode(..)));
    let has_lookups = example.iter_setup().any(|call| call.key().is_some());
    if !has_weights || has_lookups || example.has_several_rings() {
        return diagnose_replicas(example);
    }
    if example.find_collision().is_some() {
        return diagnose::diagnose_tie(example);
    }
    let is_drained = |node: &str| example.ring.weights().get(node) == Some(&0);
    let adds_drained_node =
        matches!(example.iter_setup().next_back(), Some(Call::AddNode(node)) if is_drained(node));
    if example.list_actual_nodes().into_iter().any(is_drained) && !adds_drained_node {
        return Ok(Some(DrainedNode));
    }
    // Setting a member's weight repeats its name on purpose.
    let is_plausible = |mistake: &_| *mistake != DuplicateMember;
    if !example.actual().has_returned() {
        return Ok(diagnose_replicas(example)?.filter(is_plausible));
    }
    if let Placement::Wrong(mistake) = analyze_initial_weights(example)? {
        return Ok(mistake);
    }
    if !example.list_removed_nodes().is_empty() {
        return Ok(diagnose::diagnose_history(example)?.filter(is_plausible));
    }
    if diagnose::has_repeated_member(example)
        && (adds_drained_node || matches!(example.call(), Call::GetNode(_)))
    {
        return Ok(Some(if diagnose::has_overlapping_name(example) {
            RemovesTooMuch
        } else {
            Reweight
        }));
    }
    Ok(diagnose_replicas(example)?.filter(is_plausible))
}

/// Probes nodes whose weight is set only once.
fn analyze_initial_weights(example: &Counterexample) -> io::Result<Placement> {
    let rules = example.oracle.rules();
    let mut experiment = example.start_experiment();
    experiment
        .build_empty_ring(3)
        .set_weight("c", 4)
        .set_weight("a", 2)
        .set_weight("b", 3)
        .set_weight("d", 1);
    let probe = example.probe_ordinary_keys(&experiment)?;
    if probe.is_correct() {
        return Ok(Placement::Correct);
    }
    // A node owns the keys that equal its labels, so looking them up counts its points.
    let mut observed = Ring::new(Rules { virtual_nodes: 1, ..rules });
    for node in ["a", "b", "c", "d"] {
        let mut labels = experiment.clone();
        (0..60).for_each(|index| _ = labels.look_up(&rules.format_label(node, index)));
        let lookups = example.run_probe(&labels)?.lookups;
        let point_count =
            lookups.iter().take_while(|lookup| lookup.actual.as_deref() == Some(node)).count();
        observed.set_weight(node, point_count as u32);
    }
    let matches_observed = |lookup: &diagnose::Lookup| {
        lookup.actual.is_some() && lookup.actual.as_deref() == observed.get_owner(&lookup.key)
    };
    // A search that reaches few of the points also makes the other nodes appear to have none.
    let has_several_owners = observed.weights().values().filter(|&&count| count > 0).count() > 2;
    Ok(
        if probe
            .matches_rules(Rules { count_labels: |ring, _| ring.rules().virtual_nodes, ..rules })
        {
            Placement::Wrong(Some(WeightIgnored))
        } else if has_several_owners && probe.lookups.iter().all(matches_observed) {
            Placement::Wrong(Some(PointCount))
        } else if observed.weights()["c"] < 12 && probe.probe_densely()?.has_similar_arc_count() {
            // The extra points exist, under other labels.
            Placement::Wrong(Some(LabelFormat))
        } else {
            diagnose::analyze_placement(example, &probe)?
        },
    )
}
