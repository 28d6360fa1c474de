//! The time and memory of a command.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, ensure};

/// Each figure is the median of this many runs.
pub const RUN_COUNT: usize = 9;

/// Returns the wall-clock time of `command`, which must exit with `expected_code`.
pub fn time_command(command: &mut Command, expected_code: i32) -> Result<Duration> {
    let start_time = Instant::now();
    let output = command.output()?;
    let elapsed = start_time.elapsed();
    ensure!(
        output.status.code() == Some(expected_code),
        "{command:?} ended with {}, expected {expected_code}:\n{}",
        output.status,
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(elapsed)
}

pub fn compute_median(times: &mut [Duration]) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// Returns the peak resident memory of `command` and its descendants, sampled from Linux's `/proc`.
pub fn measure_peak_megabytes(command: &mut Command) -> Result<f64> {
    ensure!(cfg!(target_os = "linux"), "memory can be measured only on Linux");
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let mut peak_kilobytes = 0;
    while child.try_wait()?.is_none() {
        peak_kilobytes = peak_kilobytes.max(read_resident_kilobytes(&child.id().to_string()));
        thread::sleep(Duration::from_millis(2));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(peak_kilobytes as f64 / 1024.0)
}

fn read_resident_kilobytes(process_id: &str) -> u64 {
    // A process that exits during the read counts as 0.
    let directory = Path::new("/proc").join(process_id);
    let status = fs::read_to_string(directory.join("status")).unwrap_or_default();
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
    let threads = fs::read_dir(directory.join("task")).into_iter().flatten().flatten();
    let children: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    kilobytes.unwrap_or(0) + children.split_whitespace().map(read_resident_kilobytes).sum::<u64>()
}
