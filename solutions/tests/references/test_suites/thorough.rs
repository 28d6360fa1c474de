// Plain #[test] and std alone: one test per rule, with literal placements.

#[cfg(test)]
mod tests {
    use ring_under_test::ConsistentHash;
    fn list_owners(ring: &ConsistentHash) -> Vec<String> {
        (0..200).map(|i| ring.get_node(&format!("k{i}")).unwrap_or("-").to_owned()).collect()
    }

    #[test]
    fn places_keys_exactly() {
        let ring = ConsistentHash::new(&["a", "b", "c"]);
        assert_eq!(list_owners(&ring).concat(), "ccacbcbcbbccaacbabcbbcbbabbbbabcbcbbcccaccaacbcacccacbbbccabbabbcbabcbacccbbbbcbcccaabcbaabcbccccabbccacabcbbbbbacbcbcabaccccbaaaacbbaaabbcaabaccaacaacbabbabbccacccbabbccbcbaacabcbbabaaabaabbaacaaabcc");
        for node in ["a", "b", "c"] {
            assert_eq!(ring.get_node(&format!("{node}#149")), Some(node));
        }
        assert_eq!(["a#150", "b#150", "c#150"].map(|key| ring.get_node(key).unwrap()), ["b", "b", "a"]);
    }

    #[test]
    fn handles_boundaries() {
        let ring = ConsistentHash::with_virtual_nodes(&["a", "b", "c"], 1);
        for (key, expected) in [("k0", "a"), ("k3", "c"), ("k7", "c"), ("b#0", "b"), ("a#0", "a"), ("c#0", "c")] {
            assert_eq!(ring.get_node(key), Some(expected), "key {key}");
        }
    }

    #[test]
    fn returns_none_without_points() {
        assert_eq!(ConsistentHash::new(&[]).get_node("k"), None);
        let mut ring = ConsistentHash::with_virtual_nodes(&["a"], 0);
        ring.add_node("b");
        assert_eq!(ring.get_node("k"), None);
        let mut ring = ConsistentHash::new(&["a"]);
        ring.remove_node("a");
        assert_eq!(ring.get_node("k"), None);
        ring.remove_node("a");
        ring.add_node("b");
        assert_eq!(ring.get_node("k"), Some("b"));
    }

    #[test]
    fn tracks_membership() {
        let mut ring = ConsistentHash::with_virtual_nodes(&["a", "b", "a"], 4);
        let initial = list_owners(&ring);
        assert_eq!(initial.concat(), "bbbbababbabbbbbbbbbbabbbbbaabbbbbbbbbbbbbbbbbbbaabbbbabbabbbbbbbbbababbababbabbabbbbbbbbbbbbbaabbbbbabbbbabbbaabbbababbabbbbbbbbbaabbbbbbbbbbabbababbbaabbbbbbaaabbbabbbbbbbabbbbbbaaabbbbbbbbabbbabbbbb");
        ring.add_node("c");
        ring.add_node("c");
        ring.remove_node("bb");
        assert_eq!(list_owners(&ring).concat(), "bcccacaccaccbcbcccccabcbccaabcbcbcccbcccccbbcbcaaccccabcacccccccccacaccacaccaccacbcccccbcccccaacccbcaccccacccaacccacaccabccbbccbbaaccbbbcccbcacbabacccaaccccbcaaacbcacbccbccabbccccaaaccbccccbacbcaccccc");
        ring.remove_node("c");
        assert_eq!(list_owners(&ring), initial);
        ring.remove_node("a");
        assert_eq!(list_owners(&ring).concat(), "b".repeat(200));
        ring.add_node("a");
        assert_eq!(list_owners(&ring), initial);
    }

    #[test]
    fn keeps_tied_points() {
        let (low, high) = ("node-57628", "node-82234");
        for nodes in [[low, high], [high, low]] {
            let mut ring = ConsistentHash::with_virtual_nodes(&nodes, 1);
            assert_eq!(ring.get_node("k0"), Some(low));
            for (removed, remaining) in [(low, high), (high, low)] {
                ring.remove_node(removed);
                assert_eq!(ring.get_node("k0"), Some(remaining));
                ring.add_node(removed);
                assert_eq!(ring.get_node("k0"), Some(low));
                assert_eq!(ring.get_node("node-82234#0"), Some(low));
            }
        }
    }

    #[test]
    fn uses_names_verbatim() {
        let names = ["", "A", "a", " a ", "a#1", "é", "日本", "ab"];
        for removed in names {
            let mut ring = ConsistentHash::with_virtual_nodes(&names, 3);
            ring.remove_node(removed);
            for name in names {
                assert_eq!(ring.get_node(&format!("{name}#0")) == Some(name), name != removed);
            }
            ring.add_node(removed);
            assert_eq!(ring.get_node(&format!("{removed}#2")), Some(removed));
        }
    }

    #[test]
    fn uses_keys_verbatim() {
        let ring = ConsistentHash::new(&["a", "b", "c", "d", "e"]);
        let keys = ["", "K0", "K3", "Key", " k3", "k3 ", " b#0 ", "B#0", "é", "ключ", "日本", "a b", "#", "ñandú"];
        assert_eq!(keys.map(|key| ring.get_node(key).unwrap()), ["e", "e", "e", "c", "e", "b", "e", "d", "a", "d", "b", "d", "e", "a"]);
    }

    #[test]
    fn isolates_rings() {
        let first = ConsistentHash::new(&["a"]);
        let second = ConsistentHash::with_virtual_nodes(&["b"], 2);
        assert_eq!([first.get_node("k"), second.get_node("k"), first.get_node("k")], [Some("a"), Some("b"), Some("a")]);
    }
}
