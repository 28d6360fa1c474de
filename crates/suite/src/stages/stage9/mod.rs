//! Stage 9: bounded loads.

mod diagnose;
mod loads;
mod scenarios;

use std::io;

use judge::MistakeId::Capacity;
use judge::{ConstructorKind, Session, Test, create_key};
use worker::{Call, Response};

use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::random::{self, Action};
use crate::checks::{self, size};
use crate::diagnose::Counterexample;
use crate::drawing::draw_ring;
use crate::lesson;
use crate::oracle::{Contract, Oracle};
use crate::stage::StageSuite;
use scenarios::*;

pub const STAGE: StageSuite = StageSuite {
    number: 9,
    name: "bounded",
    type_name: "BoundedHash",
    contract: Contract {
        constructor: ConstructorKind::Percent,
        execute_request: loads::execute_request,
        ..Contract::RING
    },
    list_checks,
    diagnose: diagnose::diagnose_loads,
    draw_derivation,
    measure_lesson,
    ..StageSuite::RING
};

const CONSTRUCT: Action = |builder, operation| {
    _ = builder.build_bounded_ring(operation.number, 100 + 13 * operation.number as u32)
};

const ACTIONS: [Action; 7] = [
    |builder, operation| _ = builder.add_node(operation.node),
    |builder, operation| _ = builder.remove_node(operation.node),
    |builder, operation| _ = builder.look_up(&operation.key).look_up(HOT_KEY),
    |builder, operation| _ = builder.send_requests(HOT_KEY, operation.number),
    |builder, operation| _ = builder.release_request(operation.node).release_request("a"),
    |builder, operation| _ = builder.release_request(operation.node).look_up(HOT_KEY),
    |builder, _| _ = builder.query_loads(),
];

fn list_checks() -> Vec<CheckSpec> {
    let mut checks = checks::list_inherited_checks();
    checks.extend([
        CheckSpec::new(
            "loads",
            "acquire increments a node's load, and release decrements it",
            &[test_load_counts],
        ),
        CheckSpec::new(
            "overflow",
            "acquire walks clockwise past nodes that are at capacity",
            &[test_overflow, test_distant_capacity],
        )
        .with_targets(&[Capacity]),
        CheckSpec::new(
            "capacity",
            "a node's capacity is computed exactly and rounded up",
            &[test_exact_capacities],
        )
        .with_targets(&[Capacity]),
        CheckSpec::new(
            "total",
            "the total load tracks releases and membership changes",
            &[test_accounting],
        ),
        checks::create_random_check(&[|builder| {
            random::generate_sequences(builder, CONSTRUCT, &ACTIONS)
        }]),
        CheckSpec::with_generator(
            "heavy-load",
            "handles 66,000 requests",
            generate_heavy_load_tests,
        ),
        CheckSpec::new(
            "many-changes",
            "handles 520 membership changes",
            &[size::test_many_changes],
        )
        .in_performance_tier(),
    ]);
    checks
}

fn generate_heavy_load_tests(oracle: &Oracle) -> Vec<Test> {
    let create_test = |(node_count, percent, request_count)| {
        Test::Calls(size::build_sequence(oracle, &|builder| {
            builder
                .build_bounded_ring(node_count, percent)
                .push_call(Call::AcquireRepeatedly(HOT_KEY.to_owned(), request_count));
            builder.send_requests(HOT_KEY, 2).query_loads();
        }))
    };
    // Above the first of these, an `f32` cannot represent the capacity's numerator.
    let full = [(16, 1_599, 11_198), (2, 199, size::LARGE_COUNT)].map(create_test).to_vec();
    let probe = |builder: &mut SequenceBuilder, scale| {
        builder
            .build_bounded_ring(4, 399)
            .push_call(Call::AcquireRepeatedly(HOT_KEY.to_owned(), 2_500 * scale));
    };
    size::create_scaled_test(
        oracle,
        "66,000 requests",
        probe,
        [full, vec![create_test((2, 199, 300))]],
    )
}

fn draw_derivation(example: &Counterexample) -> Vec<String> {
    let state = example
        .setup
        .state
        .rings
        .values()
        .next()
        .filter(|state| state.percent != ConstructorKind::UNBOUNDED);
    let (Some(state), Some(key)) = (state, example.call().key()) else { return draw_ring(example) };
    let nodes = state.ring.rank_nodes(key, usize::MAX);
    if nodes.is_empty() {
        return Vec::new();
    }
    let total: u64 = state.loads.values().sum();
    let (percent, capacity) = (state.percent, state.compute_capacity(total));
    let mut rows = vec![
        format!(
            "capacity = ceil({percent} * ({total} + 1) / (100 * {})) = {capacity}",
            nodes.len()
        ),
        format!("clockwise from {key:?}:"),
    ];
    let full_count = nodes.iter().take_while(|node| state.get_load(node) >= capacity).count();
    for (index, node) in nodes.iter().enumerate().take(full_count + 1) {
        let result = if index < full_count { "at capacity" } else { "below capacity" };
        rows.push(format!("  {node:?} has load {}: {result}", state.get_load(node)));
    }
    rows
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let mut chart = Vec::new();
    for (title, percent) in
        [("  unbounded", ConstructorKind::UNBOUNDED), ("  bounded at 125%", 125)]
    {
        let requests = (0..400).map(|index| {
            Call::Acquire(if index % 2 == 0 { HOT_KEY.to_owned() } else { create_key(index) })
        });
        let responses = lesson::collect_responses(
            session,
            SequenceBuilder::new(oracle).build_bounded_ring(4, percent),
            requests.collect(),
        )?;
        let nodes = responses.into_iter().filter_map(|response| {
            if let Response::Node(node) = response { Some(node) } else { None }
        });
        chart.push(title.to_owned());
        chart.extend(lesson::draw_load_chart(&nodes.collect::<Vec<_>>()));
    }
    Ok(lesson::format_lesson(
        "Your code took 400 requests, half of them for one hot key:",
        chart,
        "Virtual nodes cannot split a hot key. Bounded loads can, at the cost of caching that key on more nodes.",
    ))
}
