//! A small ring from the model, drawn with its positions scaled to 0 to 99.

use fastrand::Rng;
use model::{Ring, Rules};
use serde_json::{Value, json};

use super::expected::Expected;
use super::instance::{Instance, sample_names};

#[derive(Clone)]
pub struct VirtualNode {
    pub position: u32,
    pub node: String,
    /// The text that is hashed. As a key, it lands exactly on this virtual node.
    pub label: String,
}

pub struct Key {
    pub text: String,
    pub position: u32,
}

#[derive(Clone)]
pub struct RingDiagram {
    /// Every name that was sampled, including those removed by [`RingDiagram::clone_without_node`].
    pub names: Vec<String>,
    /// Sorted by position. No two positions are equal.
    pub virtual_nodes: Vec<VirtualNode>,
    /// Follows each node's name in the model, so that a name has different positions in each diagram.
    salt: u32,
    model: Ring,
}

impl RingDiagram {
    /// Returns `None` if two virtual nodes have the same scaled position.
    pub fn generate(rng: &mut Rng, node_count: usize, vnode_count: usize) -> Option<RingDiagram> {
        let (names, salt) = (sample_names(rng, node_count), rng.u32(..));
        let rules = suite::StageSuite::find(4).expect("stage 4 has replicas").rules();
        let mut model = Ring::new(Rules { virtual_nodes: vnode_count, ..rules });
        let mut virtual_nodes = Vec::new();
        for node in &names {
            model.add_node(&format!("{node}{salt}"));
            for index in 0..vnode_count {
                let label = format!("{node}{salt}#{index}");
                virtual_nodes.push(VirtualNode {
                    position: scale_hash(&label),
                    node: node.clone(),
                    label,
                });
            }
        }
        virtual_nodes.sort_by_key(|vnode| vnode.position);
        let is_distinct = virtual_nodes.windows(2).all(|pair| pair[0].position != pair[1].position);
        is_distinct.then_some(RingDiagram { names, virtual_nodes, salt, model })
    }

    /// Returns `None` if the key has the same scaled position as a virtual node.
    pub fn generate_key(&self, rng: &mut Rng) -> Option<Key> {
        let text = format!("key-{}", rng.u32(..));
        let position = scale_hash(&text);
        self.virtual_nodes
            .iter()
            .all(|vnode| vnode.position != position)
            .then_some(Key { text, position })
    }

    pub fn clone_without_node(&self, node: &str) -> RingDiagram {
        let mut ring = self.clone();
        ring.model.remove_node(&format!("{node}{}", self.salt));
        ring.virtual_nodes.retain(|vnode| vnode.node != node);
        ring
    }

    /// Returns the first `count` distinct nodes clockwise from `key`.
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<String> {
        self.model.rank_nodes(key, count).iter().map(|name| name[..1].to_owned()).collect()
    }

    pub fn get_node(&self, key: &str) -> String {
        self.get_nodes(key, 1).concat()
    }

    /// Returns each virtual node of `node`, with the position of the virtual node before it.
    pub fn list_arcs(&self, node: &str) -> Vec<(u32, &VirtualNode)> {
        let predecessors = self.virtual_nodes.iter().cycle().skip(self.virtual_nodes.len() - 1);
        let arcs = predecessors.zip(&self.virtual_nodes).filter(|(_, vnode)| vnode.node == node);
        arcs.map(|(predecessor, vnode)| (predecessor.position, vnode)).collect()
    }

    /// Returns every virtual node once, clockwise from `position`.
    pub fn walk_clockwise(&self, position: u32) -> impl Iterator<Item = &VirtualNode> {
        let index = self.virtual_nodes.partition_point(|vnode| vnode.position < position);
        self.virtual_nodes[index..].iter().chain(&self.virtual_nodes[..index])
    }

    /// Returns an instance with this ring as its diagram. `parameters` gains `ring`, from which
    /// the ring can be rebuilt.
    pub fn create_instance(&self, mut parameters: Value, expected: Expected) -> Instance {
        let vnodes: Vec<_> =
            self.virtual_nodes.iter().map(|vnode| (vnode.position, &vnode.node)).collect();
        let vnode_count = self.model.rules().virtual_nodes;
        parameters["ring"] =
            json!({ "salt": self.salt, "vnode_count": vnode_count, "vnodes": vnodes });
        Instance { diagram: Some(self.render()), ..Instance::new(parameters, expected) }
    }

    fn render(&self) -> String {
        let (mut positions, mut nodes) = (String::new(), String::new());
        for VirtualNode { position, node, .. } in &self.virtual_nodes {
            positions += &format!("{:─>6}", format!(" {position} "));
            nodes += &format!("{node:>5} ");
        }
        let line = "─".repeat(nodes.len());
        format!("  ┌>{positions}─┐\n  │ {nodes} │\n  └─{line}─┘")
    }
}

/// Returns the position of `text`, scaled to `0..100`.
pub fn scale_hash(text: &str) -> u32 {
    ((u64::from(Rules::RING.key_hash.get_position(text).to_u32()) * 100) >> 32) as u32
}
