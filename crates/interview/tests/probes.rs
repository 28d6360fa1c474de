//! Each probe's answer agrees with the reference solutions, and is read as people type it.

mod common;

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use interview::{Expected, Grade, Instance, Level, Question, QuizItem, SCRIPT, Template, Unit};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::Value;
use solutions::stage1::{ModuloHash, position};
use solutions::stage2::successor;
use solutions::stage5::ConsistentHash as WeightedRing;
use solutions::stage6::ConsistentHashRing;
use solutions::stage7::ConsistentHash;
use solutions::stage8::RendezvousHash;
use solutions::stage9::BoundedHash;

const KEY_COUNT: usize = 20_000;
/// A random ring's shares vary, so a formula is compared with the mean of several.
const RING_COUNT: usize = 10;

fn borrow_all(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

fn create_names(cluster: usize, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("cluster{cluster}-{index:02}")).collect()
}

fn create_ring(cluster: usize, node_count: usize, vnode_count: usize) -> ConsistentHash {
    ConsistentHash::with_virtual_nodes(&borrow_all(&create_names(cluster, node_count)), vnode_count)
}

/// Returns the replicas of `key` on a ring that has the members of `ring`.
fn list_replicas(
    ring: &ConsistentHash,
    vnode_count: usize,
    key: &str,
    count: usize,
) -> Vec<String> {
    let names = Vec::from_iter(ring.ownership().into_keys());
    let ring = WeightedRing::with_virtual_nodes(&borrow_all(&names), vnode_count);
    ring.get_nodes(key, count).into_iter().map(str::to_owned).collect()
}

fn count_key_percent(predicate: impl Fn(&str) -> bool) -> f64 {
    100.0 * (0..KEY_COUNT).filter(|index| predicate(&format!("key-{index}"))).count() as f64
        / KEY_COUNT as f64
}

fn average_clusters(measure: impl Fn(usize) -> f64) -> f64 {
    (0..RING_COUNT).map(measure).sum::<f64>() / RING_COUNT as f64
}

fn to_percent(position_count: u64) -> f64 {
    100.0 * position_count as f64 / 2f64.powi(32)
}

fn measure_migration(before: &ConsistentHash, after: &ConsistentHash) -> f64 {
    let moves = before.migration(after).into_iter();
    to_percent(moves.map(|moved| u64::from(moved.range.end() - moved.range.start()) + 1).sum())
}

/// Returns the percentage of keys that move when a ring's node count changes.
fn measure_resize(before: usize, after: usize) -> f64 {
    average_clusters(|cluster| {
        measure_migration(&create_ring(cluster, before, 100), &create_ring(cluster, after, 100))
    })
}

/// Returns the coefficient of variation of load, in percent.
fn measure_imbalance(vnode_count: usize) -> f64 {
    let variance = average_clusters(|cluster| {
        let shares = create_ring(cluster, 20, vnode_count).ownership().into_values();
        shares.map(|share| (20.0 * to_percent(share) - 100.0).powi(2)).sum::<f64>() / 19.0
    });
    variance.sqrt()
}

fn measure_modulo(before: &[String], after: &[String]) -> f64 {
    let [before, after] = [before, after].map(|names| ModuloHash::new(&borrow_all(names)));
    count_key_percent(|key| before.get_node(key) != after.get_node(key))
}

fn count_comparisons(length: usize) -> f64 {
    thread_local!(static COUNT: Cell<u32> = const { Cell::new(0) });
    #[derive(Clone, PartialEq, Eq)]
    struct CountingItem(usize);
    impl Ord for CountingItem {
        fn cmp(&self, other: &Self) -> Ordering {
            COUNT.set(COUNT.get() + 1);
            self.0.cmp(&other.0)
        }
    }
    impl PartialOrd for CountingItem {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            Some(self.cmp(other))
        }
    }
    COUNT.set(0);
    successor(&(0..length).map(CountingItem).collect::<Vec<_>>(), &CountingItem(length / 3));
    COUNT.get().into()
}

/// Measures the answer to a numeric probe on the reference solutions.
fn measure_quantity(id: &str, parameters: &Value) -> Option<f64> {
    let number = |name: &str| parameters[name].as_f64().unwrap();
    let count = |name: &str| number(name) as usize;
    // Returns the percentage of keys that the first node owns at `weight`.
    let measure_share = |weight: usize| {
        let mut ring = WeightedRing::with_virtual_nodes(&[], 1000);
        let names = create_names(0, count("others") + 1);
        names.iter().for_each(|name| ring.add_node(name));
        ring.add_weighted_node(&names[0], weight as u32);
        count_key_percent(|key| ring.get_node(key) == Some(&names[0]))
    };
    let measure_misses = || {
        let cold_percent = measure_resize(count("nodes"), count("nodes") + 1);
        100.0 - number("hit_rate") * (100.0 - cold_percent) / 100.0
    };
    let list_hot_key_loads = || {
        let names = create_names(0, count("nodes"));
        let mut ring = BoundedHash::new(&borrow_all(&names), (100.0 * number("factor")) as u32);
        (0..count("requests")).for_each(|_| drop(ring.acquire("hot")));
        names.iter().map(|name| ring.load(name)).collect::<Vec<_>>()
    };
    Some(match id {
        "modulo-movement" => {
            measure_modulo(&create_names(0, count("n")), &create_names(0, count("after")))
        }
        "modulo-resize" => {
            measure_modulo(&create_names(0, count("before")), &create_names(0, count("after")))
        }
        "modulo-removal" => {
            measure_modulo(&create_names(0, count("n")), &create_names(0, count("n"))[1..])
        }
        "ring-movement" => measure_resize(count("n"), count("after")),
        "ring-movement-many" => measure_resize(count("before"), count("after")),
        "stale-member-list" => measure_resize(count("nodes"), count("nodes") - count("missing")),
        "vnode-imbalance" => measure_imbalance(count("vnodes")),
        // The variance is inversely proportional to the count, so one measurement gives the count.
        "vnode-count" => 100.0 * (measure_imbalance(100) / number("target")).powi(2),
        "weight-share" => measure_share(count("weight")),
        // Keys move only onto the node whose weight rises.
        "weight-movement" => measure_share(count("weight")) - measure_share(1),
        "lookup-comparisons" => count_comparisons(count("nodes") * count("vnodes")),
        "hash-collisions" => average_clusters(|cluster| {
            let mut counts = BTreeMap::<u32, f64>::new();
            for index in 0..count("total") {
                *counts.entry(position(&format!("node{cluster}#{index}")) >> 16).or_default() +=
                    1.0;
            }
            counts.values().map(|count| count * (count - 1.0) / 2.0).sum()
        }),
        "hash-mismatch" => {
            let (md5_ring, sha1_ring) =
                (create_ring(0, count("n"), 100), ConsistentHashRing::new());
            create_names(0, count("n")).iter().for_each(|name| sha1_ring.add_node(name));
            count_key_percent(|key| md5_ring.get_node(key) != sha1_ring.get_node(key).as_deref())
        }
        "cache-miss-rate" => measure_misses(),
        "database-load" => measure_misses() / (100.0 - number("hit_rate")),
        "failure-utilization" => {
            let inherited_percent =
                measure_resize(count("nodes"), count("nodes") - count("failed"));
            number("load") * 100.0 / (100.0 - inherited_percent)
        }
        "rebalance-time" => {
            let megabytes =
                number("terabytes") * 1e6 * measure_resize(count("nodes"), count("nodes") + 1)
                    / 100.0;
            megabytes / number("rate") / 3600.0
        }
        "bounded-capacity" => list_hot_key_loads().into_iter().max()? as f64,
        "bounded-spill" => list_hot_key_loads().into_iter().filter(|load| *load > 0).count() as f64,
        "hot-key-load" | "hot-key-copies" => average_clusters(|cluster| {
            let ring = create_ring(cluster, count("nodes"), 100);
            let holders = list_replicas(&ring, 100, "hot", count("copies"));
            number("hot") / holders.len() as f64
                + (100.0 - number("hot")) * to_percent(ring.ownership()[&holders[0]]) / 100.0
        }),
        _ => return None,
    })
}

/// Replays a schedule of copy-on-write writers, and returns the final ring's members.
fn replay_writers(schedule: &Value, added: &[&str]) -> Vec<String> {
    let mut current = ConsistentHash::with_virtual_nodes(&[], 1);
    let mut copies = BTreeMap::new();
    let threads =
        schedule.as_array().unwrap().iter().map(|thread| thread.as_u64().unwrap() as usize);
    for writer in threads.filter(|thread| *thread < added.len()) {
        if let Some(copy) = copies.remove(&writer) {
            current = copy;
        } else {
            let names = Vec::from_iter(current.ownership().into_keys());
            let mut copy = ConsistentHash::with_virtual_nodes(&borrow_all(&names), 1);
            copy.add_node(added[writer]);
            copies.insert(writer, copy);
        }
    }
    current.ownership().into_keys().collect()
}

fn list_strings(value: &Value) -> Vec<&str> {
    value.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

fn scale_position(position: u32) -> u64 {
    (u64::from(position) * 100) >> 32
}

/// Computes the answer to a probe on a drawn ring, with the reference ring.
fn solve_drawn_ring(id: &str, parameters: &Value) -> String {
    let (salt, vnode_count) =
        (&parameters["ring"]["salt"], parameters["ring"]["vnode_count"].as_u64().unwrap());
    let drawn: Vec<(u64, String)> =
        serde_json::from_value(parameters["ring"]["vnodes"].clone()).unwrap();
    let names: Vec<String> = drawn.iter().map(|(_, node)| format!("{node}{salt}")).collect();
    for ((actual, _), name) in drawn.iter().zip(&names) {
        assert!(
            (0..vnode_count)
                .any(|index| scale_position(position(&format!("{name}#{index}"))) == *actual)
        );
    }
    let get_name =
        |parameter: &str| format!("{}{salt}", parameters[parameter].as_str().unwrap_or_default());
    let [ring, mut joined, mut left] = [(); 3]
        .map(|()| ConsistentHash::with_virtual_nodes(&borrow_all(&names), vnode_count as usize));
    joined.add_node(&get_name("node"));
    left.remove_node(&get_name("node"));
    let key = parameters["key_text"].as_str().unwrap_or_default();
    assert!(key.is_empty() || parameters["key"] == scale_position(position(key)));
    let join_letters =
        |names: Vec<&str>| names.iter().map(|name| &name[..1]).collect::<Vec<_>>().join(", ");
    let join_distinct =
        |names: BTreeSet<String>| join_letters(names.iter().map(String::as_str).collect());
    match id {
        "ring-owner" | "ring-wrap" => join_letters(Vec::from_iter(ring.get_node(key))),
        "ring-share" => format!("{}%", to_percent(ring.ownership()[&get_name("node")])),
        "join-share" => format!("{}%", measure_migration(&ring, &joined)),
        "missing-wrap-share" => {
            let labels = names
                .iter()
                .flat_map(|name| (0..vnode_count).map(move |index| format!("{name}#{index}")));
            format!(
                "{}%",
                to_percent((u32::MAX - labels.map(|label| position(&label)).max().unwrap()).into())
            )
        }
        "removal-successor" => join_letters(Vec::from_iter(left.get_node(key))),
        "removal-successors" => {
            join_distinct(ring.migration(&left).into_iter().map(|moved| moved.to).collect())
        }
        "join-sources" => {
            join_distinct(ring.migration(&joined).into_iter().map(|moved| moved.from).collect())
        }
        "join-range" => {
            let [moved] = &ring.migration(&joined)[..] else { panic!("one range moves") };
            format!(
                "{} to {}",
                scale_position(*moved.range.start()),
                scale_position(*moved.range.end())
            )
        }
        "stale-snapshot" => {
            left.remove_node(&get_name("first"));
            join_letters(Vec::from_iter(left.get_node(key)))
        }
        "test-moved-key" => {
            let options =
                ["w", "x", "y", "z"].into_iter().zip(list_strings(&parameters["key_texts"]));
            join_letters(
                options
                    .filter(|(_, key)| ring.get_node(key) != left.get_node(key))
                    .map(|(label, _)| label)
                    .collect(),
            )
        }
        "replica-set" | "replica-failure" => {
            let [before, mut after] =
                [&ring, &left].map(|ring| list_replicas(ring, vnode_count as usize, key, 3));
            after.retain(|node| !before.contains(node));
            join_letters(borrow_all(if id == "replica-set" { &before } else { &after }))
        }
        "replica-zones" => {
            // Each choice takes its whole rack off the ring.
            let racks: Vec<_> =
                parameters["racks"].as_array().unwrap().iter().map(list_strings).collect();
            let choose_replica = |_| {
                let letter = join_letters(Vec::from_iter(left.get_node(key)));
                let rack = racks.iter().find(|rack| rack.contains(&&*letter)).unwrap();
                rack.iter().for_each(|node| left.remove_node(&format!("{node}{salt}")));
                letter
            };
            [(); 3].map(choose_replica).join(", ")
        }
        _ => panic!("the template {id} has no check against the reference solutions"),
    }
}

/// Returns the reference solutions' answer, as a candidate would type it.
fn solve_with_reference(id: &str, parameters: &Value) -> String {
    match id {
        "lost-update" => {
            let options =
                ["w", "x", "y", "z"].into_iter().zip(parameters["schedules"].as_array().unwrap());
            let lossy =
                options.filter(|(_, schedule)| replay_writers(schedule, &["b", "c"]).len() < 2);
            lossy.map(|(label, _)| label).collect::<Vec<_>>().join(", ")
        }
        "lost-update-members" => {
            replay_writers(&parameters["schedule"], &list_strings(&parameters["added"])).join(", ")
        }
        "rendezvous-owner" | "rendezvous-replicas" => {
            let mut hash = RendezvousHash::new(&list_strings(&parameters["names"]));
            hash.remove_node(parameters["node"].as_str().unwrap());
            let count = if id == "rendezvous-owner" { 1 } else { 3 };
            hash.get_nodes(parameters["key_text"].as_str().unwrap(), count).join(", ")
        }
        _ => measure_quantity(id, parameters)
            .map_or_else(|| solve_drawn_ring(id, parameters), |value| value.to_string()),
    }
}

fn check_property(cases: u32, property: impl Fn(&mut Rng) -> Result<(), TestCaseError>) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    };
    TestRunner::new(config).run(&any::<u64>(), |seed| property(&mut Rng::with_seed(seed))).unwrap();
}

#[test]
fn every_template_agrees_with_the_reference_solutions() {
    for template in Template::all() {
        // A drawn ring is small. The other checks build large rings, or place thousands of keys.
        let is_drawn = template.generate_instance(&mut Rng::with_seed(0)).diagram.is_some();
        check_property(if is_drawn { 64 } else { 4 }, |rng| {
            let Instance { parameters, expected, .. } = template.generate_instance(rng);
            let actual = solve_with_reference(&template.id, &parameters);
            prop_assert_eq!(
                expected.grade(&actual, &[]),
                Grade::Correct,
                "{}: {} for {}",
                template.id,
                expected,
                parameters
            );
            Ok(())
        });
    }
}

#[test]
fn every_probe_accepts_its_answer_in_a_sentence_and_rejects_another() {
    for template in Template::all() {
        check_property(32, |rng| {
            let probe = template.generate_probe(rng);
            let (correct, wrong) = (&probe.expected, common::create_wrong_answer(&probe.expected));
            for text in [
                format!("{correct}"),
                format!("I'd say it's {correct}, I think."),
                format!("{wrong}. No wait, {correct}"),
            ] {
                prop_assert_eq!(probe.grade(&text), Grade::Correct, "{}: {}", probe.question, text);
            }
            prop_assert!(
                matches!(probe.grade(&wrong), Grade::Incorrect { .. }),
                "{}: {wrong}",
                probe.question
            );
            prop_assert_eq!(probe.grade("(spoken aloud)"), Grade::Unclear);
            Ok(())
        });
    }
}

#[test]
fn templates_cover_every_topic_and_level_with_varied_answers() {
    let templates = Template::all();
    assert!(templates.len() >= 25);
    assert!(
        Level::ALL.iter().all(|level| templates.iter().any(|template| template.level == *level))
    );
    for topic in QuizItem::list_topics() {
        assert!(templates.iter().any(|template| template.topic == topic), "{topic}");
    }
    let next_ids = templates.iter().filter_map(|template| template.next.as_ref());
    let first_ids = Question::list_follow_ups().map(|question| &question.probe);
    for id in next_ids.chain(first_ids).chain(SCRIPT.mistake_probes.values()) {
        assert!(Template::find(id).is_some(), "{id}");
    }
    assert!(SCRIPT.mistake_probes.keys().all(|id| judge::Mistake::find(id).is_some()));
    for template in templates {
        let answers: BTreeSet<_> = (0..40)
            .map(|seed| template.generate_instance(&mut Rng::with_seed(seed)).expected.to_string())
            .collect();
        assert!(answers.len() >= 4, "{}", template.id);
    }
}

/// Asserts the grade of each text: `Some(is_correct)`, or `None` for unclear.
#[track_caller]
fn assert_grades(expected: &Expected, givens: &[&str], is_correct: Option<bool>, texts: &[&str]) {
    let givens: Vec<_> = givens.iter().map(|given| given.to_string()).collect();
    let errors = texts.iter().map(|text| (text, expected.grade(text, &givens)));
    let errors = errors.filter(|(_, grade)| {
        (*grade != Grade::Unclear).then_some(*grade == Grade::Correct) != is_correct
    });
    assert_eq!(errors.collect::<Vec<_>>(), []);
}

#[test]
fn a_share_is_read_inside_a_sentence() {
    let [modulo, ring, _] = SCRIPT.predictions.each_ref().map(|probe| &probe.expected);
    let correct = [
        "75",
        "~75 %",
        "0.75",
        "0,75",
        ".75",
        "3/4",
        "¾",
        "About 3 in 4.",
        "3 out of every 4",
        "three quarters",
        "three-quarters of them",
        "three keys in four",
        "seventy-five percent",
        "n/(n+1)",
        "1 - 1/4",
        "70-80%",
        "9/12 = 75%",
        "not 25%, 75%",
        "25%... no wait, 75%",
        "About 75%, since a key only stays when h%3 == h%4",
        "going from 3 to 4 nodes moves 75",
        "25% stay, 75% move",
        "1 in 4 keep their node so 75%",
        "most of them - 75% or so",
    ];
    assert_grades(modulo, &["3", "4"], Some(true), &correct);
    assert_grades(
        modulo,
        &["3", "4"],
        Some(false),
        &["25%", "half", "1/(n+1)", "with 4 nodes, a third", "not 75%, 50%", "all of them", "none"],
    );
    assert_grades(
        modulo,
        &["3", "4"],
        None,
        &[
            "most",
            "all",
            "1/n",
            "25 or 75",
            "20-30%",
            "3/0",
            "",
            "10 25 50 75 90",
            "75% stay",
            "not 75%",
        ],
    );
    assert_grades(
        ring,
        &["3", "4"],
        Some(true),
        &[
            "1/(n+1)",
            "1/n+1",
            "a quarter",
            "the fourth node takes 25%",
            "K/n, so 25%",
            "the new one gets 1/4",
        ],
    );
}

#[test]
fn counts_durations_and_complexities_are_read() {
    let count =
        Expected::Quantity { unit: Unit::Count, value: 2_500.0, tolerance: 0.0, node_count: None };
    assert_grades(
        &count,
        &["2"],
        Some(true),
        &[
            "2,500",
            "2.5k",
            "50*50",
            "for 2% you need 2500",
            "ceil(2499.2)",
            "50^2",
            "two thousand five hundred",
        ],
    );
    let comparisons =
        Expected::Quantity { unit: Unit::Count, value: 15.0, tolerance: 1.0, node_count: None };
    let logarithms = [
        "log2(30000)",
        "log₂ 30,000",
        "log(300 * 100)",
        "log base 2 of 30k",
        "ceil(log_2(30000))",
        "log2(30000), about 15",
        "log2(n) = 15",
    ];
    assert_grades(&comparisons, &["300", "100"], Some(true), &logarithms);
    assert_grades(&comparisons, &["300", "100"], Some(false), &["log2(300)", "log10(30000)"]);
    assert_grades(&comparisons, &["300", "100"], None, &["log n", "log2(n)", "log(0)"]);
    let hours =
        Expected::Quantity { unit: Unit::Hours, value: 1.5, tolerance: 0.1, node_count: None };
    assert_grades(
        &hours,
        &[],
        Some(true),
        &["1.5h", "90 minutes", "5400 seconds, so 1.5 hours", "1,5"],
    );
    let logarithmic = Expected::Logarithmic;
    assert_grades(
        &logarithmic,
        &[],
        Some(true),
        &[
            "log n I think",
            "O(log(n*v))",
            "O(log(nk))",
            "Logarithmic.",
            "not O(1), it's O(log v)",
            "O(log v) by binary search",
        ],
    );
    assert_grades(
        &logarithmic,
        &[],
        Some(false),
        &["O(1)", "constant time", "O(n)", "O(v log v)", "nlogn", "O(nk)"],
    );
    assert_grades(&logarithmic, &[], None, &["not log n", "fast", "O(1) or O(log n)"]);
}

#[test]
fn nodes_and_ranges_are_read() {
    let to_strings = |names: &str| names.split(' ').map(String::from).collect::<Vec<_>>();
    let choices = to_strings("b c d e");
    let name = Expected::Name { name: "d".into(), choices: choices.clone() };
    assert_grades(
        &name,
        &["b"],
        Some(true),
        &[
            "D",
            "node d.",
            "I'd say d's the owner",
            "b is gone, d takes it",
            "d, because c is behind it",
            "not c, d",
        ],
    );
    assert_grades(&name, &["b"], Some(false), &["c", "b", "I'd guess e"]);
    assert_grades(&name, &["b"], None, &["c or d", "b c d e", "the next one"]);
    let list = Expected::Names { names: to_strings("e b c"), choices, is_ordered: true };
    assert_grades(
        &list,
        &[],
        Some(true),
        &["e,b,c", "e -> b -> c", "ebc", "e then b, skip e, and c", "[\"e\", \"b\", \"c\"]"],
    );
    assert_grades(&list, &[], Some(false), &["b c e", "e, b, e"]);
    let range = Expected::Range { first: 41, last: 57 };
    assert_grades(
        &range,
        &[],
        Some(true),
        &[
            "41-57",
            "(40, 57]",
            "41..=57",
            "41..57",
            "40,57",
            "everything after 40 up to 57",
            "between 40 and 57",
        ],
    );
    assert_grades(&range, &[], Some(false), &["57 to 70"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_graded_without_a_panic(text in "([0-9.,%/()+*^ né¾-]|log|one|third|not ){0,30}") {
        for probe in &SCRIPT.predictions {
            let is_correct = probe.grade(&text) == Grade::Correct;
            prop_assert!(!is_correct || text.contains(char::is_alphanumeric));
        }
    }
}
