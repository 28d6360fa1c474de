//! Cached, incremental builds, keyed by the content of every file that rustc read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use course::StageSpec;
use serde::{Deserialize, Serialize};

use crate::cache::{CacheEntry, remove_directory};
use crate::compile::{Attempt, Build, Compilation, INCREMENTAL_DIRECTORY, Program};
use crate::sources::{FileStamp, Sources, compute_key};
use crate::supervisor::{Aborted, Limits};
use crate::toolchain::{Toolchain, read_json};

/// Each build takes a few megabytes.
const MAX_CACHED_BUILDS: usize = 32;
/// How often a build restarts because a source file changed during it.
const MAX_RESTARTS: usize = 20;
const RECORD_FILE: &str = "build.json";

/// The last build in a cache entry.
#[derive(Default, Serialize, Deserialize)]
struct BuildRecord {
    sources: Sources,
    warnings: String,
    /// `None` if the build cannot be reused.
    executable: Option<FileStamp>,
}

impl Toolchain {
    /// Compiles `attempt`, or reuses its last build if no source file has changed.
    pub fn compile(&self, attempt: &Attempt, limits: &Limits) -> Result<Compilation> {
        let key = (attempt.get_root_path()?, &attempt.root_file, attempt.colour);
        let entry = self.open_build_entry(attempt.stage, &key)?;
        self.compile_cached(attempt, entry, limits)
    }

    /// Compiles the crate whose `src` directory holds `files`, given as (relative path, content).
    pub fn compile_files(
        &self,
        stage: &StageSpec,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Compilation> {
        let files: Vec<_> = files.into_iter().collect();
        let files: Vec<_> =
            files.iter().map(|(path, data)| (path.as_ref(), data.as_ref())).collect();
        let entry = self.open_build_entry(stage, &files)?;
        for (path, content) in files {
            let path = entry.directory.join("src").join(path);
            fs::create_dir_all(path.parent().expect("a file has a parent directory"))?;
            fs::write(path, content)?;
        }
        let working_directory = entry.directory.clone();
        let attempt = Attempt { working_directory, ..Attempt::new(stage, "src/lib.rs") };
        self.compile_cached(&attempt, entry, &Limits::default())
    }

    fn open_build_entry(
        &self,
        stage: &StageSpec,
        key: &impl std::fmt::Debug,
    ) -> Result<CacheEntry> {
        let key = compute_key(&(stage.format_adapter(), &stage.crates, key));
        let cache = self.cache_entry.directory.join("builds");
        CacheEntry::open_exclusive(&cache, &key, MAX_CACHED_BUILDS)
    }

    fn compile_cached(
        &self,
        attempt: &Attempt,
        entry: CacheEntry,
        limits: &Limits,
    ) -> Result<Compilation> {
        let directory = &entry.directory;
        let record: BuildRecord = read_json(&directory.join(RECORD_FILE)).unwrap_or_default();
        let mut compilation = match record.executable.filter(FileStamp::is_current) {
            Some(executable) if record.sources.is_current() => Compilation {
                result: Ok(Program {
                    executable: executable.path,
                    cache_entry: None,
                    script: None,
                }),
                warnings: record.warnings,
                sources: record.sources,
            },
            _ => {
                let rebuild = || self.rebuild(attempt, &entry, &record.sources, limits);
                match rebuild() {
                    // A corrupt incremental cache can crash rustc, so retry without it.
                    Err(error) if !error.is::<Aborted>() => {
                        remove_directory(&directory.join(INCREMENTAL_DIRECTORY))?;
                        rebuild()?
                    }
                    result => result?,
                }
            }
        };
        if let Ok(program) = &mut compilation.result {
            program.cache_entry = Some(entry);
        }
        Ok(compilation)
    }

    fn rebuild(
        &self,
        attempt: &Attempt,
        entry: &CacheEntry,
        previous_sources: &Sources,
        limits: &Limits,
    ) -> Result<Compilation> {
        let mut paths: Vec<PathBuf> = previous_sources.paths().cloned().collect();
        paths.push(attempt.get_root_path()?);
        let directory = &entry.directory;
        // The path is constant, because rustc reuses little after it changes.
        let output_directory = &directory.join("output");
        let build = Build {
            toolchain: self,
            attempt,
            output_directory,
            cache_entry: Some(entry),
            limits,
            sandbox: &|_, rustc| rustc,
        };
        for _ in 0..MAX_RESTARTS {
            // This also removes the object files of a cancelled build.
            remove_directory(output_directory)
                .and_then(|()| fs::create_dir(output_directory))
                .with_context(|| format!("failed to write to {}", directory.display()))?;
            // rustc reports which files it read but not their content. That is known only for a
            // file that was read before rustc started and was not modified until it exited.
            let stamps: Vec<FileStamp> = paths.iter().map(|path| FileStamp::read(path)).collect();
            let snapshot = Sources::read(paths.clone());
            let library = build.compile_library()?;
            let dep_info = build.read_dep_info()?;
            let is_reusable = dep_info.as_ref().is_some_and(|info| !info.reads_environment);
            paths = dep_info.map_or(paths, |info| info.files);
            let is_unmodified = stamps.iter().all(FileStamp::is_current) && snapshot.is_current();
            let Some(sources) = snapshot.select(&paths).filter(|_| is_unmodified) else { continue };

            let (result, warnings) = match library {
                Ok(warnings) => (build.compile_worker()?, warnings),
                Err(error) => (Err(error), String::new()),
            };
            let program = result.as_ref().ok().filter(|_| is_reusable);
            let executable = program.map(|program| FileStamp::read(&program.executable));
            let record = BuildRecord { sources, warnings, executable };
            // A path that is not UTF-8 has no JSON form, and its build is not reused.
            fs::write(
                directory.join(RECORD_FILE),
                serde_json::to_vec(&record).unwrap_or_default(),
            )?;
            return Ok(Compilation { result, warnings: record.warnings, sources: record.sources });
        }
        bail!("{} changed during each of {MAX_RESTARTS} builds", attempt.root_file.display())
    }
}
