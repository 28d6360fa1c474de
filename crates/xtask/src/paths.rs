//! Locations in the repository.

use std::path::Path;

pub const ATTEMPTS_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/attempts");

pub fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/")
}
