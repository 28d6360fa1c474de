//! A check, and how its tests are generated.

use std::io;

use judge::{Check, CheckId, MistakeId, Outcome, Session, Test, Tier};

use crate::builder::{Scenario, SequenceBuilder};
use crate::oracle::Oracle;

pub struct CheckSpec {
    pub check: Check,
    /// The mistakes that the check exists to find. Follow-through never clears these.
    pub targets: &'static [MistakeId],
    pub method: Method,
}

pub enum Method {
    Tests(Box<TestGenerator>),
    /// Races need the model while they run.
    Races(fn(&Oracle, &Session) -> io::Result<Outcome>),
}

type TestGenerator = dyn Fn(&Oracle) -> Vec<Test> + Send + Sync;

impl CheckSpec {
    /// A basic check that the attempt responds to `scenarios` as the model does.
    pub fn new(id: &'static str, name: &str, scenarios: &[Scenario]) -> CheckSpec {
        let scenarios = scenarios.to_vec();
        let generate = move |oracle: &Oracle| {
            let mut builder = SequenceBuilder::new(oracle);
            scenarios.iter().for_each(|scenario| scenario(&mut builder));
            vec![Test::Calls(builder.to_sequence())]
        };
        CheckSpec::with_method(id, name, Tier::Basic, Method::Tests(Box::new(generate)))
    }

    pub fn with_generator(
        id: &'static str,
        name: &str,
        generate: impl Fn(&Oracle) -> Vec<Test> + Send + Sync + 'static,
    ) -> CheckSpec {
        CheckSpec::with_method(id, name, Tier::Performance, Method::Tests(Box::new(generate)))
    }

    pub fn with_method(id: &'static str, name: &str, tier: Tier, method: Method) -> CheckSpec {
        let check = Check { id: CheckId::new(id), name: name.to_owned(), tier };
        CheckSpec { check, targets: &[], method }
    }

    pub fn with_targets(self, targets: &'static [MistakeId]) -> CheckSpec {
        CheckSpec { targets, ..self }
    }

    pub fn in_performance_tier(mut self) -> CheckSpec {
        self.check.tier = Tier::Performance;
        self
    }

    pub fn generate_tests(&self, oracle: &Oracle) -> Vec<Test> {
        match &self.method {
            Method::Tests(generate) => generate(oracle),
            Method::Races(_) => Vec::new(),
        }
    }

    /// Runs the check. `tests` are those that it generates for `oracle`.
    pub fn run(&self, oracle: &Oracle, session: &Session, tests: &[Test]) -> io::Result<Outcome> {
        match self.method {
            Method::Tests(_) => judge::run_tests(session, tests),
            Method::Races(run_races) => run_races(oracle, session),
        }
    }
}
