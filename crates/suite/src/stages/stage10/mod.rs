//! Stage 10: ketama, as twemproxy computes it.

mod diagnose;
mod digests;
pub mod scenarios;
mod vectors;

use std::io;

use judge::{ConstructorKind, Session, Test, create_node_names};
use model::{Hash, LabelFormat, Rules};
use worker::{Call, Request, Response};

use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::{self, placement, size};
use crate::lesson;
use crate::model_state::ModelState;
use crate::oracle::{Contract, Oracle};
use crate::stage::StageSuite;
use scenarios::*;

pub const STAGE: StageSuite = StageSuite {
    number: 10,
    name: "ketama",
    type_name: "Ketama",
    contract: Contract {
        constructor: ConstructorKind::Weights,
        rules: Rules {
            label_format: LabelFormat::NodeFirst("-"),
            count_labels: digests::count_digests,
            points_per_label: 4,
            ..Rules::RING.with_hash(Hash { little_endian: true, ..Hash::MD5 })
        },
        execute_request,
    },
    list_checks,
    diagnose: diagnose::diagnose_ketama,
    placement: diagnose::PLACEMENT,
    measure_lesson,
    ..StageSuite::RING
};

fn execute_request(state: &mut ModelState, request: &Request) -> Option<Response> {
    match &request.call {
        Call::NewWithWeights(servers) => {
            let ring = &mut state.insert_ring(request.ring, state.rules, &[]).ring;
            servers.iter().for_each(|(name, weight)| ring.set_weight(name, *weight));
            Some(Response::Done)
        }
        // Keys are not empty, and the proxy leaves the order of colliding points open.
        Call::GetNode(key)
            if key.is_empty() || state.get_ring(request.ring)?.find_tie_at(key).is_some() =>
        {
            None
        }
        _ => state.execute_request(request),
    }
}

fn list_checks() -> Vec<CheckSpec> {
    vec![
        CheckSpec::new(
            "placement",
            "each MD5 digest yields four little-endian ring points",
            &[test_equal_servers],
        ),
        checks::create_empty_ring_check(),
        checks::create_wrap_check(&[placement::test_wrap_around]),
        checks::create_boundary_check(&[test_exact_matches, test_prefix_collisions]),
        CheckSpec::new(
            "weights",
            "a server's digest count is proportional to its weight",
            &[test_weighted_servers],
        ),
        CheckSpec::new(
            "rounding",
            "digest counts are computed in f32, as in twemproxy",
            &[test_rounding],
        ),
        CheckSpec::new(
            "exact-names",
            "node names and keys are used verbatim",
            &[test_edge_case_names],
        ),
        CheckSpec::new(
            "proxy-vectors",
            "key placement matches a real twemproxy",
            &[vectors::test_proxy_vectors],
        ),
        checks::create_random_check(&[test_random_clusters]),
        CheckSpec::with_generator(
            "many-servers",
            "handles 430 servers",
            generate_many_server_tests,
        ),
        CheckSpec::new(
            "heavy-server",
            "handles a server with weight 1,000, and 4,200 keys",
            &[test_heavy_server, size::test_many_keys],
        )
        .in_performance_tier(),
    ]
}

fn generate_many_server_tests(oracle: &Oracle) -> Vec<Test> {
    let create_test = |weights: &[u32]| {
        Test::Calls(size::build_sequence(oracle, &|builder| {
            _ = builder.build_cluster(weights).sample_keys(60)
        }))
    };
    // The first has too many points for a `u16`, and the second too much total weight.
    let full = vec![create_test(&[1; 430]), create_test(&[1_000; 66])];
    let probe = |builder: &mut SequenceBuilder, scale| {
        _ = builder.build_cluster(&vec![1; 14 * scale]).push_call(Call::LookupRange(1))
    };
    size::create_scaled_test(oracle, "430 servers", probe, [full, vec![create_test(&[1; 30])]])
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let measure = |count| {
        lesson::collect_owners(
            session,
            SequenceBuilder::new(oracle).build_ring(&create_node_names(count), None),
        )
    };
    let (before, after) = (measure(24)?, measure(25)?);
    let onto_new =
        lesson::compute_percent(after.iter().filter(|owner| *owner == "n24").count(), after.len());
    Ok(lesson::format_lesson(
        "A 25th server joins your 24. These shares of 1,000 keys are remapped:",
        vec![
            lesson::draw_bar("old to new", onto_new),
            lesson::draw_bar(
                "old to old",
                lesson::compute_moved_percent(&before, &after) - onto_new,
            ),
        ],
        "With rounding in f32, 25 servers have 39 digests each, not 40. twemproxy does that, so a compatible client must match it bit for bit.",
    ))
}
