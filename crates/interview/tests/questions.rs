//! The figures in the model answers agree with the model.

use std::collections::BTreeSet;

use interview::Question;
use model::{Ring, Rules};

fn assert_answer_contains(id: &str, words: &str) {
    let answer = &Question::find(id).unwrap().answer;
    assert!(answer.contains(words), "{id} should contain {words:?}: {answer}");
}

fn create_ring(rules: Rules, nodes: impl IntoIterator<Item = impl AsRef<str>>) -> Ring {
    let mut ring = Ring::new(rules);
    nodes.into_iter().for_each(|node| ring.add_node(node.as_ref()));
    ring
}

fn create_names(set: usize, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |number| format!("set{set}-node{number}"))
}

/// Each node's exact share of the ring, in lexicographic order.
fn compute_shares(ring: &Ring) -> Vec<f64> {
    let mut shares = vec![0.0; ring.names().len()];
    let mut last = ring.points().last().unwrap().position.to_u32();
    for point in ring.points() {
        let node = ring.names().iter().position(|name| name == ring.get_name(point)).unwrap();
        shares[node] += f64::from(point.position.to_u32().wrapping_sub(last)) / 2f64.powi(32);
        last = point.position.to_u32();
    }
    shares
}

/// The share of 20,000 keys for which `moves` holds.
fn count_key_share(moves: impl Fn(&str) -> bool) -> f64 {
    (0..20_000).filter(|number| moves(&format!("key-{number}"))).count() as f64 / 20_000.0
}

fn format_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A new node's share, averaged over many sets of names.
fn compute_new_node_share(nodes: usize) -> f64 {
    (0..100)
        .map(|set| compute_shares(&create_ring(Rules::RING, create_names(set, nodes)))[0])
        .sum::<f64>()
        / 100.0
}

#[test]
fn movement_figures_are_correct() {
    let modulo = |from, to| {
        count_key_share(|key| {
            let hash = Rules::RING.key_hash.get_position(key).to_u32();
            hash % from != hash % to
        })
    };
    assert_answer_contains(
        "modulo-moves",
        &format!("about {} of keys move", format_percent(modulo(3, 4))),
    );
    assert_answer_contains(
        "modulo-larger",
        &format!("here {} move", format_percent(modulo(99, 100))),
    );
    assert_answer_contains(
        "nothing-moves",
        &format!("about {} from three", format_percent(compute_new_node_share(4))),
    );

    let misses = 0.01 + 0.99 * compute_new_node_share(10);
    assert_answer_contains(
        "cold-capacity",
        &format!("from 1% to about {}", format_percent(misses)),
    );

    let sha1 = model::Hash { algorithm: model::Algorithm::Sha1, ..model::Hash::MD5 };
    let [old, new] = [Rules::RING, Rules::RING.with_hash(sha1)]
        .map(|rules| create_ring(rules, create_names(0, 10)));
    let moved = count_key_share(|key| old.get_owner(key) != new.get_owner(key));
    assert_answer_contains("change-hash", &format!("{} with ten nodes", format_percent(moved)));
}

#[test]
fn balance_figures_are_correct() {
    let with = |virtual_nodes| Rules { virtual_nodes, ..Rules::RING };
    let [a, b, c] = <[f64; 3]>::try_from(compute_shares(&create_ring(with(1), ["a", "b", "c"])))
        .unwrap()
        .map(format_percent);
    assert_answer_contains("one-point", &format!("own {a}, {b} and {c}"));

    let deviation = |points, sets: usize| {
        let loads = (0..sets)
            .flat_map(|set| compute_shares(&create_ring(with(points), create_names(set, 10))));
        format_percent(
            (loads.map(|share| (10.0 * share - 1.0).powi(2)).sum::<f64>() / (10 * sets) as f64)
                .sqrt(),
        )
    };
    let (few, some, many) = (deviation(10, 1_000), deviation(100, 200), deviation(1_000, 10));
    assert_answer_contains(
        "how-many-points",
        &format!("{few} at 10 virtual nodes, {some} at 100 and {many} at 1,000"),
    );
}

#[test]
fn collisions_figures_are_correct() {
    let seed_options = |points: u32| {
        format_percent(
            1.0 - (0..points).map(|taken| 1.0 - f64::from(taken) / 2f64.powi(32)).product::<f64>(),
        )
    };
    assert_answer_contains(
        "collisions",
        &format!(
            "{} at 16,000 points and {} at 160,000",
            seed_options(16_000),
            seed_options(160_000)
        ),
    );
}

#[test]
fn ketama_figures_are_correct() {
    let points = |servers| {
        create_ring(suite::StageSuite::find(10).unwrap().rules(), create_names(0, servers))
            .points()
            .len()
            / servers
    };
    assert_answer_contains(
        "dialects",
        &format!("25 equal servers {} points each rather than {}", points(25), points(24)),
    );
    assert_answer_contains("how-many-points", &format!("Ketama uses {}", points(10)));
}

#[test]
fn each_question_is_distinct_and_can_be_answered_in_a_minute() {
    let question = Question::list_follow_ups().collect::<Vec<_>>();
    assert_eq!(
        question.iter().map(|question| &question.id).collect::<BTreeSet<_>>().len(),
        question.len()
    );
    for question in question {
        assert!(question.answer.split(' ').count() <= 100, "{} is too long", question.id);
        assert_eq!(question.points.len(), 3, "{}", question.id);
    }
}
