//! The mutants of stage 3's ring. `judge::MUTANTS` describes each under the same id.

use model::{Algorithm, Hash, LabelFormat, Ring, Rules};

/// How a ring differs from the correct one.
#[derive(Clone, Copy)]
pub enum Fault {
    None,
    /// Not a fault: lookups are cached until the members change.
    Cached,
    /// Other rules. The remaining faults depend on a ring's history, so rules cannot express them.
    Rules(fn(Rules) -> Rules),
    HashPerRing,
    DefaultCountOnAdd,
    UnsortedAdd,
    TieByArrival,
    TieRemovesBoth,
    CountsDuplicates,
    KeepsFirstPoint,
    RemovesByPrefix,
    RemovesNeighbour,
    SplitsLabel,
    FoldsCase,
    StaleCache,
}

impl Fault {
    pub fn from_id(id: &str) -> Option<Fault> {
        Some(match id {
            "correct" => Fault::None,
            "correct-cached" => Fault::Cached,
            "hash-per-ring" => Fault::HashPerRing,
            "default-count-on-add" => Fault::DefaultCountOnAdd,
            "unsorted-add" => Fault::UnsortedAdd,
            "tie-by-arrival" => Fault::TieByArrival,
            "tie-removes-both" => Fault::TieRemovesBoth,
            "counts-duplicates" => Fault::CountsDuplicates,
            "keeps-first-point" => Fault::KeepsFirstPoint,
            "removes-by-prefix" => Fault::RemovesByPrefix,
            "removes-neighbour" => Fault::RemovesNeighbour,
            "splits-label" => Fault::SplitsLabel,
            "folds-case" => Fault::FoldsCase,
            "stale-cache" => Fault::StaleCache,
            _ => Fault::Rules(find_rule_change(id)?),
        })
    }
}

fn find_rule_change(id: &str) -> Option<fn(Rules) -> Rules> {
    Some(match id {
        "other-hash" => |rules| match rules.key_hash.algorithm {
            Algorithm::Md5 => rules.with_hash(Hash { algorithm: Algorithm::Sha1, ..Hash::MD5 }),
            _ => rules.with_hash(Hash::MD5),
        },
        "little-endian" => |rules| rules.with_hash(Hash { little_endian: true, ..rules.key_hash }),
        "last-bytes" => |rules| {
            let start = rules.key_hash.digest_length() - 4;
            rules.with_hash(Hash { start, width: 4, ..rules.key_hash })
        },
        "colon-label" => |rules| Rules { label_format: LabelFormat::NodeFirst(":"), ..rules },
        "counts-from-one" => |rules| Rules { first_index: 1, ..rules },
        "smaller-default" => |rules| Rules { virtual_nodes: rules.virtual_nodes * 2 / 3, ..rules },
        "zero-means-one" => {
            |rules| Rules { count_labels: |ring, _| ring.rules().virtual_nodes.max(1), ..rules }
        }
        "exact-match" => |rules| Rules { strictly_after: !rules.strictly_after, ..rules },
        "counter-clockwise" => |rules| Rules { rank_nodes: rank_predecessor, ..rules },
        "modulo" => |rules| Rules {
            rank_nodes: |ring, key, _| {
                let index = ring.hash_key(key).get_remainder(4, ring.points().len().max(1));
                Vec::from_iter(ring.points().get(index).map(|point| ring.get_name(point)))
            },
            ..rules
        },
        "none-past-end" => |rules| Rules {
            rank_nodes: |ring, key, _| {
                ring.rank_successor(key, usize::from(!ring.is_wrapping(key)))
            },
            ..rules
        },
        "stops-at-last" => |rules| Rules {
            rank_nodes: |ring, key, count| match ring.is_wrapping(key) {
                true => rank_predecessor(ring, key, count),
                false => ring.rank_successor(key, count),
            },
            ..rules
        },
        "panics-when-empty" => |rules| Rules {
            rank_nodes: |ring, key, count| {
                assert!(!ring.names().is_empty(), "index out of bounds: the ring is empty");
                ring.rank_successor(key, count)
            },
            ..rules
        },
        "tie-to-larger-name" => |rules| Rules {
            rank_nodes: |ring, key, count| match ring.find_tie_at(key) {
                Some([_, larger]) => vec![ring.get_name(&larger)],
                None => ring.rank_successor(key, count),
            },
            ..rules
        },
        _ => return None,
    })
}

fn rank_predecessor<'a>(ring: &'a Ring, key: &str, _count: usize) -> Vec<&'a str> {
    Vec::from_iter(ring.iter_from(ring.hash_key(key)).next_back().map(|point| ring.get_name(point)))
}
