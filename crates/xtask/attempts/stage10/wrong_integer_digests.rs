// expect: weight-rounding
// Counts digests in exact integers. Input: s0 to s24 of weight 1; "key-7" returns s1, not s13.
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
        let total: u32 = servers.iter().map(|s| s.1).sum();
        let n = servers.len();
        let mut points = Vec::new();
        for (index, &(name, weight)) in servers.iter().enumerate() {
            let digests = weight as usize * 40 * n / total as usize;
            for i in 0..digests {
                let digest: [u8; 16] = Md5::digest(format!("{name}-{i}")).into();
                for word in digest.chunks_exact(4) {
                    points.push((u32::from_le_bytes(word.try_into().unwrap()), index));
                }
            }
        }
        points.sort_by_key(|p| (p.0, servers[p.1].0));
        Self {
            names: servers.iter().map(|s| s.0.to_string()).collect(),
            points,
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let at = position(key);
        let i = self.points.partition_point(|p| p.0 < at);
        let &(_, index) = self.points.get(i).or(self.points.first())?;
        Some(&self.names[index])
    }
}
