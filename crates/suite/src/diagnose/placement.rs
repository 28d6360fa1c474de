//! Mistakes in where points and keys go: the hash, the labels and the search.

use std::io;

use judge::MistakeId::{self, *};
use model::{Hash, Ring, Rules};

use super::counterexample::{Counterexample, Diagnosis, PlacementAnalysis};
use super::probe::{Lookup, ProbeResults};
use super::variants::{Variant, list_ring_variants};
use crate::checks::placement::test_prefix_collisions;
use crate::keys::LETTERS;
use crate::walk;

pub const RING_PLACEMENT: PlacementAnalysis = PlacementAnalysis {
    list_variants: list_ring_variants,
    classify_shape: classify_ring_shape,
    prefix_collisions: test_prefix_collisions,
};

pub enum Placement {
    /// The keys are placed well enough that the fault is elsewhere.
    Correct,
    Wrong(Option<MistakeId>),
}

pub fn analyze_placement(example: &Counterexample, probe: &ProbeResults) -> io::Result<Placement> {
    Ok(match find_variant(example, probe) {
        Some(variant) => Placement::Wrong(Some(variant.mistake)),
        None if probe.get_error_rate() < 0.08 => Placement::Correct,
        None => Placement::Wrong((example.placement.classify_shape)(&probe.probe_densely()?)?),
    })
}

/// Returns the variant that reproduces `probe`. If it takes several, returns the first.
fn find_variant(example: &Counterexample, probe: &ProbeResults) -> Option<Variant> {
    // One result for every key would match some variant by chance.
    if probe.is_correct() || probe.count_actual_arcs() == 0 {
        return None;
    }
    let list_variants = example.placement.list_variants;
    let variants = list_variants(example.oracle.rules());
    let starts_combination =
        |first: &&Variant| is_explained_by_more_variants(probe, list_variants, first);
    (variants.iter().find(|variant| probe.matches_rules(variant.rules)))
        .or_else(|| {
            variants.iter().find(|variant| probe.matches_rules_without_wrapping(variant.rules))
        })
        .or_else(|| variants.iter().filter(|variant| variant.is_common).find(starts_combination))
        .copied()
}

/// Returns true if further common variants, on top of `variant`, reproduce `probe`.
fn is_explained_by_more_variants(
    probe: &ProbeResults,
    list_variants: fn(Rules) -> Vec<Variant>,
    variant: &Variant,
) -> bool {
    // The ascending order visits each combination once.
    let mut next = list_variants(variant.rules)
        .into_iter()
        .filter(|next| next.is_common && next.mistake > variant.mistake);
    next.any(|next| {
        probe.matches_rules_without_wrapping(next.rules)
            || is_explained_by_more_variants(probe, list_variants, &next)
    })
}

/// Returns the attempt's own rules, if `mistake` is a rule variant wherever it builds a ring.
pub fn find_rules_of_mistake(
    example: &Counterexample,
    mistake: Option<MistakeId>,
) -> io::Result<Option<Rules>> {
    let variants = (example.placement.list_variants)(example.oracle.rules());
    if variants.iter().all(|variant| Some(variant.mistake) != mistake) {
        return Ok(None);
    }
    let probes = example.probe_simple_rings()?;
    let variant = match probes.iter().all(ProbeResults::is_correct) {
        true => find_width_variant(example)?,
        false => find_variant(example, &probes[0]),
    };
    Ok(variant.filter(|variant| Some(variant.mistake) == mistake).map(|variant| variant.rules))
}

pub fn classify_ring_shape(probe: &ProbeResults) -> Diagnosis {
    let ring = &probe.ring;
    let (actual_arcs, expected_arcs) = (probe.count_actual_arcs(), probe.count_expected_arcs());
    if probe.is_function_of(&|lookup| ring.find_index(ring.hash_key(&lookup.key))) {
        // The points are correct, but some are missing or out of the search's reach.
        let matches_count =
            |virtual_nodes| probe.matches_rules(Rules { virtual_nodes, ..*ring.rules() });
        if actual_arcs > 0 && (1..ring.rules().virtual_nodes).any(matches_count) {
            return Ok(Some(PointCount));
        }
        return Ok((1..expected_arcs).contains(&actual_arcs).then_some(Unsorted));
    }
    if probe.is_hash_unstable()? {
        return Ok(Some(UnstableHash));
    }
    // Another hash, of the keys or of other labels, does no better than chance.
    let chance_error_rate = 1.0 - 1.0 / ring.names().len() as f64;
    let is_uncorrelated = probe.get_error_rate() > chance_error_rate * 0.7;
    if actual_arcs < expected_arcs * 3 / 2 + 4 {
        // The keys lie in arcs, so their hash is correct, but the arcs have other ends.
        let get_slice = |lookup: &Lookup| {
            ((u64::from(ring.hash_key(&lookup.key).to_u32()) * ring.point_count() as u64) >> 32)
                as usize
        };
        let is_other_search = probe.is_function_of(&get_slice) || is_nearest_neighbour(probe);
        let is_other_label = is_uncorrelated && probe.has_similar_arc_count() && !is_other_search;
        return Ok(is_other_label.then_some(LabelFormat));
    }
    let is_modulo = [4, 8, 16, ring.rules().key_hash.width].into_iter().any(|width| {
        probe.is_function_of_remainder(width, ring.names().len())
            || probe.is_function_of_remainder(width, ring.point_count())
    });
    Ok(if is_modulo { Some(Modulo) } else { is_uncorrelated.then_some(WrongHash) })
}

/// Returns true if every key goes to the node on one side of it or the other.
fn is_nearest_neighbour(probe: &ProbeResults) -> bool {
    probe.lookups.iter().all(|Lookup { key, expected, actual }| {
        actual == expected
            || actual.as_deref() == walk::rank_counter_clockwise(&probe.ring, key, 1).pop()
    })
}

/// Labels that differ only from index 10 on, as in hexadecimal, remap few keys.
pub fn diagnose_index_format(example: &Counterexample) -> Diagnosis {
    let mut experiment = example.start_experiment();
    let ring = experiment.build_ring(&LETTERS, 16).get_ring();
    if !experiment.has_virtual_nodes() || ring.rules().strictly_after {
        return Ok(None);
    }
    for node in LETTERS {
        (0..16).for_each(|index| {
            _ = experiment
                .look_up(&ring.rules().label_format.format_label(node, &format!("{index:x}")))
        });
    }
    // A node owns the keys that equal its labels.
    let probe = example.run_probe(&experiment)?;
    let owners = probe.lookups.iter().map(|lookup| lookup.actual.as_deref());
    Ok(owners.eq(LETTERS.into_iter().flat_map(|node| [Some(node); 16])).then_some(LabelFormat))
}

/// After the example's changes, the ring has the default number of virtual nodes.
pub fn diagnose_reset_virtual_nodes(example: &Counterexample) -> Diagnosis {
    let mut with_default = Ring::new(example.oracle.rules());
    example.ring.weights().iter().for_each(|(node, &weight)| with_default.set_weight(node, weight));
    let probe = example.probe_ordinary_keys(&example.setup)?;
    let matches_default =
        |lookup: &Lookup| lookup.actual.as_deref() == with_default.get_owner(&lookup.key);
    Ok((probe.get_error_rate() > 0.1 && probe.lookups.iter().all(matches_default))
        .then_some(PointCount))
}

/// A hash that is too wide, or slightly too narrow, is wrong only on prefix collisions.
pub fn diagnose_hash_width(example: &Counterexample) -> Diagnosis {
    Ok(find_width_variant(example)?.map(|variant| variant.mistake))
}

fn find_width_variant(example: &Counterexample) -> io::Result<Option<Variant>> {
    let mut experiment = example.start_experiment();
    (example.placement.prefix_collisions)(&mut experiment);
    let probe = example.run_probe(&experiment)?;
    let rules = example.oracle.rules();
    let widths = [2, 3, 4, 8, 16].into_iter().filter(|width| {
        !probe.is_correct() && rules.key_hash.start == 0 && *width <= rules.key_hash.digest_length()
    });
    let mut candidates = widths.map(|width| rules.with_hash(Hash { width, ..rules.key_hash }));
    Ok(candidates
        .find(|rules| probe.matches_rules(*rules))
        .map(|rules| Variant::new(HashWidth, rules)))
}
