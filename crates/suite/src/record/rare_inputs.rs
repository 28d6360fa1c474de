//! Diagnostic cases for unusual names, collisions and rounding.

use judge::Evidence::*;
use judge::MistakeId::*;
use judge::create_node_names;
use model::Hash;
use worker::{Call, Response};

use super::case_list::CaseList;
use crate::builder::SequenceBuilder;
use crate::checks::placement::{EDGE_CASE_KEYS, EDGE_CASE_NAMES, KEY_AT_MAX, UTF16_PAIR};
use crate::checks::ties::{COLLIDING_PAIRS, SELF_COLLIDING_NODE};
use crate::diagnose::Variant;
use crate::keys::LETTERS;
use crate::stages::stage8::{TIE_KEY, TIED_PAIRS};
use crate::stages::stage10::scenarios::ROUNDING_CASES;

pub fn add_cases(cases: &mut CaseList) {
    add_name_cases(cases);
    add_collision_cases(cases);
    cases
        .add_case(|builder| {
            // A server that is too light for any digest is another edge case.
            for weights in ROUNDING_CASES.into_iter().filter(|weights| !weights.contains(&1_000)) {
                let servers =
                    create_node_names(weights.len()).into_iter().zip(weights.iter().copied());
                builder
                    .push_call(Call::NewWithWeights(servers.collect()))
                    .look_up_first_and_last_labels();
            }
        })
        .with_cause(WeightRounding, Returned);
    cases.add_check("overflow");
    cases.add_check("capacity").with_cause(Capacity, Any);
}

fn add_name_cases(cases: &mut CaseList) {
    // These names differ from ordinary ones only in their order.
    cases.add_case(|builder| {
        builder.build_ring(&["n9", "n10", "m100", "n2"], 1).sample_keys(12);
        builder.build_ring(&UTF16_PAIR, 1).sample_keys(12);
    });
    cases
        .add_case(|builder| {
            for node in EDGE_CASE_NAMES.into_iter().filter(|node| !node.is_empty()) {
                builder.build_ring(&["0", node], 2).sample_keys(8);
            }
            builder.build_ring(&["a", "A", "a "], 2).sample_keys(12).build_ring(&LETTERS[..5], 3);
            EDGE_CASE_KEYS.into_iter().for_each(|key| _ = builder.look_up(key));
        })
        .with_cause(NameMangled, Returned);
    cases
        .add_case(|builder| _ = builder.build_ring(&["b", "b#1"], 2).remove_node("b").look_up("k1"))
        .with_cause(RemovesTooMuch, Value(Response::Nothing));
}

fn add_collision_cases(cases: &mut CaseList) {
    let rules = cases.suite.oracle.rules();
    let widths = [2, 3, 4, 8, 16].map(|width| rules.with_hash(Hash { width, ..rules.key_hash }));
    let widths = &widths.map(|rules| Variant::new(HashWidth, rules));
    // Each pair collides only under the labels that it was found for.
    let select_pairs = |pairs: &[[&'static str; 2]], get_label: &dyn Fn(&str) -> String| {
        let get_position = |node| rules.point_hash.get_position(&get_label(node));
        let pairs = pairs.iter().filter(|[low, high]| get_position(low) == get_position(high));
        pairs.flat_map(|&[low, high]| [[low, high], [high, low]]).collect::<Vec<_>>()
    };
    let has_points = cases.has_points();
    if !has_points {
        let pairs =
            select_pairs(&TIED_PAIRS, &|node| rules.label_format.format_label(node, TIE_KEY));
        // The control has the same names and no tie, so it fails if their order is wrong everywhere.
        cases.add_case(|builder| {
            pairs.iter().for_each(|pair| _ = builder.build_ring(pair, None).look_up("k0"))
        });
        cases
            .add_case(|builder| {
                pairs.iter().for_each(|pair| _ = builder.build_ring(pair, None).look_up(TIE_KEY))
            })
            .with_variants(widths)
            .with_cause(TieOrder, Returned);
    }
    cases.add_case(cases.suite.stage.placement.prefix_collisions).with_variants(widths);

    let pairs = select_pairs(&COLLIDING_PAIRS, &|node| rules.format_label(node, 0));
    if pairs.is_empty() || !has_points {
        return;
    }
    let for_each_pair = |scenario: fn(&mut SequenceBuilder, [&str; 2], &str)| {
        let pairs = &pairs;
        move |builder: &mut SequenceBuilder| {
            pairs.iter().for_each(|&pair| scenario(builder, pair, &rules.format_label(pair[0], 0)));
        }
    };
    cases
        .add_case(for_each_pair(|builder, [first, second], label| {
            builder.build_ring(&[first, second, "a"], 1).remove_node(first).look_up(label);
            builder.build_ring(&[first, second, "a"], 1).remove_node(second).look_up(label);
            builder.build_ring(&[first, "a"], 1).add_node(second).remove_node(first).look_up(label);
            builder.build_ring(&[first, "a"], 1).remove_node(second).look_up(label);
        }))
        .with_cause(TieLost, Any);
    // The same calls on a node whose own points do not collide are the control.
    for (node, cause) in [("a", None), (SELF_COLLIDING_NODE, Some(TieLost))] {
        cases.add_case(|builder| {
            _ = builder.build_ring(&[node], 1_508).remove_node(node).look_up("k1")
        });
        if let Some(cause) = cause {
            cases.with_cause(cause, Any);
        }
    }
    cases
        .add_case(for_each_pair(|builder, [first, second], label| {
            builder.build_ring(&[first, second, "a"], 1).look_up_near(label).look_up(label);
            builder.build_ring(&[first, "a"], 1).add_node(second).look_up_near(label);
            builder.build_ring(&[first, second], 1).look_up(KEY_AT_MAX);
        }))
        .with_cause(TieOrder, Returned);
    cases
        .add_case(for_each_pair(|builder, [first, second], label| {
            builder.build_ring(&[first, second, "a"], 1).look_up_replicas(label, 3);
        }))
        .with_cause(TieLost, Shorter)
        .with_cause(TieOrder, Returned);
}
