//! Prints the reference's results as JSON, for the browser test to compare with the page's script.

use serde_json::{Value, json};
use solutions::stage4;
use solutions::stage7::{ConsistentHash, position};

/// Nodes and their virtual node count. The last node joins the others.
const RINGS: &[(&[&str], usize)] = &[
    (&["a"], 1),
    (&["a", "b", "c", "d"], 1),
    (&["a", "b", "c", "d"], 150),
    (&["10.0.0.1:11211", "a#1", "a", "", "nœud", "节点", "🦀", "<b>"], 30),
    // In each of these, points of different nodes share a position.
    (&["x", "n34558", "n139499"], 1),
    (&["x", "n139499", "n34558"], 1),
    (&["a113", "Z133728"], 1),
    (&["t4216013", "t3147989", "x", "t3035013"], 1),
    (&["cache-827", "cache-184"], 150),
    // Points at the first position and at the last.
    (&["x", "jpaboaih-a", "hhdhciab-a"], 1),
    (&["x", "hhdhciab-a", "jpaboaih-a"], 2),
];

fn main() {
    // Every length across two of MD5's block boundaries, in single-byte and multi-byte characters.
    let labels = (0..200).flat_map(|length| ["x", "é", "🦀"].map(|letter| letter.repeat(length)));
    let positions: Vec<Value> = labels.map(|label| json!([label, position(&label)])).collect();
    let rings: Vec<Value> =
        RINGS.iter().map(|(nodes, points)| describe_ring(nodes, *points)).collect();
    println!("{}", json!({ "positions": positions, "rings": rings }));
}

fn describe_ring(nodes: &[&str], virtual_nodes: usize) -> Value {
    let before = ConsistentHash::with_virtual_nodes(&nodes[..nodes.len() - 1], virtual_nodes);
    let after = ConsistentHash::with_virtual_nodes(nodes, virtual_nodes);

    let simple_keys = (0..100).map(|number| format!("user:{number}"));
    let on_points = nodes.iter().flat_map(|node| [0, 20].map(|i| format!("{node}#{i}")));
    let at_ends = ["key-wulahqqh", "key-kgdaqcck"].map(str::to_owned);
    let keys = simple_keys.chain(on_points).chain(at_ends);
    let replicated = stage4::ConsistentHash::with_virtual_nodes(nodes, virtual_nodes);
    let holders: Vec<Value> = keys.map(|key| json!([key, replicated.get_nodes(&key, 3)])).collect();

    let moves = before.migration(&after).into_iter().map(|movement| {
        let (start, end) = movement.range.into_inner();
        json!({ "start": start, "end": end, "from": movement.from, "to": movement.to })
    });
    json!({
        "nodes": nodes,
        "virtualNodes": virtual_nodes,
        "holders": holders,
        "moves": moves.collect::<Value>(),
        "ownership": after.ownership(),
    })
}
