//! Scenarios that set weights.

use worker::Call;

use crate::builder::{Scenario, SequenceBuilder};
use crate::checks::placement::EDGE_CASE_NAMES;
use crate::checks::ties;

impl SequenceBuilder<'_> {
    pub fn set_weight(&mut self, node: &str, weight: u32) -> &mut Self {
        self.push_call(Call::AddWeightedNode(node.to_owned(), weight))
    }

    pub fn sample_owners_and_replicas(&mut self) -> &mut Self {
        self.sample_keys(24).sample_replicas(4)
    }
}

pub fn test_weights(builder: &mut SequenceBuilder) {
    for count in [1, 3] {
        builder
            .build_ring(&["a"], count)
            .set_weight("b", 2)
            .set_weight("c", 4)
            .set_weight("d", 1)
            .sample_owners_and_replicas();
    }
    builder
        .build_ring(&["a"], None)
        .set_weight("b", 3)
        .set_weight("c", 2)
        .look_up_first_and_last_labels()
        .sample_owners_and_replicas();
    // Weights are not ratios, to be divided by their least or their greatest common divisor.
    builder
        .build_empty_ring(2)
        .set_weight("a", 2)
        .set_weight("b", 4)
        .set_weight("c", 6)
        .sample_owners_and_replicas();
    builder.build_ring(&["a"], 0).set_weight("b", 2).look_up("k1").look_up_replicas("k1", 2);
}

pub fn test_known_light_node_bug(builder: &mut SequenceBuilder) {
    builder
        .build_empty_ring(2)
        .set_weight("a", 1)
        .set_weight("b", 100)
        .look_up("a#0")
        .assert_owner("a")
        .sample_owners_and_replicas();
}

pub fn test_known_reweight_bug(builder: &mut SequenceBuilder) {
    builder
        .build_ring(&["a", "b", "c"], 2)
        .set_weight("a", 2)
        .look_up("a#0")
        .assert_owner("a")
        .look_up("a#1")
        .assert_owner("a");
}

pub fn test_reweighting(builder: &mut SequenceBuilder) {
    for (before, after) in [(1, 3), (4, 1), (2, 2), (4, 2), (2, 3)] {
        builder
            .build_ring(&["b", "c"], 2)
            .set_weight("a", before)
            .set_weight("a", after)
            .sample_owners_and_replicas();
    }
    builder.build_ring(&["a", "b", "c"], 2).set_weight("a", 3).sample_owners_and_replicas();
    builder
        .build_ring(&["b", "c"], 2)
        .set_weight("a", 4)
        .add_node("a")
        .sample_owners_and_replicas();
    builder
        .sample_owners_and_replicas()
        .set_weight("a", 1)
        .sample_owners_and_replicas()
        .set_weight("b", 3)
        .sample_owners_and_replicas();
    builder
        .build_ring(&["node1", "node11", "node1#1"], 2)
        .set_weight("node1", 3)
        .set_weight("node1", 1)
        .sample_owners_and_replicas();
    for names in EDGE_CASE_NAMES.chunks(5) {
        builder.build_empty_ring(1);
        for weight in [3, 2] {
            names.iter().for_each(|node| _ = builder.set_weight(node, weight));
        }
        builder.sample_keys(10);
    }
}

/// Every sequence of three changes to one node, for a stored weight that a change does not update.
pub fn test_weight_change_sequences(builder: &mut SequenceBuilder) {
    let changes: [Scenario; 5] = [
        |builder| _ = builder.add_node("a"),
        |builder| _ = builder.set_weight("a", 2),
        |builder| _ = builder.set_weight("a", 3),
        |builder| _ = builder.set_weight("a", 0),
        |builder| _ = builder.remove_node("a"),
    ];
    for history in 0..125 {
        // One of these nodes follows each of a's points.
        builder.build_ring(&["d", "g", "n9"], 1);
        for index in [history / 25, history / 5 % 5, history % 5] {
            changes[index](builder);
        }
        builder.look_up("a#0").look_up("a#1").look_up("a#2");
    }
}

pub fn test_draining(builder: &mut SequenceBuilder) {
    builder.build_ring(&["b", "c"], 2).set_weight("a", 0).sample_owners_and_replicas();
    builder
        .build_ring(&["a", "b", "c"], 2)
        .set_weight("a", 0)
        .sample_owners_and_replicas()
        .set_weight("a", 2)
        .sample_owners_and_replicas();
    builder
        .build_empty_ring(2)
        .set_weight("a", 0)
        .look_up("k1")
        .look_up_replicas("k1", 1)
        .add_node("b")
        .sample_owners_and_replicas();
    // A drained node is still a member, so add_node does not change it.
    builder
        .build_ring(&["a", "b"], 2)
        .set_weight("a", 0)
        .add_node("a")
        .sample_owners_and_replicas();
    builder
        .build_ring(&["b"], 2)
        .set_weight("a", 0)
        .add_node("a")
        .sample_owners_and_replicas()
        .set_weight("b", 0)
        .set_weight("b", 0)
        .look_up("k1");
}

pub fn test_weighted_removals(builder: &mut SequenceBuilder) {
    for weight in [4, 0] {
        builder
            .build_ring(&["b", "c"], 2)
            .set_weight("a", weight)
            .remove_node("a")
            .sample_owners_and_replicas()
            .add_node("a")
            .sample_owners_and_replicas();
    }
    builder
        .build_ring(&["b", "c"], 2)
        .set_weight("a", 4)
        .set_weight("a", 2)
        .remove_node("a")
        .sample_owners_and_replicas()
        .set_weight("a", 2)
        .sample_owners_and_replicas();
}

pub fn test_weighted_ties(builder: &mut SequenceBuilder) {
    let [low, high] = ties::COLLIDING_PAIRS[1];
    let label = &format!("{low}#0");
    builder
        .build_ring(&[high, "a"], 1)
        .set_weight(low, 2)
        .look_up(label)
        .set_weight(high, 3)
        .look_up(label)
        .look_up_replicas(label, 2);
    builder
        .set_weight(low, 0)
        .look_up(label)
        .set_weight(low, 1)
        .look_up(label)
        .set_weight(high, 0)
        .look_up(label);

    // Of the node's two equal points, only the later is removed with the weight.
    let node = ties::SELF_COLLIDING_NODE;
    // The next point is b's, so it shows if both are removed.
    builder.build_empty_ring(100).set_weight("b", 14).set_weight(node, 16).set_weight(node, 14);
    builder.look_up(&format!("{node}#1363")).assert_owner(node);
}
