//! The cluster that experiments run on, and its limits.

use std::str::FromStr;

use anyhow::{Error, Result, bail, ensure};

use crate::lab::keys::Keys;

pub const MAX_NODES: usize = 256;
pub const MAX_VIRTUAL_NODES: usize = 1_000;
const MAX_NAME_BYTES: usize = 255;

/// The number of virtual nodes per node that `new` uses.
pub const DEFAULT_VIRTUAL_NODES: usize = model::Rules::RING.virtual_nodes;

/// The options of `kata lab`. Each experiment has its own default for the nodes.
#[derive(Default)]
pub struct LabConfig {
    pub nodes: Option<Nodes>,
    pub virtual_nodes: Option<VirtualNodes>,
    pub target_imbalance: TargetImbalance,
    pub keys: Keys,
}

impl LabConfig {
    /// Returns `--nodes`, or else `count` nodes named `a`, `b` and so on.
    pub fn get_nodes_or(&self, count: usize) -> Vec<String> {
        self.nodes.as_ref().map_or_else(|| generate_node_names(count), |nodes| nodes.0.clone())
    }

    pub fn get_virtual_nodes(&self) -> usize {
        self.virtual_nodes.map_or(DEFAULT_VIRTUAL_NODES, |count| count.0)
    }
}

/// Two or more distinct names, parsed from a count or from a comma-separated list.
#[derive(Clone, Debug, PartialEq)]
pub struct Nodes(pub Vec<String>);

impl FromStr for Nodes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Nodes> {
        let names: Vec<&str> =
            text.split([',', '\n']).map(str::trim).filter(|name| !name.is_empty()).collect();
        let count = match names[..] {
            [count] if count.bytes().all(|byte| byte.is_ascii_digit()) => {
                count.parse().unwrap_or(usize::MAX)
            }
            [] | [_] => {
                bail!("expected a number of nodes, such as 12, or two or more names: a,b,c")
            }
            _ => names.len(),
        };
        ensure!((2..=MAX_NODES).contains(&count), "the lab takes 2 to {MAX_NODES} nodes");
        if names.len() == 1 {
            return Ok(Nodes(generate_node_names(count)));
        }
        for (index, name) in names.iter().enumerate() {
            ensure!(
                name.len() <= MAX_NAME_BYTES,
                "a node name is limited to {MAX_NAME_BYTES} bytes"
            );
            ensure!(!names[..index].contains(name), "{name:?} is a duplicate: list each node once");
        }
        Ok(Nodes(names.into_iter().map(str::to_owned).collect()))
    }
}

/// The number of virtual nodes per node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VirtualNodes(pub usize);

impl FromStr for VirtualNodes {
    type Err = Error;

    fn from_str(text: &str) -> Result<VirtualNodes> {
        match text.trim().parse() {
            Ok(count @ 1..=MAX_VIRTUAL_NODES) => Ok(VirtualNodes(count)),
            _ => bail!("expected an integer from 1 to {MAX_VIRTUAL_NODES}"),
        }
    }
}

/// The highest acceptable coefficient of variation, as a fraction. It is parsed from a percentage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TargetImbalance(pub f64);

impl Default for TargetImbalance {
    fn default() -> TargetImbalance {
        TargetImbalance(0.1)
    }
}

impl FromStr for TargetImbalance {
    type Err = Error;

    fn from_str(text: &str) -> Result<TargetImbalance> {
        let text = text.trim();
        match (text.trim_end_matches('%').trim_end().parse::<f64>(), text.ends_with('%')) {
            // Without a percent sign, 0.1 could mean 10%.
            (Ok(percent @ 1.0..=100.0), _) | (Ok(percent @ 0.1..1.0), true) => {
                Ok(TargetImbalance(percent / 100.0))
            }
            _ => bail!(
                "expected a percentage from 0.1% to 100%, such as 5 (below 1, include the % sign)"
            ),
        }
    }
}

pub fn generate_node_names(count: usize) -> Vec<String> {
    (0..count).map(format_node_name).collect()
}

/// Returns a name that is not in `nodes`.
pub fn generate_unused_name(nodes: &[String]) -> String {
    (nodes.len()..)
        .map(format_node_name)
        .find(|name| !nodes.contains(name))
        .expect("the range is unbounded")
}

/// Returns `a` to `z`, then `aa`, as a spreadsheet names its columns.
fn format_node_name(index: usize) -> String {
    let mut name = (index / 26).checked_sub(1).map_or(String::new(), format_node_name);
    name.push(char::from(b'a' + (index % 26) as u8));
    name
}
