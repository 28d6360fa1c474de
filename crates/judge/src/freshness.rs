//! Detects a test binary that cargo built from other source than is on disk.
//!
//! Cargo compares modification times. So it misses an older file that is moved into
//! place, and another workspace's build in a shared `CARGO_TARGET_DIR`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::SystemTime;
use std::{env, io};

/// Set for the second run of cargo, which must not start a third.
const REBUILT_VARIABLE: &str = "KATA_REBUILT";

/// If the running binary may be stale, has cargo rebuild and run it, and returns its exit code.
/// `build_directory` is the package that the binary was compiled from.
pub fn rerun_if_stale(build_directory: Option<&str>) -> io::Result<Option<ExitCode>> {
    let variables = ["CARGO", "CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", REBUILT_VARIABLE];
    let [Some(cargo), Some(directory), Some(package), None] = variables.map(env::var_os) else {
        return Ok(None);
    };
    let directory = PathBuf::from(directory);
    let mut paths = vec![directory.clone()];
    list_sources(&directory.join("src"), &mut paths)?;
    let is_foreign = build_directory.is_some_and(|built| Path::new(built) != directory);
    if !is_foreign && !paths.iter().any(|path| has_ctime_after_mtime(path)) {
        return Ok(None);
    }
    for path in paths.iter().filter(|path| cfg!(unix) || path.is_file()) {
        let file = File::options().read(true).write(cfg!(windows)).open(path);
        match file.and_then(|file| file.set_modified(SystemTime::now())) {
            Ok(()) => {}
            // Read-only sources have not been replaced since they were unpacked.
            Err(_) if !is_foreign => return Ok(None),
            Err(error) => {
                return Err(io::Error::other(format!(
                    "failed to touch {}: {error}",
                    path.display()
                )));
            }
        }
    }
    let mut command = Command::new(cargo);
    command.args(["test", "--quiet", "--test=check", "--package"]).arg(package).arg("--");
    let status = command.args(env::args_os().skip(1)).env(REBUILT_VARIABLE, "1").status()?;
    Ok(Some(ExitCode::from(status.code().unwrap_or(2) as u8)))
}

/// Appends `path`, if it is a directory or a Rust file, and all such paths below it.
fn list_sources(path: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_dir() && !path.is_symlink() {
        fs::read_dir(path)?.try_for_each(|entry| list_sources(&entry?.path(), paths))?;
    } else if !path.exists() || path.extension().is_none_or(|extension| extension != "rs") {
        return Ok(());
    }
    paths.push(path.to_owned());
    Ok(())
}

/// Returns true if `path` was renamed or copied long enough after its modification time
/// for a build to have run in between.
#[cfg(unix)]
fn has_ctime_after_mtime(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    fs::metadata(path).is_ok_and(|file| {
        let nanos = (file.ctime_nsec() - file.mtime_nsec()) as f64;
        (file.ctime() - file.mtime()) as f64 + nanos / 1e9 > 0.1
    })
}

/// Other systems do not expose the time of a rename.
#[cfg(not(unix))]
fn has_ctime_after_mtime(_: &Path) -> bool {
    false
}
