//! `kata lab`

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use course::StageSpec;
use judge::Language;
use runner::{Compiler, Profile, Toolchain};

use crate::check;
use crate::generator::prepare_cache_workspace;
use crate::lab::{self, EXPERIMENTS, Keys, Lab, LabConfig, Nodes, TargetImbalance, VirtualNodes};
use crate::terminal::{Spinner, eprintln, println};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Arguments {
    /// The experiments to run [default: all]
    #[arg(value_name = "EXPERIMENT", value_parser = create_experiment_parser())]
    experiments: Vec<String>,
    /// Measure the reference, even where your attempt has passed
    #[arg(long)]
    reference: bool,
    /// How many nodes (2 to 256), or their names, comma-separated
    #[arg(long, value_name = "COUNT|NAMES")]
    nodes: Option<Nodes>,
    /// Virtual nodes per node (1 to 1000) [default: 150]
    #[arg(long, value_name = "COUNT")]
    virtual_nodes: Option<VirtualNodes>,
    /// The coefficient of variation that `balance` sizes the ring for (0.1% to 100%) [default: 10%]
    #[arg(long, value_name = "PERCENT")]
    target_imbalance: Option<TargetImbalance>,
    /// A file with one key on each line, a million at most [default: 100,000 generated keys]
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Write a page with the charts and an interactive ring
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn create_experiment_parser() -> PossibleValuesParser {
    EXPERIMENTS
        .iter()
        .map(|experiment| PossibleValue::new(experiment.name).help(experiment.question))
        .into()
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    arguments.html.as_deref().map(validate_page_path).transpose()?;
    let keys = arguments.keys.as_deref().map(read_keys).transpose()?.unwrap_or_default();
    let config = LabConfig {
        nodes: arguments.nodes.clone(),
        virtual_nodes: arguments.virtual_nodes,
        target_imbalance: arguments.target_imbalance.unwrap_or_default(),
        keys,
    };
    let workspace = Workspace::find_optional()?;
    let language = workspace.as_ref().map_or(Language::Rust, |workspace| workspace.language);
    if language == Language::Rust && io::stderr().is_terminal() {
        eprintln!("The lab measures release builds, so its first run is slow.");
    }
    let load_toolchain = || {
        let _spinner = Spinner::start("Building the libraries");
        Toolchain::load(&prepare_cache_workspace()?, Profile::Release)
    };
    let mut lab = Lab::new(config, Compiler::load(language, load_toolchain)?);
    if let Some(workspace) = workspace.filter(|_| !arguments.reference) {
        lab.find_attempt = Some(Box::new(move |stage| find_passing_attempt(&workspace, stage)));
    }

    let mut results = Vec::new();
    for experiment in EXPERIMENTS {
        let names = &arguments.experiments;
        if names.is_empty() || names.iter().any(|name| name == experiment.name) {
            let spinner = Spinner::start(format!("Compiling and measuring {}", experiment.name));
            let result = experiment.run(&lab)?;
            drop(spinner);
            if !arguments.json && arguments.html.is_none() {
                let separator = if results.is_empty() { "" } else { "\n\n" };
                println!("{separator}{}", lab::render_text(&result));
            }
            results.push(result);
        }
    }
    if arguments.json {
        println!("{}", lab::render_json(&results));
    }
    if let Some(path) = &arguments.html {
        fs::write(path, lab::render_page(&lab.config, &results)?)
            .with_context(|| format!("failed to write {}", path.display()))?;
        eprintln!("Wrote {}. Open it in a browser.", path.display());
    }
    Ok(ExitCode::SUCCESS)
}

fn find_passing_attempt(workspace: &Workspace, stage: &StageSpec) -> Result<Option<PathBuf>> {
    let directory = workspace.get_stage_directory(stage);
    let can_check = directory.is_dir() && workspace.require_suite(stage).is_ok();
    Ok((can_check && check::is_passing(workspace, stage)?)
        .then(|| directory.join(workspace.language.source_path())))
}

fn read_keys(path: &Path) -> Result<Keys> {
    let keys = Keys::read(path)?;
    // Any line could be a key, so this is how a title row or a second column gets noticed.
    let count = judge::pluralize(keys.as_slice().len(), "distinct key");
    eprintln!("Read {count}. The first is {:?}.", keys.as_slice()[0]);
    Ok(keys)
}

/// Fails if `path` has no parent directory, or is an existing file that the lab did not write.
fn validate_page_path(path: &Path) -> Result<()> {
    let directory = std::path::absolute(path)?.with_file_name("");
    ensure!(
        directory.is_dir(),
        "directory {} does not exist: create it first",
        directory.display()
    );
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1_000).read_to_end(&mut start));
    ensure!(
        !path.exists()
            || matches!(read, Ok(0))
            || String::from_utf8_lossy(&start).contains(lab::PAGE_MARKER),
        "{} exists, and is not a page that the lab wrote: name a new file",
        path.display()
    );
    Ok(())
}
