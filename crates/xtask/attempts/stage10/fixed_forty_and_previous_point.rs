// expect: weight-ignored weight-rounding counter-clockwise
// Every server gets 40 digests whatever its weight, and a lookup takes the point at or before the key.

use std::collections::BTreeMap;
use std::rc::Rc;

use md5::{Digest, Md5};

fn hash_words(label: &str) -> [u32; 4] {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    let value = u128::from_le_bytes(digest);
    [0, 32, 64, 96].map(|shift| (value >> shift) as u32)
}

fn count_digests(weight: u32, total_weight: u32, server_count: usize) -> u32 {
    160 / 4
}

pub struct Ketama {
    continuum: BTreeMap<u32, Rc<str>>,
}

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let total_weight = servers.iter().fold(0, |sum, (_, weight)| sum + weight);
        let mut continuum = BTreeMap::new();
        for &(name, weight) in servers {
            let shared: Rc<str> = Rc::from(name);
            for i in 0..count_digests(weight, total_weight, servers.len()) {
                for word in hash_words(&format!("{}-{}", name, i)) {
                    continuum.insert(word, Rc::clone(&shared));
                }
            }
        }
        Ketama { continuum }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let hash = hash_words(key)[0];
        self.continuum
            .range(..=hash)
            .next_back()
            .or_else(|| self.continuum.last_key_value())
            .map(|(_, name)| &**name)
    }
}
