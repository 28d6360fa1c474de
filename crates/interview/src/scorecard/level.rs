//! The level that a round supports, and what to practise next.

use super::criteria::{Criterion, Source, assess_round};
use crate::question::Level;
use crate::record::{Record, RoundMode};

pub struct Scorecard<'a> {
    pub(super) record: &'a Record,
    /// The ring is the first.
    pub criteria: Vec<Criterion>,
}

#[derive(Debug)]
pub struct Advice {
    pub reason: String,
    /// The arguments of the `kata` command to run.
    pub arguments: String,
}

impl Advice {
    /// Formats the advice for a user who runs `kata` as `program`.
    pub fn format(&self, program: &str) -> String {
        format!("{} Run `{program} {}`.", self.reason, self.arguments)
    }
}

impl<'a> Scorecard<'a> {
    pub fn new(record: &'a Record) -> Self {
        Scorecard { record, criteria: assess_round(record) }
    }

    /// Returns the highest level up to the target whose criteria, and those of every lower level,
    /// are met. A passing ring shows at least the mid level. A drill shows none.
    pub fn compute_level(&self) -> Option<Level> {
        let levels = Level::ALL.into_iter().filter(|level| *level <= self.record.setup.level);
        let level = levels.take_while(|level| self.list_gaps(*level).is_empty()).last();
        level
            .max(self.criteria[0].is_met().then_some(Level::Mid))
            .filter(|_| self.record.setup.mode == RoundMode::Interview)
    }

    /// Returns the unmet criteria that `level` or a lower one requires, the largest gap first.
    pub fn list_gaps(&self, level: Level) -> Vec<&Criterion> {
        let is_gap = |criterion: &&Criterion| {
            criterion.level.is_some_and(|own| own <= level) && !criterion.is_met()
        };
        let mut gaps: Vec<_> = self.criteria.iter().filter(is_gap).collect();
        // The sort is stable, so a failing ring stays first. What was never reached comes last,
        // unless it is the ring: an earlier gap is the likely cause.
        let get_size = |gap: &Criterion| match gap.source {
            Source::NotAssessed if !std::ptr::eq(gap, &self.criteria[0]) => 0.0,
            _ => gap.shortfall,
        };
        gaps.sort_by(|left, right| get_size(right).total_cmp(&get_size(left)));
        gaps
    }

    pub fn get_advice(&self) -> Advice {
        let (record, ring) = (self.record, &self.criteria[0]);
        let largest_gap = match record.setup.mode {
            RoundMode::Interview => self.list_gaps(record.setup.level).first().copied(),
            _ => None,
        };
        let fixed_mistake =
            record.submissions.iter().find_map(|submission| submission.report.mistake.as_ref());
        let next_level = Level::ALL.into_iter().find(|level| *level > record.setup.level);
        let (reason, arguments) =
            match (largest_gap.or((!ring.is_met()).then_some(ring)), fixed_mistake, next_level) {
                (Some(gap), ..) => (
                    format!("Your largest gap: {}.", gap.name.to_lowercase()),
                    gap.practice.clone(),
                ),
                (_, Some(id), _) => {
                    (format!("You fixed {id}, but it cost time."), format!("explain {id}"))
                }
                _ if record.setup.mode == RoundMode::Drill => {
                    ("The coding is ready for a whole round.".into(), "mock".into())
                }
                (.., Some(level)) => {
                    ("You met every criterion.".into(), format!("mock --level {level}"))
                }
                _ => ("You met every criterion.".into(), "mock --level principal --partner".into()),
            };
        Advice { reason, arguments }
    }

    /// Returns the level's name, or what kind of round has none.
    pub fn describe_level(&self) -> &'static str {
        match self.compute_level() {
            _ if !self.record.is_over() => "unfinished",
            Some(level) => level.name(),
            None if self.record.setup.mode == RoundMode::Drill => "-",
            None => "none yet",
        }
    }
}
