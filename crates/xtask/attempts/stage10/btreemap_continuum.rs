// expect: pass
// A BTreeMap of Rc<str>; equal points overwrite each other, which this stage leaves open.

use std::collections::BTreeMap;
use std::rc::Rc;

use md5::{Digest, Md5};

fn hash_words(label: &str) -> [u32; 4] {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    let value = u128::from_le_bytes(digest);
    [0, 32, 64, 96].map(|shift| (value >> shift) as u32)
}

fn count_digests(weight: u32, total_weight: u32, server_count: usize) -> u32 {
    let share = weight as f32 / total_weight as f32;
    let point_share = share * 160.0;
    let digest_share = point_share / 4.0;
    (digest_share * server_count as f32) as u32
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
            .range(hash..)
            .next()
            .or_else(|| self.continuum.first_key_value())
            .map(|(_, name)| &**name)
    }
}
