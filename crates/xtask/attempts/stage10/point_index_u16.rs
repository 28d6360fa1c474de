// expect: fail
// The search result is kept in a u16, so lookups are wrong on rings of more than 65,535 points.

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct Ketama {
    names: Vec<String>,
    points: Vec<(u32, usize)>,
}

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let total: u32 = servers.iter().map(|server| server.1).sum();
        let mut points = Vec::new();
        for (index, &(name, weight)) in servers.iter().enumerate() {
            let digest_count = (weight as f32 / total as f32 * 160.0 / 4.0 * servers.len() as f32)
                .floor() as usize;
            for i in 0..digest_count {
                let digest: [u8; 16] = Md5::digest(format!("{name}-{i}")).into();
                for word in digest.chunks_exact(4) {
                    points.push((u32::from_le_bytes(word.try_into().unwrap()), index));
                }
            }
        }
        points.sort_unstable();
        Self {
            names: servers.iter().map(|server| server.0.to_string()).collect(),
            points,
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let hash = position(key);
        let index = self.points.partition_point(|point| point.0 < hash) as u16;
        let point = self
            .points
            .get(usize::from(index))
            .or(self.points.first())?;
        Some(&self.names[point.1])
    }
}
