//! Stage 6: a ring that threads share.

mod concurrency_test;
mod linearizability;
mod races;
mod timeline;

use std::io;
use std::time::Duration;

use judge::MistakeId::{Boundary, EmptyRing, NoWrap, ZeroAccepted};
use judge::{ConstructorKind, Session, Tier};
use model::{Algorithm, Hash, Rules};
use worker::{Call, Request, Response, THREADS_CAPABILITY};

use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::check::Method;
use crate::checks::{self, growth, placement, random, vectors};
use crate::diagnose::{self, Counterexample, Diagnosis, PlacementAnalysis};
use crate::lesson;
use crate::model_state::ModelState;
use crate::oracle::{Contract, Oracle};
use crate::reader_latency::ReaderLatency;
use crate::stage::StageSuite;

const SHA1: Hash = Hash { algorithm: Algorithm::Sha1, width: 20, ..Hash::MD5 };

pub const STAGE: StageSuite = StageSuite {
    number: 6,
    name: "concurrent",
    type_name: "ConsistentHashRing",
    contract: Contract {
        constructor: ConstructorKind::StartsEmpty,
        rules: Rules { virtual_nodes: 100, strictly_after: true, ..Rules::RING.with_hash(SHA1) },
        execute_request,
    },
    list_checks,
    diagnose,
    placement: PlacementAnalysis {
        prefix_collisions: test_prefix_collisions,
        ..diagnose::RING_PLACEMENT
    },
    measure_lesson,
    ..StageSuite::RING
};

fn list_checks() -> Vec<CheckSpec> {
    let create_race_check = |id, name, run_races| {
        CheckSpec::with_method(id, name, Tier::Concurrency, Method::Races(run_races))
    };
    let mut checks = vec![
        CheckSpec::new(
            "placement",
            "keys are placed by SHA-1, with 100 virtual nodes per node",
            &[placement::test_ordinary_keys, placement::test_default_virtual_nodes],
        ),
        CheckSpec::new(
            "empty-ring",
            "a new ring is empty, and 0 virtual nodes is an error",
            &[placement::test_empty_ring, test_zero_virtual_nodes],
        )
        .with_targets(&[EmptyRing, ZeroAccepted]),
        CheckSpec::new(
            "strict-successor",
            "a key's successor is strictly after it, with wrap-around",
            &[placement::test_wrap_around, placement::test_exact_matches],
        )
        .with_targets(&[NoWrap, Boundary]),
        CheckSpec::new(
            "hash-width",
            "positions use all 160 bits of the SHA-1 digest",
            &[test_prefix_collisions],
        ),
    ];
    checks.extend(checks::list_member_checks());
    checks.extend([
        checks::create_random_check(&[test_vectors, random::test_random_sequences]),
        growth::create_lookup_time_check(),
    ]);
    checks.extend(checks::list_size_checks(|_| {}));
    checks.extend([
        create_race_check(
            "atomic-reads",
            "readers see membership changes atomically, with no deadlock",
            races::race_one_writer,
        ),
        create_race_check(
            "concurrent-writes",
            "concurrent writes to different nodes lose no updates",
            races::race_on_separate_nodes,
        ),
        create_race_check(
            "same-node-writes",
            "concurrent writes to the same node are linearizable",
            races::race_on_same_node,
        ),
    ]);
    checks
}

fn execute_request(state: &mut ModelState, request: &Request) -> Option<Response> {
    match request.call {
        Call::WithVirtualNodes(_, 0) => Some(Response::Rejected),
        _ => state.execute_request(request),
    }
}

fn test_zero_virtual_nodes(builder: &mut SequenceBuilder) {
    builder.build_empty_ring(1).look_up("k1").build_empty_ring(0);
}

fn test_vectors(builder: &mut SequenceBuilder) {
    vectors::replay_vectors(builder, include_str!("../../../vectors/sha1-ring.json"));
}

/// Keys whose SHA-1 starts like a first point's: for 32 bits, and the last two for 64.
fn test_prefix_collisions(builder: &mut SequenceBuilder) {
    placement::look_up_pairs(
        builder,
        &[
            ("n121304", "k23415"),
            ("n15672", "k25264"),
            ("n82223", "k30166"),
            ("pljeahjgoechcmmc", "cdfplchjcakbgaom#0"),
            ("cdfplchjcakbgaom", "pljeahjgoechcmmc#0"),
        ],
    );
}

fn diagnose(example: &Counterexample) -> Diagnosis {
    if *example.expected() == Response::Rejected {
        return Ok(example.actual().has_returned().then_some(ZeroAccepted));
    }
    diagnose::diagnose_ring(example)
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    if !session.start_worker()?.has_capability(THREADS_CAPABILITY) {
        return Ok(Vec::new());
    }
    let virtual_nodes =
        ReaderLatency::calibrate_virtual_nodes(oracle, session, Duration::from_millis(30))?;
    // The scheduler can only add latency, so the lowest is the most accurate.
    let trials = ReaderLatency::run_trials(oracle, session, virtual_nodes, 3)?;
    let Some(latency) = trials.first() else { return Ok(Vec::new()) };
    let [lookup_millis, add_millis] =
        [latency.slowest_lookup, latency.add_node].map(|time| time.as_secs_f64() * 1e3);
    Ok(lesson::format_lesson(
        &format!(
            "A node with {virtual_nodes} virtual nodes joined your ring while another thread looked up keys:"
        ),
        vec![
            format!("  add_node took       {add_millis:8.2} ms"),
            format!("  the slowest lookup  {lookup_millis:8.2} ms"),
        ],
        if latency.is_non_blocking(session.dialect.language) {
            "Stretch goal met: lookups were not blocked while the ring changed."
        } else {
            "Stretch goal: lookups were blocked by the writer (or by a busy machine). With copy-on-write, readers use the old snapshot while the new one is built."
        },
    ))
}
