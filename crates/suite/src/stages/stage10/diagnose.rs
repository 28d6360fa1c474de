//! Names the mistake behind a placement that differs from the proxy's.

use judge::MistakeId::*;
use model::{Ring, Rules};

use super::digests::count_digests;
use super::scenarios::{test_exact_matches, test_prefix_collisions};
use crate::checks::size::build_sequence;
use crate::diagnose::{self, Counterexample, Diagnosis, PlacementAnalysis, ProbeResults, Variant};

pub const PLACEMENT: PlacementAnalysis =
    PlacementAnalysis { list_variants, classify_shape, prefix_collisions: test_prefix_collisions };

/// Ways to miscount digests that show even on equal servers.
const WRONG_COUNTERS: [fn(&Ring, u32) -> usize; 5] = [
    |ring, weight| count_digests(ring, weight) + 1,
    |ring, weight| count_digests(ring, weight).saturating_sub(1),
    |ring, weight| count_digests(ring, weight) * 4,
    |ring, weight| count_digests(ring, weight) / 4,
    |ring, weight| count_digests(ring, weight) / ring.weights().len(),
];

fn list_variants(rules: Rules) -> Vec<Variant> {
    let mut variants = diagnose::list_ring_variants(rules);
    variants.extend([1, 2, 3].map(|points_per_label| Variant {
        is_common: points_per_label == 1,
        ..Variant::new(HashWidth, Rules { points_per_label, ..rules })
    }));
    variants.extend(
        WRONG_COUNTERS
            .map(|count_labels| Variant::new(WeightRounding, Rules { count_labels, ..rules })),
    );
    variants
}

fn classify_shape(probe: &ProbeResults) -> Diagnosis {
    let mistake = diagnose::classify_ring_shape(probe)?;
    // If each digest's first point is correct, so are the labels: the other three are read wrongly.
    let has_correct_labels = mistake == Some(LabelFormat)
        && probe
            .session
            .find_mismatch(&build_sequence(probe.oracle, &test_exact_matches))?
            .is_none();
    Ok(if has_correct_labels { Some(HashWidth) } else { mistake })
}

pub fn diagnose_ketama(example: &Counterexample) -> Diagnosis {
    let ring = &example.ring;
    let probe_weights = |weights: &[u32]| {
        example.probe_ordinary_keys(example.start_experiment().build_cluster(weights))
    };
    let key =
        example.call().key().filter(|_| example.actual().has_returned() && ring.point_count() > 0);
    let Some(key) = key else { return diagnose::diagnose_ring(example) };
    if !probe_weights(&[1; 4])?.is_correct() {
        return diagnose::diagnose_ring(example);
    }
    let weighted = probe_weights(&[2, 2, 4])?;
    if weighted.matches_rules(Rules { count_labels: |_, _| 40, ..*ring.rules() }) {
        return Ok(Some(WeightIgnored));
    }
    // With the correct points for round numbers, one digest more or fewer is a rounding error.
    let mut control = example.start_experiment();
    test_exact_matches(&mut control);
    let is_about_counts = !weighted.is_correct() || is_near_last_digest(ring, key);
    if is_about_counts
        && !ring.is_wrapping(key)
        && ring.names().len() < 100
        && example.is_correct_on(&control)?
    {
        return Ok(Some(WeightRounding));
    }
    diagnose::diagnose_ring(example)
}

/// Returns true if `key` belongs to a server's last digest, or would belong to its next one.
fn is_near_last_digest(ring: &Ring, key: &str) -> bool {
    let mut extended = Ring::new(Rules { count_labels: WRONG_COUNTERS[0], ..*ring.rules() });
    ring.weights().iter().for_each(|(name, &weight)| extended.set_weight(name, weight));
    let point = extended.iter_from(extended.hash_key(key)).next();
    point.is_some_and(|point| {
        point.index + 1 >= count_digests(ring, ring.weights()[extended.get_name(point)])
    })
}
