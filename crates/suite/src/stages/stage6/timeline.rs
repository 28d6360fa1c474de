//! Describes and classifies a failed race.

use std::collections::HashSet;

use judge::example::Dialect;
use judge::{CallSequence, Failure, MistakeId};
use worker::{Call, Race, Request};

use super::linearizability::{History, Operation};

const MAX_ROWS: usize = 8;

const AMBIGUOUS_CAUSE: &str = "Only one thread makes changes here. Either a change was dropped \
    because a reader held the lock, or a slow reader stored a stale result or ring after the change.";

const SAME_NODE_CAUSE: &str = "Two threads change the same node here. The membership check \
    and the update must be atomic, or they are a check-then-act race.";

/// A lookup either saw a state that never existed (`is_torn`), or missed a completed change.
pub fn classify_race(detail: String, is_torn: bool, threads: &[Vec<Call>]) -> Failure {
    let writer_count =
        threads.iter().filter(|calls| calls.iter().any(Call::is_membership_change)).count();
    let nodes: HashSet<String> = threads.iter().flatten().flat_map(Call::nodes).collect();
    let (mistake, details) = match (is_torn, writer_count) {
        (true, _) => (Some(MistakeId::TornUpdate), vec![detail]),
        // A node that was added twice survives a removal too, which only looks like a lost update.
        (false, 2..) if nodes.len() == 1 => (None, vec![detail, SAME_NODE_CAUSE.to_owned()]),
        (false, 2..) => (Some(MistakeId::LostUpdate), vec![detail]),
        // The results cannot distinguish a lost update from a stale cache.
        (false, _) => (None, vec![detail, AMBIGUOUS_CAUSE.to_owned()]),
    };
    Failure { mistake, details, ..Failure::default() }
}

/// Sets the example of `failure` to `setup` and each thread's calls.
pub fn add_thread_listing(
    dialect: Dialect,
    setup: &CallSequence,
    threads: &[Vec<Call>],
    failure: Failure,
) -> Failure {
    let mut example = dialect.format_requests(&setup.to_requests());
    for (index, calls) in threads.iter().enumerate() {
        example.push(dialect.format_comment(&format!("thread {}, repeatedly:", index + 1)));
        example.extend(
            calls
                .iter()
                .take(4)
                .map(|call| dialect.format_statement(&Request { ring: 0, call: call.clone() })),
        );
        example.extend((calls.len() > 4).then(|| dialect.format_comment("…")));
    }
    Failure { example, ..failure }
}

/// Describes a history that is not linearizable, reduced to the calls that show it.
pub fn describe_history(
    dialect: Dialect,
    setup: &CallSequence,
    race: &Race,
    mut history: History,
) -> Failure {
    let is_impossible = |operation: &Operation| {
        operation.is_lookup() && !history.rings.iter().any(|ring| operation.is_lookup_on(ring))
    };
    let has_impossible_result = history.threads.iter().flatten().any(is_impossible);
    let is_duplicated = needs_two_removals(&history);
    remove_irrelevant_lookups(&mut history);
    let (lookups, changes): (Vec<Operation>, Vec<Operation>) =
        history.threads.iter().flatten().partition(|operation| operation.is_lookup());
    // Two lookups during one change saw it partly applied.
    let saw_partial_change = lookups.len() > 1
        && changes.iter().any(|change| lookups.iter().all(|lookup| lookup.overlaps(change)));

    let rows = select_rows(&history, &lookups);
    let mut times: Vec<u64> =
        rows.iter().flat_map(|(_, row)| [row.event.start_time, row.event.end_time]).collect();
    times.sort_unstable();
    let format_row = |(thread, operation): &(usize, Operation)| {
        let Operation { call, event } = *operation;
        let [start, end] = [event.start_time, event.end_time]
            .map(|time| times.partition_point(|&other| other < time));
        let bar = format!("{}├{}┤", " ".repeat(start), "─".repeat(end.saturating_sub(start + 1)));
        let result = operation
            .is_lookup()
            .then(|| format!(" = {}", dialect.format_value(call, &event.owner.clone().into())));
        let title = if thread + 1 == history.threads.len() {
            "finally ".to_owned()
        } else {
            format!("thread {}", thread + 1)
        };
        format!(
            "{title}  {bar:<0$}  {1}{2}",
            times.len(),
            format_call(dialect, call),
            result.unwrap_or_default()
        )
    };
    let detail = "Time runs to the right. This history is not linearizable: no sequential order of these calls returns these results.";
    let failure = classify_race(
        detail.to_owned(),
        has_impossible_result || saw_partial_change,
        &race.writers,
    );
    Failure {
        mistake: if is_duplicated { Some(MistakeId::DuplicateMember) } else { failure.mistake },
        example: dialect.format_requests(&setup.to_requests()),
        drawing: rows.iter().map(format_row).collect(),
        ..failure
    }
}

/// Returns true if, after the race, a node survived one removal and not a second.
fn needs_two_removals(history: &History) -> bool {
    let final_calls = history.threads.last().map_or(&[][..], Vec::as_slice);
    matches!(final_calls, [.., Operation { call: Call::RemoveNode(node), .. }, first, removal, second]
        if *removal.call == Call::RemoveNode(node.clone())
            && first.event.owner.as_ref() == Some(node)
            && second.event.owner != first.event.owner)
}

/// Removes every lookup without which the history is still not linearizable.
fn remove_irrelevant_lookups(history: &mut History) {
    for length in [512, 64, 8, 1] {
        for thread in (0..history.threads.len()).rev() {
            for start in (0..history.threads[thread].len()).step_by(length).rev() {
                let mut candidate = history.clone();
                let mut indices = 0..;
                candidate.threads[thread].retain(|operation| {
                    !indices.next().is_some_and(|index| {
                        (start..start + length).contains(&index) && operation.is_lookup()
                    })
                });
                if !candidate.is_linearizable() {
                    *history = candidate;
                }
            }
        }
    }
}

/// Returns the lookups, the changes during them, and each thread's last change before them.
fn select_rows<'a>(history: &History<'a>, lookups: &[Operation]) -> Vec<(usize, Operation<'a>)> {
    let mut rows = Vec::new();
    for (thread, operations) in history.threads.iter().enumerate() {
        for (index, operation) in operations.iter().enumerate() {
            let next_end = operations.get(index + 1).map_or(u64::MAX, |next| next.event.end_time);
            let is_last_before = |lookup: &Operation| {
                (operation.event.end_time..next_end).contains(&lookup.event.start_time)
            };
            if lookups.iter().any(|lookup| operation.overlaps(lookup) || is_last_before(lookup)) {
                rows.push((thread, *operation));
            }
        }
    }
    rows.sort_by_key(|(_, operation)| operation.event.start_time);
    rows.split_off(rows.len().saturating_sub(MAX_ROWS))
}

pub fn format_call(dialect: Dialect, call: &Call) -> String {
    dialect.format_call(&Request { ring: 0, call: call.clone() })
}
