//! The temporary directories in which attempts are compiled and run.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use course::StageSpec;
use tempfile::TempDir;

use crate::loader::Submission;
use crate::sandbox::SandboxMode;

const MAX_DELETION_TRIES: usize = 100;
const MAX_WRITTEN_FILES: usize = 1_000;
const MAX_WRITTEN_BYTES: u64 = 64 << 20;
#[cfg(target_os = "linux")]
const MIN_FREE_BYTES: u64 = 16 << 20;

/// One attempt's directories, deleted on drop.
pub struct AttemptDirectories {
    _directory: TempDir,
    /// The crate root, relative to `source_directory`.
    pub root_file: PathBuf,
    pub source_directory: PathBuf,
    pub build_directory: PathBuf,
    /// The worker's working directory.
    pub run_directory: PathBuf,
}

impl AttemptDirectories {
    /// Creates a directory in `parent` and writes `submission` to it.
    pub fn new(
        parent: &Path,
        mode: SandboxMode,
        stage: &StageSpec,
        submission: &Submission,
        root_file: &str,
    ) -> io::Result<AttemptDirectories> {
        let directory = TempDir::new_in(parent)?;
        let [source_directory, build_directory, run_directory] =
            ["source", "build", "run"].map(|name| directory.path().join(name));
        // Not `FileTree::write`, which syncs each file to the disk.
        for (path, contents) in submission.files.iter() {
            let path = source_directory.join("submission").join(path);
            fs::create_dir_all(path.parent().expect("a file has a parent directory"))?;
            fs::write(path, contents)?;
        }
        let root_file = PathBuf::from(format!("submission/{root_file}"));
        // A `lib.rs` that was submitted alone may still include the brief as its documentation.
        let package = root_file.ancestors().nth(2).expect("`root_file` is in a directory");
        let brief = source_directory.join(package).join("README.md");
        if !brief.exists() {
            fs::write(brief, stage.get_brief())?;
        }
        for writable_directory in [&build_directory, &run_directory] {
            fs::create_dir(writable_directory)?;
            if let SandboxMode::User(_user_id) = mode {
                #[cfg(unix)]
                std::os::unix::fs::chown(writable_directory, Some(_user_id), Some(_user_id))?;
            }
        }
        let _directory = directory;
        Ok(AttemptDirectories {
            _directory,
            root_file,
            source_directory,
            build_directory,
            run_directory,
        })
    }

    pub fn exceeds_disk_limit(&self) -> bool {
        let files = fs::read_dir(&self.run_directory).into_iter().flatten().flatten();
        let sizes = files.map(|file| file.metadata().map_or(0, |metadata| metadata.len()));
        let sizes = sizes.chain(list_unlinked_file_sizes(&self.run_directory));
        let sizes: Vec<u64> = sizes.take(MAX_WRITTEN_FILES + 1).collect();
        sizes.len() > MAX_WRITTEN_FILES || sizes.iter().sum::<u64>() > MAX_WRITTEN_BYTES
    }

    /// Returns an error if the disk is so full that it could have caused a failure.
    pub fn check_free_space(&self) -> anyhow::Result<()> {
        #[cfg(target_os = "linux")]
        {
            let file_system = rustix::fs::statvfs(&self.run_directory)?;
            let free_bytes = file_system.f_bavail.saturating_mul(file_system.f_frsize);
            anyhow::ensure!(
                free_bytes >= MIN_FREE_BYTES,
                "TMPDIR has only {} KiB free",
                free_bytes >> 10
            );
        }
        Ok(())
    }
}

/// Returns the sizes of the deleted files that processes working in `directory` hold open.
/// Without Linux's `/proc` there are none. A process can exit during the scan, so errors are skipped.
fn list_unlinked_file_sizes(directory: &Path) -> Vec<u64> {
    let list_paths =
        |path: &Path| fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let processes = list_paths(Path::new("/proc"));
    let workers = processes
        .filter(|process| fs::read_link(process.join("cwd")).is_ok_and(|cwd| cwd == directory));
    let descriptors = workers.flat_map(|process| list_paths(&process.join("fd")));
    let files = descriptors.filter_map(|descriptor| {
        let target = fs::read_link(&descriptor).ok()?;
        let is_unlinked = target.starts_with(directory) && !target.exists();
        Some(fs::metadata(descriptor).ok().filter(|_| is_unlinked)?.len())
    });
    files.collect()
}

/// Creates a directory that other users cannot list, and can enter only in [`SandboxMode::User`].
/// It is deleted on drop, and when a signal terminates this process.
pub fn create_private_directory(_mode: SandboxMode) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    {
        let bits = if matches!(_mode, SandboxMode::User(_)) { 0o711 } else { 0o700 };
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(bits));
    }
    let directory = builder.prefix("kata-grade-").tempdir_in(env::temp_dir().canonicalize()?)?;
    let path = directory.path().to_owned();
    // A deletion fails if a grading thread adds a file meanwhile.
    runner::register_signal_cleanup(move || {
        (0..MAX_DELETION_TRIES).find(|_| fs::remove_dir_all(&path).is_ok() || !path.exists());
    })?;
    Ok(directory)
}
