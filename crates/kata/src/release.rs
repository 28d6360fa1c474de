//! `kata.lock`: what a release generated in a workspace, which tells its files from edited ones.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use course::FileTree;
use course::store::{self, Versioned};
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

pub const RECORD_PATH: &str = "kata.lock";

/// The releases 0cbd7f8 and 337a5bc wrote no record. These are the digests of the files that their
/// `kata init` wrote in each language, and their root manifests.
const UNRECORDED_DIGESTS: &str = include_str!("../assets/update/digests.txt");
const UNRECORDED_MANIFESTS: [&str; 2] = [
    include_str!("../assets/update/manifest-0cbd7f8.toml"),
    include_str!("../assets/update/manifest-337a5bc.toml"),
];

#[derive(Default, Deserialize, PartialEq, Serialize)]
pub struct ReleaseRecord {
    /// The digest of each generated file, by path.
    files: BTreeMap<String, String>,
    /// The generated root manifest, which is the base of the next update's merge.
    manifest: Option<String>,
}

impl Versioned for ReleaseRecord {}

impl ReleaseRecord {
    pub fn new(generated_files: &FileTree) -> ReleaseRecord {
        let files = generated_files.iter();
        ReleaseRecord {
            files: files.map(|(path, bytes)| (path.into(), compute_file_digest(bytes))).collect(),
            manifest: generated_files.get_text("Cargo.toml").map(str::to_owned),
        }
    }

    /// Returns an empty record if the workspace at `root` has none.
    pub fn load(root: &Path) -> Result<ReleaseRecord> {
        Ok(store::load(&root.join(RECORD_PATH))?.unwrap_or_default())
    }

    pub fn to_json(&self) -> String {
        store::format_json(self).expect("the record has only strings")
    }

    /// Returns true if `contents` are those of an unedited, generated file.
    pub fn is_generated(&self, contents: &[u8]) -> bool {
        let digest = compute_file_digest(contents);
        let recorded = self.files.values().map(String::as_str);
        recorded.chain(UNRECORDED_DIGESTS.split_whitespace()).any(|known| known == digest)
    }

    /// Returns true if `path` was generated with `contents`.
    pub fn has_file(&self, path: &str, contents: &[u8]) -> bool {
        self.files.get(path) == Some(&compute_file_digest(contents))
    }

    /// Returns the root manifests that the workspace may have started with.
    pub fn list_manifests(&self) -> Vec<&str> {
        self.manifest.as_deref().map_or(UNRECORDED_MANIFESTS.into(), |manifest| vec![manifest])
    }
}

/// Ignores carriage returns, which git and editors add on Windows.
pub fn compute_file_digest(contents: &[u8]) -> String {
    let hasher = Md5::new_with_prefix(String::from_utf8_lossy(contents).replace('\r', ""));
    runner::format_digest(hasher)[..16].to_owned()
}

#[test]
fn stored_digests_keep_their_length_and_leading_zeros() {
    assert_eq!(
        runner::format_digest(Md5::new_with_prefix("a")),
        "0cc175b9c0f1b6a831c399e269772661"
    );
    assert_eq!(compute_file_digest(b"a\r"), "0cc175b9c0f1b6a8");
}
