//! The races that a shared ring must survive.

use std::io;

use judge::{Outcome, Session};
use worker::{Call, Race};

use super::concurrency_test::ConcurrencyTest;
use crate::oracle::Oracle;

/// The members that never leave. Races add and remove `x`, `y` and `z`.
const FIXED_MEMBERS: &[&str] = &["a", "b"];

/// Many virtual nodes make a change slow, and few make changes frequent.
const LARGE_COUNT: usize = 60;
const SMALL_COUNT: usize = 2;
/// More than twice the batch size of an attempt that unlocks between batches.
const BATCHED_COUNT: usize = 600;

/// Readers look up a node's keys while it is added and removed.
pub fn race_one_writer(oracle: &Oracle, session: &Session) -> io::Result<Outcome> {
    let mut outcome = Outcome::Passed;
    for (virtual_nodes, reader_count) in [(SMALL_COUNT, 1), (BATCHED_COUNT, 4)] {
        let test = ConcurrencyTest::new(oracle, session, FIXED_MEMBERS, virtual_nodes);
        let race = Race {
            writers: vec![vec![[add_node("x"), remove_node("x")]; 10].concat()],
            readers: vec![
                [test.create_lookups("x"), vec![test.create_lookup("a")]].concat();
                reader_count
            ],
            final_calls: test.create_lookups("x"),
            force_preemption: reader_count > 1,
        };
        outcome = outcome.and_then(|| test.run_races(&[race]))?;
    }

    let test = ConcurrencyTest::new(oracle, session, FIXED_MEMBERS, SMALL_COUNT);
    // Changes that have no effect must not be observable.
    let no_effect = [vec![add_node("a"), remove_node("unknown")], vec![test.create_lookup("a")]];
    // A slow reader must not undo a later change, as by caching its result.
    let writer = parse_pattern(&test, "+-??+-+??-");
    let slow_readers = [writer, parse_pattern(&test, "?"), parse_pattern(&test, "?")];
    // A ring that is unsorted between two locks misleads a reader only on some arcs.
    let wide_test = ConcurrencyTest::new(oracle, session, &["a"], 8);
    let unsorted = [parse_pattern(&wide_test, "+-"), wide_test.create_evenly_spaced_lookups()];
    // The only member is removed, possibly between a reader's two accesses to the ring.
    let empty_test = ConcurrencyTest::new(oracle, session, &[], 1);
    let emptied = ["+?-?", "?"].map(|pattern| parse_pattern(&empty_test, pattern));
    // A lookup that wraps may lock twice. A long search lets a writer queue between the locks.
    let large_test = ConcurrencyTest::new(oracle, session, FIXED_MEMBERS, LARGE_COUNT);
    let wrapping = Race {
        writers: vec![parse_pattern(&large_test, &"+-".repeat(30))],
        readers: vec![vec![Call::GetNode(oracle.keys.last().to_owned())]; 3],
        force_preemption: true,
        ..Race::default()
    };
    outcome
        .and_then(|| test.run_stress_test(&no_effect))?
        .and_then(|| test.run_stress_test(&slow_readers))?
        .and_then(|| wide_test.run_stress_test(&unsorted))?
        .and_then(|| empty_test.run_stress_test(&emptied))?
        .and_then(|| large_test.run_races(&[wrapping]))
}

/// Each writer changes its own node.
pub fn race_on_separate_nodes(oracle: &Oracle, session: &Session) -> io::Result<Outcome> {
    let test = ConcurrencyTest::new(oracle, session, FIXED_MEMBERS, SMALL_COUNT);
    // Replacing y by z changes the ring but not its size.
    let replace = |old, new| {
        vec![remove_node(old), add_node(new), test.create_lookup("y"), test.create_lookup("z")]
    };
    let replacements = [replace("z", "y"), replace("y", "z"), vec![remove_node("z")]].concat();
    // One writer empties the ring while the other adds its first member.
    let empty_test = ConcurrencyTest::new(oracle, session, &[], 1);
    let lookups = vec![empty_test.create_lookup("y"); 3];
    let refill = [vec![add_node("y")], lookups, vec![remove_node("y")]].concat();
    let run_refill_test = |pattern| {
        empty_test.run_stress_test(&[parse_pattern(&empty_test, pattern), refill.clone()])
    };
    let outcome = test
        .run_stress_test(&[parse_pattern(&test, "+?-?"), replacements.clone()])?
        .and_then(|| test.run_stress_test(&[parse_pattern(&test, "+-"), replacements]))?
        .and_then(|| run_refill_test("+-??"))?
        .and_then(|| run_refill_test("+??-??"))?;

    let test = ConcurrencyTest::new(oracle, session, FIXED_MEMBERS, LARGE_COUNT);
    let long_race = Race {
        writers: ["x", "y"]
            .map(|node| vec![[add_node(node), remove_node(node)]; 12].concat())
            .to_vec(),
        readers: vec![[test.create_lookups("x"), test.create_lookups("y")].concat()],
        ..Race::default()
    };
    let lookups = [test.create_lookup("x"), test.create_lookup("y")];
    let final_calls = [&lookups[..], &[remove_node("x"), remove_node("y")], &lookups].concat();
    let short_races = [
        [vec![add_node("x")], vec![add_node("y")]],
        [parse_pattern(&test, "+-"), vec![add_node("y"), remove_node("y"), add_node("y")]],
    ]
    .map(|writers| Race {
        writers: writers.to_vec(),
        final_calls: final_calls.clone(),
        ..Race::default()
    });
    outcome.and_then(|| test.run_races(&[long_race]))?.and_then(|| test.run_races(&short_races))
}

/// Writers add and remove one node. Afterwards its points must agree with its membership.
pub fn race_on_same_node(oracle: &Oracle, session: &Session) -> io::Result<Outcome> {
    let patterns = [
        ["+?", "+?"],
        ["+", "------------"],
        ["+?-?", "++++++"],
        ["+?-?+?", "-?+?-?"],
        ["+-+-+-+-+", "-+-+-+-+-"],
    ];
    [LARGE_COUNT, SMALL_COUNT].into_iter().try_fold(Outcome::Passed, |outcome, virtual_nodes| {
        let test = ConcurrencyTest::new(oracle, session, FIXED_MEMBERS, virtual_nodes);
        let create_race = |writers: [&str; 2], final_calls| Race {
            writers: writers.map(|pattern| parse_pattern(&test, pattern)).to_vec(),
            final_calls: parse_pattern(&test, final_calls),
            ..Race::default()
        };
        let races = patterns
            .map(|writers| [create_race(writers, "?+?-?-?"), create_race(writers, "?-?-?")]);
        outcome.and_then(|| test.run_races(races.as_flattened()))
    })
}

/// In `pattern`, `+` adds the node `x`, `-` removes it, and `?` looks up one of its keys.
fn parse_pattern(test: &ConcurrencyTest, pattern: &str) -> Vec<Call> {
    let lookup = test.create_lookup("x");
    let parse_symbol = |symbol| match symbol {
        '+' => add_node("x"),
        '-' => remove_node("x"),
        _ => lookup.clone(),
    };
    pattern.chars().map(parse_symbol).collect()
}

fn add_node(node: &str) -> Call {
    Call::AddNode(node.to_owned())
}

fn remove_node(node: &str) -> Call {
    Call::RemoveNode(node.to_owned())
}
