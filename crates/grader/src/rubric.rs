//! A stage's `rubric.toml`, and the rules that turn a verdict into points.
//!
//! A criterion is earned whole or not at all. Each mistake is attributed to one criterion. Another
//! criterion whose checks fail only because of that mistake is excused. An attempt that does not meet
//! the [`Baseline`] has shown too little to be excused anything.

use std::fmt;

use course::StageSpec;
use judge::{CheckResult, CheckStatus, MistakeId, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    baseline: Baseline,
    pub criteria: Vec<Criterion>,
}

/// The evidence that an attempt does the stage's work at all.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Baseline {
    /// One of these must pass,
    checks: Vec<String>,
    /// or fail with one of these, which only a real implementation can make.
    mistakes: Vec<String>,
    /// These mean that the attempt implements another algorithm.
    fatal_mistakes: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    pub id: String,
    pub weight: u32,
    pub description: String,
    checks: Vec<String>,
    /// The mistakes that are attributed to this criterion, whichever check finds them.
    #[serde(default)]
    mistakes: Vec<String>,
    /// Whether it is earned without the baseline, if its checks and all earlier criteria pass.
    #[serde(default)]
    pub standalone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CriterionResult {
    pub id: String,
    pub description: String,
    pub status: CriterionStatus,
    pub points: f64,
    pub max_points: f64,
    pub evidence: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CriterionStatus {
    Passed,
    Failed,
    /// Earned: its checks failed only because of a mistake attributed to another criterion.
    Excused,
    /// Earned: no fault was found, but a check could not run at full strength.
    NotAssessed,
}

impl fmt::Display for CriterionStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            CriterionStatus::Passed => "passed",
            CriterionStatus::Failed => "FAILED",
            CriterionStatus::Excused => "excused",
            CriterionStatus::NotAssessed => "not assessed",
        })
    }
}

impl CriterionResult {
    pub fn is_earned(&self) -> bool {
        self.status != CriterionStatus::Failed
    }
}

impl Criterion {
    fn has_check(&self, check: &CheckResult) -> bool {
        contains_id(&self.checks, check.id.as_str())
    }
}

impl Rubric {
    pub fn load(stage: &StageSpec) -> Rubric {
        toml::from_str(stage.get_rubric()).expect("rubric.toml is valid")
    }

    /// Returns a criterion's share of 100 points.
    pub fn get_max_points(&self, criterion: &Criterion) -> f64 {
        let total: u32 = self.criteria.iter().map(|criterion| criterion.weight).sum();
        round_to_hundredths(100.0 * f64::from(criterion.weight) / f64::from(total))
    }

    /// Sets the points of `results` and returns the score, rounded down.
    /// Returns `None`, and changes nothing, if `results` are not of this rubric's criteria.
    pub(crate) fn assign_points(&self, results: &mut [CriterionResult]) -> Option<u32> {
        if !self
            .criteria
            .iter()
            .map(|criterion| &criterion.id)
            .eq(results.iter().map(|result| &result.id))
        {
            return None;
        }
        let (mut earned_weight, mut total_weight) = (0, 0);
        for (criterion, result) in self.criteria.iter().zip(results) {
            result.max_points = self.get_max_points(criterion);
            result.points = if result.is_earned() { result.max_points } else { 0.0 };
            earned_weight += if result.is_earned() { criterion.weight } else { 0 };
            total_weight += criterion.weight;
        }
        Some(100 * earned_weight / total_weight)
    }

    /// Returns each criterion's status and evidence, without points.
    pub(crate) fn assess_verdict(&self, verdict: &Verdict) -> Vec<CriterionResult> {
        let attributions = self.attribute_mistakes(verdict);
        let meets_baseline = self.meets_baseline(verdict);
        let is_clear = |check: &&CheckResult| {
            matches!(check.status, CheckStatus::Passed | CheckStatus::NotAssessed)
        };
        let is_demonstrated = |criterion: &&Criterion| {
            let mut checks = verdict.checks.iter().filter(|check| criterion.has_check(check));
            criterion.standalone
                && checks.all(|check| is_clear(&check) || check.status == CheckStatus::NotRun)
        };
        let standalone_count = self.criteria.iter().take_while(is_demonstrated).count();
        let assess_criterion = |(index, criterion): (usize, &Criterion)| {
            let checks: Vec<&CheckResult> =
                verdict.checks.iter().filter(|check| criterion.has_check(check)).collect();
            let has_status = |status| checks.iter().any(|check| check.status == status);
            let own_mistakes = attributions.iter().filter(|(_, owner)| owner.id == criterion.id);
            let mut evidence: Vec<String> = own_mistakes
                .map(|(mistake, _)| {
                    mistake.map_or("charged with a wrong result".to_owned(), |id| {
                        format!("charged with mistake[{id}]")
                    })
                })
                .collect();
            let status = if !evidence.is_empty() || has_status(CheckStatus::Todo) {
                CriterionStatus::Failed
            } else if !meets_baseline && index >= standalone_count {
                evidence.push("earns nothing until the stage's main behaviour works".to_owned());
                CriterionStatus::Failed
            } else if !checks.iter().all(is_clear) {
                CriterionStatus::Excused
            } else if has_status(CheckStatus::NotAssessed) {
                CriterionStatus::NotAssessed
            } else {
                CriterionStatus::Passed
            };
            evidence.extend(checks.iter().map(|check| describe_check(check)));
            let (id, description) = (criterion.id.clone(), criterion.description.clone());
            CriterionResult { id, description, status, points: 0.0, max_points: 0.0, evidence }
        };
        self.criteria.iter().enumerate().map(assess_criterion).collect()
    }

    /// Returns each mistake with the criterion that it is attributed to. Unnamed mistakes count as one.
    fn attribute_mistakes(&self, verdict: &Verdict) -> Vec<(Option<MistakeId>, &Criterion)> {
        let failed_checks =
            verdict.checks.iter().filter(|check| check.status == CheckStatus::Failed);
        let mut mistakes: Vec<Option<MistakeId>> = failed_checks
            .clone()
            .map(|check| check.mistake)
            .chain(verdict.mistakes().map(Some))
            .collect();
        mistakes.sort();
        mistakes.dedup();
        let find_criterion = |mistake: Option<MistakeId>| {
            let checks = failed_checks.clone().filter(|check| check.mistake == mistake);
            let mut affected = checks.filter_map(|check| {
                self.criteria.iter().find(|criterion| criterion.has_check(check))
            });
            let is_owner = |criterion: &&Criterion| {
                mistake.is_some_and(|id| contains_id(&criterion.mistakes, id.as_str()))
            };
            // An inherited criterion comes first, and is selected only if one of its own checks fails.
            let owner = affected.clone().find(is_owner).or(self.criteria.iter().rfind(is_owner));
            Some((mistake, owner.or(affected.next())?))
        };
        mistakes.into_iter().filter_map(find_criterion).collect()
    }

    pub(crate) fn meets_baseline(&self, verdict: &Verdict) -> bool {
        let Baseline { checks, mistakes, fatal_mistakes } = &self.baseline;
        let shows_work = |check: &CheckResult| {
            check.status == CheckStatus::Passed
                || check.mistake.is_some_and(|id| contains_id(mistakes, id.as_str()))
        };
        !verdict.mistakes().any(|id| contains_id(fatal_mistakes, id.as_str()))
            && verdict
                .checks
                .iter()
                .any(|check| contains_id(checks, check.id.as_str()) && shows_work(check))
    }
}

fn contains_id(ids: &[String], id: &str) -> bool {
    ids.iter().any(|other| other == id)
}

fn describe_check(CheckResult { name, status, mistake, reason, .. }: &CheckResult) -> String {
    match (status, mistake, reason) {
        (CheckStatus::Passed, ..) => format!("passed: {name}"),
        (CheckStatus::Failed, Some(id), _) => format!("failed because of {id}: {name}"),
        (CheckStatus::Failed, None, _) => format!("failed: {name}"),
        (CheckStatus::Todo, ..) => format!("reached a todo!(): {name}"),
        (.., Some(reason)) => format!("not assessed ({reason}): {name}"),
        _ => format!("not run: {name}"),
    }
}

pub fn round_to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rubric_covers_each_check_once_and_uses_known_ids() {
        for stage in StageSpec::all() {
            let Rubric { baseline, criteria } = Rubric::load(stage);
            let suite = stage.create_suite(1);
            let mut expected = Vec::from_iter(suite.checks().iter().map(|check| check.id.as_str()));
            let mut actual =
                Vec::from_iter(criteria.iter().flat_map(|criterion| &criterion.checks));
            expected.sort();
            actual.sort();
            assert_eq!(actual, expected, "stage {}", stage.number);
            assert!(
                baseline.checks.iter().all(|id| actual.contains(&id)),
                "stage {}",
                stage.number
            );
            assert_eq!(criteria.iter().map(|criterion| criterion.weight).sum::<u32>(), 100);
            let mistakes = criteria.iter().flat_map(|criterion| &criterion.mistakes);
            for id in mistakes.chain(&baseline.mistakes).chain(&baseline.fatal_mistakes) {
                assert!(MistakeId::from_name(id).is_some(), "stage {}: {id}", stage.number);
            }
        }
    }
}
