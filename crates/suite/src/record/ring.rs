//! Diagnostic cases for construction, lookups and changes of members.

use judge::Evidence::*;
use judge::MistakeId::*;
use model::{Ring, Rules};
use worker::Response;

use super::case_list::CaseList;
use crate::builder::SequenceBuilder;
use crate::checks::placement::KEY_AT_MAX;
use crate::diagnose::Variant;
use crate::keys::LETTERS;

/// Looks up keys that do not wrap, in the order of their positions.
fn look_up_ascending(builder: &mut SequenceBuilder) {
    let (ring, keys) = (builder.get_ring(), &builder.oracle.keys);
    for key in keys.sample_evenly(240).filter(|key| !ring.is_wrapping(key)) {
        builder.look_up(key);
    }
}

/// Returns the stage's rule variants, and those that pick the owner by a remainder.
pub fn list_variants(cases: &CaseList) -> Vec<Variant> {
    let rules = cases.suite.oracle.rules();
    let mut variants = (cases.suite.stage.placement.list_variants)(rules);
    fn select_by_remainder<'a>(ring: &'a Ring, key: &str, nodes: Vec<&'a str>) -> Vec<&'a str> {
        let index =
            ring.hash_key(key).get_remainder(ring.rules().key_hash.width, nodes.len().max(1));
        nodes.into_iter().skip(index).take(1).collect()
    }
    type Selector = for<'a> fn(&'a Ring, &str, usize) -> Vec<&'a str>;
    let selectors: [Selector; 2] = [
        |ring, key, _| {
            select_by_remainder(ring, key, ring.names().iter().map(String::as_str).collect())
        },
        |ring, key, _| {
            select_by_remainder(
                ring,
                key,
                ring.points().iter().map(|it| ring.get_name(it)).collect(),
            )
        },
    ];
    variants
        .extend(selectors.map(|rank_nodes| Variant::new(Modulo, Rules { rank_nodes, ..rules })));
    variants
}

/// Returns each variant of the hash with a second mistake. Without these, such an attempt matches
/// no digest, and its scattered results look like another hash function's.
fn list_hash_combinations(cases: &CaseList) -> Vec<Variant> {
    fn rank_without_wrap<'a>(ring: &'a Ring, key: &str, count: usize) -> Vec<&'a str> {
        ring.rank_successor(key, if ring.is_wrapping(key) { 0 } else { count })
    }
    fn rank_clamped<'a>(ring: &'a Ring, key: &str, count: usize) -> Vec<&'a str> {
        match ring.points().last().filter(|_| ring.is_wrapping(key)) {
            Some(last) => vec![ring.get_name(last)],
            None => ring.rank_successor(key, count),
        }
    }
    let list_variants = cases.suite.stage.placement.list_variants;
    let rules = cases.suite.oracle.rules();
    let mut combinations = Vec::new();
    for first in list_variants(rules).iter().filter(|it| it.rules.key_hash != rules.key_hash) {
        let unwrapped = [
            Rules { rank_nodes: rank_without_wrap, ..first.rules },
            Rules { rank_nodes: rank_clamped, ..first.rules },
        ];
        let common = list_variants(first.rules)
            .into_iter()
            .filter(|second| first.is_common && second.is_common && second.mistake > HashWidth)
            .map(|second| second.rules);
        let combined = unwrapped.into_iter().chain(common);
        combinations.extend(combined.map(|rules| Variant::new(first.mistake, rules)));
    }
    combinations
}

pub fn add_placement_cases(cases: &mut CaseList) {
    let variants = &list_variants(cases);
    let rules = cases.suite.oracle.rules();
    let combinations = list_hash_combinations(cases);
    cases
        .add_case(|builder| look_up_ascending(builder.build_ring(&LETTERS[..7], 1)))
        .with_variants(variants)
        .with_variants(&combinations)
        .with_cause(UnstableHash, Unstable)
        .with_cause(WrongHash, Scattered)
        .with_cause(LabelFormat, Shifted)
        .with_cause(Unsorted, Merged);
    let has_virtual_nodes = cases.suite.api.constructor.has_virtual_nodes();
    for count in [3, 12, rules.virtual_nodes].into_iter().filter(|_| has_virtual_nodes) {
        cases
            .add_case(|builder| {
                _ = builder
                    .build_ring(&LETTERS[..4], count)
                    .look_up_first_and_last_labels()
                    .sample_keys(80)
            })
            .with_variants(variants);
    }
    cases.add_case(|builder| {
        _ = builder.build_ring(&LETTERS[..4], None).look_up_first_and_last_labels().sample_keys(80)
    });
    cases.with_variants(variants);
    if has_virtual_nodes {
        cases.with_cause(PointCount, Returned);
    }
    cases
        .add_case(|builder| _ = builder.build_ring(&["e", "a", "d", "b", "c"], 1).sample_keys(20))
        .with_cause(Unsorted, Merged)
        .with_cause(JoinOrder, Returned);

    cases
        .add_case(|builder| _ = builder.build_empty_ring(None).look_up("k0"))
        .with_cause(EmptyRing, Any);
    cases
        .add_case(|builder| {
            for node_count in 1..=5 {
                let ring = builder.build_ring(&LETTERS[..node_count], 1).get_ring();
                let keys = [builder.oracle.keys.last(), KEY_AT_MAX];
                keys.into_iter().find(|key| ring.is_wrapping(key)).map(|key| builder.look_up(key));
            }
        })
        .with_cause(NoWrap, Any);
    for (mistake, is_wrapping) in [(Boundary, false), (NoWrap, true)] {
        let look_up_labels = |builder: &mut SequenceBuilder| {
            let ring = builder.build_ring(&LETTERS[..3], 1).get_ring();
            let labels = ring.points().iter().take(40).map(|point| ring.get_label(point));
            for label in labels.filter(|label| ring.is_wrapping(label) == is_wrapping) {
                builder.look_up(&label);
            }
        };
        cases.add_case(look_up_labels).with_cause(mistake, Any);
    }
    if has_virtual_nodes {
        let cause = if rules.strictly_after { ZeroAccepted } else { PointCount };
        let has_members = !rules.strictly_after;
        cases
            .add_case(|builder| {
                _ = builder.build_ring(&LETTERS[..usize::from(has_members)], 0).look_up("k0")
            })
            .with_cause(cause, Returned)
            .with_cause(EmptyRing, Any);
    }
}

pub fn add_membership_cases(cases: &mut CaseList) {
    let variants = &list_variants(cases);
    let add_nodes = |builder: &mut SequenceBuilder, nodes: &[&str], count: usize| {
        builder.build_empty_ring(count);
        nodes.iter().for_each(|node| _ = builder.add_node(node));
        look_up_ascending(builder);
    };
    for count in [1, 3] {
        let case = cases.add_case(|builder| add_nodes(builder, &LETTERS[..7], count));
        case.with_variants(variants).with_cause(Unsorted, Merged);
    }
    cases
        .add_case(|builder| add_nodes(builder, &["e", "a", "d", "b", "c"], 1))
        .with_cause(JoinOrder, Returned);

    for count in [1, 3, 300] {
        let remove_member = |builder: &mut SequenceBuilder| {
            builder.build_ring(&LETTERS[..5], count).remove_node("b").sample_keys(40);
        };
        cases
            .add_case(remove_member)
            .with_cause(StalePoints, Value(Response::Node("b".to_owned())));
    }
    cases
        .add_case(|builder| _ = builder.build_ring(&["b"], 1).remove_node("b").look_up("k1"))
        .with_cause(StalePoints, Value(Response::Node("b".to_owned())))
        .with_cause(EmptyRing, Any);
    let similar_names = ["node1", "node11", "node12", "xnode1"];
    cases.add_case(|builder| _ = builder.build_ring(&similar_names, 2).sample_keys(20));
    cases
        .add_case(|builder| {
            for node in ["a", "c", "z"] {
                builder.build_ring(&["b", "d", "e"], 1).remove_node(node).sample_keys(20);
            }
            builder.build_ring(&similar_names[1..], 2).remove_node("node1").sample_keys(20);
        })
        .with_cause(RemovesTooMuch, Returned);
    cases.add_case(|builder| {
        builder
            .build_ring(&LETTERS[..3], 2)
            .remove_node("a")
            .add_node("d")
            .add_node("a")
            .sample_keys(20);
    });
    cases
        .add_case(|builder| {
            builder.build_ring(&["a", "b", "a"], 2).sample_keys(12);
            builder.build_ring(&["a", "b"], 2).add_node("a").sample_keys(12);
            builder.build_ring(&["a", "b", "a"], 2).remove_node("a").sample_keys(12);
            builder.build_ring(&["a", "b"], 2).add_node("a").remove_node("a").sample_keys(12);
        })
        .with_cause(DuplicateMember, Any);
    let refill_ring = |builder: &mut SequenceBuilder| {
        builder.build_ring(&["a"], 2).remove_node("a").add_node("a").add_node("b").sample_keys(40);
    };
    cases.add_case(refill_ring).with_variants(variants);
}
