//! Calls that are left out once a mistake is known, so that it hides no other.

use crate::walk;
use judge::{ConstructorKind, Mismatch, MistakeId};
use model::Ring;
use worker::Call;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exemption {
    /// The inputs on which this mistake shows.
    Mistake(MistakeId),
    /// Every call to this function.
    Function(&'static str),
    /// Lookups among names that JavaScript, which compares UTF-16, orders differently.
    Utf16Order,
}

impl Exemption {
    /// Returns the narrowest exemption that covers `mismatch`, whose cause is `mistake`.
    pub fn from_mismatch(mismatch: &Mismatch, mistake: Option<MistakeId>) -> Option<Exemption> {
        use MistakeId::*;
        if let Some(
            id @ (NoWrap | Boundary | EmptyRing | TieOrder | TieLost | JoinOrder | DuplicateMember
            | NameMangled | StaleCache | ReplicaCount | Reweight | DrainedNode | ZeroAccepted
            | Capacity),
        ) = mistake
        {
            return Some(Exemption::Mistake(id));
        }
        // No check means anything without these functions.
        let essential =
            ["position", "successor", "new", "with_virtual_nodes", "get_node", "acquire"];
        let requests = mismatch.setup.iter().chain([&mismatch.request]);
        let mut functions = requests.map(|request| request.call.function_name());
        functions.rfind(|name| !essential.contains(name)).map(Exemption::Function)
    }

    /// Returns true if `call` is exempt. `ring` is its ring before the call, or for a constructor
    /// after it. `has_lookups` is whether there has been a lookup on that ring.
    pub fn covers_call(self, call: &Call, ring: &Ring, has_lookups: bool) -> bool {
        use MistakeId::*;
        let mistake = match self {
            Exemption::Function(name) => return call.function_name() == name,
            Exemption::Utf16Order => {
                let names = ring.names();
                return call.key().is_some()
                    && !names.is_sorted_by_key(|name| Vec::from_iter(name.encode_utf16()));
            }
            Exemption::Mistake(mistake) => mistake,
        };
        let nodes = call.nodes();
        match (mistake, call) {
            (_, Call::Successor(runs, target)) => covers_successor(mistake, runs, *target),
            (NoWrap, Call::GetNodes(key, count)) => is_walk_wrapping(ring, key, *count),
            (NoWrap, Call::LookupRange(count)) => {
                (0..*count).any(|index| ring.is_wrapping(&judge::create_key(index)))
            }
            (NoWrap, _) => call.key().is_some_and(|key| ring.is_wrapping(key)),
            (Boundary, _) => call.key().is_some_and(|key| ring.is_on_point(key)),
            (EmptyRing, Call::Position(_)) => false,
            (EmptyRing, _) => {
                nodes.is_empty() && !call.is_constructor() && ring.get_owner("key").is_none()
            }
            (TieOrder | TieLost, _) if !nodes.is_empty() => {
                let mut ring = ring.clone();
                nodes.iter().for_each(|node| ring.add_node(node));
                ring.find_tie().is_some()
            }
            (JoinOrder, Call::AddNode(node)) => ring.names().last() > Some(node),
            (JoinOrder, _) => !nodes.is_sorted(),
            (DuplicateMember, Call::AddNode(node)) => ring.has_member(node),
            (DuplicateMember, _) => call.is_constructor() && nodes.len() > ring.weights().len(),
            (NameMangled, _) => {
                nodes.iter().any(|node| is_edge_case_text(node))
                    || call
                        .key()
                        .is_some_and(|key| is_edge_case_text(key) && !ring.is_on_point(key))
            }
            (StaleCache, _) => has_lookups && call.is_membership_change(),
            (ReplicaCount, Call::GetNodes(key, count)) => {
                !(1..=ring.rank_nodes(key, usize::MAX).len()).contains(count)
            }
            (Reweight, Call::AddNode(node) | Call::AddWeightedNode(node, _)) => {
                ring.has_member(node)
            }
            (DrainedNode, Call::AddWeightedNode(_, weight)) => *weight == 0,
            (ZeroAccepted, Call::WithVirtualNodes(_, count)) => *count == 0,
            (Capacity, Call::NewWithPercent(_, percent)) => *percent != ConstructorKind::UNBOUNDED,
            _ => false,
        }
    }
}

fn covers_successor(mistake: MistakeId, runs: &[(u32, usize)], target: u32) -> bool {
    let mut runs = runs.iter().filter(|(_, length)| *length > 0);
    match mistake {
        MistakeId::NoWrap => runs.next_back().is_some_and(|(last, _)| *last < target),
        MistakeId::Boundary => runs.any(|(value, _)| *value == target),
        MistakeId::EmptyRing => runs.next().is_none(),
        MistakeId::TieOrder => runs.any(|(_, length)| *length > 1),
        _ => false,
    }
}

/// Returns true if the walk from `key` reaches the end of the ring before `count` nodes.
pub fn is_walk_wrapping(ring: &Ring, key: &str, count: usize) -> bool {
    let remaining = &ring.points()[ring.find_index(ring.hash_key(key))..];
    walk::take_distinct(ring, remaining.iter(), count).len() < count
}

/// Names and keys longer than this test length alone.
pub const MAX_ORDINARY_LENGTH: usize = 30;

/// Returns true if `text` could be changed by trimming, case folding, splitting or truncation.
pub fn is_edge_case_text(text: &str) -> bool {
    let is_ordinary = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    text.is_empty() || text.len() > MAX_ORDINARY_LENGTH || !text.chars().all(is_ordinary)
}
