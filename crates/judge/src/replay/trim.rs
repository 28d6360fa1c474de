//! Shortens an example without the model, by dropping calls that cannot affect its expected result.

use std::io;
use std::time::Duration;

use worker::{Call, Request};

use crate::api::ConstructorKind;
use crate::sequence::Mismatch;
use crate::session::Session;

const HANG_TIMEOUT: Duration = Duration::from_secs(2);
const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// Returns the shortest candidate that still fails in the same way in a new worker, and
/// whether it needs earlier queries to fail. Returns `None` if the fault needs other rings.
pub fn trim_mismatch(
    session: &Session,
    mismatch: &Mismatch,
) -> io::Result<Option<(Mismatch, bool)>> {
    let timeout = if mismatch.actual.is_response() { CALL_TIMEOUT } else { HANG_TIMEOUT };
    let setups = list_shorter_setups(&mismatch.setup, &mismatch.request);
    for (setup, has_queries) in setups.into_iter().zip([false, true, true]) {
        let mut trimmed = Mismatch { setup, ..mismatch.clone() };
        let mut worker = session.start_worker()?;
        let results = worker.execute_requests(&trimmed.to_requests(), timeout)?;
        let Some(actual) = results.get(trimmed.setup.len()) else { continue };
        if *actual != mismatch.expected && actual.has_returned() == mismatch.actual.has_returned() {
            (trimmed.actual, trimmed.output) = (actual.clone(), worker.take_output()?);
            return Ok(Some((trimmed, has_queries)));
        }
    }
    Ok(None)
}

/// Returns the calls on the rings that `last` uses: with no queries, with the queries that equal
/// `last`, and with all of them.
fn list_shorter_setups(setup: &[Request], last: &Request) -> [Vec<Request>; 3] {
    let is_used = |ring| match last.call {
        Call::Position(_) | Call::Successor(..) => false,
        _ => {
            !last.call.is_constructor() && (ring == last.ring || last.call == Call::Migration(ring))
        }
    };
    let mut relevant: Vec<Request> = Vec::new();
    for request in setup.iter().filter(|request| is_used(request.ring)) {
        if request.call.is_constructor() {
            relevant.retain(|earlier| earlier.ring != request.ring);
        }
        // An earlier migration may refer to a ring that is dropped.
        relevant.extend((!matches!(request.call, Call::Migration(_))).then(|| request.clone()));
    }
    // Loads do not affect `acquire` while no node can reach its capacity.
    let ignores_loads = matches!(last.call, Call::Acquire(_))
        && relevant.iter().any(|request| match &request.call {
            Call::NewWithPercent(nodes, ConstructorKind::UNBOUNDED) => nodes.len() <= 8,
            _ => false,
        })
        && relevant.iter().filter(|request| request.call.is_membership_change()).count() <= 12;
    let is_query = |call: &Call| match call.function_name() {
        "acquire" => ignores_loads,
        "release" => false,
        _ => !call.is_constructor() && !call.is_membership_change(),
    };
    let select = |is_kept: &dyn Fn(&Request) -> bool| {
        relevant
            .iter()
            .filter(|request| !is_query(&request.call) || is_kept(request))
            .cloned()
            .collect()
    };
    [select(&|_| false), select(&|request| request == last), select(&|_| true)]
}
