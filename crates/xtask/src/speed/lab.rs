//! The time of `kata lab`, and its growth with the number of keys.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use super::bench::Bench;
use super::measure::{compute_median, time_command};
use crate::table::print_header;

const EXPERIMENTS: [&str; 6] = ["movement", "balance", "weights", "hash", "hot-keys", "speed"];
/// Fewer than in other parts, because a run with a million keys takes seconds.
const RUN_COUNT: usize = 3;

pub fn measure_experiments(bench: &Bench) -> Result<()> {
    let create_kata = bench.build_kata("dev")?;
    let time_lab = |arguments: &[&str]| time_command(create_kata(&["lab"]).args(arguments), 0);
    for (file_name, key_count) in [("small.txt", 100_000), ("large.txt", 1_000_000)] {
        let keys: String = (0..key_count).map(|index| format!("user:{index:06}\n")).collect();
        fs::write(bench.clone_root.join(file_name), keys)?;
    }

    print_header(&["`kata lab`, the first time", "time"]);
    println!("| all six experiments | {:.1?} |", time_lab(&[])?);

    print_header(&["experiment", "at its defaults", "100,000 keys", "a million keys", "ratio"]);
    for name in EXPERIMENTS {
        let cases = [&[name][..], &[name, "--keys", "small.txt"], &[name, "--keys", "large.txt"]];
        let mut times: [Vec<Duration>; 3] = Default::default();
        // The cases are interleaved, so that machine load affects all equally.
        for _ in 0..RUN_COUNT {
            for (times, arguments) in times.iter_mut().zip(cases) {
                times.push(time_lab(arguments)?);
            }
        }
        let [default, small, large] =
            times.map(|mut times| compute_median(&mut times).as_secs_f64());
        println!(
            "| {name} | {default:.2} s | {small:.2} s | {large:.2} s | {:.1} |",
            large / small
        );
    }
    Ok(())
}
