//! Stage 7: migration.

mod arcs;
mod diagnose;
mod scenarios;

use std::io;

use judge::Session;
use worker::{Call, Request, Response};

use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::random::{self, Action};
use crate::checks::{self, growth};
use crate::keys::LETTERS;
use crate::lesson;
use crate::model_state::ModelState;
use crate::oracle::{Contract, Oracle};
use crate::stage::StageSuite;
use scenarios::*;

pub const STAGE: StageSuite = StageSuite {
    number: 7,
    name: "migration",
    contract: Contract { execute_request, ..Contract::RING },
    list_checks,
    diagnose: diagnose::diagnose_migration,
    measure_lesson,
    ..StageSuite::RING
};

const ACTIONS: [Action; 2] = [
    |builder, _| _ = builder.push_call(Call::Ownership),
    |builder, operation| _ = builder.push_call(Call::Migration(operation.number % 2)),
];

fn list_checks() -> Vec<CheckSpec> {
    let mut checks = checks::list_inherited_checks();
    checks.extend([
        CheckSpec::new(
            "ownership",
            "ownership counts the hash positions that each node owns",
            &[test_ownership],
        ),
        CheckSpec::new(
            "migration",
            "migration lists the hash ranges that change owner",
            &[test_known_single_arc_bug, test_single_changes, test_single_position_arc],
        ),
        CheckSpec::new(
            "arc-across-zero",
            "migration splits a range that wraps around into two moves",
            &[test_arc_across_zero],
        ),
        CheckSpec::new(
            "merged-moves",
            "migration merges adjacent ranges with the same owners",
            &[test_adjacent_moves, test_known_full_circle_bug],
        ),
        CheckSpec::new(
            "empty-plan",
            "migration and ownership handle a ring with no points",
            &[test_empty_rings],
        ),
        CheckSpec::new(
            "special-points",
            "migration handles collisions and points at 0 or u32::MAX",
            &[test_special_points],
        ),
        checks::create_random_check(&[|builder| random::mix_in_actions(builder, &ACTIONS)]),
        growth::create_lookup_time_check(),
        CheckSpec::new(
            "large-plan",
            "migration and ownership handle 300 nodes",
            &[test_many_nodes],
        )
        .in_performance_tier(),
    ]);
    checks.extend(checks::list_size_checks(|_| {}));
    checks
}

fn execute_request(state: &mut ModelState, request: &Request) -> Option<Response> {
    match request.call {
        Call::Ownership => {
            Some(Response::Shares(arcs::compute_shares(state.get_ring(request.ring)?)))
        }
        Call::Migration(after) => Some(Response::Moves(arcs::compute_moves(
            state.get_ring(request.ring)?,
            state.get_ring(after)?,
        ))),
        _ => state.execute_request(request),
    }
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let mut setup = SequenceBuilder::new(oracle);
    setup.build_ring(&LETTERS[..3], None).select_ring(1).build_ring(&LETTERS[..4], None);
    let responses = lesson::collect_responses(session, &setup, vec![Call::Migration(1)])?;
    let [Response::Moves(moves)] = &responses[..] else { return Ok(Vec::new()) };
    let compute_lost_percent = |node: &&str| {
        let ranges = moves.iter().filter(|range| range.from == *node);
        let position_count: f64 =
            ranges.map(|range| f64::from(range.end - range.start) + 1.0).sum();
        100.0 * position_count / arcs::POSITION_COUNT as f64
    };
    let moved: f64 = LETTERS[..3].iter().map(compute_lost_percent).sum();
    Ok(lesson::format_lesson(
        &format!(
            "When d joins a, b and c, your plan has {} moves. This much of all the data changes owner:",
            moves.len()
        ),
        LETTERS[..3]
            .iter()
            .map(|node| lesson::draw_bar(&format!("from {node}"), compute_lost_percent(node)))
            .collect(),
        &format!(
            "Of 300 GB, a store migrates {:.0} GB and a cache misses on as much. Every existing node transfers a part.",
            moved * 3.0
        ),
    ))
}
