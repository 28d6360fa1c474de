//! Detects changes to the content of source files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use judge::Language;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use runner::Sources;
use walkdir::{DirEntry, WalkDir};

/// Watches the source and TOML files under a directory. A file system event only triggers a scan.
pub struct Watcher {
    directory: PathBuf,
    snapshot: Sources,
    scan_time: Instant,
    has_event: Arc<AtomicBool>,
    /// `None` if the operating system refused the watch, as when the inotify limit is reached.
    _event_source: Option<RecommendedWatcher>,
}

impl Watcher {
    /// The interval between scans that no event triggers. Some changes have no event: those behind
    /// a symbolic link, and those on many network and virtual machine file systems.
    pub const RESCAN_INTERVAL: Duration = Duration::from_millis(500);

    pub fn new(directory: &Path) -> Watcher {
        Watcher::with_callback(directory, || ())
    }

    /// Calls `notify`, on another thread, whenever a scan becomes due because of an event.
    pub fn with_callback(directory: &Path, notify: impl Fn() + Send + 'static) -> Watcher {
        let has_event = Arc::new(AtomicBool::new(false));
        let shared_flag = Arc::clone(&has_event);
        let event_source = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_read = event.is_ok_and(|event| event.kind.is_access());
            if !is_read && !shared_flag.swap(true, Ordering::SeqCst) {
                notify();
            }
        })
        .and_then(|mut source| source.watch(directory, RecursiveMode::Recursive).map(|()| source));
        Watcher {
            directory: directory.to_owned(),
            snapshot: read_sources(directory),
            scan_time: Instant::now(),
            has_event,
            _event_source: event_source.ok(),
        }
    }

    /// Returns true if a file has changed since the last call. Does not block.
    pub fn has_changed(&mut self) -> bool {
        !self.take_changed_paths().is_empty()
    }

    /// Returns the files that were created, modified or deleted since the last call.
    pub fn take_changed_paths(&mut self) -> Vec<PathBuf> {
        let is_scan_due = self.has_event.swap(false, Ordering::SeqCst)
            || self.scan_time.elapsed() >= Watcher::RESCAN_INTERVAL;
        if is_scan_due { self.rescan() } else { Vec::new() }
    }

    /// Like [`Watcher::take_changed_paths`], but scans whether or not a scan is due.
    pub fn rescan(&mut self) -> Vec<PathBuf> {
        self.scan_time = Instant::now();
        let previous = std::mem::replace(&mut self.snapshot, read_sources(&self.directory));
        self.snapshot.list_differences(&previous)
    }
}

fn read_sources(directory: &Path) -> Sources {
    let is_visible = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "target" && name != "node_modules"
    };
    // An entry that cannot be read counts as absent.
    let entries = WalkDir::new(directory).follow_links(true).into_iter().filter_entry(is_visible);
    Sources::read(entries.flatten().map(DirEntry::into_path).filter(|path| {
        Language::from_path(path).is_some() || path.extension().is_some_and(|it| it == "toml")
    }))
}

#[cfg(test)]
mod tests {
    use std::{fs, thread};

    use super::*;

    fn wait_for_changes(watcher: &mut Watcher) -> Vec<PathBuf> {
        let scan = |_| {
            thread::sleep(Duration::from_millis(10));
            watcher.take_changed_paths()
        };
        (0..1000).map(scan).find(|paths| !paths.is_empty()).unwrap()
    }

    #[test]
    fn reports_saves_by_rename_and_deletions_but_not_identical_content() {
        let directory = tempfile::tempdir().unwrap();
        let [draft, file] = [".draft.rs", "lib.rs"].map(|name| directory.path().join(name));
        let mut watcher = Watcher::new(directory.path());
        for content in ["one", "two"] {
            fs::write(&draft, content).unwrap();
            assert!(watcher.rescan().is_empty());
            fs::rename(&draft, &file).unwrap();
            assert_eq!(wait_for_changes(&mut watcher), [file.as_path()]);
        }
        fs::write(&file, "two").unwrap();
        assert!(watcher.rescan().is_empty());
        fs::remove_file(&file).unwrap();
        assert_eq!(wait_for_changes(&mut watcher), [file]);
    }

    #[cfg(unix)]
    #[test]
    fn reports_a_change_that_has_no_event() {
        let [directory, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (link, target) = (directory.path().join("lib.rs"), outside.path().join("ring.rs"));
        fs::write(&target, "one").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        let mut watcher = Watcher::new(directory.path());
        fs::write(&target, "two").unwrap();
        assert_eq!(wait_for_changes(&mut watcher), [link]);
    }
}
