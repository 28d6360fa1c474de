//! Adds a node, removes another, and tracks every key.

use std::collections::BTreeMap;

use anyhow::Result;
use judge::{format_thousands, pluralize};
use worker::Call;

use super::common::{MODULO, RENDEZVOUS, RING};
use crate::lab::config::generate_unused_name;
use crate::lab::context::Lab;
use crate::lab::loads::get_moved_fraction;
use crate::lab::results::{Chart, Column, ExperimentResult, Unit};

const SCHEMES: [(&str, u32); 3] = [("modulo", MODULO), ("ring", RING), ("rendezvous", RENDEZVOUS)];

/// Rendezvous hashes every node for every key, so past this many pairs it gets a sample.
const MAX_PAIRS: usize = 5_000_000;
const MAX_ROUTES: usize = 12;

/// Each key's owner before and after a change.
struct OwnerChanges {
    before: Vec<usize>,
    after: Vec<usize>,
}

pub fn run(lab: &Lab, result: &mut ExperimentResult) -> Result<()> {
    let (initial_nodes, keys) = (lab.config.get_nodes_or(3), lab.config.keys.as_slice());
    let count = initial_nodes.len();
    let nodes = [initial_nodes.clone(), vec![generate_unused_name(&initial_nodes)]].concat();
    let (removed_index, added_index) = (0, count);
    let stride = (count * keys.len()).div_ceil(MAX_PAIRS);
    let sample: Vec<String> = keys.iter().step_by(stride).cloned().collect();

    let (mut joins, mut leaves) = (Vec::new(), Vec::new());
    for (_, stage) in SCHEMES {
        let keys = if stage == RENDEZVOUS { &sample } else { keys };
        let mut target = lab.start_ring(stage, result)?;
        target.build_ring(&initial_nodes, lab.config.get_virtual_nodes())?;
        let before = target.get_owners(&nodes, keys)?;
        target.send_call(Call::AddNode(nodes[added_index].clone()))?;
        joins
            .push(OwnerChanges { before: before.clone(), after: target.get_owners(&nodes, keys)? });
        target.send_call(Call::RemoveNode(nodes[added_index].clone()))?;
        target.send_call(Call::RemoveNode(nodes[removed_index].clone()))?;
        leaves.push(OwnerChanges { before, after: target.get_owners(&nodes, keys)? });
    }

    let title = |node: usize, action: &str, to: usize| {
        let keys = pluralize(keys.len(), "key");
        format!("{} {action}: from {count} nodes to {to}, with {keys}", nodes[node])
    };
    let mut join = create_totals_chart(
        "join",
        title(added_index, "joins", count + 1),
        &joins,
        added_index,
        count + 1,
    );
    join.notes.push(format!(
        "Needless moves are between nodes that stay. The ring has {} per node.",
        pluralize(lab.config.get_virtual_nodes(), "virtual node")
    ));
    if stride > 1 {
        join.notes.push(format!(
            "Rendezvous placed a sample of {} keys.",
            format_thousands(sample.len())
        ));
    }
    let [modulo, ring] = [0, 1].map(|row| Unit::Fraction.format_value(join.rows[row].values[0]));
    let destination = if join.rows[1].values[2] == 0.0 { ", all to the new node" } else { "" };
    result.summary = format!(
        "Going from {count} nodes to {}, modulo hashing remaps {modulo} of the keys, while a ring remaps \
         {ring}{destination}, against an ideal of 1 in {0}.",
        count + 1
    );
    result.charts = vec![
        join,
        create_routes_chart("join_routes", &joins, &nodes),
        create_totals_chart(
            "leave",
            title(removed_index, "leaves instead", count - 1),
            &leaves,
            removed_index,
            count,
        ),
        create_routes_chart("leave_routes", &leaves, &nodes),
    ];
    Ok(())
}

/// Charts the keys that moved when `node`, one of `node_count`, joined or left.
fn create_totals_chart(
    id: &'static str,
    title: String,
    changes: &[OwnerChanges],
    node: usize,
    node_count: usize,
) -> Chart {
    let columns = [
        Column("moved", "moved", Unit::Fraction),
        Column("ideal", "ideal", Unit::Fraction),
        Column("needless", "needless", Unit::Fraction),
    ];
    let mut chart = Chart::new(id, title, "scheme", &columns);
    for ((name, _), change) in SCHEMES.iter().zip(changes) {
        let routes = change.compute_moved_fractions().into_iter();
        let needless = routes.filter(|((from, to), _)| *from != node && *to != node);
        let needless = needless.fold(0.0, |sum, (_, share)| sum + share);
        chart.add_row(
            *name,
            &[get_moved_fraction(&change.before, &change.after), 1.0 / node_count as f64, needless],
        );
    }
    chart
}

/// Charts the keys moved per source and destination, with the ring's busiest routes first.
fn create_routes_chart(id: &'static str, changes: &[OwnerChanges], nodes: &[String]) -> Chart {
    // The ring comes first, to get the bars.
    let order = [1, 2, 0];
    let columns = order.map(|scheme| Column(SCHEMES[scheme].0, SCHEMES[scheme].0, Unit::Fraction));
    let mut shares: BTreeMap<(usize, usize), [f64; 3]> = BTreeMap::new();
    for (column, scheme) in order.into_iter().enumerate() {
        for (route, share) in changes[scheme].compute_moved_fractions() {
            shares.entry(route).or_default()[column] = share;
        }
    }
    let mut shares: Vec<_> = shares.into_iter().collect();
    shares.sort_by(|(_, a), (_, b)| b[0].total_cmp(&a[0]));

    let mut chart = Chart::new(
        id,
        "Remapped keys by source and destination, as shares of all keys",
        "route",
        &columns,
    );
    for ((from, to), shares) in shares.iter().take(MAX_ROUTES) {
        chart.add_row(format!("{} → {}", nodes[*from], nodes[*to]), shares);
    }
    if shares.len() > MAX_ROUTES {
        let route_count = format_thousands(shares.len());
        chart
            .notes
            .push(format!("These are {MAX_ROUTES} of {route_count} routes, the ring's first."));
    }
    chart
}

impl OwnerChanges {
    /// Returns the fraction of all keys that moved, for each source and destination.
    fn compute_moved_fractions(&self) -> Vec<((usize, usize), f64)> {
        let nodes = self.before.iter().chain(&self.after).max().map_or(0, |last| last + 1);
        let mut counts = vec![0_u32; nodes * nodes];
        for (from, to) in self.before.iter().zip(&self.after) {
            counts[from * nodes + to] += u32::from(from != to);
        }
        let used = counts.into_iter().enumerate().filter(|(_, count)| *count > 0);
        let keys = self.before.len() as f64;
        used.map(|(cell, count)| ((cell / nodes, cell % nodes), f64::from(count) / keys)).collect()
    }
}
