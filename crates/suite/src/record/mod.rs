//! Records a stage's checks as data, which `judge` replays in a hand-out without the model.

mod case_list;
mod extensions;
mod rare_inputs;
mod ring;

use judge::{Recording, TestSuite};

use crate::suite::Suite;
use case_list::CaseList;

impl Suite {
    pub fn record(&self) -> Recording {
        let mut cases = CaseList::new(self);
        extensions::add_function_cases(&mut cases);
        ring::add_placement_cases(&mut cases);
        extensions::add_capacity_cases(&mut cases);
        ring::add_membership_cases(&mut cases);
        extensions::add_replica_cases(&mut cases);
        extensions::add_weight_cases(&mut cases);
        extensions::add_migration_cases(&mut cases);
        extensions::add_load_cases(&mut cases);
        rare_inputs::add_cases(&mut cases);
        Recording {
            api: self.api.clone(),
            seed: self.oracle.seed,
            checks: self.checks().to_vec(),
            tests: (0..self.specs.len()).map(|index| self.get_tests(index).to_vec()).collect(),
            cases: cases.cases,
        }
    }
}
