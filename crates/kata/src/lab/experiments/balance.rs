//! Varies the number of virtual nodes per node.

use std::collections::BTreeSet;

use anyhow::Result;
use judge::{format_thousands, pluralize};
use worker::Call;

use super::common::{BUSIEST, MIGRATION, RING, VARIATION, VARIATION_NOTE};
use super::sizing::{count_sampled_clusters, decide_virtual_nodes, measure_typical_variation};
use super::speed::measure_lookup;
use crate::lab::context::Lab;
use crate::lab::loads::Loads;
use crate::lab::results::{Chart, Column, ExperimentResult, Unit};

const VIRTUAL_NODE_COUNTS: [usize; 7] = [1, 3, 10, 30, 100, 300, 1_000];

pub fn run(lab: &Lab, result: &mut ExperimentResult) -> Result<()> {
    let (nodes, keys) = (lab.config.get_nodes_or(10), lab.config.keys.as_slice());
    let configured = lab.config.get_virtual_nodes();
    let clusters = count_sampled_clusters(&nodes);
    let mut ring = lab.start_ring(RING, result)?;
    let mut ownership_ring = lab.start_ring(MIGRATION, result)?;

    let title = format!("{} on {} nodes", pluralize(keys.len(), "key"), nodes.len());
    let typical = Column("typical", "typical", Unit::Fraction);
    let theory = Column("theory", "1/√k", Unit::Fraction);
    let mut variation = Chart::new("spread", title, "k", &[VARIATION, typical, theory, BUSIEST]);
    let columns = [
        Column("points", "vnodes", Unit::Count),
        Column("build_ns", "build", Unit::Nanoseconds),
        Column("lookup_ns", "lookup", Unit::Nanoseconds),
    ];
    let mut cost = Chart::new("cost", "Cost", "k", &columns);

    for virtual_nodes in
        VIRTUAL_NODE_COUNTS.into_iter().chain([configured]).collect::<BTreeSet<_>>()
    {
        let build = ring.build_ring(&nodes, virtual_nodes)?;
        let loads = Loads::from_owners(&ring.get_owners(&nodes, keys)?, nodes.len());
        let typical = measure_typical_variation(&mut ownership_ring, &nodes, virtual_nodes)?;
        let theory = 1.0 / (virtual_nodes as f64).sqrt();
        variation.add_row(
            format_thousands(virtual_nodes),
            &[loads.get_coefficient_of_variation(), typical, theory, loads.get_peak_to_mean()],
        );
        let lookup = measure_lookup(&mut ring, keys, Call::GetNode)?;
        cost.add_row(
            format_thousands(virtual_nodes),
            &[(virtual_nodes * nodes.len()) as f64, build, lookup],
        );
        if virtual_nodes == configured {
            result.summary = format!(
                "The coefficient of variation falls as 1/√k, so halving it takes four times the \
                 virtual nodes: with {} per node it is typically {}, and on my {} nodes it was {}, with \
                 the busiest at {} the mean.",
                pluralize(virtual_nodes, "virtual node"),
                Unit::Fraction.format_value(typical),
                nodes.len(),
                Unit::Fraction.format_value(loads.get_coefficient_of_variation()),
                Unit::Ratio.format_value(loads.get_peak_to_mean())
            );
        }
    }
    variation.notes.push(format!(
        "k is the number of virtual nodes per node. {VARIATION_NOTE} Typical is the CV of the arcs, by stage \
         {MIGRATION}'s ownership, in {clusters} such clusters with other names."
    ));
    // The coefficient of variation that sampling the keys causes on its own.
    let noise = ((nodes.len() - 1) as f64 / keys.len() as f64).sqrt();
    if noise > 0.02 {
        let noise = Unit::Fraction.format_value(noise);
        variation
            .notes
            .push(format!("With so few keys, sampling noise alone causes a CV near {noise}."));
    }
    result.charts = vec![variation, cost];
    let target = lab.config.target_imbalance.0;
    result.decision = Some(decide_virtual_nodes(&mut ring, &mut ownership_ring, &nodes, target)?);
    Ok(())
}
