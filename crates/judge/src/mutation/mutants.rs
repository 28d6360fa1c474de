//! The description of each mutant. `crates/mutants/src/fault.rs` implements them.

use crate::mistake::MistakeId::{self, *};

/// Stage 3's ring with one rule broken.
#[derive(Clone, Copy, Debug)]
pub struct Mutant {
    pub id: &'static str,
    pub mistake: MistakeId,
    /// What the mutant does.
    pub behaviour: &'static str,
    /// The kind of behaviour that is untested if the mutant survives.
    pub untested: &'static str,
    /// An input that catches it.
    pub hint: &'static str,
    /// Whether the four tests that interviewers expect catch it.
    pub is_basic: bool,
}

const EXACT_OWNERS: &str = "which node owns a key, exactly. A ring with another hash is still \
                            consistent with itself, so it satisfies every property";
const SNAPSHOT_HINT: &str = "Snapshot the owners of the keys k0 to k19 on the nodes a, b and c.";
const WRAP: &str = "a key whose position is past the last point";
const WRAP_HINT: &str = "With a, b and c at one virtual node per node, k3 is past the last point.";
const TIES: &str = "a hash collision between two points";
const TIE_HINT: &str = "Build a ring of node-57628 and node-82234 with one virtual node per node, in \
                        both orders. The lexicographically smaller name owns every key.";

impl Mutant {
    pub fn find(id: &str) -> Option<&'static Mutant> {
        MUTANTS.iter().find(|mutant| mutant.id == id)
    }

    /// Returns the name of the check that fails if this mutant survives.
    pub fn format_check_name(&self) -> String {
        format!("detects a mutant that {}", self.behaviour)
    }
}

macro_rules! define_mutants {
    ($($id:literal, $mistake:ident, $is_basic:literal, $behaviour:literal, $untested:expr, $hint:expr;)*) => {
        /// In the order in which survivors are explained.
        pub const MUTANTS: &[Mutant] = &[$(Mutant {
            id: $id,
            mistake: $mistake,
            behaviour: $behaviour,
            untested: $untested,
            hint: $hint,
            is_basic: $is_basic,
        }),*];
    };
}

define_mutants! {
    "panics-when-empty", EmptyRing, true, "panics with no members",
        "a ring with no members", "Look up any key on a ring built from no nodes.";
    "none-past-end", NoWrap, true, "finds no owner past the last point", WRAP, WRAP_HINT;
    "stops-at-last", NoWrap, false, "clamps to the last point", WRAP, WRAP_HINT;
    "exact-match", Boundary, false, "skips an exact match",
        "a key whose position is exactly a point's",
        "A key that equals a label, such as b#0, is exactly on that point.";
    "counter-clockwise", CounterClockwise, false, "searches counter-clockwise",
        "the direction of the search",
        "With a, b and c at one virtual node per node, k0 lies between b's point and a's.";
    "modulo", Modulo, true, "indexes the points by hash % v",
        "which keys are remapped by a membership change",
        "Add a node, and assert that each of 100 keys either stays or moves to that node.";
    "other-hash", WrongHash, false, "uses another hash function", EXACT_OWNERS, SNAPSHOT_HINT;
    "little-endian", ByteOrder, false, "reads the digest little-endian", EXACT_OWNERS, SNAPSHOT_HINT;
    "last-bytes", HashWidth, false, "reads the digest's last four bytes", EXACT_OWNERS, SNAPSHOT_HINT;
    "colon-label", LabelFormat, false, "labels virtual nodes node:i", EXACT_OWNERS, SNAPSHOT_HINT;
    "hash-per-ring", UnstableHash, false, "seeds the hash for each ring",
        "whether two rings with the same members agree",
        "Build two rings of the same nodes, and compare their owners of 100 keys.";
    "counts-from-one", PointCount, false, "numbers virtual nodes from 1",
        "the labels of a node's virtual nodes",
        "With one virtual node per node, the keys a#0, b#0 and c#0 belong to a, b and c.";
    "smaller-default", PointCount, false, "has too few virtual nodes by default",
        "the default number of virtual nodes",
        "Compare a default ring with one of 150 virtual nodes per node, on 100 keys.";
    "zero-means-one", PointCount, false, "treats 0 virtual nodes as 1",
        "the smallest number of virtual nodes", "A ring with 0 virtual nodes owns no key.";
    "default-count-on-add", PointCount, false, "ignores virtual_nodes in add_node",
        "a node that joins a ring with a custom number of virtual nodes",
        "With 3 virtual nodes per node, compare a ring built from a and b with one to which b was added.";
    "unsorted-add", Unsorted, true, "appends points without sorting",
        "lookups after `add_node`",
        "Compare a ring built from a, b and c with one to which c was added, on 100 keys.";
    "stale-cache", StaleCache, true, "caches lookups across add_node",
        "looking up the same key on the same ring, before and after a node joins",
        "Look up b#0 on a ring of a, add b to that ring, and look it up again.";
    "keeps-first-point", StalePoints, true, "leaves one point of a removed node",
        "whether a removed node is entirely gone", "Remove a ring's only node, then look up a key.";
    "counts-duplicates", DuplicateMember, false, "counts a duplicate node twice",
        "adding the same node twice", "Add a twice and remove it once: it must own no key.";
    "removes-neighbour", RemovesTooMuch, false, "removes a member for an unknown node",
        "removing an unknown node",
        "Remove b from a ring of a and c: no key may move.";
    "removes-by-prefix", RemovesTooMuch, false, "removes by name prefix",
        "one name that is a prefix of another",
        "Remove n1 from a ring of n1 and n11: n11 must own every key.";
    "splits-label", NameMangled, false, "truncates a name at its first #",
        "a name that contains the labels' separator", "A ring of a#b returns that whole name.";
    "folds-case", NameMangled, false, "lowercases node names",
        "a name that normalisation would change", "A ring of Node returns Node, with its capital.";
    "tie-to-larger-name", TieOrder, false, "breaks ties by the larger name", TIES, TIE_HINT;
    "tie-by-arrival", TieOrder, false, "breaks ties by insertion order",
        "insertion order, for a hash collision between two points", TIE_HINT;
    "tie-removes-both", TieLost, false, "removes both points of a collision",
        "a removal, for a hash collision between two points",
        "Remove node-57628 from a ring of it and node-82234, with one virtual node per node.";
}
