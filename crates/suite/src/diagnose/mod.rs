//! Names the mistake behind a shrunk example.
//!
//! The shrinker leaves only the calls and unusual names that the fault needs, which
//! suggests a cause. An experiment on the attempt then confirms or refutes it. A wrong
//! name is worse than none, so every rule needs positive evidence.

mod counterexample;
mod edges;
mod history;
mod placement;
mod probe;
mod variants;

use worker::Call;

pub use counterexample::{Counterexample, Diagnosis, PlacementAnalysis};
pub use edges::{diagnose_empty_ring, diagnose_tie, diagnose_wrap};
pub use history::{
    diagnose_duplicate, diagnose_history, diagnose_stale_cache, has_overlapping_name,
    has_repeated_member,
};
pub use placement::{
    Placement, RING_PLACEMENT, analyze_placement, classify_ring_shape, diagnose_hash_width,
    find_rules_of_mistake,
};
pub use probe::{Lookup, ProbeResults};
pub use variants::{Variant, list_hash_variants, list_label_variants, list_ring_variants};

/// Diagnoses the calls that all stages have.
pub fn diagnose_ring(example: &Counterexample) -> Diagnosis {
    if !example.actual().is_response() {
        return Ok(None);
    }
    if !example.actual().has_returned() {
        return example.apply_rules(&[
            diagnose_stale_cache,
            diagnose_duplicate,
            diagnose_tie,
            diagnose_empty_ring,
            diagnose_wrap,
            edges::diagnose_boundary,
        ]);
    }
    if !matches!(example.call(), Call::GetNode(_) | Call::Acquire(_)) {
        return Ok(None);
    }
    for probe in example.probe_simple_rings()? {
        if let Placement::Wrong(mistake) = analyze_placement(example, probe)? {
            return mistake
                .map_or_else(|| placement::diagnose_index_format(example), |id| Ok(Some(id)));
        }
    }
    if example.has_several_rings() {
        return Ok(None);
    }
    example.apply_rules(&[
        diagnose_hash_width,
        diagnose_history,
        diagnose_empty_ring,
        diagnose_wrap,
        edges::diagnose_boundary,
        placement::diagnose_reset_virtual_nodes,
        history::diagnose_removal,
        placement::diagnose_index_format,
    ])
}
