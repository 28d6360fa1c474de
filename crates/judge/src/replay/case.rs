//! A call sequence that isolates one feature, and the evidence that names a fault in it.

use std::cmp::Ordering;
use std::io;

use nanoserde::{DeJson, SerJson};
use worker::Response;

use crate::client::CallResult;
use crate::mistake::MistakeId;
use crate::sequence::{CallSequence, Mismatch};
use crate::session::Session;

#[derive(SerJson, DeJson)]
pub struct DiagnosticCase {
    pub sequence: CallSequence,
    /// The first mistake whose evidence holds is named. A case with none is only a control.
    pub causes: Vec<(MistakeId, Evidence)>,
}

/// A property of the attempt's results in a case that it fails.
#[derive(Clone, PartialEq, SerJson, DeJson)]
pub enum Evidence {
    /// The failing call returned, panicked, hung or crashed.
    Any,
    /// The failing call returned.
    Returned,
    /// The failing call returned this value.
    Value(Response),
    /// The failing call returned a list with too few items.
    Shorter,
    /// The failing call returned a list with too many items.
    Longer,
    /// All results together have this digest, as those of a rule variant do.
    Digest(u64),
    /// Another process returns other results.
    Unstable,
    // The rest compare runs of equal results. They need lookups in the order of their positions.
    /// Most results are wrong, and neighbouring keys have unrelated owners.
    Scattered,
    /// Most results are wrong, in about as many runs as expected, whose ends are elsewhere.
    Shifted,
    /// There are fewer runs than expected, and each ends where an expected run does.
    Merged,
}

impl DiagnosticCase {
    /// Returns the cause of `mismatch`, which is the first among `results`.
    pub(super) fn identify_mistake(
        &self,
        session: &Session,
        results: &[CallResult],
        mismatch: &Mismatch,
    ) -> io::Result<Option<MistakeId>> {
        let responses = results.iter().map_while(|result| match result {
            CallResult::Response(response) if result.has_returned() => Some(response),
            _ => None,
        });
        let digest = compute_digest(responses.clone());
        let expected = self.sequence.steps.iter().map(|step| &step.expected);
        let lookups: Vec<_> =
            expected.zip(responses).filter(|pair| *pair.0 != Response::Done).collect();
        let shape =
            results.iter().all(CallResult::has_returned).then(|| classify_runs(&lookups)).flatten();
        for (mistake, evidence) in &self.causes {
            let holds = match evidence {
                Evidence::Any => true,
                Evidence::Returned => mismatch.actual.has_returned(),
                Evidence::Value(response) => mismatch.actual == *response,
                Evidence::Shorter => compare_lengths(mismatch).is_lt(),
                Evidence::Longer => compare_lengths(mismatch).is_gt(),
                Evidence::Digest(expected) => digest == *expected,
                Evidence::Unstable => {
                    mismatch.actual.has_returned()
                        && session.collect_results(&self.sequence)? != results
                }
                Evidence::Scattered | Evidence::Shifted | Evidence::Merged => {
                    shape.as_ref() == Some(evidence)
                }
            };
            if holds {
                return Ok(Some(*mistake));
            }
        }
        Ok(None)
    }
}

/// Compares the length of the actual list with that of the expected list.
fn compare_lengths(mismatch: &Mismatch) -> Ordering {
    let CallResult::Response(actual) = &mismatch.actual else { return Ordering::Equal };
    match (actual, &mismatch.expected) {
        (Response::Nodes(actual), Response::Nodes(expected)) => actual.len().cmp(&expected.len()),
        (Response::Moves(actual), Response::Moves(expected)) => actual.len().cmp(&expected.len()),
        _ => Ordering::Equal,
    }
}

/// Classifies `lookups`, which are pairs of an expected and an actual result.
fn classify_runs(lookups: &[(&Response, &Response)]) -> Option<Evidence> {
    let count_changes = |predicate: fn(bool, bool) -> bool| {
        lookups
            .windows(2)
            .filter(|pair| predicate(pair[0].0 != pair[1].0, pair[0].1 != pair[1].1))
            .count()
    };
    let expected_count = count_changes(|expected, _| expected);
    let actual_count = count_changes(|_, actual| actual);
    let misplaced_count = count_changes(|expected, actual| actual && !expected);
    let error_count = lookups.iter().filter(|(expected, actual)| expected != actual).count();
    let is_mostly_wrong = 5 * error_count > 3 * lookups.len();
    if misplaced_count == 0 {
        (1..expected_count).contains(&actual_count).then_some(Evidence::Merged)
    } else if actual_count > 8 * expected_count {
        is_mostly_wrong.then_some(Evidence::Scattered)
    } else {
        let is_similar =
            actual_count.abs_diff(expected_count) <= 2 && 2 * misplaced_count > actual_count;
        (is_mostly_wrong && is_similar && 10 * expected_count < lookups.len())
            .then_some(Evidence::Shifted)
    }
}

/// Returns the FNV-1a hash of `responses`. Unlike `DefaultHasher`, it is the same in every Rust.
pub fn compute_digest<'a>(responses: impl IntoIterator<Item = &'a Response>) -> u64 {
    let bytes = responses.into_iter().flat_map(|response| response.serialize_json().into_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Classifies 400 lookups whose expected owner changes after every 50.
    fn classify_owners(get_actual: fn(u64) -> u64) -> Option<Evidence> {
        let pairs: Vec<_> =
            (0..400).map(|key| [key / 50, get_actual(key)].map(Response::Number)).collect();
        classify_runs(&Vec::from_iter(pairs.iter().map(|[expected, actual]| (expected, actual))))
    }

    #[test]
    fn runs_are_classified_by_their_count_and_their_ends() {
        assert!(classify_owners(|key| key % 8) == Some(Evidence::Scattered));
        assert!(classify_owners(|key| 8 - (key + 20) / 50) == Some(Evidence::Shifted));
        assert!(classify_owners(|key| key / 200) == Some(Evidence::Merged));
        // The nearest point, a constant owner and permuted names are none of these.
        assert!(classify_owners(|key| key.saturating_sub(25) / 50).is_none());
        assert!(classify_owners(|_| 3).is_none());
        assert!(classify_owners(|key| 7 - key / 50).is_none());
    }
}
