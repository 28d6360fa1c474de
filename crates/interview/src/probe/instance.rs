//! What a probe's generator returns.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;

use super::expected::{Expected, Unit};

/// Generates parameters. Returns `None` if they make a poor question, and is then called again.
pub type Generator = fn(&mut Rng) -> Option<Instance>;

#[derive(Debug)]
pub struct Instance {
    /// A JSON object with the variables of the template's text.
    pub parameters: Value,
    pub expected: Expected,
    pub diagram: Option<String>,
    /// A fact to cite when the answer wrongly includes this name.
    pub evidence: BTreeMap<String, String>,
}

impl Instance {
    pub(super) fn new(parameters: Value, expected: Expected) -> Instance {
        Instance { parameters, expected, diagram: None, evidence: BTreeMap::new() }
    }

    pub(super) fn with_quantity(
        parameters: Value,
        unit: Unit,
        value: f64,
        tolerance: f64,
    ) -> Instance {
        // A template with the parameter `n` names it in the question.
        let node_count = parameters["n"].as_u64().map(|count| count as u32);
        Instance::new(parameters, Expected::Quantity { unit, value, tolerance, node_count })
    }

    /// An instance whose answer is `share`, from 0 to 1. The tolerance allows for mental
    /// arithmetic, and narrows near 0% and 100%, where one point is a large relative error.
    pub(super) fn with_share(parameters: Value, share: f64) -> Instance {
        let tolerance = (12.0 * share.min(1.0 - share)).clamp(1.0, 3.0);
        Instance::with_quantity(parameters, Unit::Percent, 100.0 * share, tolerance)
    }
}

/// Returns `count` distinct node names, sorted. "a" and "i" are not used, since they are words.
pub fn sample_names(rng: &mut Rng, count: usize) -> Vec<String> {
    let mut names = rng.choose_multiple(('b'..='g').map(String::from), count);
    names.sort();
    names
}

/// The labels of a multiple-choice probe's options.
pub fn list_option_labels() -> Vec<String> {
    ('w'..='z').map(String::from).collect()
}
