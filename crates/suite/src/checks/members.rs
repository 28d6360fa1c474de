//! Scenarios that add and remove members.

use super::placement::{COLLIDING_TEXTS, EDGE_CASE_NAMES};
use crate::builder::SequenceBuilder;
use crate::keys::LETTERS;

pub fn test_additions(builder: &mut SequenceBuilder) {
    for &count in builder.select_counts(&[1, 3]) {
        builder.build_ring(&["b", "d"], count).add_node("c").add_node("a").sample_keys(16);
        builder
            .build_empty_ring(count)
            .add_node("e")
            .add_node("a")
            .add_node("d")
            .add_node("b")
            .add_node("c")
            .sample_keys(16);
    }
    builder
        .build_ring(&["b"], None)
        .add_node("c")
        .add_node("a")
        .add_node("d")
        .look_up_first_and_last_labels()
        .sample_keys(16);
}

pub fn test_removals(builder: &mut SequenceBuilder) {
    for &count in builder.select_counts(&[1, 3]) {
        for node in &LETTERS[..4] {
            builder.build_ring(&LETTERS[..5], count).remove_node(node).sample_keys(15);
        }
        for non_member in ["a", "c", "z"] {
            builder.build_ring(&["b", "d", "e"], count).remove_node(non_member).sample_keys(10);
        }
        builder
            .build_ring(&["a", "b", "c"], count)
            .remove_node("a")
            .add_node("d")
            .add_node("a")
            .sample_keys(12);
        builder
            .build_ring(&["a", "b", "c"], count)
            .remove_node("b")
            .remove_node("b")
            .sample_keys(8);
        // A later node may reuse the removed node's slot.
        builder
            .add_node("d")
            .remove_node("b")
            .sample_keys(12)
            .add_node("e")
            .add_node("f")
            .sample_keys(12);
        builder.build_ring(&["a", "b"], count).remove_node("a").remove_node("b").look_up("k1");
        builder
            .build_ring(&["a"], count)
            .remove_node("a")
            .remove_node("a")
            .add_node("b")
            .add_node("c")
            .sample_keys(8);
    }
    // More virtual nodes than the default, for a removal that ignores the ring's own count.
    builder
        .build_ring(&["a"], 300)
        .add_node("b")
        .sample_keys(16)
        .remove_node("a")
        .sample_keys(16)
        .remove_node("b")
        .look_up("k1");
    // A key that only the first or the last point of a removed node could take.
    let ring = builder.build_ring(&LETTERS[..4], None).get_ring();
    builder.remove_node("a").remove_node("c");
    for node in ["a", "c"] {
        builder
            .look_up_near(&ring.rules().format_label(node, 0))
            .look_up_near(&ring.rules().format_label(node, ring.rules().virtual_nodes - 1));
    }
    builder.sample_keys(16);
}

pub fn test_duplicates(builder: &mut SequenceBuilder) {
    builder.build_ring(&["a", "b", "a"], 2).sample_keys(12).remove_node("a").sample_keys(8);
    builder.build_ring(&["b", "b", "a", "c"], 2).remove_node("b").sample_keys(8);
    builder
        .build_ring(&["a", "b"], 2)
        .add_node("a")
        .sample_keys(12)
        .remove_node("a")
        .sample_keys(8);
    builder
        .build_ring(&["a"], 2)
        .add_node("b")
        .add_node("c")
        .add_node("b")
        .remove_node("b")
        .sample_keys(8)
        .add_node("b")
        .sample_keys(8);
}

/// Names that contain one another, or that collide.
pub fn test_overlapping_names(builder: &mut SequenceBuilder) {
    let names = ["node1", "node11", "node12", "xnode1"];
    for removed in ["node1", "node11", "node", "1"] {
        builder.build_ring(&names, 2).remove_node(removed).sample_keys(10);
    }
    builder.build_ring(&["node11"], 2).add_node("node1").add_node("node111").sample_keys(10);
    let [first, second] = COLLIDING_TEXTS;
    builder
        .build_ring(&[first, "a"], 2)
        .add_node(second)
        .sample_keys(10)
        .remove_node(first)
        .sample_keys(10);
}

pub fn test_edge_case_members(builder: &mut SequenceBuilder) {
    for names in EDGE_CASE_NAMES.chunks(5) {
        builder.build_ring(&["z"], 1);
        for node in names {
            builder.add_node(node);
        }
        builder.sample_keys(8);
        for node in names {
            builder.build_ring(names, 1).remove_node(node).sample_keys(6);
        }
    }
}

/// The same keys again after each kind of change, with one of them looked up last and first.
pub fn test_earlier_lookups(builder: &mut SequenceBuilder) {
    builder.build_empty_ring(2).look_up("k1").add_node("a").look_up("k1").sample_keys(8);
    builder.add_node("b").add_node("c").sample_keys(8).remove_node("a").sample_keys(8);
    // The number of members does not change here.
    builder.remove_node("b").add_node("d").sample_keys(8);
    let owner = builder.look_up("k1").get_ring().get_owner("k1").unwrap_or("c").to_owned();
    builder.remove_node(&owner).look_up("k1").add_node(&owner).look_up("k1");
}

pub fn test_independent_rings(builder: &mut SequenceBuilder) {
    builder.select_ring(0).build_ring(&["a", "b"], 2).sample_keys(8);
    builder.select_ring(1).build_ring(&["c", "d"], 2).sample_keys(8);
    builder.select_ring(0).sample_keys(8).add_node("c");
    builder.select_ring(1).sample_keys(8).remove_node("c");
    builder.select_ring(0).sample_keys(8);
    builder.select_ring(1).build_ring(&["a", "b", "c"], 5).sample_keys(16);
    builder.select_ring(0).sample_keys(8);
}
