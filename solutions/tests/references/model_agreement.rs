//! Each reference returns the same responses as the model, on random call sequences.

use std::cell::RefCell;
use std::time::Duration;

use course::StageSpec;
use judge::{CallResult, ConstructorKind, WorkerClient};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::strategy::Union;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use suite::StageSuite;
use worker::{Call, Request};

use crate::support::compile_reference;

/// A small set, so that additions repeat and removals hit. The last two collide at `#0`.
const NODE_PATTERN: &str = "[a-cé#]?|a#1|node-57628|node-82234";
/// Arbitrary text, and labels, which hash exactly onto a point.
const KEY_PATTERN: &str = ".{0,6}|[a-c]#[0-3]|node-57628#0";
const CALL_TIMEOUT: Duration = Duration::from_secs(30);

fn generate_constructor(kind: ConstructorKind) -> BoxedStrategy<Vec<Call>> {
    let nodes = vec(NODE_PATTERN, 0..5);
    match kind {
        ConstructorKind::Percent => (nodes, 100..300_u32)
            .prop_map(|(nodes, percent)| vec![Call::NewWithPercent(nodes, percent)])
            .boxed(),
        ConstructorKind::Weights => btree_map("[a-cé#]{1,2}", 1..20_u32, 0..5)
            .prop_map(|servers| vec![Call::NewWithWeights(servers.into_iter().collect())])
            .boxed(),
        _ => {
            let minimum = usize::from(kind == ConstructorKind::StartsEmpty);
            (nodes, proptest::option::weighted(0.8, minimum..5))
                .prop_map(move |(nodes, virtual_nodes)| kind.build_calls(&nodes, virtual_nodes))
                .boxed()
        }
    }
}

/// Returns the calls of one entry of a stage's `api`, or `None` for a constructor.
fn generate_call(function: &str) -> Option<BoxedStrategy<Call>> {
    Some(match function {
        "position" => KEY_PATTERN.prop_map(Call::Position).boxed(),
        "successor" => (btree_map(0..8_u32, 1..3_usize, 0..5), 0..9_u32)
            .prop_map(|(runs, target)| Call::Successor(runs.into_iter().collect(), target))
            .boxed(),
        "get_node" => KEY_PATTERN.prop_map(Call::GetNode).boxed(),
        "get_nodes" => {
            (KEY_PATTERN, 0..6_usize).prop_map(|(key, count)| Call::GetNodes(key, count)).boxed()
        }
        "add_node" => NODE_PATTERN.prop_map(Call::AddNode).boxed(),
        "add_weighted_node" => (NODE_PATTERN, 0..4_u32)
            .prop_map(|(node, weight)| Call::AddWeightedNode(node, weight))
            .boxed(),
        "remove_node" => NODE_PATTERN.prop_map(Call::RemoveNode).boxed(),
        "migration" => Just(Call::Migration(1)).boxed(),
        "ownership" => Just(Call::Ownership).boxed(),
        "acquire" => KEY_PATTERN.prop_map(Call::Acquire).boxed(),
        "release" => NODE_PATTERN.prop_map(Call::Release).boxed(),
        "load" => NODE_PATTERN.prop_map(Call::Load).boxed(),
        "shared" => Union::new(
            ["get_node", "add_node", "remove_node"].into_iter().filter_map(generate_call),
        )
        .boxed(),
        _ if function.starts_with("new") || function.starts_with("with_") => return None,
        _ => panic!("there is no strategy for `{function}`"),
    })
}

#[test]
fn each_reference_agrees_with_the_model() {
    for stage in StageSpec::all().iter().filter(|stage| !stage.is_testing()) {
        let (suite, program) = (StageSuite::find(stage.number).unwrap(), compile_reference(stage));
        let worker = RefCell::new(WorkerClient::start(&|| program.create_command()).unwrap());
        let constructor = generate_constructor(suite.constructor());
        let call = Union::new(stage.api.iter().filter_map(|function| generate_call(function)));
        let config = Config {
            cases: 48,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let inputs = (constructor.clone(), constructor, vec(call, 1..40));
        // Ring 1 is the argument of `migration`.
        let result = TestRunner::new(config).run(&inputs, |(ring_1, ring_0, calls)| {
            let requests: Vec<Request> = [(1, ring_1), (0, ring_0), (0, calls)]
                .into_iter()
                .flat_map(|(ring, calls)| calls.into_iter().map(move |call| Request { ring, call }))
                .collect();
            let results = worker.borrow_mut().execute_requests(&requests, CALL_TIMEOUT)?;
            let mut model = suite.create_model();
            for (request, actual) in requests.iter().zip(results) {
                match suite.execute_request(&mut model, request) {
                    Some(expected) => {
                        prop_assert_eq!(actual, CallResult::Response(expected), "{:?}", request)
                    }
                    // The only result that a brief leaves unspecified for these inputs.
                    None => prop_assert_eq!(&request.call, &Call::GetNode(String::new())),
                }
            }
            Ok(())
        });
        result.unwrap_or_else(|error| panic!("stage {}: {error}", stage.number));
    }
}
