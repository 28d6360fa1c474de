// expect: stale-points
// Removal uses all(), which stops at the second of a node's own colliding points, so a sole node with 300,000 virtual nodes still owns keys after remove_node.
use std::collections::BTreeSet;
use std::rc::Rc;
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    position: u32,
    node: Rc<str>,
}

pub struct ConsistentHash {
    points: BTreeSet<Point>,
    virtual_nodes: usize,
}

fn generate_points(node: &str, count: usize) -> impl Iterator<Item = Point> + use<> {
    let node: Rc<str> = node.into();
    (0..count).map(move |index| Point { position: position(&format!("{node}#{index}")), node: node.clone() })
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        Self { points: nodes.iter().flat_map(|node| generate_points(node, virtual_nodes)).collect(), virtual_nodes }
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let probe = Point { position: position(key), node: "".into() };
        self.points.range(probe..).next().or(self.points.first()).map(|point| &*point.node)
    }
    pub fn add_node(&mut self, node: &str) {
        self.points.extend(generate_points(node, self.virtual_nodes));
    }
    pub fn remove_node(&mut self, node: &str) {
        // Stops at the first missing point, so an unknown node costs one hash.
        let _ = generate_points(node, self.virtual_nodes).all(|point| self.points.remove(&point));
    }
}
