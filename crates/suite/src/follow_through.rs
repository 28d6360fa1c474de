//! Finds an attempt's independent mistakes, one after another.
//!
//! One wrong separator fails nearly every check. So once a mistake is known, the other
//! failed checks run again with it taken into account: against a model with the attempt's
//! own rule, or without the calls that it affects. What still fails is another mistake.

use std::io;

use judge::{
    Check, CheckResult, CheckStatus, Failure, Mismatch, MistakeId, Options, Outcome, Session,
};
use model::Rules;

use crate::check::CheckSpec;
use crate::diagnose::{self, Counterexample};
use crate::exemption::Exemption;
use crate::oracle::Oracle;
use crate::shrink::shrink_mismatch;
use crate::stage::StageSuite;

const MAX_MISTAKES: usize = 5;

pub struct FollowThrough<'a> {
    pub stage: &'a StageSuite,
    pub specs: &'a [CheckSpec],
    pub session: &'a Session<'a>,
    pub options: &'a Options,
}

/// How the oracle takes a known mistake into account.
enum Adjustment {
    Rules(Rules),
    Exemption(Exemption),
}

/// A check that still fails, by its index.
type UnresolvedCheck = (usize, Box<Mismatch>);

impl FollowThrough<'_> {
    /// Returns each check's result, and the failures: first the mistakes, then the `todo!()`s.
    pub fn analyze_outcomes(
        &self,
        mut oracle: Oracle,
        outcomes: Vec<Option<Outcome>>,
    ) -> io::Result<(Vec<CheckResult>, Vec<Failure>)> {
        let is_untouched = outcomes.iter().flatten().all(Outcome::is_todo);
        let mut report = Report::new(self.specs, self.options);
        let mut open = report.record_outcomes(outcomes);
        while !open.is_empty() {
            let position = open.iter().position(|(_, mismatch)| !mismatch.actual.is_todo());
            let (index, mismatch) = &open[position.unwrap_or(0)];
            let (failure, adjustment) = self.explain_mismatch(&oracle, mismatch)?;
            let (mistake, is_todo) = (failure.mistake, failure.todo.is_some());
            let is_slow = !mismatch.actual.is_response() && !self.options.run_all;
            let is_new = report.add_failure(failure);
            let is_last =
                is_untouched || is_slow || !is_new || report.failures.len() > MAX_MISTAKES;
            let adjustment = adjustment.filter(|_| !is_last);

            // Without a whole function, a check that passes proves too little to be cleared.
            let is_precise = matches!(
                adjustment,
                Some(Adjustment::Rules(_) | Adjustment::Exemption(Exemption::Mistake(_)))
            );
            for (other, mismatch) in &open {
                let is_target = mistake.is_some_and(|id| self.specs[*other].targets.contains(&id));
                if mismatch.actual.is_todo() {
                    report.mark_check(*other, CheckStatus::Todo, None);
                } else if !is_todo && (other == index || is_target || !is_precise) {
                    report.mark_check(*other, CheckStatus::Failed, mistake);
                }
            }
            match adjustment {
                Some(Adjustment::Rules(rules)) => {
                    oracle.replace_rules(rules);
                    // The brief's rules for exact matches and ties assume its direction.
                    if mistake == Some(MistakeId::CounterClockwise) {
                        oracle.exemptions.extend(
                            [MistakeId::Boundary, MistakeId::TieOrder].map(Exemption::Mistake),
                        );
                    }
                }
                Some(Adjustment::Exemption(exemption))
                    if !oracle.exemptions.contains(&exemption) =>
                {
                    oracle.exemptions.push(exemption);
                }
                _ => break,
            }
            let outcomes = self.rerun_checks(&oracle, &open)?;
            // A check that a hang cancelled keeps its last mismatch.
            open.retain(|(index, _)| outcomes[*index].is_none());
            open.splice(..0, report.record_outcomes(outcomes));
        }
        for (index, mismatch) in &open {
            let status =
                if mismatch.actual.is_todo() { CheckStatus::Todo } else { CheckStatus::Failed };
            report.mark_check(*index, status, None);
        }
        Ok(report.finish())
    }

    fn explain_mismatch(
        &self,
        oracle: &Oracle,
        mismatch: &Mismatch,
    ) -> io::Result<(Failure, Option<Adjustment>)> {
        if mismatch.actual.is_todo() {
            let failure = judge::describe_todo(mismatch, self.options.source_directory.as_deref());
            let exemption = Exemption::Function(mismatch.request.call.function_name());
            return Ok((failure, Some(Adjustment::Exemption(exemption))));
        }
        let mismatch = shrink_mismatch(oracle, self.session, mismatch.clone())?;
        let example = Counterexample::new(oracle, self.session, &self.stage.placement, &mismatch);
        let cause = (self.stage.diagnose)(&example)?;
        let mut failure = judge::describe_mismatch(self.session.dialect, &mismatch, cause);
        failure.drawing = (self.stage.draw_derivation)(&example);
        failure.details.extend(example.describe_collision());
        failure.details.extend(example.describe_shared_state()?);
        if !oracle.has_original_rules {
            // The expected value follows the attempt's wrong rule, so it must not be taught.
            failure =
                Failure { example: Vec::new(), drawing: Vec::new(), is_runnable: false, ..failure };
        }
        let rules = diagnose::find_rules_of_mistake(&example, cause)?;
        let exemption = Exemption::from_mismatch(&mismatch, cause);
        Ok((failure, rules.map(Adjustment::Rules).or(exemption.map(Adjustment::Exemption))))
    }

    fn rerun_checks(
        &self,
        oracle: &Oracle,
        open: &[UnresolvedCheck],
    ) -> io::Result<Vec<Option<Outcome>>> {
        let checks: Vec<Check> = self.specs.iter().map(|spec| spec.check.clone()).collect();
        let is_closed = |index: &usize| open.iter().all(|(other, _)| other != index);
        let skip = (0..checks.len()).filter(is_closed).map(|index| checks[index].id.clone());
        let options = Options { skip: skip.collect(), ..self.options.clone() };
        judge::run_checks(self.session, &checks, &options, &|session, index| {
            let spec = &self.specs[index];
            spec.run(oracle, session, &spec.generate_tests(oracle))
        })
    }
}

/// The results and failures so far.
struct Report {
    results: Vec<CheckResult>,
    failures: Vec<Failure>,
    /// Failures that needed no diagnosis, such as slow lookups, by check index. They come last.
    measured_failures: Vec<(usize, Failure)>,
}

impl Report {
    fn new(specs: &[CheckSpec], options: &Options) -> Report {
        let create_result = |spec: &CheckSpec| {
            let is_skipped = options.skip.contains(&spec.check.id);
            CheckResult::new(
                &spec.check,
                if is_skipped { CheckStatus::Skipped } else { CheckStatus::NotRun },
            )
        };
        let results = specs.iter().map(create_result).collect();
        Report { results, failures: Vec::new(), measured_failures: Vec::new() }
    }

    /// Records the outcomes that need no diagnosis, and returns the others.
    fn record_outcomes(&mut self, outcomes: Vec<Option<Outcome>>) -> Vec<UnresolvedCheck> {
        let mut open = Vec::new();
        for (index, outcome) in outcomes.into_iter().enumerate() {
            let result = &mut self.results[index];
            let is_marked = result.status != CheckStatus::NotRun;
            match outcome {
                Some(Outcome::Mismatch(mismatch)) => open.push((index, mismatch)),
                Some(Outcome::Failed(failure)) => {
                    self.mark_check(index, CheckStatus::Failed, failure.mistake);
                    self.measured_failures.push((index, *failure));
                }
                Some(Outcome::Passed) if !is_marked => result.status = CheckStatus::Passed,
                Some(Outcome::NotAssessed(reason)) if !is_marked => {
                    (result.status, result.reason) = (CheckStatus::NotAssessed, Some(reason));
                }
                Some(Outcome::NotApplicable(reason)) => {
                    (result.status, result.reason) = (CheckStatus::NotApplicable, Some(reason));
                }
                _ => {}
            }
        }
        open
    }

    /// Sets a check's status to `Failed` or `Todo`. A failed check keeps its first mistake.
    fn mark_check(&mut self, index: usize, status: CheckStatus, mistake: Option<MistakeId>) {
        let result = &mut self.results[index];
        if result.status != CheckStatus::Failed {
            (result.status, result.mistake) = (status, mistake);
        }
    }

    /// Adds `failure` and returns true, unless it may be a consequence of an earlier one.
    fn add_failure(&mut self, failure: Failure) -> bool {
        let is_same = |known: &Failure| match failure.todo {
            Some(_) => known.todo == failure.todo,
            None => {
                known.todo.is_none() && failure.mistake.is_none_or(|id| known.mistake == Some(id))
            }
        };
        let is_new = !self.failures.iter().any(is_same);
        self.failures.extend(is_new.then_some(failure));
        is_new
    }

    fn finish(mut self) -> (Vec<CheckResult>, Vec<Failure>) {
        for (index, failure) in std::mem::take(&mut self.measured_failures) {
            // A measurement cannot leave out the calls on which a known mistake panics or hangs.
            let has_symptom =
                |known: &&Failure| known.symptom.is_some() && known.symptom == failure.mistake;
            match self.failures.iter().find(has_symptom) {
                Some(cause) => self.results[index].mistake = cause.mistake,
                None => _ = self.add_failure(failure),
            }
        }
        let (todos, mut failures): (Vec<_>, Vec<_>) =
            self.failures.into_iter().partition(|failure| failure.todo.is_some());
        failures.extend(todos);
        (self.results, failures)
    }
}
