//! Scenarios that look up keys on a ring that does not change.

use judge::ConstructorKind;

use crate::builder::SequenceBuilder;
use crate::keys::LETTERS;

/// Names that expose trimming, case folding, splitting, a wrong collation or a test for emptiness.
/// The last four rows mean something as a pattern, a template, a path or a key of a JavaScript
/// object. Names that could be confused with each other share a row.
#[rustfmt::skip]
pub const EDGE_CASE_NAMES: [&str; 40] = [
    "a", "A", "a ", " a", "a\n",
    "b", "b#1", "b#", "#", "",
    "é", "É", "e\u{301}", UTF16_PAIR[0], UTF16_PAIR[1],
    "10.0.0.1:11211", "10.0.0.1:11212", "c\t\"d\"", "éééééééééééé", "xéééééééééééé",
    "a.b", "a-b", "a*", "(", "[ab]",
    "{}", "{{a}}", "%s", "$&", "a\\b",
    "c", "c/", "./c", "c\0", "c\r",
    "10", "2", "02", "null", "constructor",
];

/// In lexicographic order. UTF-16 order is the reverse.
pub const UTF16_PAIR: [&str; 2] = ["\u{ff5e}", "🦀"];

/// Keys with the same edge cases. Slicing one of the last two at any early byte splits a character.
#[rustfmt::skip]
pub const EDGE_CASE_KEYS: [&str; 18] = [
    "", " ", "Key", "KEY", " key", "key ", "key\n", "#", "key#1", "КЛЮЧ", "🦀", "{user}:1", "a\0b", "007",
    "%s$&", "a\\b",
    "éééééééééééééééééééééééééééééééééé", "xéééééééééééééééééééééééééééééééééé",
];

/// Two strings whose positions collide, and that must stay distinct as names and as keys.
pub const COLLIDING_TEXTS: [&str; 2] = ["k15231", "k25525"];

pub fn test_ordinary_keys(builder: &mut SequenceBuilder) {
    for &count in builder.select_counts(&[1, 2, 3, 12]) {
        builder.build_ring(&["a", "b", "c"], count).sample_keys(20);
        builder.build_ring(&["e", "a", "d", "b", "c"], count).sample_keys(20);
    }
    // With no separator, "n1" + "10" and "n11" + "0" are one label.
    builder.build_ring(&["n1", "n11"], 11).sample_keys(24);
    builder.build_ring(&["n9", "n10", "m100", "n2"], 1).sample_keys(12);
}

pub fn test_default_virtual_nodes(builder: &mut SequenceBuilder) {
    builder.build_ring(&LETTERS[..6], None).look_up_first_and_last_labels().sample_keys(40);
}

pub fn test_empty_ring(builder: &mut SequenceBuilder) {
    builder.build_empty_ring(None).look_up("k0").look_up("k3");
    if builder.oracle.contract.constructor == ConstructorKind::Virtual {
        builder.build_empty_ring(2).look_up("k0");
        builder
            .build_ring(&["a", "b"], 0)
            .look_up("k0")
            .add_node("c")
            .look_up("k1")
            .remove_node("a")
            .look_up("k2");
    }
}

pub fn test_wrap_around(builder: &mut SequenceBuilder) {
    let keys = &builder.oracle.keys;
    for &count in builder.select_counts(&[1, 3]) {
        for nodes in [3, 1, 2, 4, 5] {
            builder
                .build_ring(&LETTERS[..nodes], count)
                .look_up(keys.last())
                .look_up(keys.first())
                .look_up("k3")
                .look_up("k7");
            // A ring of many points leaves no ordinary key past its last.
            builder.look_up(KEY_AT_MAX).look_up(KEY_AT_ZERO);
        }
    }
}

pub fn test_exact_matches(builder: &mut SequenceBuilder) {
    for &count in builder.select_counts(&[1, 3]) {
        let ring = builder.build_ring(&["a", "b", "c"], count).get_ring();
        for point in ring.points().iter().take(9).chain(ring.points().last()) {
            builder.look_up(&ring.get_label(point));
        }
    }
}

/// Keys that are not labels, yet fall on a first point or one position from it.
pub fn test_prefix_collisions(builder: &mut SequenceBuilder) {
    look_up_pairs(
        builder,
        &[("n37321", "k1372"), ("n35494", "k10894"), ("n64660", "k55334"), ("n82154", "k20596")],
    );
}

/// Looks up each key on a ring that has its paired node.
pub fn look_up_pairs(builder: &mut SequenceBuilder, pairs: &[(&str, &str)]) {
    for &(node, key) in pairs {
        // Two rings, in case the next point is the same node's in one of them.
        for others in [["a", "b"], ["c", "d"]] {
            let label = builder
                .build_ring(&[node, others[0], others[1]], 1)
                .get_ring()
                .rules()
                .format_label(node, 0);
            builder.look_up(key).look_up(&label);
        }
    }
}

/// Nodes whose first points are at 0 and at `u32::MAX`.
pub const EXTREME_NODES: [&str; 2] = ["jpaboaih-a", "hhdhciab-a"];
pub const KEY_AT_ZERO: &str = "key-wulahqqh";
pub const KEY_AT_MAX: &str = "key-kgdaqcck";

pub fn test_extreme_positions(builder: &mut SequenceBuilder) {
    let [zero, max] = EXTREME_NODES;
    for nodes in [&["a", "b", "c"][..], &[zero, "a"], &[max, "a"], &[zero, max, "a"]] {
        builder
            .build_ring(nodes, 1)
            .look_up(KEY_AT_ZERO)
            .look_up(KEY_AT_MAX)
            .look_up("k3")
            .look_up("k7");
    }
}

pub fn test_edge_case_names(builder: &mut SequenceBuilder) {
    let create_long_text =
        |length: usize, end: usize| format!("{}{end}", "long-".repeat(length / 5));
    for names in EDGE_CASE_NAMES.chunks(5).chain([&EDGE_CASE_NAMES[..16]]) {
        builder.build_ring(names, 2).sample_keys(24);
    }
    // Every JavaScript object has these properties.
    builder.build_ring(&["__proto__", "a"], 2).sample_keys(12).look_up("constructor");
    // Long enough for a buffer of 32, 64, 128 or 256 bytes to truncate them.
    for length in [35, 70, 260] {
        builder
            .build_ring(&[create_long_text(length, 1), create_long_text(length, 2)], 2)
            .sample_keys(8);
    }
    for node_count in [0, 1, 2, 5] {
        builder.build_ring(&LETTERS[..node_count], 3);
        EDGE_CASE_KEYS.iter().for_each(|key| _ = builder.look_up(key));
    }
    for number in 0..4 {
        builder.look_up(&create_long_text(330, number));
    }
}
