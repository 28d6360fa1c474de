//! Times lookups and changes on larger and larger clusters.
//!
//! Each figure is the best of several rounds: a busy machine adds time to some
//! rounds, but cannot take any away.

use std::collections::BTreeSet;

use anyhow::Result;
use judge::{format_thousands, pluralize};
use worker::Call;

use super::common::{MODULO, RENDEZVOUS, RING};
use crate::lab::config::{MAX_NODES, MAX_VIRTUAL_NODES, generate_node_names, generate_unused_name};
use crate::lab::context::Lab;
use crate::lab::measured_ring::MeasuredRing;
use crate::lab::results::{Chart, CodeSource, Column, ExperimentResult, Unit};

const SIZES: [usize; 3] = [10, 100, 1_000];
const MAX_POINTS: usize = MAX_NODES * MAX_VIRTUAL_NODES;
const ROUNDS: usize = 5;
const KEYS_PER_ROUND: usize = 1_000;

pub fn run(lab: &Lab, result: &mut ExperimentResult) -> Result<()> {
    let (keys, virtual_nodes) = (lab.config.keys.as_slice(), lab.config.get_virtual_nodes());
    // More virtual nodes per node allow fewer nodes.
    let sizes = SIZES.map(|size| size.min(MAX_POINTS / virtual_nodes));
    let configured = lab.config.nodes.as_ref().map(|nodes| nodes.0.len());
    let sizes: BTreeSet<usize> = sizes.into_iter().chain(configured).collect();

    let lookup = Column("lookup_ns", "lookup", Unit::Nanoseconds);
    let add = Column("add_ns", "add", Unit::Nanoseconds);
    let remove = Column("remove_ns", "remove", Unit::Nanoseconds);
    let title = format!("A lookup, with {} per node", pluralize(virtual_nodes, "virtual node"));
    let mut lookups = Chart::new("lookups", title, "code", &[lookup]);
    let title = "A change of one node, including work deferred to the next lookup";
    let mut changes = Chart::new("changes", title, "code", &[add, remove]);

    let mut hash = lab.start_ring(MODULO, result)?;
    let floor = measure_lookup(&mut hash, keys, Call::Position)?;
    lookups.add_row("the hash alone", &[floor]);

    let mut targets = vec![lab.start_ring(RING, result)?];
    if targets[0].code.source == CodeSource::Attempt {
        targets.push(lab.start_reference(RING, None, result)?);
    }
    targets.push(lab.start_ring(RENDEZVOUS, result)?);

    // The nodes and lookup time of the largest cluster that a ring, and rendezvous, managed.
    let (mut ring, mut rendezvous) = (None, None);
    for mut target in targets {
        let (name, best) = match (target.code.stage, target.code.source) {
            (RENDEZVOUS, _) => ("rendezvous", &mut rendezvous),
            (_, CodeSource::Attempt) => ("your ring", &mut ring),
            _ => ("reference ring", &mut ring),
        };
        let mut largest = None;
        for &size in &sizes {
            match measure_operations(&mut target, size, virtual_nodes, keys) {
                Ok([lookup, add, remove]) => {
                    let label = format!("{name}, {} nodes", format_thousands(size));
                    lookups.add_row(&label, &[lookup]);
                    changes.add_row(label, &[add, remove]);
                    largest = Some((size, lookup));
                }
                // Being too slow for a large ring is a result, and the other rows remain valid.
                Err(error) if largest.is_some() => {
                    lookups.notes.push(format!("Rows are missing because {error}"));
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        *best = best.or(largest);
    }
    lookups.notes.push("The bars in this chart and the next are logarithmic.".to_owned());
    let note = lab.compiler.language.select([
        "All code is a release build, and each time includes some tens of nanoseconds",
        "All code is Python, and each time includes the interpreter's overhead",
        "All code is JavaScript, and each time includes the interpreter's overhead",
    ]);
    changes.notes.push(format!("{note} spent on measuring it."));

    let [ring, rendezvous] = [ring, rendezvous].map(|largest| {
        let (size, lookup) = largest.expect("at least one size was measured");
        format!("{} on {} nodes", Unit::Nanoseconds.format_value(lookup), format_thousands(size))
    });
    result.summary = format!(
        "A ring's lookup is one hash and a binary search, O(log v), and took {ring} where the hash alone \
         takes {}; rendezvous hashing is O(n), one hash per node, and took {rendezvous}.",
        Unit::Nanoseconds.format_value(floor)
    );
    result.charts = vec![lookups, changes];
    Ok(())
}

/// Returns the nanoseconds of a lookup, an addition and a removal.
fn measure_operations(
    target: &mut MeasuredRing,
    size: usize,
    virtual_nodes: usize,
    keys: &[String],
) -> Result<[f64; 3]> {
    let nodes = generate_node_names(size);
    target.build_ring(&nodes, virtual_nodes)?;
    let lookup = measure_lookup(target, keys, Call::GetNode)?;
    let (mut add, mut remove) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        add = add.min(target.measure_change_time(Call::AddNode(generate_unused_name(&nodes)))?);
        remove =
            remove.min(target.measure_change_time(Call::RemoveNode(generate_unused_name(&nodes)))?);
    }
    Ok([lookup, add, remove])
}

/// Uses different keys in each round, since a cache would hide the search.
pub fn measure_lookup(
    target: &mut MeasuredRing,
    keys: &[String],
    call: fn(String) -> Call,
) -> Result<f64> {
    let mut calls = keys.iter().cycle().cloned().map(call);
    let mut best = f64::MAX;
    for _ in 0..ROUNDS {
        best = best.min(target.time_calls(calls.by_ref().take(KEYS_PER_ROUND).collect())?);
    }
    Ok(best)
}
