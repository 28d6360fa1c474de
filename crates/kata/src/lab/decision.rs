//! The conclusion of the `balance` experiment.

use std::fmt;

use judge::{format_thousands, pluralize};
use serde::Serialize;

/// Measurements at the size that meets `target` or, if none does, at the largest size.
#[derive(Serialize)]
pub struct Decision {
    /// The highest acceptable coefficient of variation.
    pub target: f64,
    #[serde(rename = "reached")]
    pub is_reached: bool,
    pub virtual_nodes_per_node: usize,
    pub total_virtual_nodes: usize,
    /// The CV of the configured nodes' exact shares. JSON names are those of the charts.
    #[serde(rename = "spread")]
    pub variation: f64,
    #[serde(rename = "typical")]
    pub typical_variation: f64,
    #[serde(rename = "busiest")]
    pub peak_to_mean: f64,
    pub memory_bytes: u64,
    /// The virtual nodes per node that the formula predicts, if `target` is not reached.
    pub extrapolated_per_node: Option<usize>,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [target, variation, typical] = [self.target, self.variation, self.typical_variation]
            .map(|fraction| format!("{}%", (fraction * 1e4).round() / 100.0));
        let size = pluralize(self.virtual_nodes_per_node, "virtual node");
        if self.is_reached {
            write!(
                f,
                "For a CV of at most {target}, use {size} per node: the first size tried that \
                 meets it both on these nodes ({variation}) and in a typical cluster ({typical})."
            )?;
        } else {
            write!(
                f,
                "A CV of {target} is out of reach. At the lab's limit of {size} per node, it is \
                 {variation} on these nodes and {typical} in a typical cluster."
            )?;
        }
        let bytes = self.memory_bytes as f64;
        write!(
            f,
            " The busiest node then owns {:.2}× the mean, and the ring's {} virtual nodes take {}.",
            self.peak_to_mean,
            format_thousands(self.total_virtual_nodes),
            format_bytes(bytes),
        )?;
        let Some(count) = self.extrapolated_per_node else { return Ok(()) };
        write!(
            f,
            " By 1/√k, not by measurement, the target needs about {} per node and {}. Raise \
             --target-imbalance, or use rendezvous hashing, which has no arcs to balance.",
            format_thousands(count),
            format_bytes(bytes * count as f64 / self.virtual_nodes_per_node as f64),
        )
    }
}

fn format_bytes(bytes: f64) -> String {
    match bytes {
        ..1e3 => format!("{bytes:.0} bytes"),
        ..1e6 => format!("{:.1} kB", bytes / 1e3),
        ..1e9 => format!("{:.1} MB", bytes / 1e6),
        _ => format!("{:.1} GB", bytes / 1e9),
    }
}
