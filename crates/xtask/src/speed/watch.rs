//! From a save to its verdict in the watch, which runs in a pseudo-terminal.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use course::StageSpec;
use judge::Language;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use super::bench::{Bench, append_function, get_source_directory, write_attempt};
use super::measure::time_command;
use crate::table::print_header;

pub fn measure_saves(bench: &Bench) -> Result<()> {
    let create_kata = bench.build_kata("release")?;
    print_header(&["the watch", "save to a failure", "save to a pass"]);
    for stage in &bench.stages {
        print!("| {} {} |", stage.number, stage.name);
        let source_directory = get_source_directory(&bench.clone_root, stage);
        for (passes, expected_text) in [(false, "mistake["), (true, " passes")] {
            write_attempt(&source_directory, stage, passes)?;
            // Checking a stage makes it the current one.
            time_command(
                &mut create_kata(&["check", &stage.get_package_name()]),
                i32::from(!passes),
            )?;
            let save = || append_function(&source_directory);
            print!(" {} |", measure_watch(bench, create_kata(&[]), expected_text, save)?);
        }
        println!();
    }
    Ok(())
}

pub fn measure_script_saves(bench: &Bench) -> Result<()> {
    let create_kata = bench.build_kata("release")?;
    let stage = StageSpec::find(3).context("the course has no stage 3")?;
    print_header(&["stage 3 in the watch", "save to a failure", "save to a pass"]);
    for language in [Language::Python, Language::JavaScript] {
        print!("| {language} |");
        let root = bench.directory.path().join(language.id());
        kata::generator::generate_workspace_for(language).write(&root)?;
        let path = root.join("katas/stage3").join(language.source_path());
        let reference = kata::stages::get_reference_attempt(stage, language);
        let reference = reference.get_text(language.source_path()).context("no reference")?;
        // The wrong byte order is a mistake that must be shrunk and named, as in Rust.
        let mutant = reference.replace("\"big\"", "\"little\"").replace("32BE", "32LE");
        for (mut source, expected_text) in [(mutant, "mistake["), (reference.into(), " passes")] {
            fs::write(&path, &source)?;
            // The watch starts at the last stage that has code in it.
            let mut watch = create_kata(&[]);
            watch.current_dir(&root);
            let save = || {
                source +=
                    &format!("{}edit_{} = 0\n", language.select(["", "", "let "]), source.len());
                course::store::write_atomically(&path, source.as_bytes())
            };
            print!(" {} |", measure_watch(bench, watch, expected_text, save)?);
        }
        println!();
    }
    Ok(())
}

/// Starts `watch`, and formats the time from a call of `save` until it prints `expected_text`.
fn measure_watch(
    bench: &Bench,
    watch: Command,
    expected_text: &str,
    mut save: impl FnMut() -> Result<()>,
) -> Result<String> {
    let mut terminal = PseudoTerminal::spawn(watch)?;
    terminal.wait_for_text(expected_text)?;
    bench.compare_with_baseline(|| {
        let start_time = Instant::now();
        save()?;
        terminal.wait_for_text("Checking")?;
        terminal.wait_for_text(expected_text)?;
        Ok(start_time.elapsed())
    })
}

struct PseudoTerminal {
    child: Child,
    output: BufReader<File>,
}

impl PseudoTerminal {
    fn spawn(mut command: Command) -> Result<PseudoTerminal> {
        let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        grantpt(&controller)?;
        unlockpt(&controller)?;
        let device_path = ptsname(&controller, Vec::new())?.into_string()?;
        let open_device = || File::options().read(true).write(true).open(&device_path);
        command.stdin(open_device()?).stdout(open_device()?).stderr(open_device()?);
        Ok(PseudoTerminal { child: command.spawn()?, output: BufReader::new(controller.into()) })
    }

    fn wait_for_text(&mut self, text: &str) -> Result<()> {
        for line in self.output.by_ref().lines() {
            if line?.contains(text) {
                return Ok(());
            }
        }
        bail!("kata exited before it printed {text:?}")
    }
}

impl Drop for PseudoTerminal {
    fn drop(&mut self) {
        // Both fail only if the child has already exited.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
