//! Sends skewed traffic to an unbounded ring and to bounded ones.

use anyhow::Result;
use judge::{format_thousands, pluralize};
use worker::Call;

use super::common::{BOUNDED, BUSIEST, RING};
use crate::lab::config::{DEFAULT_VIRTUAL_NODES, MAX_VIRTUAL_NODES};
use crate::lab::context::Lab;
use crate::lab::loads::{Loads, get_moved_fraction};
use crate::lab::results::{Chart, Column, ExperimentResult, Unit};

const REQUEST_COUNT: usize = 10_000;
/// The key of rank r is requested in proportion to 1 / r to this power.
const SKEW: f64 = 1.2;
/// The capacities that are tried, as percentages of the mean load.
const BOUNDS: [u32; 3] = [200, 150, 125];

pub fn run(lab: &Lab, result: &mut ExperimentResult) -> Result<()> {
    let (nodes, keys) = (lab.config.get_nodes_or(10), lab.config.keys.as_slice());
    let (even, skewed) = (generate_requests(keys, 0.0), generate_requests(keys, SKEW));
    let hottest =
        skewed.iter().filter(|key| **key == keys[0]).count() as f64 / REQUEST_COUNT as f64;
    let get_peak_load =
        |owners: &[usize]| Loads::from_owners(owners, nodes.len()).get_peak_to_mean();

    let title =
        format!("{} in flight, on {} nodes", pluralize(REQUEST_COUNT, "request"), nodes.len());
    let spilled = Column("spilled", "spilled", Unit::Fraction);
    let mut chart = Chart::new("traffic", title, "traffic", &[BUSIEST, spilled]);

    let mut ring = lab.start_ring(RING, result)?;
    ring.build_ring(&nodes, DEFAULT_VIRTUAL_NODES)?;
    chart.add_row("even", &[get_peak_load(&ring.get_owners(&nodes, &even)?), 0.0]);
    let owners = ring.get_owners(&nodes, &skewed)?;
    chart.add_row("skewed", &[get_peak_load(&owners), 0.0]);
    ring.build_ring(&nodes, MAX_VIRTUAL_NODES)?;
    let label = format!("skewed, {} vnodes", format_thousands(MAX_VIRTUAL_NODES));
    chart.add_row(label, &[get_peak_load(&ring.get_owners(&nodes, &skewed)?), 0.0]);

    let mut bounded = lab.start_ring(BOUNDED, result)?;
    for percent in BOUNDS {
        bounded.send_call(Call::NewWithPercent(nodes.clone(), percent))?;
        let responses = bounded.send_calls(skewed.iter().cloned().map(Call::Acquire).collect())?;
        let assigned_nodes =
            responses.iter().map(|response| bounded.get_node_index(&nodes, response));
        let assigned_nodes = assigned_nodes.collect::<Result<Vec<usize>>>()?;
        let values = [get_peak_load(&assigned_nodes), get_moved_fraction(&owners, &assigned_nodes)];
        chart.add_row(format!("skewed, bound {percent}%"), &values);
        // The summary describes the last and tightest bound.
        result.summary = format!(
            "Virtual nodes balance keys, not traffic: with {} of the requests on one key, the \
             busiest node carried {} the mean, and bounded loads at {percent}% held it to {} by \
             sending {} of the requests to another node.",
            Unit::Fraction.format_value(hottest),
            Unit::Ratio.format_value(get_peak_load(&owners)),
            Unit::Ratio.format_value(values[0]),
            Unit::Fraction.format_value(values[1])
        );
    }
    chart.notes.push(format!(
        "Skewed traffic follows Zipf's law with exponent {SKEW}, and the first key is the \
         hottest. A spilled request went to a node that does not own its key. There are \
         {DEFAULT_VIRTUAL_NODES} virtual nodes per node, which stage {BOUNDED} fixes, unless the row says otherwise."
    ));
    result.charts = vec![chart];
    Ok(())
}

/// Returns the key of each request. If `skew` is 0, the distribution is uniform.
fn generate_requests(keys: &[String], skew: f64) -> Vec<String> {
    let mut total = 0.0;
    let mut running_totals = Vec::with_capacity(keys.len());
    for rank in 1..=keys.len() {
        total += (rank as f64).powf(-skew);
        running_totals.push(total);
    }
    // Multiples of the golden ratio form a deterministic low-discrepancy sequence.
    let golden = (5.0_f64.sqrt() - 1.0) / 2.0;
    let samples = (0..REQUEST_COUNT).map(|request| (request as f64 * golden).fract() * total);
    samples
        .map(|sample| keys[running_totals.partition_point(|sum| *sum < sample)].clone())
        .collect()
}
