// expect: pass
// No shared ring: each server builds its points on first use, and a lookup asks every server for its clockwise distance (this stage has no O(log v) bound).
use std::cell::OnceCell;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

struct Server {
    name: Box<str>,
    digests: usize,
    points: OnceCell<Vec<u32>>,
}

impl Server {
    fn distance(&self, at: u32) -> Option<u32> {
        let points = self.points.get_or_init(|| {
            let bytes: Vec<u8> = (0..self.digests)
                .flat_map(|i| Md5::digest(format!("{}-{i}", self.name)).to_vec())
                .collect();
            let mut points: Vec<u32> = bytes
                .chunks(4)
                .map(|w| w.iter().rfold(0, |sum, &b| sum << 8 | u32::from(b)))
                .collect();
            points.sort_unstable();
            points
        });
        let (Ok(i) | Err(i)) = points.binary_search(&at);
        points.get(i).or(points.first()).map(|p| p.wrapping_sub(at))
    }
}

pub struct Ketama {
    servers: Vec<Server>,
}

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        // Whole numbers below 2^24, so this sum is exact.
        let total: f32 = servers.iter().map(|s| s.1 as f32).sum();
        let n = servers.len() as f32;
        let make = |&(name, weight): &(&str, u32)| Server {
            name: name.into(),
            digests: (weight as f32 / total * 160.0 / 4.0 * n) as usize,
            points: OnceCell::new(),
        };
        Self {
            servers: servers.iter().map(make).collect(),
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let at = position(key);
        self.servers
            .iter()
            .filter_map(|s| Some((s.distance(at)?, &*s.name)))
            .min()
            .map(|best| best.1)
    }
}
