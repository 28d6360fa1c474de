//! Rings and sequences that are too large for a `u8`, a `u16` or a cache.

use judge::{CallSequence, ScaledTest, Test, create_key, create_node_names};
use worker::Call;

use crate::builder::{Scenario, SequenceBuilder};
use crate::oracle::Oracle;

/// More than a `u16` can count.
pub const LARGE_COUNT: usize = 66_000;

pub fn test_many_nodes(builder: &mut SequenceBuilder) {
    let nodes = create_node_names(300);
    builder.build_ring(&nodes[..270], 1).sample_keys(100);
    for node in &nodes[270..] {
        builder.add_node(node);
    }
    // Twice, as an attempt may cache a result in too narrow an integer.
    builder.remove_node("n7").remove_node("n280").sample_keys(200).sample_keys(200);
    test_many_changes(builder);
}

/// More changes than a `u8` can count, for ids and versions that are never reused.
pub fn test_many_changes(builder: &mut SequenceBuilder) {
    builder.build_ring(&["a", "b"], 1).sample_keys(8).remove_node("b").add_node("c");
    for (index, node) in create_node_names(260).iter().enumerate() {
        // This is exactly 256 changes after the last lookup.
        if index == 127 {
            builder.sample_keys(8);
        }
        builder.add_node(node).remove_node(node);
    }
    builder.add_node("d").add_node("e").sample_keys(12);
}

/// More keys than a cache of results is likely to hold.
pub fn test_many_keys(builder: &mut SequenceBuilder) {
    builder.build_ring(&["a", "b", "c"], 2).push_call(Call::LookupRange(4_200));
    for number in (0..4_200).step_by(140) {
        builder.look_up(&create_key(number));
    }
}

/// Looks up keys on a large ring, above all those of the points with the highest indices.
pub fn test_highest_indices(builder: &mut SequenceBuilder) {
    let ring = builder.sample_keys(24).get_ring();
    let points = ring.points();
    let highest = points.iter().map(|point| point.index).max().unwrap_or(0);
    // A missing point shows only if the next one is another node's.
    let is_observable = |&index: &usize| {
        points[index - 1].index + 400 > highest
            && ring.get_name(&points[index - 1]) != ring.get_name(&points[index])
    };
    for index in (1..points.len()).filter(is_observable).take(20) {
        builder.look_up_point(index - 1);
    }
}

/// Returns a test that runs `full`, or `reduced` if the attempt would need minutes for that.
/// `probe` appends work of the given multiple of 1/32 of the full size.
pub fn create_scaled_test(
    oracle: &Oracle,
    size: &str,
    probe: fn(&mut SequenceBuilder, usize),
    [full, reduced]: [Vec<Test>; 2],
) -> Vec<Test> {
    let [small_probe, large_probe] =
        [1, 4].map(|scale| build_sequence(oracle, &|builder| probe(builder, scale)));
    vec![Test::Scaled(ScaledTest {
        small_probe,
        large_probe,
        full,
        reduced,
        size: size.to_owned(),
    })]
}

/// The probe for stages whose rings have a choice of virtual nodes.
pub fn probe_build_time(builder: &mut SequenceBuilder, scale: usize) {
    builder.build_ring(&["a", "b"], 2_048 * scale).push_call(Call::LookupRange(1));
}

/// Returns the tests of a ring with two nodes of [`LARGE_COUNT`] virtual nodes each.
pub fn generate_large_ring_tests(oracle: &Oracle, extra_scenario: Scenario) -> Vec<Test> {
    let tests = [LARGE_COUNT, 300].map(|count| {
        vec![Test::Calls(build_sequence(oracle, &|builder| {
            test_highest_indices(builder.build_ring(&["a", "b"], count));
            extra_scenario(builder);
        }))]
    });
    create_scaled_test(oracle, "132,000 virtual nodes", probe_build_time, tests)
}

pub fn build_sequence(oracle: &Oracle, scenario: &dyn Fn(&mut SequenceBuilder)) -> CallSequence {
    let mut builder = SequenceBuilder::new(oracle);
    scenario(&mut builder);
    builder.to_sequence()
}
