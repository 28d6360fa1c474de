//! A stage's rules with one of them changed, and the mistake that each change is.

use crate::walk;
use judge::MistakeId::{self, ByteOrder, CounterClockwise, HashWidth, PointCount, WrongHash};
use model::{Algorithm, Hash, LabelFormat, Ring, Rules};

#[derive(Clone, Copy)]
pub struct Variant {
    pub mistake: MistakeId,
    pub rules: Rules,
    /// Whether it is frequent enough to search for in combination with others.
    pub is_common: bool,
}

impl Variant {
    pub fn new(mistake: MistakeId, rules: Rules) -> Variant {
        Variant { mistake, rules, is_common: false }
    }
}

/// Marks the first `count` variants as common.
fn mark_common(count: usize, variants: impl Iterator<Item = Variant>) -> Vec<Variant> {
    variants
        .enumerate()
        .map(|(index, variant)| Variant { is_common: index < count, ..variant })
        .collect()
}

pub fn list_ring_variants(rules: Rules) -> Vec<Variant> {
    let reversed =
        Variant::new(CounterClockwise, Rules { rank_nodes: walk::rank_counter_clockwise, ..rules });
    let reversed = mark_common(1, [reversed].into_iter());
    [reversed, list_hash_variants(rules), list_label_variants(rules), list_count_variants(rules)]
        .concat()
}

/// Returns other hashes: for keys and points, for points alone, and for keys alone.
pub fn list_hash_variants(rules: Rules) -> Vec<Variant> {
    let original = rules.key_hash;
    let length = original.digest_length();
    let reverse = |hash: Hash| Hash { little_endian: !hash.little_endian, ..hash };
    let mut hashes = vec![(ByteOrder, reverse(original))];
    for width in [8, 4, 16, length, 1, 2, 3].into_iter().filter(|width| *width <= length) {
        let hash = Hash { width, start: 0, ..original };
        hashes.extend([(HashWidth, hash), (ByteOrder, reverse(hash))]);
    }
    for start in 1..=length - 4 {
        let hash = Hash { start, width: 4, ..original };
        hashes.extend([(HashWidth, hash), (HashWidth, reverse(hash))]);
    }
    let algorithm =
        if original.algorithm == Algorithm::Md5 { Algorithm::Sha1 } else { Algorithm::Md5 };
    hashes.push((WrongHash, Hash { algorithm, start: 0, width: 4, ..original }));
    // The whole `u64`, its high half, and its low half.
    for (start, width) in [(0, 8), (0, 4), (4, 4)] {
        let algorithm = Algorithm::DefaultHasher;
        hashes.push((WrongHash, Hash { algorithm, start, width, little_endian: false }));
    }

    let for_both = hashes.iter().map(|&(id, hash)| Variant::new(id, rules.with_hash(hash)));
    let for_points = Variant::new(ByteOrder, Rules { point_hash: reverse(original), ..rules });
    let for_keys =
        hashes.iter().map(|&(id, key_hash)| Variant::new(id, Rules { key_hash, ..rules }));
    mark_common(3, for_both.chain([for_points]).chain(for_keys))
}

pub fn list_label_variants(rules: Rules) -> Vec<Variant> {
    let separators =
        ["", "-", ":", "_", "#", "/", ".", " ", "|", "@", ",", "+", "::", "##", "# ", " #"];
    let formats = [separators.map(LabelFormat::NodeFirst), separators.map(LabelFormat::NodeLast)];
    let formats = [LabelFormat::NodeOnly].into_iter().chain(formats.into_iter().flatten());
    mark_common(
        6,
        formats.map(|label_format| {
            Variant::new(MistakeId::LabelFormat, Rules { label_format, ..rules })
        }),
    )
}

fn list_count_variants(rules: Rules) -> Vec<Variant> {
    let from_one = Rules { first_index: 1, ..rules };
    if rules.virtual_nodes == 1 {
        // With one point per node, another index is another label.
        return vec![Variant::new(MistakeId::LabelFormat, from_one)];
    }
    if rules.points_per_label > 1 {
        return vec![Variant::new(PointCount, from_one)];
    }
    let counters: [fn(&Ring, u32) -> usize; 7] = [
        |ring, weight| weight as usize * ring.rules().virtual_nodes + 1,
        |ring, weight| (weight as usize * ring.rules().virtual_nodes).saturating_sub(1),
        |ring, weight| weight as usize * ring.rules().virtual_nodes * 2,
        |_, weight| weight as usize,
        |_, weight| weight as usize * 100,
        |_, weight| weight as usize * 150,
        |ring, weight| weight as usize * ring.rules().virtual_nodes.min(100),
    ];
    let counts = counters
        .into_iter()
        .flat_map(|count_labels| [rules, from_one].map(|rules| Rules { count_labels, ..rules }));
    // `classify_ring_shape` finds smaller defaults.
    let defaults =
        [149, 151, 99, 101, 100, 150, 120, 128, 160, 200, 250, 256, 300, 500, 512, 1_000];
    let defaults = defaults.map(|virtual_nodes| Rules { virtual_nodes, ..rules });
    let all = [from_one].into_iter().chain(counts).chain(defaults);
    mark_common(5, all.map(|rules| Variant::new(PointCount, rules)))
}
