//! The part of `kata status` that is about rounds and reviews.

use anyhow::Result;
use interview::{Advice, Record, RoundMode, Scorecard};
use judge::pluralize;

use super::context::{get_today, load_records, open_store, print_warning};
use crate::terminal::wrap_after;
use crate::workspace::Workspace;

const MAX_WEAK_TOPICS: usize = 3;

pub struct PracticePlan {
    pub summary: String,
    /// An unfinished round or due reviews, which come before any stage.
    pub urgent_step: Option<Advice>,
    /// The advice from the last round, if there was one.
    pub round_advice: Option<Advice>,
}

impl PracticePlan {
    pub fn load(workspace: &Workspace) -> Result<PracticePlan> {
        let store = open_store(workspace);
        let records = load_records(&store)?;
        let history = store.load_history().map_err(print_warning).unwrap_or_default();
        let due_count = history.count_due(get_today());
        let mut weak_topics = history.list_weak_topics();
        weak_topics.truncate(MAX_WEAK_TOPICS);

        let rows = [
            ("Rounds:      ", summarize_rounds(&records)),
            (
                "Weak topics: ",
                if weak_topics.is_empty() {
                    "none found yet".into()
                } else {
                    weak_topics.join(", ")
                },
            ),
            ("Due today:   ", pluralize(due_count, "review")),
        ];
        let resume = records.last().filter(|record| !record.is_over()).map(|record| Advice {
            reason: format!("Round {} is unfinished.", record.number),
            arguments: format!("mock --resume {}", record.number),
        });
        let review = (due_count > 0)
            .then(|| Advice { reason: "Review what is due.".into(), arguments: "quiz".into() });
        let last_finished = records.iter().rfind(|record| record.is_over());
        Ok(PracticePlan {
            summary: rows.map(|(label, value)| wrap_after(label, &value)).join("\n"),
            urgent_step: resume.or(review),
            round_advice: last_finished.map(|record| Scorecard::new(record).get_advice()),
        })
    }
}

fn summarize_rounds(records: &[Record]) -> String {
    let finished = records.iter().filter(|record| record.is_over());
    let (drills, rounds): (Vec<_>, Vec<_>) =
        finished.partition(|record| record.setup.mode == RoundMode::Drill);
    let mut parts = vec![match rounds.last() {
        None => "none finished".to_owned(),
        Some(last) => {
            let level = Scorecard::new(last).describe_level();
            format!("{} finished; level shown on {}: {level}", rounds.len(), last.setup.date)
        }
    }];
    parts.extend((!drills.is_empty()).then(|| pluralize(drills.len(), "drill")));
    parts.join("; ")
}
