//! Decides what is expected of an attempt.

use std::sync::Arc;

use judge::ConstructorKind;
use model::Rules;
use worker::{Request, Response};

use crate::exemption::Exemption;
use crate::keys::KeyPool;
use crate::model_state::ModelState;

/// What a stage's brief specifies.
#[derive(Clone, Copy)]
pub struct Contract {
    pub constructor: ConstructorKind,
    pub rules: Rules,
    /// Executes a request on the model. Returns `None` if the brief leaves the result open.
    pub execute_request: fn(&mut ModelState, &Request) -> Option<Response>,
}

impl Contract {
    pub const RING: Contract = Contract {
        constructor: ConstructorKind::Virtual,
        rules: Rules { rank_nodes: crate::walk::rank_clockwise, ..Rules::RING },
        execute_request: ModelState::execute_request,
    };
}

/// A contract, adjusted for the mistakes that an attempt is known to have.
#[derive(Clone)]
pub struct Oracle {
    pub contract: Contract,
    /// False once the rules have been replaced by the attempt's own.
    pub has_original_rules: bool,
    pub exemptions: Vec<Exemption>,
    pub seed: u64,
    pub keys: Arc<KeyPool>,
}

impl Oracle {
    pub fn new(contract: Contract, seed: u64) -> Oracle {
        let keys = Arc::new(KeyPool::new(contract.rules.key_hash));
        Oracle { contract, has_original_rules: true, exemptions: Vec::new(), seed, keys }
    }

    pub fn rules(&self) -> Rules {
        self.contract.rules
    }

    pub fn replace_rules(&mut self, rules: Rules) {
        if rules.key_hash != self.rules().key_hash {
            self.keys = Arc::new(KeyPool::new(rules.key_hash));
        }
        (self.contract.rules, self.has_original_rules) = (rules, false);
    }
}
