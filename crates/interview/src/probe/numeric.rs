//! Generators of probes whose answer is a formula of the parameters.

use fastrand::Rng;
use serde_json::json;

use super::expected::Unit;
use super::instance::{Generator, Instance};

pub const GENERATORS: &[(&str, Generator)] = &[
    ("modulo-movement", |rng| {
        let n = rng.u32(4..=19);
        Some(Instance::with_share(
            json!({ "n": n, "after": n + 1 }),
            compute_modulo_movement(n, n + 1),
        ))
    }),
    ("modulo-resize", |rng| {
        let before = rng.u32(3..=12);
        let after = rng.choice([2 * before, 3 * before, before + 2])?;
        let period = (1..).map(|factor| factor * after).find(|multiple| multiple % before == 0)?;
        let parameters = json!({ "before": before, "after": after, "period": period });
        Some(Instance::with_share(parameters, compute_modulo_movement(before, after)))
    }),
    ("modulo-removal", |rng| {
        let n = rng.u32(4..=16);
        Some(Instance::with_share(json!({ "n": n }), divide(n - 1, n)))
    }),
    ("ring-movement", |rng| {
        let n = rng.u32(4..=19);
        Some(Instance::with_share(json!({ "n": n, "after": n + 1 }), divide(1, n + 1)))
    }),
    ("ring-movement-many", |rng| {
        let (before, added) = (rng.u32(4..=16), rng.u32(2..=8));
        let parameters = json!({ "before": before, "added": added, "after": before + added });
        Some(Instance::with_share(parameters, divide(added, before + added)))
    }),
    ("vnode-imbalance", |rng| {
        let vnodes = rng.u32(4..=20).pow(2);
        Some(create_estimate_instance(
            json!({ "vnodes": vnodes }),
            Unit::Percent,
            100.0 / f64::from(vnodes).sqrt(),
        ))
    }),
    ("vnode-count", |rng| {
        let target = rng.u32(5..=20);
        Some(create_estimate_instance(
            json!({ "target": target }),
            Unit::Count,
            divide(100, target).powi(2).round(),
        ))
    }),
    ("weight-share", |rng| {
        let (others, weight) = (rng.u32(2..=9), rng.u32(2..=5));
        let parameters = json!({ "others": others, "weight": weight });
        Some(Instance::with_share(parameters, divide(weight, others + weight)))
    }),
    ("weight-movement", |rng| {
        let (others, weight) = (rng.u32(3..=9), rng.u32(3..=6));
        let share = divide(weight, others + weight) - divide(1, others + 1);
        Some(Instance::with_share(json!({ "others": others, "weight": weight }), share))
    }),
    ("lookup-comparisons", |rng| {
        let nodes = rng.choice([5, 10, 40, 100, 300, 1000])?;
        let vnodes = rng.choice([16, 50, 100, 160, 256])?;
        let parameters = json!({ "nodes": nodes, "vnodes": vnodes });
        Some(Instance::with_quantity(
            parameters,
            Unit::Count,
            f64::from(nodes * vnodes).log2().ceil(),
            1.0,
        ))
    }),
    ("hash-collisions", |rng| {
        let total = 500 * rng.u32(3..=12);
        let pair_count = divide(total * (total - 1) / 2, 1 << 16);
        Some(create_estimate_instance(json!({ "total": total }), Unit::Count, pair_count.round()))
    }),
    ("hash-mismatch", |rng| {
        let n = rng.u32(3..=16);
        Some(Instance::with_share(json!({ "n": n }), divide(n - 1, n)))
    }),
    ("stale-member-list", |rng| {
        let (nodes, missing) = (rng.u32(8..=24), rng.u32(2..=5));
        Some(Instance::with_share(
            json!({ "nodes": nodes, "missing": missing }),
            divide(missing, nodes),
        ))
    }),
    ("cache-miss-rate", |rng| {
        let (nodes, hit_rate, miss_share) = generate_cache(rng)?;
        Some(Instance::with_share(json!({ "nodes": nodes, "hit_rate": hit_rate }), miss_share))
    }),
    ("database-load", |rng| {
        let (nodes, hit_rate, miss_share) = generate_cache(rng)?;
        let factor = miss_share / divide(100 - hit_rate, 100);
        Some(create_estimate_instance(
            json!({ "nodes": nodes, "hit_rate": hit_rate }),
            Unit::Count,
            factor,
        ))
    }),
    ("failure-utilization", |rng| {
        let (nodes, failed, load) = (rng.u32(5..=12), rng.u32(2..=3), 5 * rng.u32(8..=14));
        let parameters = json!({ "nodes": nodes, "failed": failed, "load": load });
        let percent = divide(load * nodes, nodes - failed);
        (percent < 100.0).then(|| Instance::with_quantity(parameters, Unit::Percent, percent, 2.5))
    }),
    ("rebalance-time", |rng| {
        let (nodes, terabytes) = (rng.choice([4, 5, 7, 9, 11])?, 10 * rng.u32(2..=9));
        let rate = rng.choice([50, 100, 200, 250])?;
        let hours = divide(terabytes * 1_000_000, (nodes + 1) * rate * 3600);
        Some(create_estimate_instance(
            json!({ "nodes": nodes, "terabytes": terabytes, "rate": rate }),
            Unit::Hours,
            hours,
        ))
    }),
    ("bounded-capacity", |rng| {
        let (nodes, requests) = (rng.u32(4..=10), 4 * rng.u32(5..=30));
        let capacity = divide(5 * requests, 4 * nodes).ceil();
        let parameters = json!({ "nodes": nodes, "requests": requests, "factor": 1.25 });
        Some(Instance::with_quantity(parameters, Unit::Count, capacity, 0.0))
    }),
    ("bounded-spill", |rng| {
        let (nodes, mean) = (rng.u32(6..=16), 4 * rng.u32(1..=5));
        let factor = rng.choice([1.25, 1.5, 2.0])?;
        let capacity = factor * f64::from(mean);
        let parameters = json!({ "nodes": nodes, "requests": nodes * mean, "factor": factor, "capacity": capacity as u32 });
        Some(Instance::with_quantity(
            parameters,
            Unit::Count,
            (f64::from(nodes) / factor).ceil(),
            0.0,
        ))
    }),
    ("hot-key-load", |rng| generate_hot_key(rng, 1)),
    ("hot-key-copies", |rng| {
        let copies = rng.u32(2..=4);
        generate_hot_key(rng, copies)
    }),
];

/// The probe on the candidate's own `add_node`, which took `microseconds`, at least 10.
pub fn generate_blocked_lookups(rng: &mut Rng, microseconds: u64) -> Instance {
    // Two significant digits keep the arithmetic easy.
    let scale = 10_u64.pow(microseconds.ilog10() - 1);
    let milliseconds = (microseconds / scale * scale) as f64 / 1000.0;
    let rate = 100_000 * rng.u32(2..=9);
    let parameters = json!({ "milliseconds": milliseconds, "rate": rate });
    create_estimate_instance(
        parameters,
        Unit::Count,
        (milliseconds * f64::from(rate) / 1000.0).round(),
    )
}

fn divide(dividend: u32, divisor: u32) -> f64 {
    f64::from(dividend) / f64::from(divisor)
}

/// An instance that accepts any answer within 15% of `value`.
fn create_estimate_instance(parameters: serde_json::Value, unit: Unit, value: f64) -> Instance {
    Instance::with_quantity(parameters, unit, value, 0.15 * value)
}

/// Returns the share of hashes whose remainder changes with the divisor.
fn compute_modulo_movement(before: u32, after: u32) -> f64 {
    let moved_count = (0..before * after).filter(|hash| hash % before != hash % after).count();
    divide(moved_count as u32, before * after)
}

/// Returns a node count, a hit rate in percent, and the share of misses after one node joins.
fn generate_cache(rng: &mut Rng) -> Option<(u32, u32, f64)> {
    let (nodes, hit_rate) = (rng.choice([4, 5, 7, 9, 11, 19])?, rng.choice([90, 95, 96, 98, 99])?);
    Some((nodes, hit_rate, 1.0 - divide(hit_rate * nodes, 100 * (nodes + 1))))
}

fn generate_hot_key(rng: &mut Rng, copies: u32) -> Option<Instance> {
    let (nodes, hot) = (rng.choice([5, 6, 8, 10])?, 5 * rng.u32(4..=12));
    let share = divide(hot, 100 * copies) + divide(100 - hot, 100 * nodes);
    Some(Instance::with_share(json!({ "nodes": nodes, "hot": hot, "copies": copies }), share))
}
