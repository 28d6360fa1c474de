//! Placements that other programs returned, from `vectors/`.

// nanoserde's derives expand to code that triggers this lint.
#![allow(clippy::question_mark)]

use std::collections::BTreeMap;

use nanoserde::DeJson;

use crate::builder::SequenceBuilder;

#[derive(DeJson)]
struct VectorFile {
    cases: Vec<RecordedRing>,
}

#[derive(DeJson)]
struct RecordedRing {
    nodes: Vec<String>,
    virtual_nodes: usize,
    owners: BTreeMap<String, Option<String>>,
}

pub fn test_md5_vectors(builder: &mut SequenceBuilder) {
    super::placement::test_extreme_positions(builder);
    replay_vectors(builder, include_str!("../../vectors/md5-ring.json"));
}

/// Replays each recorded ring that the stage can build.
pub fn replay_vectors(builder: &mut SequenceBuilder, json: &str) {
    for case in VectorFile::deserialize_json(json).expect("the vector file is valid").cases {
        if builder.build_ring(&case.nodes, case.virtual_nodes).get_ring().rules().virtual_nodes
            == case.virtual_nodes
        {
            for (key, owner) in case.owners {
                builder.look_up(&key).assert_response(owner.into());
            }
        }
    }
}
