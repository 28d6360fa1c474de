//! Scenarios that look up replicas.

use judge::create_node_names;
use worker::{Call, Response};

use crate::builder::SequenceBuilder;
use crate::checks::placement::{
    COLLIDING_TEXTS, EDGE_CASE_KEYS, EDGE_CASE_NAMES, EXTREME_NODES, KEY_AT_MAX, KEY_AT_ZERO,
};
use crate::checks::random::Action;
use crate::checks::ties;
use crate::keys::LETTERS;

/// With 150 virtual nodes each, one of these has 32 consecutive points.
pub const LONG_RUN_NODES: [&str; 2] = ["r5826", "r7705"];

pub const LOOK_UP_REPLICAS: Action =
    |builder, operation| _ = builder.look_up_replicas(&operation.key, operation.number);

impl SequenceBuilder<'_> {
    pub fn look_up_replicas(&mut self, key: &str, count: usize) -> &mut Self {
        self.push_call(Call::GetNodes(key.to_owned(), count))
    }

    pub fn sample_replicas(&mut self, count: usize) -> &mut Self {
        for key in self.oracle.keys.sample_evenly(8) {
            self.look_up_replicas(key, count);
        }
        self
    }

    /// Returns the key whose walk to a second node is longest.
    pub fn find_longest_run(&self) -> String {
        let ring = self.get_ring();
        let runs = ring.points().chunk_by(|a, b| ring.get_name(a) == ring.get_name(b));
        runs.max_by_key(|run| run.len()).map_or(String::new(), |run| ring.get_label(&run[0]))
    }

    fn assert_nodes(&mut self, nodes: &[&str]) -> &mut Self {
        self.assert_response(Response::Nodes(nodes.iter().map(|node| node.to_string()).collect()))
    }
}

pub fn test_distinct_nodes(builder: &mut SequenceBuilder) {
    for &virtual_nodes in builder.select_counts(&[1, 2, 8]) {
        builder.build_ring(&LETTERS[..5], virtual_nodes);
        for count in 1..=5 {
            builder.sample_replicas(count);
        }
    }
    builder.build_ring(&LETTERS[..4], None).sample_replicas(3);
}

pub fn test_known_replica_bugs(builder: &mut SequenceBuilder) {
    builder
        .build_ring(&["a", "b", "c"], 2)
        .look_up_replicas("k3", 3)
        .assert_nodes(&["c", "b", "a"]);
    builder.look_up_replicas("k4", 2).assert_nodes(&["a", "c"]);
}

pub fn test_known_duplicate_bug(builder: &mut SequenceBuilder) {
    builder
        .build_empty_ring(1)
        .add_node("a")
        .add_node("b")
        .add_node("a")
        .look_up_replicas("k7", 3)
        .assert_nodes(&["b", "a"]);
}

pub fn test_counts(builder: &mut SequenceBuilder) {
    for (node_count, virtual_nodes) in [(3, 2), (1, 1), (0, 2), (2, 0)] {
        builder.build_ring(&LETTERS[..node_count], virtual_nodes);
        // The last ones are 0 as a `u8` or a `u16`, and too many to allocate for.
        for count in
            [1, 0, 3, 4, 7, usize::MAX, 1 << 8, 1 << 16, usize::MAX / 2 + 1, usize::MAX >> 16]
        {
            builder.look_up_replicas("k1", count).look_up_replicas("k3", count);
        }
    }
}

pub fn test_membership_changes(builder: &mut SequenceBuilder) {
    builder.build_ring(&["b", "c"], 3).sample_replicas(3).add_node("a").sample_replicas(3);
    builder
        .remove_node("b")
        .sample_replicas(3)
        .remove_node("z")
        .sample_replicas(2)
        .add_node("d")
        .sample_replicas(3);
    builder.build_ring(&["a", "b", "a"], 2).sample_replicas(3).add_node("b").sample_replicas(3);
    builder.remove_node("a").sample_replicas(2).remove_node("b").look_up_replicas("k1", 2);
    builder.build_ring(&LETTERS[..4], 2);
    for count in [1, 3, 2, 4, 0, 1] {
        builder.look_up_replicas("k1", count).look_up_replicas("k1", count);
    }
    builder.build_ring(&COLLIDING_TEXTS, 2).sample_replicas(2);
    builder.build_ring(&EDGE_CASE_NAMES, 2).sample_replicas(EDGE_CASE_NAMES.len());
    for key in EDGE_CASE_KEYS {
        builder.look_up_replicas(key, 2);
    }
}

pub fn test_walk_starts_and_ties(builder: &mut SequenceBuilder) {
    builder.build_ring(&["a", "b", "c"], 2);
    for key in ["a#0", "a#1", "b#0", "b#1", "c#0", "c#1", KEY_AT_ZERO, KEY_AT_MAX] {
        builder.look_up_replicas(key, 2);
    }
    let [zero, max] = EXTREME_NODES;
    builder.build_ring(&[zero, max, "a"], 1).sample_replicas(3);
    for [low, high] in ties::COLLIDING_PAIRS {
        for nodes in [[low, high, "a"], ["a", high, low]] {
            builder
                .build_ring(&nodes, 1)
                .look_up_replicas("k1", 3)
                .look_up_replicas(&format!("{high}#0"), 2);
            builder.remove_node(nodes[1]).look_up_replicas("k1", 3);
        }
    }
}

pub fn test_evenly_spaced_replicas(builder: &mut SequenceBuilder) {
    for key in builder.oracle.keys.sample_evenly(12) {
        builder.look_up_replicas(key, 2);
    }
    builder.look_up_replicas("k1", 3);
}

pub fn test_long_walks(builder: &mut SequenceBuilder) {
    let key = builder.build_ring(&LONG_RUN_NODES, None).find_longest_run();
    builder.look_up_replicas(&key, 2);
    // A generation counter in a `u8` wraps after 255 or 256 calls.
    for calls in [254, 255] {
        builder.build_ring(&LETTERS[..3], 1).look_up_replicas("k1", 3);
        for _ in 0..calls {
            builder.look_up_replicas("k1", 1);
        }
        builder.look_up_replicas("k1", 3);
    }
    builder.build_ring(&create_node_names(300), 6);
    builder
        .look_up_replicas("k1", 70)
        .look_up_replicas("k2", 300)
        .look_up_replicas("k3", 300)
        .look_up_replicas("k4", usize::MAX);
}
