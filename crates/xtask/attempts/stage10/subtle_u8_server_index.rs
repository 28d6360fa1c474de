// expect: fail
// The server index is a u8, so servers after the 256th hand their keys to the first ones. Input: s0 to s256 of weight 1; key "s185-40" returns Some("s0"), not Some("s256").
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct Ketama {
    names: Vec<String>,
    points: Vec<(u32, u8)>,
}

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let total: u32 = servers.iter().map(|s| s.1).sum();
        let n = servers.len();
        let mut points = Vec::new();
        for (index, &(name, weight)) in servers.iter().enumerate() {
            let digests = (weight as f32 / total as f32 * 160.0 / 4.0 * n as f32).floor() as usize;
            for i in 0..digests {
                let digest: [u8; 16] = Md5::digest(format!("{name}-{i}")).into();
                for word in digest.chunks_exact(4) {
                    points.push((u32::from_le_bytes(word.try_into().unwrap()), index as u8));
                }
            }
        }
        points.sort_by_key(|p| (p.0, servers[p.1 as usize].0));
        Self {
            names: servers.iter().map(|s| s.0.to_string()).collect(),
            points,
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let at = position(key);
        let i = self.points.partition_point(|p| p.0 < at);
        let &(_, index) = self.points.get(i).or(self.points.first())?;
        Some(&self.names[index as usize])
    }
}
