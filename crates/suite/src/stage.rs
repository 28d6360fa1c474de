//! The definition of a stage.

use std::io;

use judge::{Api, ConstructorKind, Session};
use worker::{Request, Response};

use crate::check::CheckSpec;
use crate::diagnose::{self, Counterexample, Diagnosis, PlacementAnalysis};
use crate::drawing::draw_ring;
use crate::model_state::ModelState;
use crate::oracle::{Contract, Oracle};

pub struct StageSuite {
    pub number: u32,
    pub name: &'static str,
    /// The type that the learner writes.
    pub type_name: &'static str,
    /// The same suite for an attempt that has no `get_nodes`, where that is meaningful.
    pub without_replicas: Option<&'static StageSuite>,
    pub(crate) contract: Contract,
    pub(crate) list_checks: fn() -> Vec<CheckSpec>,
    pub(crate) diagnose: fn(&Counterexample) -> Diagnosis,
    pub(crate) placement: PlacementAnalysis,
    /// Shows how the expected result of an example is computed.
    pub(crate) draw_derivation: fn(&Counterexample) -> Vec<String>,
    /// Measures what the stage teaches, on an attempt that has passed.
    pub(crate) measure_lesson: fn(&Oracle, &Session) -> io::Result<Vec<String>>,
}

impl StageSuite {
    /// The defaults that each stage overrides.
    pub(crate) const RING: StageSuite = StageSuite {
        number: 0,
        name: "",
        type_name: "ConsistentHash",
        without_replicas: None,
        contract: Contract::RING,
        list_checks: Vec::new,
        diagnose: diagnose::diagnose_ring,
        placement: diagnose::RING_PLACEMENT,
        draw_derivation: draw_ring,
        measure_lesson: |_, _| Ok(Vec::new()),
    };

    pub fn constructor(&self) -> ConstructorKind {
        self.contract.constructor
    }

    pub fn rules(&self) -> model::Rules {
        self.contract.rules
    }

    pub fn to_api(&self) -> Api {
        Api {
            stage: self.number,
            stage_name: self.name.to_owned(),
            type_name: self.type_name.to_owned(),
            constructor: self.constructor(),
        }
    }

    /// Returns a model with no rings, under the stage's rules.
    pub fn create_model(&self) -> ModelState {
        ModelState::new(self.contract.rules)
    }

    /// Executes `request` on `model`. Returns `None` if the brief leaves the result open.
    pub fn execute_request(&self, model: &mut ModelState, request: &Request) -> Option<Response> {
        (self.contract.execute_request)(model, request)
    }
}
