// expect: pass
// A thread-local memo of positions, shared by all instances and harmless.
use md5::{Digest, Md5};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::collections::HashMap;

thread_local!(static MEMO: RefCell<HashMap<String, u32>> = RefCell::default());
fn cached(k: &str) -> u32 { MEMO.with_borrow_mut(|m| *m.entry(k.into()).or_insert_with(|| position(k))) }
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ModuloHash(BTreeSet<Box<str>>);
impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self { Self(nodes.iter().map(|&n| n.into()).collect()) }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = cached(key).checked_rem(self.0.len() as u32)?;
        self.0.iter().nth(index as usize).map(|n| &**n)
    }
    pub fn add_node(&mut self, node: &str) { self.0.insert(node.into()); }
    pub fn remove_node(&mut self, node: &str) { self.0.remove(node); }
}
