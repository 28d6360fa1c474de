//! Runs the user's recorder, and deletes what it wrote however the session ends.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use course::store::FileLock;
use runner::ProcessGroup;
use tempfile::{TempDir, TempPath};

use super::command::CommandTemplate;
use crate::generator::get_cache_directory;
use crate::terminal::POLL_INTERVAL;

/// Each stops by itself at [`MAX_DURATION`], in case `kata` is killed.
pub const DEFAULT_COMMANDS: &[&str] = &[
    "arecord -q -f S16_LE -r 16000 -c 1 -d 300 {file}",
    "rec -q -b 16 {file} channels 1 rate 16000 trim 0 300",
];
const MAX_DURATION: Duration = Duration::from_secs(300);
/// How long a recorder may take to create its file, and to close it.
const GRACE_PERIOD: Duration = Duration::from_secs(5);
const WAV_HEADER_BYTES: u64 = 44;

/// A private directory, which is deleted on drop, on a signal, or else by the next session.
pub struct RecordingDirectory {
    _lock: FileLock,
    directory: TempDir,
}

impl RecordingDirectory {
    pub fn create() -> Result<RecordingDirectory> {
        let parent = std::path::absolute(get_cache_directory()?.join("recordings"))?;
        let _parent_lock = FileLock::acquire(&parent.with_extension("lock"))?;
        fs::create_dir_all(&parent)?;
        for entry in fs::read_dir(&parent)? {
            let path = entry?.path();
            if path.is_dir() && FileLock::try_acquire(&path.join(".lock"))?.is_some() {
                fs::remove_dir_all(path)?;
            }
        }
        let directory = TempDir::new_in(parent)?;
        let path = directory.path().to_owned();
        #[cfg(unix)]
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let lock = FileLock::acquire(&path.join(".lock"))?;
        runner::register_signal_cleanup(move || drop(fs::remove_dir_all(path)))?;
        Ok(RecordingDirectory { _lock: lock, directory })
    }
}

/// A running recorder. Dropping it kills the process, and then deletes the file.
pub struct Recorder {
    group: ProcessGroup,
    child: Child,
    stderr: File,
    start_time: Instant,
    path: TempPath,
}

/// A WAV file, which is deleted on drop.
pub struct Recording {
    pub path: TempPath,
    pub seconds: f64,
}

impl Recorder {
    pub fn start(template: &CommandTemplate, directory: &RecordingDirectory) -> Result<Recorder> {
        let path = TempPath::try_from_path(directory.directory.path().join("answer.wav"))?;
        let stderr = tempfile::tempfile()?;
        let mut command = template.create_command(Some(&path));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr.try_clone()?);
        let (group, child) = ProcessGroup::spawn(&mut command)
            .with_context(|| format!("failed to run {}", template.get_program()))?;
        Ok(Recorder { group, child, stderr, start_time: Instant::now(), path })
    }

    /// Returns true if the recorder has exited by itself, or has reached the longest duration.
    pub fn is_finished(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None)) || self.start_time.elapsed() >= MAX_DURATION
    }

    pub fn stop(mut self, template: &CommandTemplate) -> Result<Recording> {
        wait_until(|| self.path.exists() || self.is_finished());
        // An interrupt lets the recorder complete the file's header.
        self.group.interrupt();
        wait_until(|| !matches!(self.child.try_wait(), Ok(None)));
        self.group.kill();
        let status = self.child.wait()?;
        // An interrupted recorder's exit status is a failure, so it matters only with no audio.
        let seconds = measure_duration(&self.path).unwrap_or_default();
        if seconds == 0.0 {
            let mut stderr = Vec::new();
            self.stderr.rewind()?;
            self.stderr.take(4_096).read_to_end(&mut stderr)?;
            template.check_status(status, &String::from_utf8_lossy(&stderr))?;
        }
        ensure!(seconds > 0.0, "{} wrote no WAV audio", template.get_program());
        Ok(Recording { path: self.path, seconds })
    }
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start_time = Instant::now();
    while !is_done() && start_time.elapsed() < GRACE_PERIOD {
        thread::sleep(POLL_INTERVAL);
    }
}

/// Uses the size of the file, because a recorder that was killed leaves a wrong one in the header.
fn measure_duration(path: &TempPath) -> Option<f64> {
    let (mut header, file) = (Vec::new(), File::open(path).ok()?);
    let audio_bytes = file.metadata().ok()?.len().saturating_sub(WAV_HEADER_BYTES);
    file.take(256).read_to_end(&mut header).ok()?;
    let format_chunk = header.windows(20).find(|chunk| chunk.starts_with(b"fmt "))?;
    let bytes_per_second = u32::from_le_bytes(*format_chunk.last_chunk()?);
    (bytes_per_second > 0).then(|| audio_bytes as f64 / f64::from(bytes_per_second))
}
