//! Stage 11: testing.
//!
//! Tests that pass on a correct ring and fail on each of its mutants.
//! The rules are in `README.md`. Run `cargo test -p stage11` for a verdict.

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use ring_under_test::ConsistentHash;
    use rstest::rstest;

    /// The labels `node-57628#0` and `node-82234#0` hash to the same position.
    const COLLIDING: [&str; 2] = ["node-57628", "node-82234"];
    /// Not the default, so a ring that ignores the argument fails. It is small
    /// because every test runs once per mutant.
    const VIRTUAL_NODES: usize = 10;
    const KEY_COUNT: usize = 40;

    fn create_ring(nodes: &[&str]) -> ConsistentHash {
        ConsistentHash::with_virtual_nodes(nodes, VIRTUAL_NODES)
    }

    /// Returns the owners of the keys `k0`, `k1` and so on.
    fn list_owners(ring: &ConsistentHash) -> Vec<String> {
        (0..KEY_COUNT)
            .map(|i| ring.get_node(&format!("k{i}")).unwrap_or("-").to_owned())
            .collect()
    }

    // Table-driven tests cover the edge cases that random inputs rarely reach.
    #[rstest]
    #[case::no_members(&[], 1, "k0", None)]
    #[case::no_virtual_nodes(&["a"], 0, "k0", None)]
    #[case::wrap_around(&["a", "b", "c"], 1, "k3", Some("c"))]
    #[case::key_on_a_point(&["a", "b", "c"], 1, "b#0", Some("b"))]
    #[case::name_is_not_normalized(&[" A#é"], 1, "k0", Some(" A#é"))]
    #[case::tie(&[COLLIDING[1], COLLIDING[0]], 1, "k0", Some(COLLIDING[0]))]
    fn lookup(
        #[case] nodes: &[&str],
        #[case] virtual_nodes: usize,
        #[case] key: &str,
        #[case] expected: Option<&str>,
    ) {
        let ring = ConsistentHash::with_virtual_nodes(nodes, virtual_nodes);
        assert_eq!(ring.get_node(key), expected);
    }

    #[rstest]
    #[case::duplicate_name(&["a", "a"], "a", None)]
    #[case::unknown_node(&["b"], "a", Some("b"))]
    #[case::prefix_of_another_name(&["n1", "n11"], "n1", Some("n11"))]
    #[case::collision(&COLLIDING, COLLIDING[0], Some(COLLIDING[1]))]
    fn removal(
        #[case] nodes: &[&str],
        #[case] removed: &str,
        #[case] expected: Option<&str>,
    ) {
        let mut ring = ConsistentHash::with_virtual_nodes(nodes, 1);
        ring.remove_node(removed);
        assert_eq!(ring.get_node("k0"), expected);
    }

    // Property-based tests cover the invariants of consistent hashing.
    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn movement_is_minimal(member in "[a-z]{1,4}", new in "[0-9]{1,4}") {
            let mut ring = create_ring(&[&member, "z"]);
            let before = list_owners(&ring);
            ring.add_node(&new);
            for (old_owner, owner) in before.iter().zip(&list_owners(&ring)) {
                prop_assert!(owner == old_owner || *owner == new);
            }
            ring.remove_node(&new);
            prop_assert_eq!(list_owners(&ring), before);
        }

        #[test]
        fn history_is_irrelevant(member in "[a-z]{1,4}", new in "[a-z]{1,4}") {
            let mut ring = create_ring(&[&member]);
            // Lookups before the change expose a cache that goes stale.
            list_owners(&ring);
            ring.add_node(&new);
            let expected = create_ring(&[&new, &member]);
            prop_assert_eq!(list_owners(&ring), list_owners(&expected));
        }
    }

    // The properties hold for any hash. A snapshot pins the exact placement.
    #[test]
    fn snapshot_default() {
        let ring = ConsistentHash::new(&["a", "b", "c"]);
        insta::assert_snapshot!(
            list_owners(&ring).concat(),
            @"ccacbcbcbbccaacbabcbbcbbabbbbabcbcbbccca"
        );
    }
}
