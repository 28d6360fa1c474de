//! A stage's checks for one seed, ready to judge any number of attempts.

use std::io;
use std::sync::OnceLock;

use judge::{Api, Check, Language, Launcher, Options, Session, Test, TestSuite, Verdict};

use crate::check::CheckSpec;
use crate::exemption::Exemption;
use crate::follow_through::FollowThrough;
use crate::oracle::Oracle;
use crate::reader_latency::ReaderLatency;
use crate::stage::StageSuite;

/// The seed of a learner's runs.
pub const DEFAULT_SEED: u64 = 1;

pub struct Suite {
    pub(crate) stage: &'static StageSuite,
    pub(crate) api: Api,
    pub(crate) oracle: Oracle,
    pub(crate) specs: Vec<CheckSpec>,
    checks: Vec<Check>,
    /// Each check's tests, generated on first use.
    tests: Vec<OnceLock<Vec<Test>>>,
}

impl Suite {
    pub fn new(stage: &'static StageSuite, seed: u64) -> Suite {
        let specs = (stage.list_checks)();
        Suite {
            stage,
            api: stage.to_api(),
            oracle: Oracle::new(stage.contract, seed),
            checks: specs.iter().map(|spec| spec.check.clone()).collect(),
            tests: specs.iter().map(|_| OnceLock::new()).collect(),
            specs,
        }
    }

    /// Generates every test now, such as while the attempt is compiling.
    pub fn prepare_tests(&self) {
        (0..self.specs.len()).for_each(|index| _ = self.get_tests(index));
    }

    /// Measures how long lookups wait during `add_node`, in a stage with threads. Returns `None`
    /// if the attempt panicked, hung or crashed.
    pub fn measure_reader_latency(&self, launcher: Launcher) -> io::Result<Option<ReaderLatency>> {
        let options = Options::default();
        ReaderLatency::measure_median(&self.oracle, &Session::new(&self.api, launcher, &options))
    }

    pub(crate) fn get_tests(&self, index: usize) -> &[Test] {
        self.tests[index].get_or_init(|| self.specs[index].generate_tests(&self.oracle))
    }
}

impl TestSuite for Suite {
    fn checks(&self) -> &[Check] {
        &self.checks
    }

    fn prepare(&self) {
        self.prepare_tests();
    }

    fn judge_attempt(&self, launcher: Launcher, options: &Options) -> io::Result<Verdict> {
        let session = &Session::new(&self.api, launcher, options);
        let mut oracle = self.oracle.clone();
        // Only stage 1 orders arbitrary names. In the others, order only settles a tie.
        if options.language == Language::JavaScript && self.stage.number == 1 {
            oracle.exemptions.push(Exemption::Utf16Order);
        }
        let outcomes = judge::run_checks(session, &self.checks, options, &|session, index| {
            let spec = &self.specs[index];
            match oracle.exemptions.is_empty() {
                true => spec.run(&oracle, session, self.get_tests(index)),
                false => spec.run(&oracle, session, &spec.generate_tests(&oracle)),
            }
        })?;
        let follow_through =
            FollowThrough { stage: self.stage, specs: &self.specs, session, options };
        let (results, failures) = follow_through.analyze_outcomes(oracle, outcomes)?;
        let mut verdict = Verdict::new(&self.api, self.oracle.seed, results, failures);
        if verdict.passed && options.lesson {
            verdict.lesson = (self.stage.measure_lesson)(&self.oracle, session)?;
        }
        verdict.translate(options.language);
        session.ensure_active()?;
        Ok(verdict)
    }
}

#[cfg(test)]
mod tests {
    use judge::Tier;

    use super::*;

    #[test]
    fn check_ids_are_unique_within_a_stage() {
        for stage in StageSuite::ALL {
            let mut ids: Vec<_> =
                (stage.list_checks)().into_iter().map(|spec| spec.check.id).collect();
            ids.sort();
            assert!(
                ids.windows(2).all(|pair| pair[0] != pair[1]),
                "stage {}: {ids:?}",
                stage.number
            );
        }
    }

    /// Generating a test also asserts the model against the vectors and the known bugs.
    #[test]
    fn every_basic_check_has_tests_under_the_original_rules_and_under_variants() {
        for stage in StageSuite::ALL {
            let Suite { oracle, specs, .. } = Suite::new(stage, DEFAULT_SEED);
            let variants = (stage.placement.list_variants)(oracle.rules());
            let adjusted = variants.iter().rev().step_by(23).map(|variant| {
                let mut oracle = oracle.clone();
                oracle.replace_rules(variant.rules);
                oracle
            });
            for oracle in adjusted.take(2).chain([oracle.clone()]) {
                for spec in specs.iter().filter(|spec| spec.check.tier == Tier::Basic) {
                    let tests = spec.generate_tests(&oracle);
                    assert!(
                        matches!(&tests[..], [Test::Calls(calls)] if !calls.steps.is_empty()),
                        "{:?}",
                        spec.check
                    );
                }
            }
        }
    }
}
