//! `kata grade`, on a class that submits the labelled attempts at stage 3.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use course::FileTree;
use serde_json::Value;

use super::bench::{Bench, TEST_FAILURE, create_cargo};
use super::measure::{measure_peak_megabytes, time_command};
use crate::corpus::load_attempts;
use crate::paths::ATTEMPTS_DIRECTORY;
use crate::table::print_header;

struct Submission {
    source: String,
    passes: bool,
}

fn generate_class(student_count: usize) -> Result<Vec<Submission>> {
    let mut attempts = load_attempts(Path::new(ATTEMPTS_DIRECTORY), "")?;
    // The time of these is a timeout or a speed check, however they are run.
    attempts
        .retain(|it| it.stage.number == 3 && !it.has_label("hang") && !it.has_label("slow-lookup"));
    let students = attempts.iter().cycle().zip(0..student_count);
    students
        .map(|(attempt, index)| {
            // No two submissions are identical, so none is served from a cache.
            let source =
                format!("{}pub fn student_{index}() {{}}\n", fs::read_to_string(&attempt.path)?);
            Ok(Submission { source, passes: attempt.has_label("pass") })
        })
        .collect()
}

pub fn compare_with_cargo(bench: &Bench, class_size: usize) -> Result<()> {
    let class = generate_class(class_size)?;
    let run_cargo_test = |submission: &Submission| {
        let files = FileTree::from_iter([("lib.rs", submission.source.as_str())]);
        files.replace_directory(&bench.clone_root.join("katas/stage3/src"))?;
        let exit_code = if submission.passes { 0 } else { TEST_FAILURE };
        time_command(&mut create_cargo(&bench.clone_root, &["test", "-p", "stage3"]), exit_code)
    };
    run_cargo_test(&class[class_size - 1])?;
    let cargo_time = class.iter().map(run_cargo_test).sum::<Result<Duration>>()?;

    print_header(&[&format!("{class_size} submissions"), "time", "speed-up"]);
    println!("| `cargo test -p stage3` on each | {cargo_time:.1?} | 1.0 |");
    for (name, profile) in [("`kata grade`, installed", "release"), ("`cargo kata grade`", "dev")] {
        let (elapsed, _) = grade_class(bench, profile, &class, false)?;
        println!("| {name} | {elapsed:.1?} | {:.1} |", cargo_time.div_duration_f64(elapsed));
    }
    Ok(())
}

pub fn measure_scaling(bench: &Bench, class_size: usize) -> Result<()> {
    print_header(&["submissions", "time", "× the first", "peak memory", "× the first"]);
    let mut baseline = None;
    for student_count in [class_size, 10 * class_size] {
        let (elapsed, peak) = grade_class(bench, "release", &generate_class(student_count)?, true)?;
        let (baseline_time, baseline_peak) = *baseline.get_or_insert((elapsed, peak));
        let (time_ratio, memory_ratio) =
            (elapsed.div_duration_f64(baseline_time), peak / baseline_peak);
        println!(
            "| {student_count} | {elapsed:.1?} | {time_ratio:.1} | {peak:.0} MB | {memory_ratio:.1} |"
        );
    }
    Ok(())
}

/// Grades `class`, verifies each grade, and returns the time and the peak memory in megabytes.
/// Sampling memory takes CPU time, so the peak is 0 unless `samples_memory` is set.
fn grade_class(
    bench: &Bench,
    profile: &str,
    class: &[Submission],
    samples_memory: bool,
) -> Result<(Duration, f64)> {
    let create_kata = bench.build_kata(profile)?;
    let directory = tempfile::tempdir_in(&bench.directory)?;
    let prepare_command = |name: &str, class: &[Submission]| -> Result<_> {
        let files = class.iter().enumerate();
        let files =
            files.map(|(index, it)| (format!("{name}/student{index:04}.rs"), it.source.as_str()));
        FileTree::from_iter(files).write(directory.path())?;
        let mut kata = create_kata(&["grade", "--stage=3", name, &format!("--out={name}-grades")]);
        kata.current_dir(&directory).stderr(Stdio::null());
        Ok(kata)
    };
    time_command(&mut prepare_command("warm-up", &class[..1])?, 0)?;

    let mut kata = prepare_command("class", class)?;
    let start_time = Instant::now();
    let peak = match samples_memory {
        true => measure_peak_megabytes(&mut kata)?,
        false => time_command(&mut kata, 0).map(|_| 0.0)?,
    };
    let elapsed = start_time.elapsed();

    let report = fs::read(directory.path().join("class-grades/grades.json"))?;
    let report: Value = serde_json::from_slice(&report)?;
    for (index, submission) in class.iter().enumerate() {
        let grade = report["grades"].get(index).context("a submission has no grade")?;
        ensure!(grade["passed"] == submission.passes, "this grade is wrong: {grade}");
    }
    Ok((elapsed, peak))
}
