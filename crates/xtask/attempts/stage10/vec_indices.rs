// expect: pass
// Sorted Vec of (point, server index).
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn digests(weight: u32, total: u32, n: usize) -> usize {
    (weight as f32 / total as f32 * 160.0 / 4.0 * n as f32).floor() as usize
}

pub struct Ketama { names: Vec<String>, points: Vec<(u32, usize)> }

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let total: u32 = servers.iter().map(|s| s.1).sum();
        let mut points = Vec::new();
        for (index, &(name, weight)) in servers.iter().enumerate() {
            for i in 0..digests(weight, total, servers.len()) {
                let digest = Md5::digest(format!("{name}-{i}"));
                for word in digest.chunks(4) {
                    points.push((u32::from_le_bytes(word.try_into().unwrap()), index));
                }
            }
        }
        points.sort_unstable();
        Self { names: servers.iter().map(|s| s.0.to_string()).collect(), points }
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let at = position(key);
        let i = self.points.partition_point(|p| p.0 < at);
        let point = self.points.get(i).or(self.points.first())?;
        Some(&self.names[point.1])
    }
}
