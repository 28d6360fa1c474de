//! The rule that an attempt uses only the crates that its brief allows.

use std::fs;
use std::path::Path;

/// Returns the packages that the brief of `stage` allows besides `std`.
pub fn get_allowed_crates(stage: u32) -> &'static [&'static str] {
    match stage {
        6 => &["md-5", "sha1"],
        11 => &["insta", "md-5", "proptest", "ring_under_test", "rstest"],
        _ => &["md-5"],
    }
}

pub fn describe_dependency_rule(stage: u32) -> String {
    let crates = get_allowed_crates(stage).join("` and `");
    format!("the brief allows only `std` and the package `{crates}`")
}

/// Returns an error message if the package in `directory` declares a dependency that the brief of
/// `stage` forbids, and its source names it. A package without a readable manifest declares none.
pub fn check_dependencies(directory: &Path, stage: u32) -> Result<(), String> {
    let manifest = fs::read_to_string(directory.join("Cargo.toml")).unwrap_or_default();
    let is_forbidden = |dependency: &Dependency| {
        // The package md-5 has the library md5, under which name it may also be declared.
        let library = dependency.package.replace('-', "");
        let is_allowed = get_allowed_crates(stage).contains(&dependency.package)
            && [dependency.package, &library].contains(&dependency.key);
        !is_allowed && is_crate_used(&directory.join("src"), &dependency.key.replace('-', "_"))
    };
    match parse_dependencies(&manifest).into_iter().find(is_forbidden) {
        None => Ok(()),
        Some(Dependency { key, .. }) => Err(format!(
            "error: the dependency `{key}` is forbidden: {}\n  \
             help: remove `{key}` from [dependencies] in Cargo.toml, and its uses from your code\n",
            describe_dependency_rule(stage)
        )),
    }
}

#[derive(Debug, PartialEq)]
struct Dependency<'a> {
    key: &'a str,
    package: &'a str,
}

/// Reads the `[dependencies]` tables line by line. A TOML parser would add to the build time of
/// every kata, and what this misses is still a compile error in `kata check` and in grading.
fn parse_dependencies(manifest: &str) -> Vec<Dependency<'_>> {
    let mut dependencies: Vec<Dependency> = Vec::new();
    let mut table = Vec::new();
    for line in manifest.lines().filter_map(|line| line.split('#').next()) {
        let (path, value) = line.split_once('=').unwrap_or((line, ""));
        if let Some(header) = line.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
        {
            table = split_key(header);
            continue;
        }
        let path = [table.clone(), split_key(path)].concat();
        let (["dependencies", key, field @ ..] | ["target", _, "dependencies", key, field @ ..]) =
            &path[..]
        else {
            continue;
        };
        let inline_package = value.split(['{', ',']).find_map(|entry| {
            entry.split_once('=').filter(|(name, _)| name.trim() == "package").map(|(_, name)| name)
        });
        let package = if field == ["package"] { Some(value) } else { inline_package };
        if value.is_empty() {
            continue;
        } else if dependencies.last().is_none_or(|last| last.key != *key) {
            dependencies.push(Dependency { key, package: key });
        }
        if let (Some(package), Some(last)) = (package, dependencies.last_mut()) {
            last.package = package.trim_matches([' ', '\t', '"', '\'', '}']);
        }
    }
    dependencies
}

fn split_key(dotted_key: &str) -> Vec<&str> {
    dotted_key.split('.').map(|part| part.trim().trim_matches(['"', '\''])).collect()
}

/// Returns true if a Rust file at or below `path` names `library`, outside comments and before any
/// inline test module.
fn is_crate_used(path: &Path, library: &str) -> bool {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.flatten().any(|entry| is_crate_used(&entry.path(), library));
    }
    let is_rust = path.extension().is_some_and(|extension| extension == "rs");
    let source = if is_rust { fs::read_to_string(path).unwrap_or_default() } else { String::new() };
    let code = source.lines().filter_map(|line| line.split("//").next());
    let code = code.take_while(|line| !line.contains("mod tests {")).collect::<Vec<_>>().join(" ");
    code.match_indices(library).any(|(index, _)| {
        let (before, after) = (&code[..index], &code[index + library.len()..]);
        let is_identifier = |character: char| character.is_alphanumeric() || character == '_';
        let is_import = before.ends_with("use ") || before.ends_with("extern crate ");
        !before.ends_with(is_identifier)
            && (after.starts_with("::") || is_import && !after.starts_with(is_identifier))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_each_form_of_dependency_and_no_other_table() {
        let manifest = "[package]\r\nname = \"stage3\"\r\n[dependencies] # comment\r\n\
                        md-5.workspace = true\n# old = \"1\"\n\n\"a\" = \"1\"\n\
                        b = { version = \"1\", package = \"c\" }\n\
                        [dependencies.d]\nversion = \"1\"\npackage = 'e'\n\
                        [target.'cfg(unix)'.dependencies]\nf = { path = \"../f\" }\n\
                        [dev-dependencies]\ng = \"1\"\n";
        let expected = [("md-5", "md-5"), ("a", "a"), ("b", "c"), ("d", "e"), ("f", "f")];
        let expected = expected.map(|(key, package)| Dependency { key, package });
        assert_eq!(parse_dependencies(manifest), expected);
    }
}
