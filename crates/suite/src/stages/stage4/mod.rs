//! Stage 4: replicas.

pub mod diagnose;
pub mod scenarios;

use std::io;

use judge::MistakeId::ReplicaCount;
use judge::{Session, create_key};
use worker::{Call, Response};

use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::{self, growth, random};
use crate::keys::LETTERS;
use crate::lesson;
use crate::oracle::Oracle;
use crate::stage::StageSuite;
use scenarios::*;

pub const STAGE: StageSuite = StageSuite {
    number: 4,
    name: "replicas",
    list_checks,
    diagnose: diagnose::diagnose_replicas,
    measure_lesson,
    ..StageSuite::RING
};

fn list_checks() -> Vec<CheckSpec> {
    let mut checks = checks::list_inherited_checks();
    checks.extend([
        CheckSpec::new(
            "replicas",
            "replicas are the next distinct nodes clockwise",
            &[test_distinct_nodes, test_known_replica_bugs],
        ),
        create_count_check(),
        CheckSpec::new(
            "replica-members",
            "replicas follow membership changes",
            &[test_membership_changes, test_known_duplicate_bug],
        ),
        CheckSpec::new(
            "replica-ties",
            "the replica walk handles exact matches and hash collisions",
            &[test_walk_starts_and_ties],
        ),
        checks::create_random_check(&[|builder| {
            random::mix_in_actions(builder, &[LOOK_UP_REPLICAS; 2])
        }]),
        growth::create_lookup_time_check(),
    ]);
    checks.extend(list_walk_checks());
    checks.extend(checks::list_size_checks(test_evenly_spaced_replicas));
    checks
}

pub fn create_count_check() -> CheckSpec {
    CheckSpec::new(
        "replica-count",
        "get_nodes takes any count, from 0 to usize::MAX",
        &[test_counts],
    )
    .with_targets(&[ReplicaCount])
}

pub fn list_walk_checks() -> [CheckSpec; 2] {
    [
        growth::create_walk_time_check(),
        CheckSpec::new(
            "long-walk",
            "get_nodes keeps walking until it has enough replicas",
            &[test_long_walks],
        )
        .in_performance_tier(),
    ]
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let lookups =
        (0..lesson::KEY_COUNT).map(|index| Call::GetNodes(create_key(index), 2)).collect();
    let responses = lesson::collect_responses(
        session,
        SequenceBuilder::new(oracle).build_ring(&LETTERS[..5], None),
        lookups,
    )?;
    let successors = responses.into_iter().filter_map(|response| match response {
        Response::Nodes(mut nodes) if nodes.first()? == "a" => nodes.pop(),
        _ => None,
    });
    Ok(lesson::format_lesson(
        "If a fails on your ring of five nodes, its keys fail over to their second replicas:",
        lesson::draw_load_chart(&successors.collect::<Vec<_>>()),
        "The remaining nodes share the extra load, and each already holds the replicas. Without virtual nodes, a single successor would take it all.",
    ))
}
