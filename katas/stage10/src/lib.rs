//! Stage 10: ketama.
//!
//! Place every key exactly where the memcached proxy twemproxy does.
//! The rules are in `README.md`. Run `cargo test -p stage10` for a verdict.

use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read little-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    todo!("read the first four bytes of {digest:02x?} as a little-endian number")
}

/// The ring of twemproxy with `distribution: ketama` and `hash: md5`.
pub struct Ketama {
    // Your fields go here.
}

impl Ketama {
    /// A ring of `servers`, each a distinct name and a weight from 1 to 1,000.
    pub fn new(servers: &[(&str, u32)]) -> Self {
        todo!("build the ring of {servers:?}, four points to a digest")
    }

    /// The server that owns `key`, or `None` if there are no servers.
    pub fn get_node(&self, key: &str) -> Option<&str> {
        todo!("find the server of the first point at or after {key:?}")
    }
}
