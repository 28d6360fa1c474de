//! Random sequences of changes and lookups, on two rings at once.

use judge::{ConstructorKind, create_key};

use crate::builder::SequenceBuilder;

const SEQUENCE_COUNT: usize = 5;
const SEQUENCE_LENGTH: usize = 38;

/// Few enough to repeat often. One name contains another, and two collide.
const NODES: &[&str] = &["a", "b", "c", "d", "node1", "node11", "n139499", "n34558"];

/// The random arguments of one operation.
pub struct RandomOperation {
    pub node: &'static str,
    pub key: String,
    /// From 0 to 5.
    pub number: usize,
    /// From 1 to 4, or 0 throughout the last sequence.
    virtual_nodes: usize,
}

/// Appends one kind of operation.
pub type Action = fn(&mut SequenceBuilder, &RandomOperation);

const COMMON_ACTIONS: [Action; 4] = [
    |builder, operation| _ = builder.add_node(operation.node),
    |builder, operation| _ = builder.add_node(operation.node).look_up(&operation.key),
    |builder, operation| _ = builder.remove_node(operation.node),
    |builder, operation| _ = builder.look_up(&operation.key).sample_keys(operation.number * 2),
];

pub fn test_random_sequences(builder: &mut SequenceBuilder) {
    mix_in_actions(builder, &[]);
}

/// Appends sequences of the common actions and `extra_actions`.
pub fn mix_in_actions(builder: &mut SequenceBuilder, extra_actions: &[Action]) {
    let construct: Action = |builder, operation| {
        _ = builder.build_ring(&NODES[..operation.number], operation.virtual_nodes)
    };
    generate_sequences(builder, construct, &[&COMMON_ACTIONS, extra_actions].concat());
}

/// Appends sequences of `actions`, on rings that `construct` builds.
pub fn generate_sequences(builder: &mut SequenceBuilder, construct: Action, actions: &[Action]) {
    let mut rng = fastrand::Rng::with_seed(builder.oracle.seed);
    // `u32` makes a seed's values the same on 32-bit and 64-bit platforms.
    let mut pick_below = |limit: usize| rng.u32(..limit as u32) as usize;
    // On a ring with no points, the members change while the points do not.
    let accepts_zero = builder.oracle.contract.constructor == ConstructorKind::Virtual;
    for sequence in 0..SEQUENCE_COUNT + usize::from(accepts_zero) {
        for step in 0..2 + SEQUENCE_LENGTH {
            let operation = RandomOperation {
                node: NODES[pick_below(NODES.len())],
                key: create_key(pick_below(12)),
                number: pick_below(6),
                virtual_nodes: if sequence < SEQUENCE_COUNT { 1 + pick_below(4) } else { 0 },
            };
            // Three quarters of the operations go to ring 0, so that its history is long.
            let (ring, action) = if step < 2 {
                (step, construct)
            } else {
                (pick_below(4) / 3, actions[pick_below(actions.len())])
            };
            action(builder.select_ring(ring), &operation);
        }
    }
    builder.select_ring(0);
}
