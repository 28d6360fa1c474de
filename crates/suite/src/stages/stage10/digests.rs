//! The number of digests that twemproxy computes for a server.

use model::Ring;

pub fn count_digests(ring: &Ring, weight: u32) -> usize {
    let total_weight: u32 = ring.weights().values().sum();
    (weight as f32 / total_weight as f32 * 160.0 / 4.0 * ring.weights().len() as f32) as usize
}
