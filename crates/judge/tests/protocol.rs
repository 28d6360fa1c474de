//! The protocol's encoding, and the client's handling of a worker that violates it.

use nanoserde::{DeJson, SerJson};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use worker::{Call, Event, Move, Race, Request, Response};

/// Any Unicode text, control characters included.
const TEXT: &str = "(?s).{0,12}";

fn generate_call() -> impl Strategy<Value = Call> {
    let leaf = prop_oneof![
        Just(Call::Ownership),
        TEXT.prop_map(Call::GetNode),
        (TEXT, any::<usize>()).prop_map(|(key, count)| Call::GetNodes(key, count)),
        (vec(TEXT, 0..4), any::<usize>())
            .prop_map(|(nodes, count)| Call::WithVirtualNodes(nodes, count)),
        vec((TEXT, any::<u32>()), 0..4).prop_map(Call::NewWithWeights),
        any::<(Vec<(u32, usize)>, u32)>().prop_map(|(runs, target)| Call::Successor(runs, target)),
    ];
    leaf.prop_recursive(1, 8, 3, |call| {
        vec(vec(call, 0..3), 0..3)
            .prop_map(|writers| Call::Race(Race { writers, ..Race::default() }))
    })
}

fn generate_response() -> impl Strategy<Value = Response> {
    let owner = || prop::option::of(TEXT);
    let event =
        (any::<(usize, u64, u64)>(), owner()).prop_map(|((call, start_time, end_time), owner)| {
            Event { call, start_time, end_time, owner }
        });
    let range = (any::<(u32, u32)>(), TEXT, TEXT).prop_map(|((start, end), from, to)| Move {
        start,
        end,
        from,
        to,
    });
    prop_oneof![
        owner().prop_map(Response::from),
        any::<u64>().prop_map(Response::Number),
        (vec(owner(), 0..4), vec(0..4_usize, 0..4))
            .prop_map(|(owners, indices)| Response::Owners(owners, indices)),
        vec(range, 0..4).prop_map(Response::Moves),
        vec(vec(event, 0..3), 0..3)
            .prop_map(|threads| Response::Events { threads, overlap_count: 1 }),
        (TEXT, TEXT, any::<u32>()).prop_map(|(message, file, line)| Response::Panicked {
            message,
            file,
            line
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_request_round_trips_as_one_line(ring: usize, call in generate_call()) {
        let request = Request { ring, call };
        let json = request.serialize_json();
        prop_assert!(!json.contains('\n'));
        prop_assert_eq!(Request::deserialize_json(&json).unwrap(), request);
    }

    #[test]
    fn a_response_round_trips_as_one_line(response in generate_response()) {
        let json = response.serialize_json();
        prop_assert!(!json.contains('\n'));
        prop_assert_eq!(Response::deserialize_json(&json).unwrap(), response);
    }
}

#[cfg(unix)]
#[test]
fn a_protocol_violation_is_an_error_and_not_a_verdict() {
    let handshake = r#"echo '{"version":1,"capabilities":[]}'"#;
    for (script, expected) in [
        ("echo denied >&2; exit 125", "no handshake (exit status: 125)\ndenied"),
        (r#"echo '{"version":9,"capabilities":[]}'"#, "uses version 9, expected 1"),
        (&format!("{handshake}; read line; echo garbage"), "the worker sent \"garbage\""),
    ] {
        let launcher = || {
            let mut command = std::process::Command::new("sh");
            command.args(["-c", script]);
            command
        };
        let requests = [Request { ring: 0, call: Call::Ownership }];
        let result = judge::WorkerClient::start(&launcher).and_then(|mut worker| {
            worker.execute_requests(&requests, std::time::Duration::from_secs(5))
        });
        let message = result.unwrap_err().to_string();
        assert!(message.starts_with("protocol error") && message.contains(expected), "{message}");
    }
}
