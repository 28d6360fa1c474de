// expect: fail
// When the owner is full, the walk continues through the members in lexicographic order instead of along the ring.

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

struct Server {
    name: String,
    load: usize,
}

pub struct BoundedHash {
    servers: Vec<Server>,
    ring: Vec<(u32, usize)>,
    percent: u64,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self {
            servers: vec![],
            ring: vec![],
            percent: percent as u64,
        };
        for node in nodes {
            hash.add_node(node);
        }
        hash
    }

    fn find_server(&self, node: &str) -> Option<usize> {
        self.servers.iter().position(|server| server.name == node)
    }

    fn rebuild_ring(&mut self) {
        self.servers.sort_by(|a, b| a.name.cmp(&b.name));
        self.ring.clear();
        for (index, server) in self.servers.iter().enumerate() {
            for i in 0..150 {
                self.ring
                    .push((position(&format!("{}#{}", server.name, i)), index));
            }
        }
        self.ring.sort();
    }

    fn find_available(&self, cursor: usize, capacity: u64) -> usize {
        let mut index = self.ring[cursor % self.ring.len()].1;
        while self.servers[index].load as u64 >= capacity {
            index = (index + 1) % self.servers.len();
        }
        index
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.servers.is_empty() {
            return None;
        }
        let total: u64 = self.servers.iter().map(|server| server.load as u64).sum();
        let divisor = 100 * self.servers.len() as u64;
        let capacity = (self.percent * (total + 1) + divisor - 1) / divisor;
        let hash = position(key);
        let index =
            self.find_available(self.ring.partition_point(|entry| entry.0 < hash), capacity);
        self.servers[index].load += 1;
        Some(self.servers[index].name.clone())
    }

    pub fn release(&mut self, node: &str) {
        if let Some(index) = self.find_server(node) {
            self.servers[index].load = self.servers[index].load.saturating_sub(1);
        }
    }

    pub fn load(&self, node: &str) -> usize {
        self.find_server(node)
            .map_or(0, |index| self.servers[index].load)
    }

    pub fn add_node(&mut self, node: &str) {
        if self.find_server(node).is_none() {
            self.servers.push(Server {
                name: node.to_string(),
                load: 0,
            });
            self.rebuild_ring();
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.servers.retain(|server| server.name != node);
        self.rebuild_ring();
    }
}
