//! Stage 2: the ring, with one point for each node.

use std::io;

use judge::MistakeId::*;
use judge::{ComparisonTest, ConstructorKind, Session, Test};
use model::Rules;
use worker::{Call, Request, Response};

use crate::builder::Scenario;
use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::{self, placement, random, size, ties, vectors};
use crate::diagnose::{self, Counterexample, Diagnosis};
use crate::lesson;
use crate::model_state::ModelState;
use crate::oracle::{Contract, Oracle};
use crate::stage::StageSuite;

pub const STAGE: StageSuite = StageSuite {
    number: 2,
    name: "ring",
    contract: Contract {
        constructor: ConstructorKind::Fixed,
        rules: Rules { virtual_nodes: 1, ..Rules::RING },
        execute_request,
    },
    list_checks,
    diagnose,
    measure_lesson,
    ..StageSuite::RING
};

fn list_checks() -> Vec<CheckSpec> {
    let mut checks = vec![
        CheckSpec::new(
            "successor",
            "successor finds the first element at or after the target",
            &[test_targets_between_elements, test_targets_on_elements, test_equal_elements],
        ),
        CheckSpec::new(
            "successor-wrap",
            "successor wraps around, or returns None for an empty slice",
            &[test_targets_past_the_end],
        )
        .with_targets(&[NoWrap, EmptyRing]),
        CheckSpec::new(
            "placement",
            "a key belongs to its successor, the next point clockwise",
            &[placement::test_ordinary_keys],
        )
        .with_targets(checks::PLACEMENT_MISTAKES),
        checks::create_empty_ring_check(),
        checks::create_wrap_check(&[test_known_wrap_bugs, placement::test_wrap_around]),
        checks::create_boundary_check(&[
            test_known_boundary_bug,
            placement::test_exact_matches,
            placement::test_prefix_collisions,
        ]),
    ];
    checks.extend(checks::list_member_checks());
    checks.extend([
        checks::create_tie_check(&[ties::test_ties, test_known_tie_bug]),
        checks::create_random_check(&[vectors::test_md5_vectors, random::test_random_sequences]),
        CheckSpec::with_generator(
            "comparisons",
            "successor is a binary search, not a linear scan",
            generate_comparison_tests,
        ),
        checks::create_many_nodes_check(&[size::test_many_nodes, size::test_many_keys]),
    ]);
    checks
}

fn execute_request(state: &mut ModelState, request: &Request) -> Option<Response> {
    let Call::Successor(runs, target) = &request.call else {
        return state.execute_request(request);
    };
    let index =
        count_elements(runs, |value| value < *target).checked_rem(count_elements(runs, |_| true));
    Some(index.map_or(Response::Nothing, Response::Number))
}

fn count_elements(runs: &Runs, predicate: impl Fn(u32) -> bool) -> u64 {
    runs.iter().filter(|(value, _)| predicate(*value)).map(|(_, length)| *length as u64).sum()
}

/// A sorted slice, as runs of (value, length).
type Runs = [(u32, usize)];

/// Returns the slice 10, 20, 30 and so on.
fn create_runs(count: u32) -> Vec<(u32, usize)> {
    (1..=count).map(|number| (number * 10, 1)).collect()
}

fn search_near_each_element(builder: &mut SequenceBuilder, get_target: fn(u32) -> u32) {
    for count in 1..=9 {
        for (value, _) in create_runs(count) {
            builder.push_call(Call::Successor(create_runs(count), get_target(value)));
        }
    }
}

fn test_targets_between_elements(builder: &mut SequenceBuilder) {
    search_near_each_element(builder, |value| value - 5);
}

fn test_targets_on_elements(builder: &mut SequenceBuilder) {
    search_near_each_element(builder, |value| value);
}

fn test_equal_elements(builder: &mut SequenceBuilder) {
    for shape in 0..64 {
        let runs = vec![(10, shape % 4), (20, 1 + shape / 4 % 4), (30, shape / 16)];
        builder.push_call(Call::Successor(runs.clone(), 20)).push_call(Call::Successor(runs, 15));
    }
}

fn test_targets_past_the_end(builder: &mut SequenceBuilder) {
    for count in (0..=5).rev() {
        builder.push_call(Call::Successor(create_runs(count), 99));
    }
}

fn test_known_wrap_bugs(builder: &mut SequenceBuilder) {
    builder
        .build_ring(&["a", "b", "c"], None)
        .look_up("k3")
        .assert_owner("c")
        .look_up("k7")
        .assert_owner("c");
}

fn test_known_boundary_bug(builder: &mut SequenceBuilder) {
    builder.build_ring(&["a", "b", "c"], None).look_up("b#0").assert_owner("b");
}

fn test_known_tie_bug(builder: &mut SequenceBuilder) {
    let [low, high] = ties::COLLIDING_PAIRS[0];
    for [first, second] in [[low, high], [high, low]] {
        builder
            .build_empty_ring(None)
            .add_node(first)
            .add_node(second)
            .look_up("k0")
            .assert_owner(low);
        builder
            .remove_node(low)
            .look_up("k0")
            .assert_owner(high)
            .remove_node(high)
            .look_up("k0")
            .assert_response(Response::Nothing);
    }
}

fn generate_comparison_tests(oracle: &Oracle) -> Vec<Test> {
    let searches = [
        (create_runs(2_000), vec![10_005, 99_999]),
        (vec![(10, 35_000), (20, 35_000), (30, 1)], vec![20, 30, 10]),
    ];
    let results = size::build_sequence(oracle, &|builder| {
        for (runs, targets) in &searches {
            targets
                .iter()
                .for_each(|&target| _ = builder.push_call(Call::Successor(runs.clone(), target)));
        }
    });
    // 17 steps are enough. The limit allows for galloping, and for three comparisons per step.
    let counts = searches.map(|(runs, targets)| {
        Test::Comparisons(ComparisonTest { runs, targets, max_comparisons: 130 })
    });
    [Test::Calls(results)].into_iter().chain(counts).collect()
}

fn diagnose(example: &Counterexample) -> Diagnosis {
    let Call::Successor(runs, target) = example.call() else {
        return diagnose::diagnose_ring(example);
    };
    let run_probe = |scenario: Scenario| {
        let mut experiment = example.start_experiment();
        scenario(&mut experiment);
        example.run_probe(&experiment)
    };
    let smaller_count = count_elements(runs, |value| value < *target);
    let length = count_elements(runs, |_| true);
    Ok(if !example.actual().is_response() {
        None
    } else if !run_probe(test_targets_between_elements)?.is_correct() {
        let probe = run_probe(|builder| {
            [15, 25, 35, 45]
                .iter()
                .for_each(|&target| _ = builder.push_call(Call::Successor(create_runs(5), target)));
        })?;
        let returns_predecessor = probe
            .iter_steps()
            .zip(0..)
            .all(|((_, actual), index)| *actual == Response::Number(index));
        returns_predecessor.then_some(CounterClockwise)
    } else if length == 0 {
        Some(EmptyRing)
    } else if smaller_count == length {
        Some(NoWrap)
    } else if count_elements(runs, |value| value == *target) > 0
        && !run_probe(test_targets_on_elements)?.is_correct()
    {
        Some(Boundary)
    } else {
        let run = runs.iter().find(|(value, length)| value >= target && *length > 0);
        let run_length = run.map_or(0, |(_, length)| *length as u64);
        let mut later_indices = smaller_count + 1..smaller_count + run_length;
        (run_length < 100
            && later_indices.any(|index| *example.actual() == Response::Number(index)))
        .then_some(TieOrder)
    })
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let [before, after] = lesson::measure_join(oracle, session)?;
    let moved = lesson::compute_moved_percent(&before, &after);
    Ok(lesson::format_lesson(
        &format!(
            "On your ring, a fourth node remaps only {moved:.0}% of 1,000 keys. But the load on the first three is imbalanced:"
        ),
        lesson::draw_load_chart(&before),
        "With one point per node, the lengths of the arcs have a high variance. Virtual nodes will reduce it.",
    ))
}
