//! `cargo test -p stageN`

use std::process::Command;

use anyhow::{Result, ensure};
use course::StageSpec;
use runner::create_cargo_command;

use super::bench::{
    Bench, TEST_FAILURE, append_function, build_executable, create_cargo, get_source_directory,
    write_attempt,
};
use super::measure::{measure_peak_megabytes, time_command};
use crate::table::print_header;

pub fn measure_cold_builds(bench: &Bench) -> Result<()> {
    let stage = &StageSpec::all()[0];
    let handout_root = bench.directory.path().join("handout");
    kata::generator::generate_handout(std::slice::from_ref(stage))?.write(&handout_root)?;
    print_header(&["the first verdict, with an empty `target/`", "time"]);
    for (name, root) in [("in a clone", &bench.clone_root), ("in a hand-out", &handout_root)] {
        write_attempt(&get_source_directory(root, stage), stage, true)?;
        let cell = bench.compare_with_baseline(|| {
            time_command(&mut create_cargo(root, &["clean"]), 0)?;
            time_command(&mut create_cargo(root, &["test", "-p", &stage.get_package_name()]), 0)
        })?;
        println!("| {name} | {cell} |");
    }
    Ok(())
}

pub fn measure_edits(bench: &Bench) -> Result<()> {
    print_header(&[
        "`cargo test`",
        "failure, in a clone",
        "pass",
        "failure, after `kata init`",
        "pass",
    ]);
    for stage in &bench.stages {
        print!("| {} {} |", stage.number, stage.name);
        for root in [&bench.clone_root, &bench.init_root] {
            for (passes, exit_code) in [(false, TEST_FAILURE), (true, 0)] {
                let source_directory = get_source_directory(root, stage);
                write_attempt(&source_directory, stage, passes)?;
                let mut cargo = create_cargo(root, &["test", "-p", &stage.get_package_name()]);
                let cell = bench.compare_with_baseline(|| {
                    append_function(&source_directory)?;
                    time_command(&mut cargo, exit_code)
                })?;
                // A compile error has the same exit code as a failing verdict.
                ensure!(cargo.arg("--no-run").output()?.status.success(), "{cargo:?} failed");
                print!(" {cell} |");
            }
        }
        println!();
    }
    Ok(())
}

pub fn measure_memory(bench: &Bench) -> Result<()> {
    print_header(&["stage", "peak memory of a passing run"]);
    // The testing stage's check runs cargo, whose memory would be measured.
    for stage in bench.stages.iter().filter(|stage| !stage.is_testing()) {
        write_attempt(&get_source_directory(&bench.clone_root, stage), stage, true)?;
        let package_directory = bench.clone_root.join("katas").join(stage.get_package_name());
        let mut cargo = create_cargo_command("build");
        cargo.arg("--test=check").current_dir(&package_directory).env_remove("CARGO_TARGET_DIR");
        let mut test = Command::new(build_executable(&mut cargo)?);
        // With the variables of `cargo run`, the test would rebuild this package as a stage.
        test.env_remove("CARGO");
        let megabytes = measure_peak_megabytes(test.current_dir(&package_directory))?;
        println!("| {} {} | {megabytes:.0} MB |", stage.number, stage.name);
    }
    Ok(())
}
