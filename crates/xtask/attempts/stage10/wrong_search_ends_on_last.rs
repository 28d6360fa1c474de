// expect: no-wrap
// The search starts with right = len - 1, so a key past every point gets the last. Input: s0 to s1 of weight 1; key "key-1124" returns Some("s0"), not Some("s1").
mod hashkit {
    use md5::{Digest, Md5};

    pub fn ketama_hash(text: &[u8], alignment: usize) -> u32 {
        let r: [u8; 16] = Md5::digest(text).into();
        let o = alignment * 4;
        (r[o + 3] as u32) << 24 | (r[o + 2] as u32) << 16 | (r[o + 1] as u32) << 8 | r[o] as u32
    }
}

struct Continuum {
    value: u32,
    server: String,
}

pub struct Ketama {
    continuum: Vec<Continuum>,
}

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let mut total_weight = 0;
        for server in servers {
            total_weight += server.1;
        }
        let mut continuum = Vec::new();
        for (name, weight) in servers {
            let pct = *weight as f32 / total_weight as f32;
            let share = pct * 160.0 / 4.0 * servers.len() as f32;
            let digests = ((share as f64 + 0.0000000001) as f32).floor() as u32;
            for i in 0..digests {
                let host = format!("{}-{}", name, i);
                for x in 0..4 {
                    continuum.push(Continuum {
                        value: hashkit::ketama_hash(host.as_bytes(), x),
                        server: name.to_string(),
                    });
                }
            }
        }
        continuum.sort_by(|a, b| (a.value, &a.server).cmp(&(b.value, &b.server)));
        eprintln!("{} servers, {} points", servers.len(), continuum.len());
        Ketama { continuum }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.continuum.is_empty() {
            return None;
        }
        let hash = hashkit::ketama_hash(key.as_bytes(), 0);
        let (mut left, mut right) = (0, self.continuum.len() - 1);
        while left < right {
            let middle = left + (right - left) / 2;
            if self.continuum[middle].value < hash {
                left = middle + 1;
            } else {
                right = middle;
            }
        }
        if right == self.continuum.len() {
            right = 0;
        }
        Some(&self.continuum[right].server)
    }
}
