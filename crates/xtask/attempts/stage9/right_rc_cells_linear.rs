// expect: pass
// Points share their node through Rc with a Cell load; a linear scan, a full rebuild on each change, and a debug print.
use std::cell::Cell;
use std::rc::Rc;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

struct Server {
    name: String,
    load: Cell<usize>,
}

pub struct BoundedHash {
    percent: u32,
    servers: Vec<Rc<Server>>,
    ring: Vec<(u32, Rc<Server>)>,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut this = BoundedHash {
            percent,
            servers: Vec::new(),
            ring: Vec::new(),
        };
        for node in nodes {
            this.enrol(node);
        }
        this.rebuild();
        this
    }

    fn server(&self, name: &str) -> Option<&Rc<Server>> {
        self.servers.iter().find(|s| s.name == name)
    }

    fn enrol(&mut self, name: &str) {
        if self.server(name).is_none() {
            self.servers.push(Rc::new(Server {
                name: name.to_string(),
                load: Cell::new(0),
            }));
        }
    }

    fn rebuild(&mut self) {
        self.ring.clear();
        for server in &self.servers {
            for i in 0..150 {
                self.ring.push((
                    position(&format!("{}#{}", server.name, i)),
                    Rc::clone(server),
                ));
            }
        }
        self.ring
            .sort_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.name.cmp(&b.1.name)));
        println!("rebuilt: {} points", self.ring.len());
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.ring.is_empty() {
            return None;
        }
        let mut requests = 1u64;
        for server in &self.servers {
            requests += server.load.get() as u64;
        }
        let (top, bottom) = (
            requests * u64::from(self.percent),
            100 * self.servers.len() as u64,
        );
        let capacity = top / bottom + u64::from(top % bottom != 0);
        let at = position(key);
        let mut i = 0;
        while i < self.ring.len() && self.ring[i].0 < at {
            i += 1;
        }
        loop {
            if i == self.ring.len() {
                i = 0;
            }
            let server = &self.ring[i].1;
            if (server.load.get() as u64) < capacity {
                server.load.set(server.load.get() + 1);
                return Some(server.name.clone());
            }
            i += 1;
        }
    }

    pub fn release(&mut self, node: &str) {
        if let Some(s) = self.server(node) {
            s.load.set(s.load.get().saturating_sub(1));
        }
    }

    pub fn load(&self, node: &str) -> usize {
        self.server(node).map_or(0, |s| s.load.get())
    }

    pub fn add_node(&mut self, node: &str) {
        self.enrol(node);
        self.rebuild();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.servers.retain(|s| s.name != node);
        self.rebuild();
    }
}
