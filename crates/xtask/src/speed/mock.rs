//! The latency of `kata mock` after a save and after a submission.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use course::StageSpec;

use super::bench::{Bench, append_function, write_attempt};
use crate::table::print_header;

pub fn measure_latency(bench: &Bench) -> Result<()> {
    let mut kata = bench.build_kata("dev")?(&["mock", "--form=one", "--minutes=90"]);
    let mut kata = kata.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = kata.stdin.take().expect("stdin is piped");
    let mut lines = BufReader::new(kata.stdout.take().expect("stdout is piped")).lines();
    let mut wait_for_text = |text: &str| {
        let start_time = Instant::now();
        for line in lines.by_ref() {
            if line?.contains(text) {
                return Ok(start_time.elapsed());
            }
        }
        bail!("kata exited before it printed {text:?}")
    };

    input.write_all("skip\n".repeat(6).as_bytes())?;
    wait_for_text("in your editor")?;
    // A pass would end the coding phase, so the attempt has a mistake.
    let source_directory = bench.clone_root.join("mock/1/src");
    write_attempt(&source_directory, StageSpec::find(3).context("no stage 3")?, false)?;
    wait_for_text("Your own tests")?;

    print_header(&["`kata mock`", "time"]);
    let cell = bench.compare_with_baseline(|| {
        append_function(&source_directory)?;
        wait_for_text("Your own tests")
    })?;
    println!("| a save to the examples and own tests | {cell} |");
    let cell = bench.compare_with_baseline(|| {
        // Unchanged code is not judged again.
        append_function(&source_directory)?;
        wait_for_text("Your own tests")?;
        input.write_all(b"submit\n")?;
        wait_for_text("mistake[")
    })?;
    println!("| `submit` to a named mistake | {cell} |");
    drop(input);
    kata.wait()?;
    Ok(())
}
