//! Stage 8: rendezvous hashing.

use std::cmp::Reverse;
use std::io;

use judge::MistakeId::*;
use judge::{ConstructorKind, Session, create_key, create_node_names};
use model::{Position, Ring, Rules};
use worker::{Call, Response};

use super::stage4::{self, scenarios as replicas};
use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::{self, placement, random, size};
use crate::diagnose::{self, Counterexample, Diagnosis, Lookup, PlacementAnalysis, ProbeResults};
use crate::keys::LETTERS;
use crate::lesson;
use crate::oracle::{Contract, Oracle};
use crate::stage::StageSuite;

pub const STAGE: StageSuite = StageSuite {
    number: 8,
    name: "rendezvous",
    type_name: "RendezvousHash",
    contract: Contract {
        constructor: ConstructorKind::Fixed,
        rules: Rules { count_labels: |_, _| 0, rank_nodes: rank_by_score, ..Rules::RING },
        ..Contract::RING
    },
    list_checks,
    diagnose,
    placement: PlacementAnalysis {
        list_variants: |rules| {
            [diagnose::list_label_variants(rules), diagnose::list_hash_variants(rules)].concat()
        },
        classify_shape,
        prefix_collisions: test_close_scores,
    },
    draw_derivation,
    measure_lesson,
    ..StageSuite::RING
};

fn compute_score(ring: &Ring, node: &str, key: &str) -> Position {
    ring.hash_key(&ring.rules().label_format.format_label(node, key))
}

fn rank_by_score<'a>(ring: &'a Ring, key: &str, count: usize) -> Vec<&'a str> {
    let mut nodes: Vec<&str> = ring.names().iter().map(String::as_str).collect();
    // The sort is stable, so equal scores stay in lexicographic order.
    nodes.sort_by_cached_key(|node| Reverse(compute_score(ring, node, key)));
    nodes.truncate(count);
    nodes
}

fn list_checks() -> Vec<CheckSpec> {
    let mut checks = vec![
        CheckSpec::new(
            "placement",
            "the node with the highest rendezvous score owns the key",
            &[placement::test_ordinary_keys],
        ),
        checks::create_empty_ring_check(),
    ];
    checks.extend(checks::list_member_checks());
    checks.extend([
        CheckSpec::new(
            "replicas",
            "get_nodes ranks the nodes by descending score",
            &[replicas::test_distinct_nodes, replicas::test_membership_changes],
        ),
        stage4::create_count_check(),
        CheckSpec::new(
            "ties",
            "ties on score are broken in lexicographic order",
            &[test_close_scores, test_equal_scores],
        ),
        checks::create_random_check(&[|builder| {
            random::mix_in_actions(builder, &[replicas::LOOK_UP_REPLICAS])
        }]),
        checks::create_many_nodes_check(&[
            test_many_nodes,
            size::test_many_changes,
            size::test_many_keys,
        ]),
    ]);
    checks
}

/// The key for which the pairs below were found.
pub const TIE_KEY: &str = "user:1";
pub const TIED_PAIRS: [[&str; 2]; 4] =
    [["n2217", "n88006"], ["n86360", "n98173"], ["a90717", "b51106"], ["Z51423", "a50550"]];
/// The later name scores one more.
const ADJACENT_PAIR: [&str; 2] = ["a116048", "b84185"];

fn test_close_scores(builder: &mut SequenceBuilder) {
    for pair in TIED_PAIRS.into_iter().chain([ADJACENT_PAIR]) {
        builder.build_ring(&pair, None).look_up(TIE_KEY);
    }
    // For the key "0", these score 0 and `u32::MAX`.
    for node in placement::EXTREME_NODES {
        builder
            .build_ring(&[node], None)
            .look_up("0")
            .look_up_replicas("0", 1)
            .add_node("a")
            .look_up("0")
            .look_up_replicas("0", 2);
    }
}

fn test_equal_scores(builder: &mut SequenceBuilder) {
    for [low, high] in TIED_PAIRS.into_iter().chain([ADJACENT_PAIR]) {
        for [first, second] in [[low, high], [high, low]] {
            builder
                .build_ring(&[first, second], None)
                .look_up(TIE_KEY)
                .look_up_replicas(TIE_KEY, 2)
                .look_up_replicas(TIE_KEY, 1);
            builder
                .remove_node(first)
                .look_up(TIE_KEY)
                .add_node(first)
                .look_up(TIE_KEY)
                .add_node("a")
                .add_node("b")
                .look_up_replicas(TIE_KEY, 4);
        }
        // Enough nodes for an unstable sort to show.
        let mut nodes = create_node_names(40);
        nodes.extend([high.to_owned(), low.to_owned()]);
        builder.build_ring(&nodes, None).look_up_replicas(TIE_KEY, 42);
    }
}

fn test_many_nodes(builder: &mut SequenceBuilder) {
    builder
        .build_ring(&create_node_names(300), None)
        .sample_keys(30)
        .sample_keys(30)
        .look_up_replicas("k1", 300)
        .remove_node("n7")
        .add_node("a")
        .look_up_replicas("k2", 280);
}

fn classify_shape(probe: &ProbeResults) -> Diagnosis {
    let node_count = probe.ring.names().len();
    if probe.is_hash_unstable()? {
        return Ok(Some(UnstableHash));
    }
    if probe.is_function_of_remainder(4, node_count) {
        return Ok((probe.count_actual_arcs() > 0).then_some(Modulo));
    }
    let get_rank = |Lookup { key, actual, .. }: &Lookup| {
        probe
            .ring
            .rank_nodes(key, node_count)
            .iter()
            .position(|node| Some(*node) == actual.as_deref())
    };
    let ranks: Vec<_> = probe.lookups.iter().map(get_rank).collect();
    // Correct scores that are compared wrongly favour some ranks. Another hash favours none.
    let count_rank = |rank| ranks.iter().filter(|other| **other == Some(rank)).count();
    let is_uncorrelated =
        (0..node_count).all(|rank| count_rank(rank) * node_count * 2 > ranks.len());
    let is_scattered = probe.count_actual_arcs() * 3 > ranks.len() * 2;
    Ok((is_uncorrelated && is_scattered).then_some(WrongHash))
}

fn diagnose(example: &Counterexample) -> Diagnosis {
    let ring = &example.ring;
    let has_tie = example.call().key().is_some_and(|key| {
        let scores: Vec<_> = ring
            .rank_nodes(key, usize::MAX)
            .iter()
            .map(|node| compute_score(ring, node, key))
            .collect();
        scores.windows(2).any(|pair| pair[0] == pair[1])
    });
    if has_tie && example.actual().has_returned() {
        // A map that is keyed by score keeps only one of the nodes.
        if let Response::Nodes(expected) = example.expected()
            && example.list_actual_nodes().len() < expected.len()
        {
            return Ok(Some(ReplicaCount));
        }
        return Ok(diagnose::diagnose_hash_width(example)?.or(Some(TieOrder)));
    }
    stage4::diagnose::diagnose_replicas(example)
}

fn draw_derivation(example: &Counterexample) -> Vec<String> {
    let ring = &example.ring;
    let Some(key) = example.call().key().filter(|_| ring.names().len() <= 8) else {
        return Vec::new();
    };
    let format_row = |node| {
        let label = ring.rules().label_format.format_label(node, key);
        format!(
            "{node:?} scores {:#010x} = position({label:?})",
            compute_score(ring, node, key).to_u32()
        )
    };
    ring.rank_nodes(key, usize::MAX).into_iter().map(format_row).collect()
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let ring_owners = [3, 4].map(|count| {
        let mut ring = Ring::new(Rules::RING);
        LETTERS[..count].iter().for_each(|node| ring.add_node(node));
        (0..lesson::KEY_COUNT)
            .filter_map(|index| ring.get_owner(&create_key(index)).map(str::to_owned))
            .collect()
    });
    let columns = [lesson::measure_join(oracle, session)?, ring_owners];
    let largest_shares = columns.each_ref().map(|[owners, _]| {
        let key_counts =
            LETTERS.iter().map(|node| owners.iter().filter(|owner| owner == node).count());
        format!("{:.0}%", lesson::compute_percent(key_counts.max().unwrap_or(0), owners.len()))
    });
    let moved = columns
        .map(|[before, after]| format!("{:.0}%", lesson::compute_moved_percent(&before, &after)));
    let format_row = |title: &str, [attempt, ring]: [String; 2]| {
        format!("  {title:<34} {attempt:>12} {ring:>14}")
    };
    let mut chart = vec![
        format_row("", ["rendezvous".to_owned(), "ring".to_owned()]),
        format_row("peak share among three nodes", largest_shares),
        format_row("keys remapped by a fourth node", moved),
    ];
    for node_count in [10, 100] {
        let lookups = Call::Time((0..16).map(|index| Call::GetNode(create_key(index))).collect());
        let mut setup = SequenceBuilder::new(oracle);
        setup.build_ring(&create_node_names(node_count), None);
        if let [Response::Cost { nanos, .. }] =
            lesson::collect_responses(session, &setup, vec![lookups])?[..]
        {
            let cells = [format!("{:.0} µs", nanos as f64 / 1e3), "1 hash".to_owned()];
            chart.push(format_row(&format!("a lookup among {node_count} nodes"), cells));
        }
    }
    Ok(lesson::format_lesson(
        "Your code beside a ring with 150 virtual nodes per node, on 1,000 keys:",
        chart,
        "Rendezvous hashing is as balanced and remaps as few keys, with no virtual nodes to store. But a lookup is O(n): one hash per node.",
    ))
}
