//! Scenarios with points that share a position.

use crate::builder::SequenceBuilder;

/// Nodes whose first points share a position. Between them, the pairs distinguish
/// lexicographic order from the order of lengths, numbers, letter cases, labels and whole digests.
pub const COLLIDING_PAIRS: [[&str; 2]; 6] = [
    ["node-57628", "node-82234"],
    ["n117344", "n135718"],
    ["n139499", "n34558"],
    ["n158344", "n73001"],
    ["Z133728", "a113"],
    ["db", "db aiogncmna"],
];

/// Three nodes whose first points collide.
const TRIPLE: [&str; 3] = ["t3035013", "t3147989", "t4216013"];

/// Later points that share a position: the nodes, one of the labels, and the virtual nodes needed.
const LATER_POINTS: [([&str; 2], &str, usize); 2] =
    [(["a156297", "b17764"], "b17764#0", 2), (["cache-184", "cache-827"], "cache-184#20", 150)];

/// Two points of this node, numbers 1363 and 1507, share a position.
pub const SELF_COLLIDING_NODE: &str = "s894";

pub fn test_ties(builder: &mut SequenceBuilder) {
    // The names above do not collide under an attempt's own label rule.
    let rules = builder.oracle.rules();
    let [first, second] = COLLIDING_PAIRS[0].map(|node| rules.get_first_position(node));
    if first != second {
        if let Some([first, second]) = rules.find_collision() {
            test_both_orders(
                builder,
                [&first, &second],
                &rules.format_label(&first, rules.first_index),
                1,
            );
        }
        return;
    }
    for pair in COLLIDING_PAIRS {
        test_both_orders(builder, pair, &format!("{}#0", pair[0]), 1);
    }
    if builder.oracle.rules().virtual_nodes > 1 {
        for (pair, label, count) in LATER_POINTS {
            test_both_orders(builder, pair, label, count);
        }
    }
    let [first, second, third] = TRIPLE;
    let label = &format!("{first}#0");
    builder.build_ring(&[third, "a", first, second], 1).look_up_near(label).look_up(label);
    builder
        .remove_node(first)
        .look_up_near(label)
        .add_node(first)
        .remove_node(second)
        .look_up_near(label)
        .remove_node(first)
        .look_up_near(label);

    if builder.has_virtual_nodes() {
        let label = &format!("{SELF_COLLIDING_NODE}#1363");
        // Some points follow the pair, for a removal that stops at a point that is already gone.
        builder
            .build_ring(&[SELF_COLLIDING_NODE], 1_510)
            .look_up(label)
            .remove_node(SELF_COLLIDING_NODE)
            .look_up(label);
    }
}

fn test_both_orders(
    builder: &mut SequenceBuilder,
    [low, high]: [&str; 2],
    label: &str,
    count: usize,
) {
    for [first, second] in [[low, high], [high, low]] {
        builder.build_ring(&[first, second, "a"], count).look_up_near(label).look_up(label);
        builder.remove_node(first).look_up_near(label).look_up(label);
        builder.add_node(first).look_up_near(label).look_up(label);
        builder.remove_node(second).look_up_near(label).remove_node(first).look_up_near(label);
    }
    // Removing an unknown node must not remove the member's point that it collides with.
    builder.build_ring(&[low, "a"], count).remove_node(high).look_up_near(label).look_up(label);
}
