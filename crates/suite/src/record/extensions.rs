//! Diagnostic cases for the functions that only some stages have.

use std::ops::Range;

use judge::Evidence::*;
use judge::MistakeId::*;
use judge::create_key;
use model::Rules;
use worker::{Call, Move, Response};

use super::case_list::CaseList;
use super::ring::list_variants;
use crate::builder::SequenceBuilder;
use crate::diagnose::Variant;
use crate::exemption::is_walk_wrapping;
use crate::keys::LETTERS;

/// `position` and `successor`
pub fn add_function_cases(cases: &mut CaseList) {
    let variants = &list_variants(cases);
    cases
        .add_case(|builder| {
            (0..20).for_each(|index| _ = builder.push_call(Call::Position(create_key(index))))
        })
        .with_variants(variants)
        .with_cause(UnstableHash, Unstable)
        .with_cause(WrongHash, Returned);

    let search = |run_length: usize, targets: &'static [u32]| {
        move |builder: &mut SequenceBuilder| {
            for &target in targets {
                let runs = [10, 20, 30, 40, 50].map(|value| (value, run_length));
                builder.push_call(Call::Successor(runs.to_vec(), target));
            }
        }
    };
    let previous_indices = judge::compute_digest(&[0, 1, 2, 3].map(Response::Number));
    cases
        .add_case(search(1, &[15, 25, 35, 45]))
        .with_cause(CounterClockwise, Digest(previous_indices));
    cases.add_case(search(1, &[10, 20, 30, 40, 50])).with_cause(Boundary, Returned);
    cases.add_case(search(1, &[99])).with_cause(NoWrap, Any);
    cases.add_case(search(0, &[99])).with_cause(EmptyRing, Any);
    cases.add_case(search(3, &[10, 15, 20, 30, 40, 50])).with_cause(TieOrder, Returned);
}

/// `get_nodes`
pub fn add_replica_cases(cases: &mut CaseList) {
    let variants = &list_variants(cases);
    let look_up_replicas = |virtual_nodes: usize, counts: &'static [usize], is_wrapping: bool| {
        move |builder: &mut SequenceBuilder| {
            let ring = builder.build_ring(&LETTERS[..5], virtual_nodes).get_ring();
            for (key, &count) in builder.oracle.keys.sample_evenly(60).zip(counts.iter().cycle()) {
                let has_points = !ring.points().is_empty();
                if (has_points && is_walk_wrapping(&ring, key, count.min(5))) == is_wrapping {
                    builder.push_call(Call::GetNodes(key.to_owned(), count));
                }
            }
        }
    };
    for (counts, is_wrapping) in
        [(&[1, 2, 3][..], false), (&[2, 3], true), (&[5], true), (&[5], false)]
    {
        let case = cases.add_case(look_up_replicas(1, counts, is_wrapping));
        if is_wrapping && counts[0] < 5 {
            case.with_cause(NoWrap, Any);
        }
        case.with_variants(variants)
            .with_cause(ReplicaCount, Shorter)
            .with_cause(ReplicaCount, Longer);
        case.with_cause(ReplicaOrder, Returned);
    }
    if cases.suite.api.constructor.has_virtual_nodes() {
        cases.add_case(look_up_replicas(8, &[2, 3, 4], false)).with_cause(ReplicaRepeats, Returned);
    }
    for count in [0, 4, usize::MAX, usize::MAX / 2 + 1] {
        cases
            .add_case(|builder| {
                _ = builder.build_ring(&LETTERS[..3], 2).look_up_replicas("k1", count)
            })
            .with_cause(ReplicaCount, Shorter)
            .with_cause(ReplicaCount, Longer)
            .with_cause(ReplicaOrder, Returned)
            .with_cause(ReplicaCount, Any);
    }
    cases
        .add_case(|builder| {
            _ = builder
                .build_empty_ring(None)
                .look_up_replicas("k1", 2)
                .build_ring(&["a"], 0)
                .look_up_replicas("k1", 1)
        })
        .with_cause(EmptyRing, Any);
    if cases.has_points() {
        cases
            .add_case(|builder| _ = builder.build_ring(&LETTERS[..3], 1).look_up_replicas("b#0", 2))
            .with_cause(Boundary, Returned);
    }
    cases
        .add_case(|builder| {
            builder.build_ring(&["a", "b", "a"], 2).look_up_replicas("k1", 3);
            builder.build_ring(&["a", "b", "a"], 2).remove_node("a").look_up_replicas("k1", 3);
            builder.build_ring(&["a", "b"], 2).add_node("a").look_up_replicas("k1", 3);
        })
        .with_cause(DuplicateMember, Any);
}

/// `add_weighted_node`, and the constructor with weights
pub fn add_weight_cases(cases: &mut CaseList) {
    let rules = cases.suite.oracle.rules();
    let unweighted = [
        Rules { count_labels: |ring, _| ring.rules().virtual_nodes, ..rules },
        Rules { count_labels: |_, _| 40, ..rules },
    ];
    let unweighted = &unweighted.map(|rules| Variant::new(WeightIgnored, rules));
    let servers = [("a", 2), ("b", 2), ("c", 4)].map(|(name, weight)| (name.to_owned(), weight));
    cases
        .add_case(|builder| {
            _ = builder.push_call(Call::NewWithWeights(servers.to_vec())).sample_keys(80)
        })
        .with_variants(unweighted);

    // Sets the weight of "b" once for each of `weights`, and then makes `last_call`.
    let set_weights = |weights: &'static [u32], last_call: Option<Call>| {
        move |builder: &mut SequenceBuilder| {
            builder.build_ring(&["a", "c"], 3);
            let calls = weights.iter().map(|&weight| Call::AddWeightedNode("b".to_owned(), weight));
            calls.chain(last_call).for_each(|call| _ = builder.push_call(call));
            builder.sample_keys(40);
        }
    };
    let node = || "b".to_owned();
    cases.add_case(set_weights(&[4], None)).with_variants(unweighted);
    cases
        .add_case(set_weights(&[4], Some(Call::RemoveNode(node()))))
        .with_cause(StalePoints, Value(Response::Node(node())));
    cases.add_case(set_weights(&[0], None)).with_cause(DrainedNode, Value(Response::Node(node())));
    for (weights, last_call) in
        [(&[2, 4][..], None), (&[4, 2], None), (&[4], Some(Call::AddNode(node())))]
    {
        cases.add_case(set_weights(weights, last_call)).with_cause(Reweight, Returned);
    }
    cases
        .add_case(set_weights(&[2, 0], None))
        .with_cause(DrainedNode, Value(Response::Node(node())));
    cases
        .add_case(set_weights(&[2, 0], Some(Call::AddNode(node()))))
        .with_cause(Reweight, Returned);
    cases.add_case(set_weights(&[0], Some(Call::AddNode(node())))).with_cause(Reweight, Returned);
    cases
        .add_case(set_weights(&[0], Some(Call::GetNodes("k1".to_owned(), 3))))
        .with_cause(DrainedNode, Longer);
    cases
        .add_case(|builder| {
            _ = builder
                .build_empty_ring(3)
                .push_call(Call::AddWeightedNode(node(), 0))
                .look_up("k1")
        })
        .with_cause(EmptyRing, Any);
}

/// `migration` and `ownership`
pub fn add_migration_cases(cases: &mut CaseList) {
    let migrate = |before: &'static [&str], after: &'static [&str], virtual_nodes: usize| {
        move |builder: &mut SequenceBuilder| {
            builder.select_ring(1).build_ring(after, virtual_nodes);
            builder.select_ring(0).build_ring(before, virtual_nodes).push_call(Call::Migration(1));
        }
    };
    // The points are in the order c, b, a, so this is one move, from a to b.
    cases.add_case(migrate(&["a", "c"], &["a", "b", "c"], 1));
    let [previous, point] = ["c", "b"].map(|node| Rules::RING.get_first_position(node).to_u32());
    for (start, end) in [
        (previous, point),
        (previous, point - 1),
        (previous + 1, point - 1),
        (previous + 1, point + 1),
    ] {
        let moves = vec![Move { start, end, from: "a".to_owned(), to: "b".to_owned() }];
        cases.with_cause(ArcBounds, Value(Response::Moves(moves)));
    }
    // The first point is b's, so the arc across zero keeps its owner.
    cases.add_case(migrate(&["b"], &["a", "b"], 6)).with_cause(Unmerged, Longer);
    cases.add_case(migrate(&["a", "b"], &["a", "b", "c"], 1)).with_cause(WrapArc, Any);
    cases
        .add_case(migrate(&["a"], &["b"], 1))
        .with_cause(Unmerged, Longer)
        .with_cause(WrapArc, Shorter);
    cases.add_case(migrate(&[], &["a"], 1)).with_cause(EmptyRing, Any);
    cases
        .add_case(|builder| _ = builder.build_ring(&["a"], 1).push_call(Call::Ownership))
        .with_cause(WrapArc, Any);
}

fn build_bounded_ring(builder: &mut SequenceBuilder, node_count: usize, percent: usize) {
    let nodes = LETTERS[..node_count].iter().map(|node| node.to_string()).collect();
    builder.push_call(Call::NewWithPercent(nodes, percent as u32));
}

/// Acquires keys that "a" owns. They are distinct, so that a cache of keys has no effect.
fn acquire_keys(builder: &mut SequenceBuilder, indices: Range<usize>) {
    let ring = builder.get_ring();
    let keys = builder.oracle.keys.iter_middle().filter(|key| ring.get_owner(key) == Some("a"));
    for key in keys.take(indices.end).skip(indices.start) {
        builder.push_call(Call::Acquire(key.to_owned()));
    }
}

/// `acquire` on a bounded ring
pub fn add_capacity_cases(cases: &mut CaseList) {
    for (node_count, percent) in [(2, 100), (2, 150), (3, 125), (3, 200), (5, 199)] {
        let acquire = |count| {
            move |builder: &mut SequenceBuilder| {
                build_bounded_ring(builder, node_count, percent);
                acquire_keys(builder, 0..count);
            }
        };
        // While "a" has room for every request, no walk is needed.
        let has_room = |count: &usize| *count <= (percent * count).div_ceil(100 * node_count);
        cases.add_case(acquire((1..).take_while(has_room).count())).with_cause(Capacity, Any);
        cases.add_case(acquire(24));
        // With more than two nodes, any other wrong node may be a fault of the walk.
        for node in &LETTERS[..if node_count == 2 { 2 } else { 1 }] {
            cases.with_cause(Capacity, Value(Response::Node(node.to_string())));
        }
    }
    cases
        .add_case(|builder| {
            for node_count in 2..=5 {
                build_bounded_ring(builder, node_count, 100);
                let ring = builder.get_ring();
                let last_label = ring.points().last().map(|point| ring.get_label(point));
                let calls = last_label.into_iter().flat_map(|label| vec![Call::Acquire(label); 2]);
                calls.for_each(|call| _ = builder.push_call(call));
            }
        })
        .with_cause(NoWrap, Any);
}

/// `release` and `load`, and the total load after a change of members
pub fn add_load_cases(cases: &mut CaseList) {
    type CreateCall = fn(String) -> Call;
    let changes: [(CreateCall, &str, usize); 6] = [
        (Call::Load, "a", 1),
        (Call::Release, "a", 2),
        (Call::Release, "a", 9),
        (Call::Release, "z", 4),
        (Call::RemoveNode, "b", 1),
        (Call::AddNode, "a", 1),
    ];
    for (create_call, node, repeat_count) in changes {
        let scenario = |builder: &mut SequenceBuilder| {
            build_bounded_ring(builder, 3, 125);
            acquire_keys(builder, 0..9);
            (0..repeat_count).for_each(|_| _ = builder.push_call(create_call(node.to_owned())));
            acquire_keys(builder.push_call(Call::Load(node.to_owned())), 9..20);
        };
        cases.add_case(scenario).with_cause(LoadAccounting, Any);
    }
}
