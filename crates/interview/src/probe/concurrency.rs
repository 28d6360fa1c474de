//! Generators of probes on interleavings of threads that share a copy-on-write ring.
//!
//! A schedule lists thread indices, each twice: first the thread loads the current snapshot, then
//! a writer swaps in its changed copy, or a reader searches.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use super::expected::Expected;
use super::instance::{Generator, Instance, list_option_labels, sample_names};

pub const GENERATORS: &[(&str, Generator)] =
    &[("lost-update", generate_lost_update), ("lost-update-members", generate_surviving_members)];

const THREAD_COUNT: usize = 3;

fn generate_lost_update(rng: &mut Rng) -> Option<Instance> {
    let labels = list_option_labels();
    let schedules: Vec<_> = labels.iter().map(|_| generate_schedule(rng)).collect();
    let options = || labels.iter().zip(&schedules);
    let mut lossy = options().filter(|(_, schedule)| simulate_writers(schedule, 2).len() < 2);
    let (Some((name, _)), None) = (lossy.next(), lossy.next()) else { return None };
    let expected = Expected::Name { name: name.clone(), choices: labels.clone() };
    let rows: Vec<_> = options()
        .map(|(label, schedule)| format!("  {label}: {}", format_schedule(schedule, 2)))
        .collect();
    let mut instance = Instance::new(json!({ "schedules": schedules }), expected);
    instance.diagram = Some(rows.join("\n"));
    for label in labels {
        let evidence =
            format!("In {label}, the second writer copies only after the first has swapped.");
        instance.evidence.insert(label, evidence);
    }
    (BTreeSet::from_iter(&schedules).len() == schedules.len()).then_some(instance)
}

fn generate_surviving_members(rng: &mut Rng) -> Option<Instance> {
    let (choices, schedule) = (sample_names(rng, THREAD_COUNT), generate_schedule(rng));
    let survivors = simulate_writers(&schedule, THREAD_COUNT);
    let names = survivors.iter().map(|&writer| choices[writer].clone()).collect();
    let parameters =
        json!({ "added": choices, "schedule": schedule, "last": schedule.last()? + 1 });
    let mut instance =
        Instance::new(parameters, Expected::Names { names, choices, is_ordered: false });
    instance.diagram = Some(format!("  {}", format_schedule(&schedule, THREAD_COUNT)));
    (survivors.len() < THREAD_COUNT).then_some(instance)
}

fn generate_schedule(rng: &mut Rng) -> Vec<usize> {
    let mut schedule: Vec<_> = (0..THREAD_COUNT).chain(0..THREAD_COUNT).collect();
    rng.shuffle(&mut schedule);
    schedule
}

/// Returns the writers whose change is in the final snapshot. Threads from `writer_count` on read.
fn simulate_writers(schedule: &[usize], writer_count: usize) -> BTreeSet<usize> {
    let mut current = BTreeSet::new();
    let mut copies: Vec<Option<BTreeSet<usize>>> = vec![None; writer_count];
    for &writer in schedule.iter().filter(|&&thread| thread < writer_count) {
        match copies[writer].take() {
            None => copies[writer] = Some(current.iter().copied().chain([writer]).collect()),
            Some(copy) => current = copy,
        }
    }
    current
}

fn format_schedule(schedule: &[usize], writer_count: usize) -> String {
    let format_step = |(index, thread): (usize, &usize)| match (
        *thread < writer_count,
        schedule[..index].contains(thread),
    ) {
        (true, false) => format!("W{} copies", thread + 1),
        (true, true) => format!("W{} swaps", thread + 1),
        (false, false) => "R loads".to_owned(),
        (false, true) => "R searches".to_owned(),
    };
    schedule.iter().enumerate().map(format_step).collect::<Vec<_>>().join(", ")
}
