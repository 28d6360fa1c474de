//! Measurements and charts that the stages' lessons share.

use std::io;
use std::time::Duration;

use judge::{CallResult, Session, create_key};
use worker::{Call, Request, Response};

use crate::builder::SequenceBuilder;
use crate::keys::LETTERS;
use crate::oracle::Oracle;

/// The number of keys that a lesson places.
pub const KEY_COUNT: usize = 1_000;

const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// Returns the attempt's responses to `calls`, executed on ring 0 after `setup`.
pub fn collect_responses(
    session: &Session,
    setup: &SequenceBuilder,
    calls: Vec<Call>,
) -> io::Result<Vec<Response>> {
    let mut requests = setup.to_sequence().to_requests();
    let setup_length = requests.len();
    requests.extend(calls.into_iter().map(|call| Request { ring: 0, call }));
    let results = session.start_worker()?.execute_requests(&requests, CALL_TIMEOUT)?;
    let responses = results.into_iter().skip(setup_length).filter_map(|result| match result {
        CallResult::Response(response) => Some(response),
        _ => None,
    });
    Ok(responses.collect())
}

/// Returns the attempt's owner of each of the lesson's keys, after `setup`.
pub fn collect_owners(session: &Session, setup: &SequenceBuilder) -> io::Result<Vec<String>> {
    let lookups = Call::GetNodeBatch((0..KEY_COUNT).map(create_key).collect());
    Ok(match collect_responses(session, setup, vec![lookups])?.pop() {
        Some(Response::Owners(owners, indices)) => {
            indices.iter().filter_map(|&index| owners.get(index)?.clone()).collect()
        }
        _ => Vec::new(),
    })
}

/// Returns the owners of the lesson's keys with three nodes, then with four.
pub fn measure_join(oracle: &Oracle, session: &Session) -> io::Result<[Vec<String>; 2]> {
    let measure = |count| {
        collect_owners(session, SequenceBuilder::new(oracle).build_ring(&LETTERS[..count], None))
    };
    Ok([measure(3)?, measure(4)?])
}

/// Returns the percentage of keys whose owner differs.
pub fn compute_moved_percent(before: &[String], after: &[String]) -> f64 {
    let moved_count = before.iter().zip(after).filter(|(before, after)| before != after).count();
    compute_percent(moved_count, before.len())
}

pub fn compute_percent(part: usize, total: usize) -> f64 {
    100.0 * part as f64 / total as f64
}

/// Returns a bar for each node's share of the keys.
pub fn draw_load_chart(owners: &[String]) -> Vec<String> {
    let mut sorted = owners.to_vec();
    sorted.sort();
    let groups = sorted.chunk_by(|a, b| a == b);
    groups.map(|group| draw_bar(&group[0], compute_percent(group.len(), owners.len()))).collect()
}

pub fn draw_bar(label: &str, percent: f64) -> String {
    let length = (percent.clamp(0.0, 100.0) * 0.4).round() as usize;
    format!("  {label:<12} {:<40} {percent:3.0}%", "█".repeat(length))
}

pub fn format_lesson(introduction: &str, chart: Vec<String>, conclusion: &str) -> Vec<String> {
    [vec![introduction.into(), String::new()], chart, vec![String::new(), conclusion.into()]]
        .concat()
}
