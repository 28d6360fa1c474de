//! Scenarios that query migrations and ownership.

use judge::create_node_names;
use worker::{Call, Move, Response};

use crate::builder::SequenceBuilder;
use crate::checks::placement::{EDGE_CASE_NAMES, EXTREME_NODES};
use crate::checks::ties;
use crate::keys::LETTERS;

impl SequenceBuilder<'_> {
    /// Queries the moves between two rings, each given as its nodes and its virtual node count.
    pub fn plan_migration(
        &mut self,
        before: (&[&str], usize),
        after: (&[&str], usize),
    ) -> &mut Self {
        self.select_ring(1)
            .build_ring(after.0, after.1)
            .select_ring(0)
            .build_ring(before.0, before.1)
            .push_call(Call::Migration(1))
    }

    fn plan_reverse(&mut self) -> &mut Self {
        self.select_ring(1).push_call(Call::Migration(0)).select_ring(0)
    }

    fn assert_move(&mut self, start: u32, end: u32, from: &str, to: &str) {
        self.assert_response(Response::Moves(vec![Move {
            start,
            end,
            from: from.to_owned(),
            to: to.to_owned(),
        }]));
    }
}

pub fn test_ownership(builder: &mut SequenceBuilder) {
    for (nodes, count) in [(3, 1), (2, 1), (4, 3), (1, 1), (1, 3), (3, 150)] {
        builder.build_ring(&LETTERS[..nodes], count).push_call(Call::Ownership);
    }
    builder
        .build_ring(&["a", "b", "a"], 2)
        .add_node("c")
        .add_node("b")
        .push_call(Call::Ownership)
        .remove_node("a")
        .push_call(Call::Ownership);
    builder.build_ring(&EDGE_CASE_NAMES, 1).push_call(Call::Ownership);
}

pub fn test_known_single_arc_bug(builder: &mut SequenceBuilder) {
    builder.plan_migration((&LETTERS[..3], 1), (&LETTERS[..4], 1)).assert_move(
        0xd83a_a186,
        0xe1b8_2973,
        "c",
        "d",
    );
}

pub fn test_known_full_circle_bug(builder: &mut SequenceBuilder) {
    builder.plan_migration((&["a"], 1), (&["b"], 1)).assert_move(0, u32::MAX, "a", "b");
}

pub fn test_single_changes(builder: &mut SequenceBuilder) {
    builder.plan_migration((&["a", "c"], 1), (&["a", "b", "c"], 1)).plan_reverse();
    builder.plan_migration((&LETTERS[..3], 2), (&LETTERS[..3], 2)).push_call(Call::Migration(0));
}

/// These nodes' first points are adjacent, so the second owns a single position.
pub fn test_single_position_arc(builder: &mut SequenceBuilder) {
    let (low, high) = ("n135473", "n38613");
    builder
        .plan_migration((&[low, "a"], 1), (&[low, high, "a"], 1))
        .plan_reverse()
        .select_ring(1)
        .push_call(Call::Ownership);
}

pub fn test_arc_across_zero(builder: &mut SequenceBuilder) {
    builder.plan_migration((&["a", "b"], 1), (&["a", "b", "c"], 1)).plan_reverse();
    builder.plan_migration((&["a", "b", "d"], 1), (&["b", "c"], 1)).plan_reverse();
}

pub fn test_adjacent_moves(builder: &mut SequenceBuilder) {
    builder.plan_migration((&["a"], 4), (&["a", "b"], 4)).plan_reverse();
    builder.plan_migration((&LETTERS[..3], 3), (&LETTERS[1..5], 3)).plan_reverse();
    builder.plan_migration((&LETTERS[..3], 2), (&LETTERS[..3], 7)).plan_reverse();
    builder.plan_migration((&["a", "b"], 5), (&["c", "d"], 1)).plan_reverse();
    builder.plan_migration((&LETTERS[..3], 150), (&LETTERS[..4], 150));
    builder.plan_migration((&EDGE_CASE_NAMES[..8], 1), (&EDGE_CASE_NAMES[4..], 2));
}

pub fn test_empty_rings(builder: &mut SequenceBuilder) {
    builder
        .plan_migration((&[], 2), (&["a"], 2))
        .plan_reverse()
        .push_call(Call::Ownership)
        .push_call(Call::Migration(0));
    builder.plan_migration((&["a", "b"], 0), (&["a"], 2)).plan_reverse().push_call(Call::Ownership);
    builder.add_node("c").push_call(Call::Ownership).remove_node("a").push_call(Call::Ownership);
}

pub fn test_special_points(builder: &mut SequenceBuilder) {
    let [zero, max] = EXTREME_NODES;
    for [low, high] in ties::COLLIDING_PAIRS.into_iter().take(3).chain([EXTREME_NODES]) {
        let rings: [&[&str]; 5] =
            [&[high, low, "a"], &[low, "a"], &[high, "a"], &[low, high], &["a"]];
        for before in rings {
            builder.build_ring(before, 1).push_call(Call::Ownership);
            for after in rings {
                builder.plan_migration((before, 1), (after, 1));
            }
        }
    }
    for node in [zero, max] {
        builder
            .plan_migration((&[node], 1), (&["a", "b"], 1))
            .plan_reverse()
            .push_call(Call::Ownership);
    }
}

pub fn test_many_nodes(builder: &mut SequenceBuilder) {
    let nodes = create_node_names(300);
    builder
        .select_ring(1)
        .build_ring(&nodes[..260], 1)
        .select_ring(0)
        .build_ring(&nodes, 1)
        .push_call(Call::Ownership)
        .push_call(Call::Migration(1));
}
