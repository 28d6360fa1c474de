//! A set of members, the rules that place them, and the resulting points.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::sync::{Arc, OnceLock};

use crate::hash::{Hash, Position};
use crate::label::LabelFormat;

/// The parameters in which placement algorithms differ.
#[derive(Clone, Copy)]
pub struct Rules {
    pub key_hash: Hash,
    pub point_hash: Hash,
    pub label_format: LabelFormat,
    /// The index in a node's first label.
    pub first_index: usize,
    /// The default number of virtual nodes.
    pub virtual_nodes: usize,
    /// Returns the number of labels of a member with this weight.
    pub count_labels: fn(&Ring, u32) -> usize,
    /// The number of consecutive words of each label's digest that become points.
    pub points_per_label: usize,
    /// Whether a key that is exactly on a point belongs to the next point.
    pub strictly_after: bool,
    /// Returns up to this many nodes for a key, in order of preference.
    pub rank_nodes: for<'a> fn(&'a Ring, &str, usize) -> Vec<&'a str>,
}

impl Rules {
    /// A ring with virtual nodes. Every stage's rules are a variation of these.
    pub const RING: Rules = Rules {
        key_hash: Hash::MD5,
        point_hash: Hash::MD5,
        label_format: LabelFormat::NodeFirst("#"),
        first_index: 0,
        virtual_nodes: 150,
        count_labels: |ring, weight| weight as usize * ring.rules.virtual_nodes,
        points_per_label: 1,
        strictly_after: false,
        rank_nodes: Ring::rank_successor,
    };

    pub const fn with_hash(self, hash: Hash) -> Rules {
        Rules { key_hash: hash, point_hash: hash, ..self }
    }

    pub fn format_label(&self, node: &str, index: usize) -> String {
        self.label_format.format_label(node, &index.to_string())
    }

    pub fn get_first_position(&self, node: &str) -> Position {
        self.point_hash.get_position(&self.format_label(node, self.first_index))
    }

    /// Returns two node names whose first points collide, by a birthday search.
    /// Returns `None` if positions are wider than 32 bits.
    pub fn find_collision(&self) -> Option<[String; 2]> {
        let mut names = HashMap::new();
        (0..1_000_000).take_while(|_| self.point_hash.width <= 4).find_map(|index| {
            let name = format!("n{index}");
            let earlier = names.insert(self.get_first_position(&name).to_u32(), index)?;
            Some([format!("n{earlier}"), name])
        })
    }
}

/// Points sort by position, then by their node's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub position: Position,
    /// The node's index in lexicographic order.
    pub node: usize,
    /// The index in the point's label.
    pub index: usize,
}

#[derive(Clone)]
pub struct Ring {
    rules: Rules,
    weights: BTreeMap<String, u32>,
    /// Computed on first use after each change of members.
    layout: OnceLock<Arc<Layout>>,
}

struct Layout {
    names: Vec<String>,
    points: Vec<Point>,
}

impl Ring {
    pub fn new(rules: Rules) -> Self {
        Ring { rules, weights: BTreeMap::new(), layout: OnceLock::new() }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn weights(&self) -> &BTreeMap<String, u32> {
        &self.weights
    }

    /// The members, in lexicographic order.
    pub fn names(&self) -> &[String] {
        &self.get_layout().names
    }

    pub fn points(&self) -> &[Point] {
        &self.get_layout().points
    }

    /// The number of points, without computing them.
    pub fn point_count(&self) -> usize {
        let label_counts =
            self.weights.values().map(|&weight| (self.rules.count_labels)(self, weight));
        label_counts.sum::<usize>() * self.rules.points_per_label
    }

    pub fn has_member(&self, node: &str) -> bool {
        self.weights.contains_key(node)
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.has_member(node) {
            self.set_weight(node, 1);
        }
    }

    pub fn set_weight(&mut self, node: &str, weight: u32) {
        self.weights.insert(node.to_owned(), weight);
        self.layout.take();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.weights.remove(node);
        self.layout.take();
    }

    pub fn get_name(&self, point: &Point) -> &str {
        &self.names()[point.node]
    }

    pub fn get_label(&self, point: &Point) -> String {
        self.rules.format_label(self.get_name(point), point.index)
    }

    pub fn get_owner(&self, key: &str) -> Option<&str> {
        self.rank_nodes(key, 1).pop()
    }

    pub fn rank_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        (self.rules.rank_nodes)(self, key, count)
    }

    pub fn hash_key(&self, key: &str) -> Position {
        self.rules.key_hash.get_position(key)
    }

    /// Returns the index of the point that owns `position`, or the point count if it wraps.
    pub fn find_index(&self, position: Position) -> usize {
        self.points().partition_point(|point| {
            point.position < position || (self.rules.strictly_after && point.position == position)
        })
    }

    /// Iterates over every point once, starting with the one that owns `position`.
    pub fn iter_from(&self, position: Position) -> impl DoubleEndedIterator<Item = &Point> {
        let (before, after) = self.points().split_at(self.find_index(position));
        after.iter().chain(before)
    }

    /// Returns true if the ring has points and `key` is past the last one.
    pub fn is_wrapping(&self, key: &str) -> bool {
        !self.points().is_empty() && self.find_index(self.hash_key(key)) == self.points().len()
    }

    pub fn is_on_point(&self, key: &str) -> bool {
        self.points().binary_search_by_key(&self.hash_key(key), |point| point.position).is_ok()
    }

    /// Returns the first two points at the position that owns `key`, if there are several.
    pub fn find_tie_at(&self, key: &str) -> Option<[Point; 2]> {
        let mut points = self.iter_from(self.hash_key(key));
        let pair = [*points.next()?, *points.next()?];
        (pair[0].position == pair[1].position).then_some(pair)
    }

    /// Returns the first two points that share any position.
    pub fn find_tie(&self) -> Option<[Point; 2]> {
        let pair = self.points().windows(2).find(|pair| pair[0].position == pair[1].position)?;
        Some([pair[0], pair[1]])
    }

    /// Ranks one node at most: that of the first point clockwise from `key`.
    pub fn rank_successor(&self, key: &str, count: usize) -> Vec<&str> {
        let point = self.iter_from(self.hash_key(key)).next().filter(|_| count > 0);
        Vec::from_iter(point.map(|point| self.get_name(point)))
    }

    fn get_layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let Rules { first_index, count_labels, label_format, .. } = self.rules;
            let mut points = Vec::with_capacity(self.point_count());
            // The buffers are reused: two allocations per label would cost more than its hash.
            let (mut suffix, mut label) = (String::new(), String::new());
            for (node, (name, &weight)) in self.weights.iter().enumerate() {
                for index in (first_index..).take(count_labels(self, weight)) {
                    suffix.clear();
                    write!(suffix, "{index}").expect("writing to a String cannot fail");
                    label.clear();
                    label.extend(label_format.get_parts(name, &suffix));
                    let positions = self.hash_label(&label);
                    points.extend(positions.map(|position| Point { position, node, index }));
                }
            }
            points.sort_unstable_by_key(|point| point.position.to_u32());
            // The points are almost sorted now, so few whole points are compared.
            points.sort();
            Arc::new(Layout { names: self.weights.keys().cloned().collect(), points })
        })
    }

    fn hash_label(&self, label: &str) -> impl Iterator<Item = Position> {
        let hash = self.rules.point_hash;
        let starts = (hash.start..=hash.digest_length() - hash.width).step_by(hash.width);
        let starts = starts.take(self.rules.points_per_label);
        starts.map(move |start| Hash { start, ..hash }.get_position(label))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_ring(rules: Rules, nodes: &[&str]) -> Ring {
        let mut ring = Ring::new(Rules { virtual_nodes: 1, ..rules });
        nodes.iter().for_each(|node| ring.add_node(node));
        ring
    }

    #[test]
    fn points_are_sorted_and_a_key_past_the_last_wraps() {
        let ring = build_ring(Rules::RING, &["a", "b", "c"]);
        let positions: Vec<_> = ring.points().iter().map(|point| point.position.to_u32()).collect();
        assert_eq!(positions, [0x0dec_7a13, 0x1e59_2305, 0xd83a_a185]);
        assert!(ring.is_wrapping("k3"));
        assert_eq!(ring.get_owner("k3"), Some("c"));
    }

    #[test]
    fn strictly_after_skips_an_exact_match() {
        let strict = Rules { strictly_after: true, ..Rules::RING };
        assert_eq!(build_ring(Rules::RING, &["a", "b", "c"]).get_owner("b#0"), Some("b"));
        assert_eq!(build_ring(strict, &["a", "b", "c"]).get_owner("b#0"), Some("a"));
    }

    #[test]
    fn colliding_points_both_stay_in_lexicographic_order() {
        let rules = Rules { label_format: LabelFormat::NodeFirst(":"), ..Rules::RING };
        let mut names = rules.find_collision().unwrap();
        names.sort();
        let mut ring = build_ring(rules, &[&names[1], &names[0]]);
        assert!(ring.find_tie_at("key").is_some());
        assert_eq!(ring.get_owner("key"), Some(&*names[0]));
        ring.remove_node(&names[0]);
        assert_eq!(ring.get_owner("key"), Some(&*names[1]));
    }
}
