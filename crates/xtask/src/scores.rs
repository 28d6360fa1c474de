//! Grades the attempts in `score-ranges.toml`, and fails if too few scores are in range or any
//! depends on the seed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use course::{FileTree, StageSpec};
use grader::{Class, Grader, ResultsDirectory, Row, SandboxMode, Settings};
use runner::{Profile, Toolchain};

use crate::paths::{ATTEMPTS_DIRECTORY, get_repository_root};
use crate::table::print_header;

const MIN_IN_RANGE_PERCENT: usize = 90;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only attempts whose path contains this
    #[arg(default_value = "")]
    filter: String,
    /// Grade each attempt on this many seeds
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// List every attempt with its evidence, and not only those out of range
    #[arg(long)]
    show: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let text = fs::read_to_string(Path::new(ATTEMPTS_DIRECTORY).join("score-ranges.toml"))?;
    let mut ranges: BTreeMap<String, [u32; 2]> = toml::from_str(&text)?;
    ranges.retain(|path, _| path.contains(&arguments.filter));
    ensure!(!ranges.is_empty(), "no attempt matches {:?}", arguments.filter);

    let mut rows_by_path: BTreeMap<&str, Vec<Row>> = BTreeMap::new();
    for seed_offset in 0..arguments.seeds {
        let seed = Settings::default().seed + seed_offset;
        let settings = Settings { sandbox: SandboxMode::Disabled, seed, ..Settings::default() };
        let grader =
            Grader::new(settings, || Toolchain::load(get_repository_root(), Profile::Debug))?;
        for stage in StageSpec::all() {
            let paths = ranges
                .keys()
                .filter(|path| path.split('/').any(|part| part == stage.get_package_name()));
            let paths: Vec<&str> = paths.map(String::as_str).collect();
            for (path, row) in paths.iter().zip(grade_attempts(&grader, stage, &paths)?) {
                rows_by_path.entry(path).or_default().push(row);
            }
        }
    }

    print_header(&["attempt", "range", "score on each seed", "failed criteria"]);
    let (mut in_range_count, mut unstable_count) = (0, 0);
    for (path, [low, high]) in &ranges {
        let rows =
            rows_by_path.get(path.as_str()).with_context(|| format!("{path} names no stage"))?;
        let scores: Vec<u32> = rows.iter().map(|row| row.score).collect();
        // Every listed attempt compiles, so a row without criteria has no verdict.
        let is_in_range =
            rows.iter().all(|row| !row.criteria.is_empty() && (*low..=*high).contains(&row.score));
        let is_stable = scores.iter().all(|score| *score == scores[0]);
        in_range_count += usize::from(is_in_range);
        unstable_count += usize::from(!is_stable);
        let failed = rows[0].criteria.iter().filter(|criterion| !criterion.is_earned());
        if !is_in_range || !is_stable || arguments.show {
            let ids: Vec<&str> = failed.clone().map(|criterion| criterion.id.as_str()).collect();
            println!("| {path} | {low} to {high} | {scores:?} | {} |", ids.join(", "));
        }
        for line in failed.flat_map(|criterion| &criterion.evidence).filter(|_| arguments.show) {
            println!("| | | | {line} |");
        }
    }
    println!(
        "\n{in_range_count} of {} in range; {unstable_count} changed with the seed.",
        ranges.len()
    );
    ensure!(unstable_count == 0, "some scores depend on the seed");
    ensure!(
        100 * in_range_count >= MIN_IN_RANGE_PERCENT * ranges.len(),
        "under {MIN_IN_RANGE_PERCENT}% of the scores are in range"
    );
    Ok(())
}

/// Grades `paths` as a class, and returns their rows in order.
fn grade_attempts(grader: &Grader, stage: &StageSpec, paths: &[&str]) -> Result<Vec<Row>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let mut files = FileTree::default();
    for (index, path) in paths.iter().enumerate() {
        let source = fs::read(Path::new(ATTEMPTS_DIRECTORY).join(path))
            .with_context(|| format!("failed to read {path}"))?;
        files.insert(format!("class/student{index}.rs"), source);
    }
    let directory = tempfile::tempdir()?;
    files.write(directory.path())?;
    let mut class = Class::open(&directory.path().join("class"), stage, None)?;
    let mut results = ResultsDirectory::open(&directory.path().join("results"))?;
    results.select_stages(&[stage])?;
    results.identify_students(&mut class.students, None)?;
    grader::grade_class(grader, &class, &[stage], &mut results, &|_| {})?;
    results.finish_run(None, None)?;
    Ok(results.grades.grades)
}
