//! Stage 1: modulo.

use std::io;

use judge::MistakeId::*;
use judge::{ConstructorKind, Session, create_key};
use model::{Hash, Ring, Rules};
use worker::{Call, Response};

use crate::builder::SequenceBuilder;
use crate::check::CheckSpec;
use crate::checks::placement::{EDGE_CASE_KEYS, KEY_AT_MAX, KEY_AT_ZERO, test_ordinary_keys};
use crate::checks::{self, random, size};
use crate::diagnose::{self, Counterexample, Diagnosis, PlacementAnalysis, ProbeResults};
use crate::keys::LETTERS;
use crate::lesson;
use crate::oracle::{Contract, Oracle};
use crate::stage::StageSuite;

pub const STAGE: StageSuite = StageSuite {
    number: 1,
    name: "modulo",
    type_name: "ModuloHash",
    contract: Contract {
        constructor: ConstructorKind::Fixed,
        rules: Rules { count_labels: |_, _| 0, rank_nodes: rank_by_remainder, ..Rules::RING },
        ..Contract::RING
    },
    list_checks,
    diagnose,
    placement: PlacementAnalysis {
        list_variants: diagnose::list_hash_variants,
        classify_shape,
        prefix_collisions: |_| {},
    },
    draw_derivation,
    measure_lesson,
    ..StageSuite::RING
};

fn rank_by_remainder<'a>(ring: &'a Ring, key: &str, _count: usize) -> Vec<&'a str> {
    Vec::from_iter(compute_index(ring, key).map(|index| ring.names()[index].as_str()))
}

fn compute_index(ring: &Ring, key: &str) -> Option<usize> {
    let member_count = ring.names().len();
    (member_count > 0)
        .then(|| ring.hash_key(key).get_remainder(ring.rules().key_hash.width, member_count))
}

fn list_checks() -> Vec<CheckSpec> {
    let mut checks = vec![
        CheckSpec::new(
            "position",
            "position is the first four bytes of the MD5, big-endian",
            &[test_simple_labels, test_edge_case_labels],
        ),
        CheckSpec::new(
            "remainder",
            "a key's owner is the member at index position % n",
            &[test_sorted_members],
        ),
        CheckSpec::new(
            "member-order",
            "members are indexed in lexicographic order",
            &[test_ordinary_keys, test_collation],
        )
        .with_targets(&[JoinOrder]),
        checks::create_empty_ring_check(),
    ];
    checks.extend(checks::list_member_checks());
    checks.push(checks::create_random_check(&[random::test_random_sequences]));
    checks.push(checks::create_many_nodes_check(&[size::test_many_nodes, size::test_many_keys]));
    checks
}

fn test_simple_labels(builder: &mut SequenceBuilder) {
    builder
        .push_call(Call::Position("a".to_owned()))
        .assert_response(Response::Number(0x0cc1_75b9));
    for number in 0..40 {
        builder.push_call(Call::Position(create_key(number)));
    }
}

fn test_edge_case_labels(builder: &mut SequenceBuilder) {
    let long_label = "long-".repeat(200);
    for label in EDGE_CASE_KEYS.into_iter().chain([&long_label, KEY_AT_ZERO, KEY_AT_MAX]) {
        builder.push_call(Call::Position(label.to_owned()));
    }
}

/// An order that ignores case or punctuation, or that compares numbers or lengths, differs here.
fn test_collation(builder: &mut SequenceBuilder) {
    let names = ["b", "a_c", "10", "ab", "_z", "C", "a-d", "9", "a"];
    builder.build_ring(&names, None).sample_keys(30).build_empty_ring(None);
    names.iter().for_each(|node| _ = builder.add_node(node));
    builder.sample_keys(30);
}

fn test_sorted_members(builder: &mut SequenceBuilder) {
    for count in 1..=6 {
        builder.build_ring(&LETTERS[..count], None).sample_keys(16);
    }
    // This key's position is negative as an `i32`.
    builder.build_ring(&LETTERS[..7], None).look_up("k3").assert_owner("e");
    builder.look_up(KEY_AT_ZERO).look_up(KEY_AT_MAX);
}

fn diagnose(example: &Counterexample) -> Diagnosis {
    let Call::Position(label) = example.call() else { return diagnose_owner(example) };
    let invalid_result = example.actual().as_invalid_result();
    if !example.actual().has_returned() && invalid_result.is_none() {
        return Ok(None);
    }
    let mut experiment = example.start_experiment();
    test_simple_labels(&mut experiment);
    let probe = example.run_probe(&experiment)?;
    if probe.is_correct() {
        let mangled =
            [label.trim(), &label.to_lowercase(), label.split('#').next().unwrap_or_default()];
        let positions =
            mangled.map(|label| Response::Number(probe.ring.hash_key(label).to_u32().into()));
        return Ok(positions
            .iter()
            .any(|position| example.actual() == position)
            .then_some(NameMangled));
    }
    if probe.is_hash_unstable()? {
        return Ok(Some(UnstableHash));
    }
    if let Some(text) = invalid_result {
        // Python and JavaScript can return the whole digest, which no response can hold.
        let digest = text.split(['n', ';']).next().and_then(|digits| digits.parse::<u128>().ok());
        let prefix = digest.map(|digest| Response::Number((digest >> 96) as u64));
        return Ok((prefix.as_ref() == Some(example.expected())).then_some(HashWidth));
    }
    let variants = diagnose::list_hash_variants(example.oracle.rules());
    let variant = variants.iter().find(|variant| probe.matches_rules(variant.rules));
    let other = || if is_derived_from_digest(&probe) { HashWidth } else { WrongHash };
    Ok(Some(variant.map_or_else(other, |variant| variant.mistake)))
}

fn diagnose_owner(example: &Counterexample) -> Diagnosis {
    let cause = diagnose::diagnose_ring(example)?;
    if cause.is_none() && !example.list_removed_nodes().is_empty() {
        // A removal that reorders the members, as `swap_remove` does.
        let mut experiment = example.start_experiment();
        let probe =
            example.probe_ordinary_keys(experiment.build_ring(&LETTERS, None).remove_node("a"))?;
        return Ok((!probe.is_correct() && probe.is_permuted()).then_some(JoinOrder));
    }
    if cause != Some(NameMangled) {
        return Ok(cause);
    }
    // Names that are intact but in another order, such as a locale's, are not mangled.
    let names = example.ring.names();
    let probe = example.probe_ordinary_keys(example.start_experiment().build_ring(names, None))?;
    let is_returned =
        |name| probe.lookups.iter().any(|lookup| lookup.actual.as_ref() == Some(name));
    Ok(cause.filter(|_| probe.is_correct() || !names.iter().all(is_returned)))
}

/// Returns true if each position is a part of the correct one, or a mix of the digest's words.
fn is_derived_from_digest(probe: &ProbeResults) -> bool {
    let derivations: [fn([u32; 4]) -> u32; 6] = [
        |words| words[0] >> 8,
        |words| words[0] >> 16,
        |words| words[0] >> 24,
        |words| words[0] & (u32::MAX >> 1),
        |words| words[0] >> 1,
        |words| words[0] ^ words[1] ^ words[2] ^ words[3],
    ];
    derivations.iter().any(|derive| {
        probe.lookups.iter().zip(probe.iter_steps()).all(|(lookup, (_, actual))| {
            let words = [0, 4, 8, 12]
                .map(|start| Hash { start, ..Hash::MD5 }.get_position(&lookup.key).to_u32());
            *actual == Response::Number(derive(words).into())
        })
    })
}

fn classify_shape(probe: &ProbeResults) -> Diagnosis {
    if probe.is_permuted() {
        // The index is correct, and the members are in another order.
        let sorted = SequenceBuilder::new(probe.oracle)
            .build_ring(probe.ring.names(), None)
            .sample_keys(20)
            .to_sequence();
        if probe.session.find_mismatch(&sorted)?.is_none() {
            return Ok(Some(JoinOrder));
        }
    }
    if probe.is_hash_unstable()? {
        return Ok(Some(UnstableHash));
    }
    let member_count = probe.ring.names().len();
    let is_scattered = probe.count_actual_arcs() * 2 > probe.lookups.len();
    let uses_position = (member_count - 1..=member_count + 1)
        .any(|divisor| probe.is_function_of_remainder(4, divisor));
    Ok((probe.get_error_rate() > 0.7 && is_scattered && !uses_position).then_some(WrongHash))
}

fn draw_derivation(example: &Counterexample) -> Vec<String> {
    let ring = &example.ring;
    let Some(key) = example.call().key() else { return Vec::new() };
    let Some(index) = compute_index(ring, key).filter(|_| ring.names().len() <= 12) else {
        return Vec::new();
    };
    let (position, names) = (ring.hash_key(key).to_u32(), ring.names());
    vec![
        format!("position({key:?}) = {position:#010x} = {position}"),
        format!("index = {position} % {} = {index}", names.len()),
        format!("members = {names:?}, so the owner is {:?}", names[index]),
    ]
}

fn measure_lesson(oracle: &Oracle, session: &Session) -> io::Result<Vec<String>> {
    let [before, after] = lesson::measure_join(oracle, session)?;
    let moved = lesson::compute_moved_percent(&before, &after);
    Ok(lesson::format_lesson(
        "Your code placed 1,000 keys on three nodes. Then a fourth joined:",
        vec![lesson::draw_bar("remapped", moved), lesson::draw_bar("minimum", 25.0)],
        "Each remapped key is a cache miss, so most of the cache is invalidated at once. Consistent hashing remaps only the new node's share, 1/(n+1).",
    ))
}
