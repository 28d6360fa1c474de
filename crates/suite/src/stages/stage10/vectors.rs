//! Placements that a real twemproxy returned.

// nanoserde's derives expand to code that triggers this lint.
#![allow(clippy::question_mark)]

use std::collections::BTreeMap;

use nanoserde::DeJson;
use worker::Call;

use crate::builder::SequenceBuilder;

#[derive(DeJson)]
struct VectorFile {
    clusters: Vec<RecordedCluster>,
}

#[derive(DeJson)]
struct RecordedCluster {
    servers: Vec<Server>,
    placements: BTreeMap<String, Option<String>>,
}

#[derive(DeJson)]
struct Server {
    name: String,
    weight: u32,
}

pub fn test_proxy_vectors(builder: &mut SequenceBuilder) {
    let file = VectorFile::deserialize_json(include_str!("../../../vectors/ketama.json"));
    for cluster in file.expect("the vector file is valid").clusters {
        builder.push_call(Call::NewWithWeights(
            cluster.servers.into_iter().map(|server| (server.name, server.weight)).collect(),
        ));
        for (key, server) in cluster.placements {
            builder.look_up(&key).assert_response(server.into());
        }
    }
}
