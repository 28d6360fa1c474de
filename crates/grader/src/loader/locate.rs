//! Finds the crate root of a submission's attempt at a stage.

use std::collections::{BTreeMap, BTreeSet};

use course::{FileTree, StageSpec};

use super::entry_name::split_extension;
use super::submission::Submission;

const MAX_LISTED_PATHS: usize = 8;

#[derive(Debug, PartialEq)]
pub enum SourceSearchResult {
    Found {
        root_file: String,
        /// The root and its modules, relative to the root's directory.
        sources: FileTree,
        /// Present if there were several candidates, or the file is the stub.
        note: Option<String>,
    },
    /// A note that names the candidates.
    Ambiguous(String),
    /// A note that lists the submission's files.
    Missing(String),
}

/// A file that no other file declares as a module.
struct Candidate<'a> {
    path: &'a str,
    module_paths: Vec<&'a str>,
    /// Its text and that of its modules, without whitespace.
    code: String,
}

impl Candidate<'_> {
    fn defines_type(&self, stage: &StageSpec) -> bool {
        let keywords = ["struct", "enum", "type"];
        keywords.iter().any(|keyword| self.code.contains(&format!("{keyword}{}", stage.type_name)))
    }
}

pub fn locate_source(submission: &Submission, stage: &StageSpec) -> SourceSearchResult {
    let mut candidates = find_candidates(submission, stage);
    if candidates.is_empty() {
        return SourceSearchResult::Missing(describe_files(submission, stage));
    }

    let stub = strip_whitespace(stage.get_rust_stub());
    let canonical_suffix = format!("/{}/src/lib.rs", stage.get_package_name());
    prefer_candidates(&mut candidates, |candidate| candidate.code.contains(&stage.type_name));
    prefer_candidates(&mut candidates, |candidate| candidate.defines_type(stage));
    let mut seen = BTreeSet::new();
    candidates.sort_by_key(|candidate| !candidate.path.ends_with("src/lib.rs"));
    candidates.retain(|candidate| seen.insert(candidate.code.clone()));
    let plausible: Vec<&str> = candidates.iter().map(|candidate| candidate.path).collect();
    prefer_candidates(&mut candidates, |candidate| candidate.code != stub);
    prefer_candidates(&mut candidates, |candidate| {
        format!("/{}", candidate.path).ends_with(&canonical_suffix)
    });
    // As for cargo, `lib.rs` is the root of its directory.
    let library_paths = candidates.iter().map(|candidate| split_directory(candidate.path));
    let library_directories: Vec<&str> = library_paths
        .filter(|(_, name)| *name == "lib.rs")
        .map(|(directory, _)| directory)
        .collect();
    candidates.retain(|candidate| {
        let (directory, name) = split_directory(candidate.path);
        let is_inside = |library: &&str| {
            directory == *library || (library.ends_with("src/") && directory.starts_with(library))
        };
        name == "lib.rs" || !library_directories.iter().any(is_inside)
    });

    let [Candidate { path, module_paths, code }] = &candidates[..] else {
        let paths: Vec<&str> = candidates.iter().map(|candidate| candidate.path).collect();
        return SourceSearchResult::Ambiguous(format!(
            "unclear which file is meant: {}",
            format_paths(&paths)
        ));
    };
    let others: Vec<&str> = plausible.into_iter().filter(|other| other != path).collect();
    let has_only_cr = |text: &[u8]| text.contains(&b'\r') && !text.contains(&b'\n');
    let note = if *code == stub {
        Some(format!("{path} is the untouched stub{}", describe_language(submission)))
    } else if submission.files.get(path).is_some_and(has_only_cr) {
        Some(format!("{path} ends its lines with CR alone, so rustc reads it as one line"))
    } else {
        (!others.is_empty()).then(|| format!("graded {path}, not {}", format_paths(&others)))
    };
    let sources = module_paths.iter().chain([path]).filter_map(|source| {
        Some((source.strip_prefix(split_directory(path).0)?, submission.files.get(source)?))
    });
    SourceSearchResult::Found { root_file: (*path).to_owned(), sources: sources.collect(), note }
}

/// Returns the path of every crate root that defines the stage's type.
pub fn list_attempt_paths<'a>(submission: &'a Submission, stage: &StageSpec) -> Vec<&'a str> {
    let candidates = find_candidates(submission, stage).into_iter();
    candidates.filter(|candidate| candidate.defines_type(stage)).map(|found| found.path).collect()
}

/// Retains the candidates that satisfy `predicate`, unless none does.
fn prefer_candidates(candidates: &mut Vec<Candidate>, predicate: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(&predicate) {
        candidates.retain(predicate);
    }
}

/// Returns the candidates that are neither empty nor named for another stage.
fn find_candidates<'a>(submission: &'a Submission, stage: &StageSpec) -> Vec<Candidate<'a>> {
    let sources = submission.files.iter().filter(|(path, _)| split_extension(path).1 == "rs");
    let sources: BTreeMap<&str, String> = sources
        .map(|(path, bytes)| (path, strip_whitespace(&String::from_utf8_lossy(bytes))))
        .collect();

    // Each module is added to the file that declares it, the deepest first.
    let mut by_depth: Vec<&str> = sources.keys().copied().collect();
    by_depth.sort_by_key(|path| (path.matches('/').count(), path.ends_with("mod.rs")));
    let mut roots: BTreeMap<&str, Vec<&str>> =
        by_depth.iter().map(|path| (*path, vec![])).collect();
    for path in by_depth.into_iter().rev() {
        let is_parent = |parent: &&str| declares_module(parent, &sources[parent], path);
        if let Some(parent) = roots.keys().copied().find(is_parent) {
            let descendants = roots.remove(path).unwrap_or_default();
            roots.entry(parent).or_default().extend(descendants.into_iter().chain([path]));
        }
    }
    let candidates = roots.into_iter().map(|(path, module_paths)| {
        let code = [&path].into_iter().chain(&module_paths).map(|path| &*sources[path]).collect();
        Candidate { path, module_paths, code }
    });
    let is_for_stage = |path| parse_stage_number(path).is_none_or(|number| number == stage.number);
    candidates
        .filter(|candidate| !candidate.code.is_empty() && is_for_stage(candidate.path))
        .collect()
}

/// Returns true if `parent`, in the directory of `path` or an ancestor, declares `path` as a module.
fn declares_module(parent: &str, parent_code: &str, path: &str) -> bool {
    let name = split_extension(path.strip_suffix("/mod.rs").unwrap_or(path)).0;
    parent != path
        && name != "lib"
        && path.starts_with(split_directory(parent).0)
        && [format!("mod{name};"), format!("{name}.rs\"")]
            .iter()
            .any(|text| parent_code.contains(text))
}

/// Splits `path` after its last slash.
fn split_directory(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |index| index + 1))
}

/// Returns `text` without whitespace or a byte-order mark, which differ with the editor.
fn strip_whitespace(text: &str) -> String {
    text.trim_start_matches('\u{feff}').split_whitespace().collect()
}

/// Returns the number in the last component that has one: `stage3`, `Stage 03`, `my-stage_3.rs`.
pub fn parse_stage_number(path: &str) -> Option<u32> {
    path.to_lowercase().rsplit('/').find_map(|part| {
        let suffix = part.rsplit_once("stage")?.1.trim_start_matches([' ', '-', '_']);
        suffix.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    })
}

fn describe_files(submission: &Submission, stage: &StageSpec) -> String {
    let describe_file = |(path, bytes): (&str, &[u8])| match bytes.trim_ascii() {
        [] => format!("{path} (empty)"),
        _ => path.to_owned(),
    };
    let paths: Vec<String> =
        submission.files.iter().map(describe_file).chain(submission.other_paths.clone()).collect();
    if paths.is_empty() {
        return "the submission is empty".to_owned();
    }
    let mut paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    paths.sort_by_key(|path| !path.contains(".rs"));
    let (paths, language) = (format_paths(&paths), describe_language(submission));
    format!("no Rust source for stage {} among: {paths}{language}", stage.number)
}

/// Returns the end of a note if the submission has Python or JavaScript, and otherwise nothing.
fn describe_language(submission: &Submission) -> String {
    let mut paths =
        submission.files.paths().chain(submission.other_paths.iter().map(String::as_str));
    let language = paths.find_map(|path| match split_extension(path).1.as_str() {
        "py" => Some("Python"),
        "js" | "mjs" => Some("JavaScript"),
        _ => None,
    });
    language.map_or(String::new(), |language| {
        format!("; it has {language}, but `kata handout` and `kata grade` are for Rust")
    })
}

pub fn format_paths(paths: &[&str]) -> String {
    match paths.split_at_checked(MAX_LISTED_PATHS) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => paths.join(", "),
    }
}
