//! The workspace in the user's cache directory, in which cargo builds what attempts link to.

use std::env;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use course::StageSpec;
use runner::{CacheEntry, Profile, Toolchain};

use super::workspace::WorkspaceBuilder;

/// The number of workspaces that are retained. A version of `kata` has up to two.
const CAPACITY: usize = 4;
/// Held until the process exits, which prevents eviction. The second has the test libraries.
static ENTRIES: [OnceLock<CacheEntry>; 2] = [OnceLock::new(), OnceLock::new()];

/// Returns a toolchain that can compile attempts at `stages`, as `cargo test` would.
pub fn load_toolchain(stages: &[&StageSpec]) -> Result<Toolchain> {
    let workspace = write_workspace(stages.iter().any(|stage| stage.is_testing()))?;
    Toolchain::load_for_stages(&workspace, Profile::Debug, stages)
}

/// Writes the cache workspace, under `KATA_CACHE` if that is set, and returns its root.
pub fn prepare_cache_workspace() -> Result<PathBuf> {
    write_workspace(false)
}

pub fn get_cache_directory() -> Result<PathBuf> {
    env::var_os("KATA_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("hash-ring-kata")))
        .context("the user has no cache directory: set KATA_CACHE to a writable directory")
}

fn write_workspace(has_test_libraries: bool) -> Result<PathBuf> {
    let cache_directory = get_cache_directory()?;
    let mut builder = WorkspaceBuilder::new();
    add_attempt_dependencies(&mut builder, has_test_libraries);
    let files = builder.build();

    // Keyed by content, so that two versions of `kata` never share a workspace.
    let digest = BuildHasherDefault::<DefaultHasher>::new().hash_one(&files);
    let advice = "the cache is not writable: set KATA_CACHE to another directory";
    let workspaces = cache_directory.join("workspaces");
    let entry = CacheEntry::open_shared(&workspaces, &format!("{digest:016x}"), CAPACITY);
    let entry = entry.context(advice)?;
    files.write(&entry.directory).context(advice)?;
    Ok(ENTRIES[usize::from(has_test_libraries)].get_or_init(|| entry).directory.clone())
}

/// Adds a member that depends on each library of a worker program, so that `cargo build -p`
/// can select them.
pub fn add_attempt_dependencies(builder: &mut WorkspaceBuilder, has_test_libraries: bool) {
    let mut libraries = vec!["ring_under_test", "worker"];
    let stages = StageSpec::all().iter().filter(|stage| has_test_libraries || !stage.is_testing());
    libraries.extend(stages.flat_map(|stage| &stage.crates).map(String::as_str));
    builder.add_program("attempt-dependencies", &libraries, "fn main() {}\n");
}
