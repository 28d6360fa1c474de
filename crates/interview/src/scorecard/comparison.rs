//! Compares rounds with each other.

use super::level::Scorecard;
use crate::record::{Rating, Record, RoundMode, format_clock};

const METRIC_NAMES: [&str; 5] = ["level", "ring passed", "questions", "probes", "hints"];
const MAX_COMPARED_ROUNDS: usize = 3;

/// Returns the value of each of [`METRIC_NAMES`].
fn compute_metrics(record: &Record) -> [String; 5] {
    let (asked, missed) = record.partition_expected_topics();
    let probes = record.list_scored_probes();
    let correct_count = probes.iter().filter(|(_, rating)| *rating == Some(Rating::Good)).count();
    let unless_drill =
        |value: String| if record.setup.mode == RoundMode::Drill { "-".into() } else { value };
    [
        Scorecard::new(record).describe_level().to_owned(),
        find_ring_time(record).map_or("no".into(), format_clock),
        unless_drill(format!("{} of {}", asked.len(), asked.len() + missed.len())),
        unless_drill(format!("{correct_count} of {}", probes.len())),
        unless_drill(record.count_hints(record.get_ring_task()).to_string()),
    ]
}

/// Returns when the ring passed, if that was within the time limit.
pub fn find_ring_time(record: &Record) -> Option<u64> {
    record.find_pass_time(record.get_ring_task()).filter(|timestamp| record.is_in_time(*timestamp))
}

fn list_earlier_rounds<'a>(record: &Record, others: &'a [Record]) -> Vec<&'a Record> {
    let is_comparable = |other: &&Record| other.is_over() && other.setup.mode == record.setup.mode;
    others.iter().filter(is_comparable).filter(|other| other.number < record.number).collect()
}

/// Returns the best time of the earlier drills in the same form and language.
/// A paused drill sets none.
pub fn find_best_time(record: &Record, others: &[Record]) -> Option<u64> {
    let earlier = list_earlier_rounds(record, others).into_iter();
    earlier
        .filter(|other| other.setup.form == record.setup.form && other.pause_count == 0)
        .filter(|other| other.setup.language == record.setup.language)
        .filter_map(find_ring_time)
        .min()
}

/// Returns a line for each metric, with its values in the last few rounds and in `record`.
pub fn list_changes(record: &Record, others: &[Record]) -> Vec<String> {
    let mut rounds = list_earlier_rounds(record, others);
    if rounds.is_empty() {
        return Vec::new();
    }
    rounds.drain(..rounds.len().saturating_sub(MAX_COMPARED_ROUNDS));
    rounds.push(record);
    let labels: Vec<_> =
        rounds.iter().map(|round| format!("{} ({})", round.number, round.setup.level)).collect();
    let metrics: Vec<_> = rounds.into_iter().map(compute_metrics).collect();
    let rows = METRIC_NAMES.iter().enumerate().map(|(index, name)| {
        let values: Vec<&str> = metrics.iter().map(|values| values[index].as_str()).collect();
        format!("{name}: {}", values.join(" → "))
    });
    std::iter::once(format!("round: {}", labels.join(" → "))).chain(rows).collect()
}

/// Renders a table with a row for each round.
pub fn render_history(records: &[Record]) -> String {
    let format_row = |[number, date, target, form]: [&str; 4],
                      [level, time, questions, probes, hints]: [&str; 5]| {
        format!(
            "{number:>5} {date:<10} {target:<9} {form:<4} {level:<10} {time:<11}  {questions:<9} {probes:<8} {hints}\n"
        )
    };
    let mut table = format_row(["round", "date", "target", "form"], METRIC_NAMES);
    for record in records {
        let setup = &record.setup;
        let target = if setup.mode == RoundMode::Drill { "drill" } else { setup.level.name() };
        let metrics = compute_metrics(record);
        table += &format_row(
            [&record.number.to_string(), &setup.date, target, setup.form.name()],
            metrics.each_ref().map(String::as_str),
        );
    }
    table
}
