//! Finds the number of virtual nodes per node that meets a target imbalance.

use anyhow::Result;

use crate::lab::config::MAX_VIRTUAL_NODES;
use crate::lab::decision::Decision;
use crate::lab::loads::Loads;
use crate::lab::measured_ring::MeasuredRing;

/// The round numbers to try, below [`MAX_VIRTUAL_NODES`].
const CANDIDATES: [usize; 26] = [
    1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400,
    500, 600, 800,
];

/// One cluster is a noisy sample. Over this many nodes, the estimate is within about 4%.
const SAMPLED_NODES: usize = 300;

/// The sampled CV is never this many times lower than the expected CV.
const MAX_SAMPLING_ERROR: f64 = 1.5;

/// Returns the first candidate at which both `nodes` and a typical cluster meet `target`,
/// or else the measurements at [`MAX_VIRTUAL_NODES`].
pub fn decide_virtual_nodes(
    ring: &mut MeasuredRing,
    ownership_ring: &mut MeasuredRing,
    nodes: &[String],
    target: f64,
) -> Result<Decision> {
    let node_count = nodes.len() as f64;
    let is_plausible = |&virtual_nodes: &usize| {
        let expected = ((node_count - 1.0) / (node_count * virtual_nodes as f64 + 1.0)).sqrt();
        expected <= target * MAX_SAMPLING_ERROR
    };
    let mut candidates = CANDIDATES.into_iter().filter(is_plausible);
    loop {
        let virtual_nodes = candidates.next().unwrap_or(MAX_VIRTUAL_NODES);
        let loads = Loads(ownership_ring.measure_shares(nodes, virtual_nodes)?);
        let variation = loads.get_coefficient_of_variation();
        if variation > target && virtual_nodes < MAX_VIRTUAL_NODES {
            continue;
        }
        let typical_variation = measure_typical_variation(ownership_ring, nodes, virtual_nodes)?;
        let excess = variation.max(typical_variation) / target;
        let is_reached = excess <= 1.0;
        if is_reached || virtual_nodes == MAX_VIRTUAL_NODES {
            // The CV falls with the square root of the number of virtual nodes.
            let extrapolated = (virtual_nodes as f64 * excess.powi(2)).ceil() as usize;
            return Ok(Decision {
                target,
                is_reached,
                virtual_nodes_per_node: virtual_nodes,
                total_virtual_nodes: virtual_nodes * nodes.len(),
                variation,
                typical_variation,
                peak_to_mean: loads.get_peak_to_mean(),
                memory_bytes: ring.measure_memory(nodes, virtual_nodes)?,
                extrapolated_per_node: (!is_reached).then(|| extrapolated.div_ceil(100) * 100),
            });
        }
    }
}

pub fn count_sampled_clusters(nodes: &[String]) -> usize {
    SAMPLED_NODES.div_ceil(nodes.len())
}

/// Returns the CV of the exact shares, over renamed copies of `nodes`.
pub fn measure_typical_variation(
    ownership_ring: &mut MeasuredRing,
    nodes: &[String],
    virtual_nodes: usize,
) -> Result<f64> {
    let mut shares = Vec::new();
    for cluster in 0..count_sampled_clusters(nodes) {
        let names: Vec<String> = nodes.iter().map(|node| format!("{node}.{cluster}")).collect();
        shares.extend(ownership_ring.measure_shares(&names, virtual_nodes)?);
    }
    Ok(Loads(shares).get_coefficient_of_variation())
}
