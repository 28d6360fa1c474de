// expect: label-format
// Labels keep the "#" of earlier stages. Input: s0 to s1 of weight 1; key "k0" returns Some("s0"), not Some("s1").
use std::collections::BTreeMap;
use std::sync::Arc;

use md5::{Digest, Md5};

fn words(label: &str) -> [u32; 4] {
    let all = u128::from_le_bytes(Md5::digest(label).into());
    [0, 32, 64, 96].map(|shift| (all >> shift) as u32)
}

pub struct Ketama(BTreeMap<u32, Arc<str>>);

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let total = servers.iter().map(|s| u64::from(s.1)).sum::<u64>() as f32;
        let n = servers.len() as f32;
        let by_name: BTreeMap<&str, u32> = servers.iter().copied().collect();
        let mut ring = BTreeMap::new();
        ring.extend(by_name.into_iter().flat_map(|(name, weight)| {
            let owner: Arc<str> = name.into();
            (0..(weight as f32 / total * 40.0 * n) as u32)
                .flat_map(move |i| words(&format!("{name}#{i}")))
                .map(move |point| (point, owner.clone()))
        }));
        Self(ring)
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.0
            .range(words(key)[0]..)
            .chain(&self.0)
            .next()
            .map(|(_, name)| &**name)
    }
}
