// expect: pass
// No locks: a thread owns the ring and answers messages in order. Positions are hex strings and the error is a String.
use std::sync::mpsc::{Sender, channel};

mod actor {
    use sha1::{Digest, Sha1};
    use std::collections::BTreeMap;
    use std::ops::Bound::{Excluded, Unbounded};
    use std::sync::mpsc::{Receiver, Sender};

    pub enum Request {
        Get(String),
        Add(String),
        Remove(String),
    }
    pub type Message = (Request, Sender<Option<String>>);

    fn position(label: &str) -> String {
        let digest: [u8; 20] = Sha1::digest(label.as_bytes()).into();
        digest.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn run(vnodes: usize, inbox: Receiver<Message>) {
        let mut ring = BTreeMap::<String, String>::new();
        for (request, reply) in inbox {
            let mut answer = None;
            match request {
                Request::Get(key) => {
                    let later = ring.range((Excluded(position(&key)), Unbounded));
                    answer = later.chain(&ring).next().map(|p| p.1.clone());
                }
                Request::Add(node) => ring
                    .extend((0..vnodes).map(|i| (position(&format!("{node}#{i}")), node.clone()))),
                Request::Remove(node) => ring.retain(|_, owner| *owner != node),
            }
            let _ = reply.send(answer);
        }
    }
}

use actor::Request;

pub struct ConsistentHashRing {
    outbox: Sender<actor::Message>,
}

impl ConsistentHashRing {
    pub fn new() -> Self {
        Self::with_virtual_nodes(100).unwrap()
    }

    pub fn with_virtual_nodes(virtual_nodes: usize) -> Result<Self, String> {
        if virtual_nodes == 0 {
            return Err("need at least one virtual node".into());
        }
        let (outbox, inbox) = channel();
        // The thread ends when the ring, and so the only sender, is dropped.
        std::thread::spawn(move || actor::run(virtual_nodes, inbox));
        Ok(Self { outbox })
    }

    fn call(&self, request: Request) -> Option<String> {
        let (reply, answer) = channel();
        self.outbox.send((request, reply)).unwrap();
        answer.recv().unwrap()
    }

    pub fn get_node(&self, key: &str) -> Option<String> {
        self.call(Request::Get(key.into()))
    }

    pub fn add_node(&self, node: &str) {
        self.call(Request::Add(node.into()));
    }

    pub fn remove_node(&self, node: &str) {
        self.call(Request::Remove(node.into()));
    }
}

impl Default for ConsistentHashRing {
    fn default() -> Self {
        Self::new()
    }
}
