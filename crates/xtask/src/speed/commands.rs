//! The first build of `kata`, its installation, and its quick commands.

use anyhow::Result;
use course::StageSpec;

use super::bench::{Bench, create_cargo, get_source_directory, write_attempt};
use super::measure::{RUN_COUNT, compute_median, time_command};
use crate::table::print_header;

pub fn measure_cold_build(bench: &Bench) -> Result<()> {
    let (root, stage) = (&bench.clone_root, &StageSpec::all()[0]);
    write_attempt(&get_source_directory(root, stage), stage, true)?;
    time_command(&mut create_cargo(root, &["clean"]), 0)?;
    let cache = tempfile::tempdir()?;
    print_header(&["with an empty `target/` and cache", "time", "× the first"]);
    let mut first_time = None;
    for (name, arguments) in [
        ("the first `cargo kata`", &["kata", "status"][..]),
        ("its first verdict, after that", &["kata", "check", "1"]),
        ("`cargo install`", &["install", "--locked", "--path=crates/kata", "--root=installed"]),
    ] {
        let mut cargo = create_cargo(root, arguments);
        let elapsed = time_command(cargo.env("KATA_CACHE", cache.path()), 0)?;
        let ratio = elapsed.div_duration_f64(*first_time.get_or_insert(elapsed));
        println!("| {name} | {elapsed:.1?} | {ratio:.2} |");
    }
    Ok(())
}

pub fn measure_quick_commands(bench: &Bench) -> Result<()> {
    let create_kata = bench.build_kata("release")?;
    // `status` compares each stage that has a verdict with the source on disk.
    for stage in &bench.stages {
        write_attempt(&get_source_directory(&bench.clone_root, stage), stage, false)?;
        time_command(&mut create_kata(&["check", &stage.get_package_name()]), 1)?;
    }
    print_header(&["installed", "time"]);
    for command in ["status", "hint"] {
        let times = (0..RUN_COUNT).map(|_| time_command(&mut create_kata(&[command]), 0));
        let mut times = times.collect::<Result<Vec<_>>>()?;
        println!("| `kata {command}` | {:.1?} |", compute_median(&mut times));
    }
    Ok(())
}
