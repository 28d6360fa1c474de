//! The benchmark. Each part prints its own tables.

mod bench;
mod cargo_test;
mod commands;
mod grading;
mod lab;
mod measure;
mod mock;
#[cfg(unix)]
mod watch;

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use clap::ValueEnum;
use course::StageSpec;

use bench::Bench;

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// From an edit to the verdict of `cargo test -p stageN`
    Edit,
    /// From a save to the verdict in the watch
    #[cfg(unix)]
    Watch,
    /// From a save to the verdict in the watch, on stage 3 in Python and in JavaScript
    #[cfg(unix)]
    Languages,
    /// The first verdict of `cargo test`, with an empty target directory
    Cold,
    /// The first `cargo kata`, its first verdict, and `cargo install`
    KataCold,
    /// `kata status` and `kata hint`
    Kata,
    /// Peak memory of a passing run
    Memory,
    /// Each experiment of `kata lab`
    Lab,
    /// A save and a submission in `kata mock`
    Mock,
    /// `kata grade` against `cargo test`
    Grade,
    /// `kata grade` on ten times the class
    GradeScale,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Parts to run [default: all]
    parts: Vec<Benchmark>,
    /// Stages to measure, such as 1,2,3 [default: all]
    #[arg(long = "stage", value_delimiter = ',', value_parser = parse_stage)]
    stages: Vec<&'static StageSpec>,
    /// The size of the class that is graded
    #[arg(long = "students", default_value = "200")]
    class_size: NonZeroUsize,
}

fn parse_stage(number: &str) -> Result<&'static StageSpec> {
    StageSpec::find(number.parse()?).context("no stage has this number")
}

pub fn run(Arguments { parts, stages, class_size }: &Arguments) -> Result<()> {
    let stages = if stages.is_empty() { StageSpec::all().iter().collect() } else { stages.clone() };
    let bench = Bench::new(stages)?;
    for part in if parts.is_empty() { Benchmark::value_variants() } else { parts } {
        match part {
            Benchmark::Edit => cargo_test::measure_edits(&bench),
            #[cfg(unix)]
            Benchmark::Watch => watch::measure_saves(&bench),
            #[cfg(unix)]
            Benchmark::Languages => watch::measure_script_saves(&bench),
            Benchmark::Cold => cargo_test::measure_cold_builds(&bench),
            Benchmark::KataCold => commands::measure_cold_build(&bench),
            Benchmark::Kata => commands::measure_quick_commands(&bench),
            Benchmark::Memory => cargo_test::measure_memory(&bench),
            Benchmark::Lab => lab::measure_experiments(&bench),
            Benchmark::Mock => mock::measure_latency(&bench),
            Benchmark::Grade => grading::compare_with_cargo(&bench, class_size.get()),
            Benchmark::GradeScale => grading::measure_scaling(&bench, class_size.get()),
        }?;
    }
    Ok(())
}
