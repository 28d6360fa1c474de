// expect: fail
// Ported from Java: orders names by UTF-16 code units. new(["Ａ", "😀"]); get_node("k0") returns "Ａ"; expected "😀".
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

mod table {
    use std::collections::HashSet;

    pub struct Table {
        members: HashSet<String>,
    }

    impl Table {
        pub fn new(nodes: &[&str]) -> Self {
            let mut table = Table {
                members: HashSet::new(),
            };
            for node in nodes {
                table.add_node(node);
            }
            table
        }

        pub fn get_node<'a>(&'a self, key: &str) -> Option<&'a str> {
            let mut names: Vec<&str> = self.members.iter().map(String::as_str).collect();
            match names.len() {
                0 => None,
                n => Some(
                    *names
                        .select_nth_unstable_by(super::position(key) as usize % n, |a, b| {
                            a.encode_utf16().cmp(b.encode_utf16())
                        })
                        .1,
                ),
            }
        }

        pub fn add_node(&mut self, node: &str) {
            self.members.insert(node.to_owned());
        }

        pub fn remove_node(&mut self, node: &str) {
            let was = self.members.remove(node);
            eprintln!("remove {node:?}: was a member = {was}");
        }
    }
}

pub use table::Table as ModuloHash;
