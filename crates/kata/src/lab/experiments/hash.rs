//! Compiles the reference ring with other hashes instead of MD5.

use anyhow::Result;
use judge::pluralize;

use super::common::{BUSIEST, RING, VARIATION, VARIATION_NOTE};
use crate::lab::context::Lab;
use crate::lab::loads::Loads;
use crate::lab::results::{Chart, Column, ExperimentResult, Unit};

/// Expands to the definitions of `position` in each language, from `assets/lab/hashes`.
macro_rules! include_hash {
    ($name:literal) => {
        [
            include_str!(concat!("../../../assets/lab/hashes/", $name, ".rs")),
            include_str!(concat!("../../../assets/lab/hashes/", $name, ".py")),
            include_str!(concat!("../../../assets/lab/hashes/", $name, ".js")),
        ]
    };
}

/// Each hash, and the text that replaces the reference's `position`.
const HASHES: [(&str, Option<[&str; 3]>); 4] = [
    ("sum of bytes", Some(include_hash!("byte_sum"))),
    ("Java's hashCode", Some(include_hash!("times_31"))),
    ("FNV-1a", Some(include_hash!("fnv1a"))),
    ("MD5", None),
];

pub fn run(lab: &Lab, result: &mut ExperimentResult) -> Result<()> {
    let addresses = || (1..=10).map(|host| format!("10.0.0.{host}:11211")).collect();
    let nodes = lab.config.nodes.clone().map_or_else(addresses, |nodes| nodes.0);
    let (keys, virtual_nodes) = (lab.config.keys.as_slice(), lab.config.get_virtual_nodes());

    let title = format!(
        "{} on {} nodes named like {}, with {} per node",
        pluralize(keys.len(), "key"),
        nodes.len(),
        nodes[0],
        pluralize(virtual_nodes, "virtual node")
    );
    let idle = Column("idle", "idle nodes", Unit::Count);
    let mut chart = Chart::new("hashes", title, "hash", &[BUSIEST, VARIATION, idle]);
    for (name, position) in HASHES {
        let position = position.map(|sources| lab.compiler.language.select(sources));
        let mut ring = lab.start_reference(RING, position, result)?;
        ring.build_ring(&nodes, virtual_nodes)?;
        let loads = Loads::from_owners(&ring.get_owners(&nodes, keys)?, nodes.len());
        let idle_count = loads.0.iter().filter(|load| **load == 0.0).count();
        chart.add_row(
            name,
            &[loads.get_peak_to_mean(), loads.get_coefficient_of_variation(), idle_count as f64],
        );
    }
    chart.notes.push(VARIATION_NOTE.to_owned());
    chart.notes.push("This runs on the reference alone: an attempt's hash is fixed.".to_owned());

    let [java, md5] = [1, 3].map(|row| Unit::Ratio.format_value(chart.rows[row].values[0]));
    result.summary = format!(
        "Names and keys differ by only a character or two, so the hash needs a good avalanche \
         effect: the busiest node held {java} the mean with Java's hashCode, and {md5} with MD5."
    );
    result.charts = vec![chart];
    Ok(())
}
