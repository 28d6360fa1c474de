//! Scenarios on clusters of weighted servers.

use judge::create_node_names;
use worker::Call;

use crate::builder::SequenceBuilder;
use crate::checks::placement;
use crate::checks::random::{self, Action};
use crate::keys::LETTERS;

/// Weights for which exact arithmetic, `f64` or another order of operations yields other counts.
pub const ROUNDING_CASES: [&[u32]; 8] =
    [&[1, 2, 3, 4, 15], &[1; 7], &[9, 5, 6], &[7, 3], &[5, 4, 3], &[11, 44], &[1, 1_000], &[1; 25]];

impl SequenceBuilder<'_> {
    pub fn build_cluster(&mut self, weights: &[u32]) -> &mut Self {
        let names = match weights.len() {
            count @ ..=8 => LETTERS[..count].iter().map(|name| name.to_string()).collect(),
            count => create_node_names(count),
        };
        self.push_call(Call::NewWithWeights(
            names.into_iter().zip(weights.iter().copied()).collect(),
        ))
    }

    /// Looks up the last digest of each server, and the one that it must not have.
    pub fn look_up_last_digests(&mut self) -> &mut Self {
        let ring = self.get_ring();
        for (name, &weight) in ring.weights() {
            let count = (ring.rules().count_labels)(&ring, weight);
            self.look_up(&ring.rules().format_label(name, count.saturating_sub(1)))
                .look_up(&ring.rules().format_label(name, count));
        }
        self.look_up_first_and_last_labels()
    }
}

pub fn test_equal_servers(builder: &mut SequenceBuilder) {
    builder.build_ring(&["c", "a", "b"], None).look_up_first_and_last_labels().sample_keys(60);
    builder
        .build_ring(&["cache-2", "cache-10", "cache-1", "cache-11"], None)
        .look_up_first_and_last_labels()
        .sample_keys(30);
}

pub fn test_exact_matches(builder: &mut SequenceBuilder) {
    builder.build_cluster(&[1; 4]);
    for index in 0..4 {
        builder.look_up(&format!("a-{index}")).look_up(&format!("b-{index}"));
    }
}

pub fn test_prefix_collisions(builder: &mut SequenceBuilder) {
    placement::look_up_pairs(
        builder,
        &[("n88828", "k4740"), ("n123753", "k29579"), ("n59924", "k45780"), ("n137887", "k118348")],
    );
}

pub fn test_weighted_servers(builder: &mut SequenceBuilder) {
    for weights in [&[1, 3][..], &[2, 2, 4], &[1_000, 250, 500, 250], &[300]] {
        builder.build_cluster(weights).sample_keys(50);
    }
}

/// The longest name, with more digests than a `u8` can count or three digits can write.
pub fn test_heavy_server(builder: &mut SequenceBuilder) {
    let name = "s".repeat(60);
    let light = create_node_names(29).into_iter().map(|name| (name, 6));
    builder
        .push_call(Call::NewWithWeights(light.chain([(name.clone(), 1_000)]).collect()))
        .sample_keys(30);
    for index in (100..130).chain(1_000..1_020) {
        builder.look_up(&format!("{name}-{index}"));
    }
}

pub fn test_rounding(builder: &mut SequenceBuilder) {
    for weights in [&[1, 2, 4][..], &[2, 5, 11, 3]].into_iter().chain(ROUNDING_CASES) {
        builder.build_cluster(weights).look_up_last_digests();
    }
}

pub fn test_edge_case_names(builder: &mut SequenceBuilder) {
    let prefix = "s".repeat(59);
    let mut names: Vec<String> = placement::EDGE_CASE_NAMES
        .iter()
        .filter(|name| !name.is_empty())
        .map(|name| name.to_string())
        .collect();
    names.extend([format!("{prefix}1"), format!("{prefix}2")]);
    for names in names.chunks(5) {
        builder.build_ring(names, None).sample_keys(30);
    }
    builder.build_cluster(&[1; 5]);
    for key in placement::EDGE_CASE_KEYS {
        builder.look_up(key);
    }
    for number in 0..4 {
        builder.look_up(&format!("{}{number}", prefix.repeat(4)));
    }
}

pub fn test_random_clusters(builder: &mut SequenceBuilder) {
    let construct: Action = |builder, operation| {
        let get_weight = |index: usize| {
            1 + (operation.key.len()
                + operation.node.len() * index
                + operation.number * index * index) as u32
                % 23
        };
        builder
            .build_cluster(&(0..=operation.number).map(get_weight).collect::<Vec<_>>())
            .look_up_last_digests();
    };
    random::generate_sequences(
        builder,
        construct,
        &[|builder, operation| _ = builder.look_up(&operation.key)],
    );
}
