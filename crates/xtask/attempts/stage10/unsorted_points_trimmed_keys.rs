// expect: unsorted name-mangled
// The points of each server are never sorted, and keys are trimmed.

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

struct Server {
    name: String,
    points: Vec<u32>,
}

pub struct Ketama {
    servers: Vec<Server>,
}

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let server_count = servers.len() as f32;
        let total = servers
            .iter()
            .map(|&(_, weight)| u64::from(weight))
            .sum::<u64>() as f32;
        let mut list = vec![];
        for (name, weight) in servers {
            let digest_count = (*weight as f32 / total * 160.0 / 4.0 * server_count).floor() as u32;
            let mut points = vec![];
            for i in 0..digest_count {
                let bytes = Md5::digest(format!("{name}-{i}").as_bytes());
                for word in 0..4 {
                    points.push(
                        (bytes[word * 4 + 3] as u32) << 24
                            | (bytes[word * 4 + 2] as u32) << 16
                            | (bytes[word * 4 + 1] as u32) << 8
                            | bytes[word * 4] as u32,
                    );
                }
            }
            list.push(Server {
                name: name.to_string(),
                points,
            });
        }
        Self { servers: list }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let hash = position(key.trim());
        self.servers
            .iter()
            .filter_map(|server| {
                let index = server.points.partition_point(|&point| point < hash);
                let point = server.points.get(index).or(server.points.first())?;
                Some((point.wrapping_sub(hash), server.name.as_str()))
            })
            .min()
            .map(|(_, name)| name)
    }
}
