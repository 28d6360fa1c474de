//! The four tests that interviewers expect.

use ring_under_test::ConsistentHash;

fn list_owners(ring: &ConsistentHash) -> Vec<String> {
    (0..1_000).map(|i| ring.get_node(&format!("key-{i}")).unwrap().to_owned()).collect()
}

#[test]
fn empty_ring() {
    assert_eq!(ConsistentHash::new(&[]).get_node("key"), None);
}

#[test]
fn one_node_owns_every_key() {
    assert!(list_owners(&ConsistentHash::new(&["a"])).iter().all(|owner| owner == "a"));
}

#[test]
fn a_second_node_takes_a_share() {
    let mut ring = ConsistentHash::new(&["a"]);
    list_owners(&ring);
    ring.add_node("b");
    let share = list_owners(&ring).iter().filter(|owner| *owner == "b").count();
    assert!((300..700).contains(&share));
}

#[test]
fn a_removal_moves_only_its_keys() {
    let mut ring = ConsistentHash::new(&["a", "b", "c"]);
    let before = list_owners(&ring);
    ring.remove_node("b");
    for (old_owner, owner) in before.iter().zip(list_owners(&ring)) {
        assert!(owner != "b" && (old_owner == "b" || *old_owner == owner));
    }
}
