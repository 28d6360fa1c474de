//! The keys that experiments place.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub const MAX_KEYS: usize = 1_000_000;
const MAX_KEY_BYTES: usize = 1_024;
const MAX_MEGABYTES: usize = 64;

/// One or more distinct keys, in input order.
#[derive(Debug, PartialEq)]
pub struct Keys(Vec<String>);

impl Default for Keys {
    fn default() -> Keys {
        Keys((0..100_000).map(|number| format!("user:{number}")).collect())
    }
}

impl Keys {
    /// Reads a file that has one key on each line.
    pub fn read(path: &Path) -> Result<Keys> {
        let read = || {
            let mut bytes = Vec::new();
            // One byte more than the limit is enough to show that a file exceeds it.
            File::open(path)?.take(((MAX_MEGABYTES as u64) << 20) + 1).read_to_end(&mut bytes)?;
            Keys::parse(&bytes)
        };
        read().with_context(|| format!("failed to read keys from {}", path.display()))
    }

    pub fn parse(bytes: &[u8]) -> Result<Keys> {
        ensure!(
            bytes.len() <= MAX_MEGABYTES << 20,
            "the file is larger than {MAX_MEGABYTES} MiB: use a sample of it"
        );
        // UTF-16 can be valid UTF-8, but contains zero bytes.
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.context("the file is not UTF-8 text: save it as plain text, in UTF-8")?;
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let lines = lines.map(str::trim).filter(|line| !line.is_empty());
        let mut keys: Vec<&str> = lines.take(MAX_KEYS + 1).collect();
        ensure!(!keys.is_empty(), "the file has no keys: put one on each line");
        ensure!(keys.len() <= MAX_KEYS, "the file has more than a million keys: use a sample");
        if let Some(key) = keys.iter().find(|key| key.len() > MAX_KEY_BYTES) {
            let start: String = key.chars().take(20).collect();
            bail!(
                "the line that starts {start:?} has more than {MAX_KEY_BYTES} bytes: \
                 put one key on each line"
            );
        }
        let mut seen = HashSet::with_capacity(keys.len());
        keys.retain(|key| seen.insert(*key));
        Ok(Keys(keys.into_iter().map(str::to_owned).collect()))
    }

    pub fn as_slice(&self) -> &[String] {
        &self.0
    }
}
