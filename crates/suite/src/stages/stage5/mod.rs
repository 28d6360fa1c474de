//! Stage 5: weights.

mod diagnose;
mod scenarios;

use std::io;

use judge::MistakeId::{DrainedNode, Reweight};
use judge::{Session, Test};
use worker::Call;

use super::stage4::{self, scenarios as replicas};
use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::random::{self, Action};
use crate::checks::{self, growth, size};
use crate::lesson;
use crate::oracle::{Contract, Oracle};
use crate::stage::StageSuite;
use scenarios::*;

pub const STAGE: StageSuite = StageSuite {
    list_checks: || list_checks(true),
    contract: Contract::RING,
    without_replicas: Some(&WITHOUT_REPLICAS),
    ..WITHOUT_REPLICAS
};

/// Weights on top of stage 3. The builder drops the calls whose results are left open.
const WITHOUT_REPLICAS: StageSuite = StageSuite {
    number: 5,
    name: "weighted",
    list_checks: || list_checks(false),
    contract: Contract {
        execute_request: |state, request| match request.call {
            Call::GetNodes(..) => None,
            _ => state.execute_request(request),
        },
        ..Contract::RING
    },
    diagnose: diagnose::diagnose_weights,
    measure_lesson,
    ..StageSuite::RING
};

const SET_WEIGHT: Action =
    |builder, operation| _ = builder.set_weight(operation.node, operation.number as u32);

fn list_checks(has_replicas: bool) -> Vec<CheckSpec> {
    use replicas::*;
    let replica_scenarios = [
        test_distinct_nodes,
        test_known_replica_bugs,
        test_counts,
        test_membership_changes,
        test_known_duplicate_bug,
        test_walk_starts_and_ties,
    ];
    let mut checks = checks::list_inherited_checks();
    checks.extend(has_replicas.then(|| {
        CheckSpec::new(
            "replicas",
            "get_nodes returns the next distinct nodes clockwise",
            &replica_scenarios,
        )
    }));
    checks.extend([
        CheckSpec::new(
            "weights",
            "a node's virtual node count is weight × virtual_nodes",
            &[test_weights, test_known_light_node_bug],
        ),
        CheckSpec::new(
            "reweight",
            "add_weighted_node updates a weight, and add_node keeps it",
            &[test_reweighting, test_known_reweight_bug],
        )
        .with_targets(&[Reweight]),
        CheckSpec::new(
            "drain",
            "a node with weight 0 is drained and owns no keys",
            &[test_draining],
        )
        .with_targets(&[DrainedNode]),
        CheckSpec::new(
            "weighted-removal",
            "remove_node deletes a node's weight and all its points",
            &[test_weighted_removals, test_weighted_ties],
        ),
        checks::create_random_check(&[test_weight_change_sequences, |builder| {
            random::mix_in_actions(builder, &[SET_WEIGHT, SET_WEIGHT, LOOK_UP_REPLICAS])
        }]),
        growth::create_lookup_time_check(),
    ]);
    checks.extend(stage4::list_walk_checks().into_iter().filter(|_| has_replicas));
    checks.extend([
        CheckSpec::with_generator(
            "large-weight",
            "handles a node with weight 66,000",
            generate_large_weight_tests,
        ),
        CheckSpec::with_generator(
            "large-ring",
            "handles 65,536 virtual nodes per node",
            |oracle| {
                // As a `u16`, this count is 0.
                let full = size::build_sequence(oracle, &|builder| {
                    _ = builder.build_ring(&["a"], 1 << 16).look_up("k1")
                });
                size::create_scaled_test(
                    oracle,
                    "65,536 virtual nodes",
                    size::probe_build_time,
                    [vec![Test::Calls(full)], Vec::new()],
                )
            },
        ),
        checks::create_many_nodes_check(&[size::test_many_nodes, size::test_many_keys]),
    ]);
    checks
}

fn generate_large_weight_tests(oracle: &Oracle) -> Vec<Test> {
    let tests = [size::LARGE_COUNT as u32, 1_000].map(|weight| {
        vec![Test::Calls(size::build_sequence(oracle, &|builder| {
            size::test_highest_indices(
                builder.build_ring(&["a"], 1).set_weight("b", weight / 30).set_weight("c", weight),
            );
            // The walk from most keys to b is long, and to a very long.
            builder.look_up_replicas("k0", 2).look_up_replicas("k1", 3).look_up_replicas("k2", 3);
            builder.set_weight("c", 1).sample_keys(20);
        }))]
    });
    size::create_scaled_test(oracle, "68,000 virtual nodes", size::probe_build_time, tests)
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let mut setup = SequenceBuilder::new(oracle);
    let before =
        lesson::collect_owners(session, setup.build_ring(&["a", "b"], None).set_weight("c", 2))?;
    let moved = lesson::compute_moved_percent(
        &before,
        &lesson::collect_owners(session, setup.set_weight("c", 1))?,
    );
    Ok(lesson::format_lesson(
        "With weights 1, 1 and 2, your ring shares 1,000 keys like this:",
        lesson::draw_load_chart(&before),
        &format!(
            "Lowering c's weight to 1 moves {moved:.0}% of the keys, all of them off c. That is how to drain a node gradually."
        ),
    ))
}
