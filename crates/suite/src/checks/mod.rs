//! The scenarios and checks that stages share.

pub mod growth;
pub mod members;
pub mod placement;
pub mod random;
pub mod size;
pub mod ties;
pub mod vectors;

use judge::MistakeId::{self, *};

use crate::builder::Scenario;
use crate::check::CheckSpec;
use members::*;
use placement::*;

pub const PLACEMENT_MISTAKES: &[MistakeId] =
    &[WrongHash, ByteOrder, HashWidth, LabelFormat, CounterClockwise];

pub fn create_empty_ring_check() -> CheckSpec {
    CheckSpec::new(
        "empty-ring",
        "get_node returns None if no node can own the key",
        &[test_empty_ring],
    )
    .with_targets(&[EmptyRing])
}

pub fn create_wrap_check(scenarios: &[Scenario]) -> CheckSpec {
    CheckSpec::new(
        "wrap-around",
        "a key past the ring's last point wraps around to the first",
        scenarios,
    )
    .with_targets(&[NoWrap])
}

pub fn create_boundary_check(scenarios: &[Scenario]) -> CheckSpec {
    CheckSpec::new(
        "exact-match",
        "a key that hashes exactly to a point belongs to that point",
        scenarios,
    )
    .with_targets(&[Boundary])
}

pub fn create_tie_check(scenarios: &[Scenario]) -> CheckSpec {
    CheckSpec::new("ties", "hash collisions keep every point, in lexicographic order", scenarios)
        .with_targets(&[TieOrder, TieLost])
}

pub fn create_random_check(scenarios: &[Scenario]) -> CheckSpec {
    CheckSpec::new("random-sequences", "random call sequences match the reference model", scenarios)
}

pub fn create_many_nodes_check(scenarios: &[Scenario]) -> CheckSpec {
    CheckSpec::new("many-nodes", "handles 300 nodes and 4,200 keys", scenarios)
        .in_performance_tier()
}

/// The checks on members that apply to every kind of hashing.
pub fn list_member_checks() -> Vec<CheckSpec> {
    vec![
        CheckSpec::new(
            "add-remove",
            "lookups are correct after add_node and remove_node",
            &[test_additions, test_removals],
        )
        .with_targets(&[JoinOrder]),
        CheckSpec::new(
            "member-set",
            "duplicate nodes count once, and node names match exactly",
            &[test_duplicates, test_overlapping_names],
        )
        .with_targets(&[DuplicateMember]),
        CheckSpec::new(
            "no-history",
            "lookups depend only on the current membership",
            &[test_earlier_lookups, test_independent_rings],
        )
        .with_targets(&[StaleCache]),
        CheckSpec::new(
            "exact-names",
            "node names and keys are used verbatim",
            &[test_edge_case_names, test_edge_case_members],
        )
        .with_targets(&[NameMangled]),
    ]
}

/// The sizes that every ring with virtual nodes must handle.
pub fn list_size_checks(large_ring_scenario: Scenario) -> [CheckSpec; 2] {
    [
        CheckSpec::with_generator("large-ring", "handles 132,000 virtual nodes", move |oracle| {
            size::generate_large_ring_tests(oracle, large_ring_scenario)
        }),
        create_many_nodes_check(&[size::test_many_nodes, size::test_many_keys]),
    ]
}

/// All of stage 3's basic checks, for the stages that build on it.
pub fn list_inherited_checks() -> Vec<CheckSpec> {
    let placement = [
        test_ordinary_keys,
        test_default_virtual_nodes,
        test_empty_ring,
        test_wrap_around,
        test_exact_matches,
        test_prefix_collisions,
    ];
    let members = [
        test_additions,
        test_removals,
        test_duplicates,
        test_overlapping_names,
        test_earlier_lookups,
        test_independent_rings,
        test_edge_case_names,
        test_edge_case_members,
    ];
    vec![
        CheckSpec::new(
            "placement",
            "a key belongs to its successor among the virtual nodes",
            &placement,
        ),
        CheckSpec::new(
            "members",
            "lookups follow membership changes, and members are a set",
            &members,
        ),
        create_tie_check(&[ties::test_ties, vectors::test_md5_vectors]),
    ]
}
