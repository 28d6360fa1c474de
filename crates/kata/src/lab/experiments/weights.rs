//! Assigns different weights to the nodes, then raises one.

use anyhow::Result;
use judge::pluralize;
use worker::Call;

use super::common::WEIGHTED;
use crate::lab::context::Lab;
use crate::lab::loads::{Loads, get_moved_fraction};
use crate::lab::results::{Chart, Column, ExperimentResult, Unit};

/// Assigned to the nodes cyclically.
const WEIGHTS: [u32; 4] = [1, 2, 3, 4];

pub fn run(lab: &Lab, result: &mut ExperimentResult) -> Result<()> {
    let (nodes, keys) = (lab.config.get_nodes_or(4), lab.config.keys.as_slice());
    let weights: Vec<u32> = WEIGHTS.into_iter().cycle().take(nodes.len()).collect();
    let total = f64::from(weights.iter().sum::<u32>());

    let mut ring = lab.start_ring(WEIGHTED, result)?;
    ring.build_ring(&nodes, lab.config.get_virtual_nodes())?;
    for (node, weight) in nodes.iter().zip(&weights) {
        ring.send_call(Call::AddWeightedNode(node.clone(), *weight))?;
    }
    let before = ring.get_owners(&nodes, keys)?;
    ring.send_call(Call::AddWeightedNode(nodes[0].clone(), 2))?;
    let after = ring.get_owners(&nodes, keys)?;

    let title = format!(
        "{}, with {} per unit of weight",
        pluralize(keys.len(), "key"),
        pluralize(lab.config.get_virtual_nodes(), "virtual node")
    );
    let columns = [
        Column("share", "share", Unit::Fraction),
        Column("fair", "fair", Unit::Fraction),
        Column("weight", "weight", Unit::Count),
    ];
    let mut shares = Chart::new("shares", title, "node", &columns);
    let Loads(loads) = Loads::from_owners(&before, nodes.len());
    for ((node, weight), load) in nodes.iter().zip(&weights).zip(loads) {
        let weight = f64::from(*weight);
        shares.add_row(node, &[load / keys.len() as f64, weight / total, weight]);
    }

    let title = format!("The weight of {} goes from 1 to 2", nodes[0]);
    let mut raise = Chart::new("raise", title, "keys", &[Column("moved", "moved", Unit::Fraction)]);
    raise.add_row("measured", &[get_moved_fraction(&before, &after)]);
    raise.add_row("ideal", &[2.0 / (total + 1.0) - 1.0 / total]);

    let heaviest = &shares.rows[nodes.len().min(WEIGHTS.len()) - 1].values;
    result.summary = format!(
        "A node's share is proportional to its number of virtual nodes, so I multiply that by its weight: a node \
         with {} of the weight owned {} of the keys.",
        Unit::Fraction.format_value(heaviest[1]),
        Unit::Fraction.format_value(heaviest[0])
    );
    result.charts = vec![shares, raise];
    Ok(())
}
