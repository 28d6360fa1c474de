//! Generators of probes on a drawn ring, or on a table of rendezvous scores.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::diagram::{Key, RingDiagram, scale_hash};
use super::expected::{Expected, Unit};
use super::instance::{Generator, Instance, list_option_labels, sample_names};

pub const GENERATORS: &[(&str, Generator)] = &[
    ("ring-owner", |rng| generate_owner(rng, false)),
    ("ring-wrap", |rng| generate_owner(rng, true)),
    ("ring-share", |rng| generate_share(rng, false)),
    ("join-share", |rng| generate_share(rng, true)),
    ("removal-successors", |rng| generate_successors(rng, false)),
    ("join-sources", |rng| generate_successors(rng, true)),
    ("missing-wrap-share", generate_missing_wrap_share),
    ("removal-successor", generate_removal_successor),
    ("stale-snapshot", generate_stale_snapshot),
    ("test-moved-key", generate_moved_key),
    ("join-range", generate_join_range),
    ("replica-set", generate_replica_set),
    ("replica-failure", generate_replica_failure),
    ("replica-zones", generate_replica_zones),
    ("rendezvous-owner", |rng| generate_rendezvous(rng, 1)),
    ("rendezvous-replicas", |rng| generate_rendezvous(rng, 3)),
];

/// Expects the one name in `names`, or all of them in order.
fn expect_nodes(mut names: Vec<String>, choices: &[String]) -> Expected {
    let choices = choices.to_vec();
    match names.len() {
        1 => Expected::Name { name: names.remove(0), choices },
        _ => Expected::Names { names, choices, is_ordered: true },
    }
}

/// Returns an instance about the nodes clockwise from `key` on `ring`.
fn create_lookup(
    ring: &RingDiagram,
    key: &Key,
    mut parameters: Value,
    names: Vec<String>,
) -> Instance {
    let walk: Vec<_> = ring.walk_clockwise(key.position).collect();
    let last_index = walk.iter().position(|vnode| names.last() == Some(&vnode.node)).unwrap_or(0);
    let steps: Vec<_> = walk[..=last_index]
        .iter()
        .map(|vnode| format!("{} at {}", vnode.node, vnode.position))
        .collect();
    parameters["walk"] = steps.join(", ").into();
    parameters["key"] = key.position.into();
    parameters["key_text"] = key.text.clone().into();
    let mut instance = ring.create_instance(parameters, expect_nodes(names, &ring.names));
    for vnode in walk {
        instance.evidence.entry(vnode.node.clone()).or_insert_with(|| {
            format!(
                "{}'s first virtual node clockwise from {} is at {}.",
                vnode.node, key.position, vnode.position
            )
        });
    }
    instance
}

fn generate_owner(rng: &mut Rng, wraps: bool) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 4, 2)?;
    let (key, last) = (ring.generate_key(rng)?, ring.virtual_nodes.last()?);
    let owner = ring.get_node(&key.text);
    let predecessor = ring.walk_clockwise(key.position).last()?;
    (wraps == (key.position > last.position) && predecessor.node != owner)
        .then(|| create_lookup(&ring, &key, json!({}), vec![owner]))
}

/// The share of one node, which is either on the diagram or about to join.
fn generate_share(rng: &mut Rng, is_joining: bool) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 4, 2)?;
    let node = rng.choice(&ring.names)?;
    let arcs = ring.list_arcs(node);
    let length: u32 = arcs.iter().map(|(start, vnode)| (100 + vnode.position - start) % 100).sum();
    let ranges: Vec<_> =
        arcs.iter().map(|(start, vnode)| format!("({start}, {}]", vnode.position)).collect();
    let parameters = json!({ "node": node, "positions": format_positions(&ring, node), "arcs": ranges.join(" and ") });
    let expected = Expected::Quantity {
        unit: Unit::Percent,
        value: length.into(),
        tolerance: 2.0,
        node_count: None,
    };
    let shown = if is_joining { &ring.clone_without_node(node) } else { &ring };
    (length >= 8).then(|| shown.create_instance(parameters, expected))
}

/// The nodes that own one node's arcs in its absence: its successors, or the sources of its data.
fn generate_successors(rng: &mut Rng, is_joining: bool) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 5, 2)?;
    let node = rng.choice(&ring.names)?;
    let others = ring.clone_without_node(node);
    let arcs = ring.list_arcs(node);
    let names: BTreeSet<_> = arcs.iter().map(|(_, vnode)| others.get_node(&vnode.label)).collect();
    let parameters = json!({ "node": node, "positions": format_positions(&ring, node) });
    let expected = Expected::Names {
        names: Vec::from_iter(names),
        choices: ring.names.clone(),
        is_ordered: false,
    };
    let mut instance =
        if is_joining { &others } else { &ring }.create_instance(parameters, expected);
    for other in ring.names.iter().filter(|other| *other != node) {
        let positions = format_positions(&ring, other);
        let evidence = format!("{other} is at {positions}, and neither is the next after {node}.");
        instance.evidence.insert(other.clone(), evidence);
    }
    Some(instance)
}

fn format_positions(ring: &RingDiagram, node: &str) -> String {
    let positions: Vec<_> =
        ring.list_arcs(node).iter().map(|(_, vnode)| vnode.position.to_string()).collect();
    positions.join(" and ")
}

fn generate_missing_wrap_share(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 3, 2)?;
    let (first, last) = (ring.virtual_nodes.first()?.position, ring.virtual_nodes.last()?.position);
    let expected = Expected::Quantity {
        unit: Unit::Percent,
        value: (99 - last).into(),
        tolerance: 1.0,
        node_count: None,
    };
    (first >= 4 && last <= 95).then(|| ring.create_instance(json!({ "last": last }), expected))
}

fn generate_removal_successor(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 5, 2)?;
    let key = ring.generate_key(rng)?;
    let node = ring.get_node(&key.text);
    let successor = ring.clone_without_node(&node).get_node(&key.text);
    Some(create_lookup(&ring, &key, json!({ "node": node }), vec![successor]))
}

fn generate_stale_snapshot(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 5, 2)?;
    let key = ring.generate_key(rng)?;
    let [first, second] = <[String; 2]>::try_from(ring.get_nodes(&key.text, 2)).ok()?;
    let owner = ring.clone_without_node(&first).get_node(&key.text);
    Some(create_lookup(&ring, &key, json!({ "first": first, "second": second }), vec![owner]))
}

fn generate_moved_key(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 4, 2)?;
    let (node, labels) = (rng.choice(&ring.names)?, list_option_labels());
    let keys: Vec<Key> = labels.iter().map(|_| ring.generate_key(rng)).collect::<Option<_>>()?;
    let options = || labels.iter().zip(&keys);
    let mut moved = options().filter(|(_, key)| ring.get_node(&key.text) == *node);
    let (Some((name, _)), None) = (moved.next(), moved.next()) else { return None };
    let positions: Vec<_> =
        options().map(|(label, key)| format!("{label} at {}", key.position)).collect();
    let key_texts: Vec<_> = keys.iter().map(|key| &key.text).collect();
    let parameters = json!({ "node": node, "keys": positions.join(", "), "key_texts": key_texts });
    let mut instance = ring.create_instance(parameters, expect_nodes(vec![name.clone()], &labels));
    for (label, key) in options() {
        instance.evidence.insert(
            label.clone(),
            format!("{label} belongs to {}, which stays.", ring.get_node(&key.text)),
        );
    }
    Some(instance)
}

fn generate_join_range(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 6, 1)?;
    let node = rng.choice(&ring.names)?;
    let (start, vnode) = ring.list_arcs(node).pop()?;
    let parameters = json!({ "node": node, "position": vnode.position, "start": start });
    let expected = Expected::Range { first: start + 1, last: vnode.position };
    (start + 2 < vnode.position)
        .then(|| ring.clone_without_node(node).create_instance(parameters, expected))
}

fn generate_replica_set(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 5, 2)?;
    let key = ring.generate_key(rng)?;
    let replicas = ring.get_nodes(&key.text, 3);
    let has_repeat =
        ring.walk_clockwise(key.position).take(3).map(|vnode| &vnode.node).ne(&replicas);
    has_repeat.then(|| create_lookup(&ring, &key, json!({}), replicas))
}

fn generate_replica_failure(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 5, 2)?;
    let key = ring.generate_key(rng)?;
    let node = rng.choice(ring.get_nodes(&key.text, 3))?;
    let recipient = ring.clone_without_node(&node).get_nodes(&key.text, 3).pop()?;
    Some(create_lookup(&ring, &key, json!({ "node": node }), vec![recipient]))
}

fn generate_replica_zones(rng: &mut Rng) -> Option<Instance> {
    let ring = RingDiagram::generate(rng, 6, 1)?;
    let key = ring.generate_key(rng)?;
    let mut nodes = ring.names.clone();
    rng.shuffle(&mut nodes);
    let racks: Vec<&[String]> = nodes.chunks(2).collect();
    let mut used_racks = BTreeSet::new();
    let mut replicas = ring.get_nodes(&key.text, nodes.len());
    replicas.retain(|node| used_racks.insert(racks.iter().position(|rack| rack.contains(node))));
    (replicas != ring.get_nodes(&key.text, 3))
        .then(|| create_lookup(&ring, &key, json!({ "racks": racks }), replicas))
}

/// The first `count` nodes for a key, after the node with one of the highest scores has left.
fn generate_rendezvous(rng: &mut Rng, count: usize) -> Option<Instance> {
    let (names, key_text) = (sample_names(rng, 6), format!("key-{}", rng.u32(..)));
    let compute_score = |node: &String| scale_hash(&format!("{node}#{key_text}"));
    let mut ranking = names.clone();
    ranking.sort_by_key(|node| Reverse(compute_score(node)));
    let has_tie = ranking.windows(2).any(|pair| compute_score(&pair[0]) == compute_score(&pair[1]));
    let node = ranking.remove(rng.usize(..count.max(2)));
    let scores: Vec<_> =
        names.iter().map(|node| format!("{node} {}", compute_score(node))).collect();
    let parameters =
        json!({ "node": node, "names": names, "key_text": key_text, "scores": scores.join(", ") });
    (!has_tie).then(|| Instance::new(parameters, expect_nodes(ranking[..count].to_vec(), &names)))
}
