//! Checks of how the cost of a lookup grows with the ring.

use judge::{CheckId, GrowthTest, RingPair, Test, create_key, create_node_names, format_thousands};
use worker::Call;

use super::placement::{KEY_AT_MAX, KEY_AT_ZERO};
use super::size::{LARGE_COUNT, build_sequence, create_scaled_test, probe_build_time};
use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::oracle::Oracle;

/// This key's SHA-1 starts with `fffffd`.
const HIGHEST_SHA1_KEY: &str = "last-211315";

const LOOKUP_COUNT: usize = 1_024;

/// A lookup on a ring with more points passes at once if it costs at most this, in percent.
const PASSING_PERCENT: u32 = 180;

/// The last change to a ring, in words, and calls that end with it. They must leave two nodes, each
/// with the given number of virtual nodes.
type ChangeSequence = (&'static str, fn(&mut SequenceBuilder, usize));

/// Any kind of change may leave an index unbuilt that only another kind rebuilds. None sets a
/// weight, because stage 5's rubric counts this check toward the unweighted ring.
const CHANGE_SEQUENCES: [ChangeSequence; 3] = [
    ("construction", |builder, count| _ = builder.build_ring(&["a", "b"], count)),
    ("an addition", |builder, count| {
        builder.build_ring(&["a"], count).push_call(Call::LookupRange(1)).add_node("b");
    }),
    ("a removal", |builder, count| {
        builder.build_ring(&["a", "b", "c"], count).remove_node("b");
    }),
];

pub fn create_lookup_time_check() -> CheckSpec {
    let mut spec = CheckSpec::with_generator(
        "",
        "get_node takes O(log v) time for v virtual nodes",
        |oracle| {
            let [mut full, mut reduced] = generate_point_growth_tests(oracle, Call::GetNode);
            full.push(generate_node_growth_test(oracle, &[256, 2_048]));
            full.extend(
                CHANGE_SEQUENCES.iter().map(|changes| generate_change_test(oracle, changes)),
            );
            full.push(generate_churn_test(oracle));
            reduced.push(generate_node_growth_test(oracle, &[256]));
            create_scaled_test(oracle, "16,000 virtual nodes", probe_build_time, [full, reduced])
        },
    );
    spec.check.id = CheckId::LOOKUP_TIME;
    spec
}

pub fn create_walk_time_check() -> CheckSpec {
    CheckSpec::with_generator(
        "walk-time",
        "get_nodes stops walking once it has enough replicas",
        |oracle| {
            let tests = generate_point_growth_tests(oracle, |key| Call::GetNodes(key, 2));
            create_scaled_test(oracle, "16,000 virtual nodes", probe_build_time, tests)
        },
    )
}

/// Compares many points with few, on the same nodes: at the full size, and at the reduced size.
fn generate_point_growth_tests(
    oracle: &Oracle,
    create_lookup: fn(String) -> Call,
) -> [Vec<Test>; 2] {
    // The changes are for a lazy ring that never clears its dirty flag.
    let create_pair = |&large_count: &usize| {
        create_point_pair(oracle, large_count, |builder, count| {
            builder.build_ring(&["a"], count).add_node("b").remove_node("c");
        })
    };
    // A cache hides a scan unless the keys all differ.
    let distinct_keys = oracle.keys.iter_middle().step_by(2).collect();
    // Some attempts scan only for a key that wraps, or that is on a point.
    let special_keys = [KEY_AT_MAX, KEY_AT_ZERO, HIGHEST_SHA1_KEY, "a#1"].repeat(LOOKUP_COUNT / 4);
    let to_lookups =
        |keys: Vec<&str>| keys.into_iter().map(|key| create_lookup(key.to_owned())).collect();
    let workloads = [distinct_keys, special_keys].map(to_lookups).to_vec();
    [&[8_192, LARGE_COUNT][..], &[2_048]].map(|counts| {
        let pairs = counts.iter().map(create_pair).collect();
        vec![Test::Growth(GrowthTest {
            pairs,
            workloads: workloads.clone(),
            passing_percent: PASSING_PERCENT,
        })]
    })
}

/// Compares many points with few, after the same changes.
fn generate_change_test(oracle: &Oracle, &(change, build_ring): &ChangeSequence) -> Test {
    let pairs = [1_024, 16_384].map(|large_count| {
        let mut pair = create_point_pair(oracle, large_count, build_ring);
        pair.sizes.iter_mut().for_each(|size| *size += &format!(" after {change}"));
        pair
    });
    let (pairs, workloads) = (pairs.to_vec(), vec![create_lookups()]);
    Test::Growth(GrowthTest { pairs, workloads, passing_percent: PASSING_PERCENT })
}

/// `build_ring` must leave two nodes, each with the given number of virtual nodes.
fn create_point_pair(
    oracle: &Oracle,
    large_count: usize,
    build_ring: fn(&mut SequenceBuilder, usize),
) -> RingPair {
    let counts = [128, large_count];
    let setup = build_sequence(oracle, &|builder| {
        for (ring, count) in counts.into_iter().enumerate() {
            build_ring(builder.select_ring(ring), count);
            builder.push_call(Call::LookupRange(2));
        }
    });
    let sizes = counts.map(|count| format!("{} points", format_thousands(count * 2)));
    RingPair { setup, sizes: sizes.to_vec() }
}

/// Compares a new ring with one that many nodes have joined and left, whose points may only have
/// been marked as removed.
fn generate_churn_test(oracle: &Oracle) -> Test {
    const REMOVAL_COUNT: usize = 2_000;
    let setup = build_sequence(oracle, &|builder| {
        builder.build_ring(&["a"], 1).push_call(Call::LookupRange(2));
        builder.select_ring(1).build_ring(&["a"], 1);
        for node in create_node_names(REMOVAL_COUNT) {
            builder.add_node(&node).remove_node(&node);
        }
        builder.push_call(Call::LookupRange(2));
    });
    let sizes = [0, REMOVAL_COUNT].map(|count| format!("{} removals", format_thousands(count)));
    let pairs = vec![RingPair { setup, sizes: sizes.to_vec() }];
    Test::Growth(GrowthTest {
        pairs,
        workloads: vec![create_lookups()],
        passing_percent: PASSING_PERCENT,
    })
}

/// Compares many nodes with few, on the same number of points.
fn generate_node_growth_test(oracle: &Oracle, node_counts: &[usize]) -> Test {
    let create_pair = |node_count: usize| RingPair {
        setup: build_sequence(oracle, &|builder| {
            builder
                .build_ring(&create_node_names(4), node_count / 4)
                .push_call(Call::LookupRange(2));
            builder
                .select_ring(1)
                .build_ring(&create_node_names(node_count), 1)
                .push_call(Call::LookupRange(2));
        }),
        sizes: [4, node_count].map(|count| format!("{} nodes", format_thousands(count))).to_vec(),
    };
    let pairs = node_counts.iter().copied().map(create_pair).collect();
    Test::Growth(GrowthTest { pairs, workloads: vec![create_lookups()], passing_percent: 130 })
}

/// With unsorted keys, every round has a mix of owners. With adjacent keys, the cheapest round
/// would be one whose few owners a scan finds early.
fn create_lookups() -> Vec<Call> {
    (0..LOOKUP_COUNT).map(|index| Call::GetNode(create_key(index))).collect()
}
