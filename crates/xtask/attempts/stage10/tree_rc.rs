// expect: pass
// BTreeMap where the last equal point wins, which the brief leaves open.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct Ketama { ring: BTreeMap<u32, std::rc::Rc<str>> }

impl Ketama {
    pub fn new(servers: &[(&str, u32)]) -> Self {
        let total = servers.iter().map(|s| u64::from(s.1)).sum::<u64>() as f32;
        let n = servers.len() as f32;
        let mut ring = BTreeMap::new();
        for &(name, weight) in servers {
            let shared: std::rc::Rc<str> = name.into();
            let pct = weight as f32 / total;
            let count = (pct * 160.0 / 4.0 * n) as u32;
            for i in 0..count {
                let label = format!("{}-{}", name, i);
                let all = u128::from_le_bytes(Md5::digest(label.as_bytes()).into());
                for k in 0..4 { ring.insert((all >> (32 * k)) as u32, shared.clone()); }
            }
        }
        Ketama { ring }
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.ring.range(position(key)..).chain(&self.ring).next().map(|(_, n)| &**n)
    }
}
