//! rustc, and the libraries that every attempt is linked with.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, path};

use anyhow::{Context, Result, bail, ensure};
use course::StageSpec;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::cache::{CacheEntry, open_lock_file, remove_directory};
use crate::cargo::{CargoBuild, create_cargo_command};
use crate::sources::{FileStamp, Sources, compute_key};
use crate::supervisor::{Limits, supervise};

/// Both profiles, and the test libraries, of two compilers.
const MAX_CACHED_TOOLCHAINS: usize = 6;
/// The libraries that contain a ring, which only tests may use.
const RING_LIBRARIES: [&str; 2] = ["model", "ring_under_test"];
const INDEX_FILE: &str = "libraries.json";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    /// As `cargo test` builds: unoptimised, with overflow checks and debug assertions.
    Debug,
    Release,
}

pub struct Toolchain {
    rustc: FileStamp,
    profile: Profile,
    library_directory: PathBuf,
    libraries: Vec<LibraryFile>,
    pub(crate) cache_entry: CacheEntry,
}

/// An `.rlib`, an `.rmeta` or a procedural macro.
#[derive(Serialize, Deserialize)]
struct LibraryFile {
    crate_name: String,
    stamp: FileStamp,
}

impl Toolchain {
    /// Loads the libraries of `workspace`, which must have `crates/worker` and `crates/mutants`, for
    /// the rustc of the current directory. They are cached under `workspace/target`, and cargo runs
    /// only if they are missing or were modified.
    pub fn load(workspace: &Path, profile: Profile) -> Result<Toolchain> {
        Toolchain::load_for_stages(workspace, profile, &[])
    }

    /// As [`Toolchain::load`], with the test libraries too if one of `stages` needs them.
    pub fn load_for_stages(
        workspace: &Path,
        profile: Profile,
        stages: &[&StageSpec],
    ) -> Result<Toolchain> {
        let has_test_libraries = stages.iter().any(|stage| stage.is_testing());
        let workspace = path::absolute(workspace)?;
        let (rustc, host) = find_rustc()?;
        let directories = ["crates/worker", "crates/model", "crates/mutants"];
        let source_files = directories.iter().flat_map(|path| WalkDir::new(workspace.join(path)));
        let mut inputs: Vec<PathBuf> =
            source_files.map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
        inputs.extend(["Cargo.toml", "Cargo.lock"].map(|name| workspace.join(name)));
        let key = compute_key(&(&rustc, profile, has_test_libraries, Sources::read(inputs)));
        let cache = workspace.join("target/toolchains");
        let cache_entry = CacheEntry::open_shared(&cache, &key, MAX_CACHED_TOOLCHAINS)?;

        let library_directory = cache_entry.directory.join("libraries");
        let build_lock = open_lock_file(&library_directory)?;
        build_lock.lock()?;
        let index_path = cache_entry.directory.join(INDEX_FILE);
        let libraries = read_json(&index_path).unwrap_or_default();
        let mut toolchain = Toolchain { rustc, profile, library_directory, libraries, cache_entry };
        if !toolchain.is_intact() {
            toolchain.libraries = toolchain
                .build_libraries(&workspace, &host, has_test_libraries)
                .context("failed to build the libraries that attempts are linked with")?;
            fs::write(index_path, serde_json::to_vec(&toolchain.libraries)?)?;
        }
        Ok(toolchain)
    }

    /// Returns false if rustc or a library has changed since loading. Load the toolchain again then.
    pub fn is_intact(&self) -> bool {
        !self.libraries.is_empty()
            && self.rustc.is_current()
            && self.libraries.iter().all(|library| library.stamp.is_current())
    }

    /// Returns the toolchain with its libraries copied to `directory`, for a sandbox that cannot
    /// read the cache. rustc then reads only `directory`, the sysroot and the attempt.
    pub fn copy_libraries_to(mut self, directory: &Path) -> Result<Toolchain> {
        if self.libraries.iter().all(|library| library.crate_name != "proptest") {
            self.libraries.retain(|library| !RING_LIBRARIES.contains(&library.crate_name.as_str()));
        }
        for library in &mut self.libraries {
            library.stamp = copy_into(&library.stamp.path, directory)?;
        }
        self.library_directory = directory.to_owned();
        Ok(self)
    }

    /// The directory that contains the compiler's `bin` and `lib`.
    pub fn sysroot(&self) -> &Path {
        self.rustc.path.ancestors().nth(2).expect("rustc is in the sysroot's bin directory")
    }

    /// Returns a rustc command that writes to `output_directory` and can use `crate_names`.
    pub(crate) fn create_rustc_command(
        &self,
        output_directory: &Path,
        crate_names: &[String],
    ) -> Command {
        let mut rustc = Command::new(&self.rustc.path);
        rustc.args(["--edition=2024", "--error-format=json", "-Cembed-bitcode=no"]);
        rustc.args(["-Cstrip=symbols", "--out-dir"]).arg(output_directory);
        rustc.args((self.profile == Profile::Release).then_some("-Copt-level=3"));
        rustc.arg("-L").arg(format_assignment("dependency", &self.library_directory));
        for LibraryFile { crate_name, stamp } in &self.libraries {
            if crate_names.contains(crate_name) {
                rustc.arg("--extern").arg(format_assignment(crate_name, &stamp.path));
            }
        }
        rustc
    }

    fn build_libraries(
        &self,
        workspace: &Path,
        host: &str,
        has_test_libraries: bool,
    ) -> Result<Vec<LibraryFile>> {
        // A new target directory, because cargo would reuse a stale or corrupt artifact.
        let target_directory = self.cache_entry.directory.join("cargo");
        remove_directory(&target_directory)?;
        let mut cargo = create_cargo_command("build");
        // The mutants depend on the hash crates, so they are built too.
        cargo.args(["--package=hash-ring-kata-worker", "--package=hash-ring-kata-mutants"]);
        if has_test_libraries {
            cargo.args(["--package=insta", "--package=proptest", "--package=rstest"]);
        }
        cargo.args((self.profile == Profile::Release).then_some("--release"));
        cargo.arg("--manifest-path").arg(workspace.join("Cargo.toml"));
        // Attempts are compiled without cargo's configuration, so the libraries must be too.
        cargo.args(["--target", host]).env("CARGO_ENCODED_RUSTFLAGS", "");
        cargo.env("RUSTC", &self.rustc.path);
        cargo.envs(
            ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|key| (key, &target_directory)),
        );
        let build = CargoBuild::run(&mut cargo, &Limits::default())?;
        ensure!(build.errors.is_empty(), "{}", build.errors);

        let mut libraries = Vec::new();
        for artifact in build.artifacts {
            if artifact.target.kind == ["custom-build"] {
                continue;
            }
            // Debug information can be a directory.
            for file in artifact.filenames.iter().filter(|file| file.is_file()) {
                let stamp = copy_into(file, &self.library_directory)?;
                libraries.push(LibraryFile { crate_name: artifact.target.name.clone(), stamp });
            }
        }
        remove_directory(&target_directory)?;
        Ok(libraries)
    }
}

/// Returns the compiler itself, which starts faster than rustup's proxy, and its host tuple.
fn find_rustc() -> Result<(FileStamp, String)> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output =
        supervise(rustc.args(["--print=sysroot", "--print=host-tuple"]), &Limits::default())
            .context("Rust is required: install it from https://rustup.rs")?;
    let [sysroot, host] = output.stdout.lines().collect::<Vec<_>>()[..] else {
        bail!("`rustc --print=sysroot` failed:\n{}", output.stderr.trim_end());
    };
    let path = Path::new(sysroot).join(format!("bin/rustc{EXE_SUFFIX}"));
    Ok((FileStamp::read(&path), host.to_owned()))
}

fn copy_into(file: &Path, directory: &Path) -> Result<FileStamp> {
    let copy = directory.join(file.file_name().expect("a library has a file name"));
    fs::copy(file, &copy)
        .with_context(|| format!("failed to copy {} to {}", file.display(), directory.display()))?;
    Ok(FileStamp::read(&copy))
}

/// Returns `None` if the file is missing or corrupt, which for a cache is a miss.
pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Returns `name=path`.
pub(crate) fn format_assignment(name: &str, path: &Path) -> OsString {
    let mut text = OsString::from(format!("{name}="));
    text.push(path);
    text
}
