//! The experiments. To add one, write its module and add a line to [`EXPERIMENTS`].

mod balance;
mod common;
mod hash;
mod hot_keys;
mod movement;
mod sizing;
mod speed;
mod weights;

use anyhow::{Context, Result};

use crate::lab::context::Lab;
use crate::lab::results::ExperimentResult;

pub struct Experiment {
    pub name: &'static str,
    pub question: &'static str,
    measure: fn(&Lab, &mut ExperimentResult) -> Result<()>,
}

pub const EXPERIMENTS: &[Experiment] = &[
    Experiment {
        name: "movement",
        question: "Which keys are remapped when a node joins or leaves?",
        measure: movement::run,
    },
    Experiment { name: "balance", question: "How many virtual nodes?", measure: balance::run },
    Experiment {
        name: "weights",
        question: "Is a node's share proportional to its weight?",
        measure: weights::run,
    },
    Experiment { name: "hash", question: "What does a poor hash do?", measure: hash::run },
    Experiment {
        name: "hot-keys",
        question: "Why is the load skewed on a balanced ring?",
        measure: hot_keys::run,
    },
    Experiment {
        name: "speed",
        question: "How do the costs grow with the ring?",
        measure: speed::run,
    },
];

impl Experiment {
    pub fn run(&self, lab: &Lab) -> Result<ExperimentResult> {
        let Experiment { name, question, measure } = *self;
        let mut result = ExperimentResult { name, question, ..ExperimentResult::default() };
        measure(lab, &mut result).with_context(|| format!("experiment `{name}` failed"))?;
        Ok(result)
    }
}
