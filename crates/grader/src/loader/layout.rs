//! Detects layouts in which one top-level entry is not one student.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use anyhow::{Result, bail};

use super::locate::parse_stage_number;

/// The next step, for every error about a layout.
pub const LAYOUT_HELP: &str = "Give a directory with one entry for each student, named after them";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Returns true for the name of a part of one submission, which cannot be a student's name.
pub fn is_part_of_submission(name: &str) -> bool {
    ["Cargo.toml", "lib.rs", "lib.rs.txt", "main.rs", "src", "katas"].contains(&name)
        || (name.to_lowercase().starts_with("stage") && parse_stage_number(name).is_some())
}

/// Returns an error if `entry_name` is in the layout of an LMS that names each upload separately.
pub fn reject_other_lms(entry_name: &str) -> Result<()> {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    let ids = entry_name.split_once(" - ").and_then(|(ids, _)| ids.split_once('-'));
    let after_attempt = entry_name.split_once("_attempt_").map_or("", |(_, rest)| rest);
    let lms = if ids.is_some_and(|(user, assignment)| is_number(user) && is_number(assignment))
        && entry_name.matches(" - ").count() > 1
    {
        "Brightspace"
    } else if starts_with_date(&split_words(after_attempt)) {
        "Blackboard"
    } else {
        return Ok(());
    };
    bail!("{entry_name:?} is in {lms}'s layout, which is not supported. {LAYOUT_HELP}")
}

/// Returns an error if two of `names` seem to be versions or files of one student's submission.
pub fn reject_split_student(names: &[&str]) -> Result<()> {
    let by_words: BTreeMap<Vec<String>, &str> =
        names.iter().map(|name| (split_words(name), *name)).collect();
    let mut by_unversioned_name = BTreeMap::new();
    for (words, name) in &by_words {
        let mut other = by_unversioned_name.insert(strip_version(name), name);
        if let [prefix @ .., last] = &words[..]
            && last == "lib"
            && !prefix.is_empty()
        {
            let following =
                by_words.range::<[String], _>((Bound::Included(prefix), Bound::Unbounded));
            let mut siblings = following.take_while(|(other, _)| other.starts_with(prefix));
            other = other.or(siblings.find(|(other, _)| *other != words).map(|(_, name)| name));
        }
        if let Some(other) = other {
            bail!("{other:?} and {name:?} seem to belong to one student. {LAYOUT_HELP}");
        }
    }
    Ok(())
}

/// Returns the names under which `paths` diverge, other than the usual parts of one submission.
pub fn list_branches<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    for depth in 0.. {
        let names: BTreeSet<&str> =
            paths.iter().filter_map(|path| path.split('/').nth(depth)).collect();
        if names.len() != 1 {
            return names.into_iter().filter(|name| !is_part_of_submission(name)).collect();
        }
    }
    unreachable!("every path ends")
}

/// Returns the words of `name` before a date, or before a suffix such as ` (1)` or `_stage3`.
fn strip_version(name: &str) -> Vec<String> {
    let mut words = split_words(name);
    let has_suffix = words.last().is_some_and(|last| {
        (name.ends_with(&format!("({last})")) && last.len() == 1)
            || name.to_lowercase().ends_with(" copy")
            || last.starts_with("resubmi")
            || parse_stage_number(last).is_some()
    });
    match (0..words.len()).find(|&index| starts_with_date(&words[index..])) {
        // A date in front is followed by the name.
        Some(0) => drop(words.drain(..3)),
        Some(index) => words.truncate(index),
        None if has_suffix && words.len() > 1 => drop(words.pop()),
        None => {}
    }
    words
}

/// Recognises `2026-09-24` and `Sep 24, 2026`.
fn starts_with_date(words: &[String]) -> bool {
    let is_year = |word: &str| word.parse().is_ok_and(|year: u32| (2000..2100).contains(&year));
    let is_at_most =
        |word: &str, max| word.len() <= 2 && word.parse().is_ok_and(|number: u32| number <= max);
    let [first, second, third, ..] = words else { return false };
    (is_year(first) && is_at_most(second, 12) && is_at_most(third, 31))
        || (MONTHS.contains(&first.as_str()) && is_at_most(second, 31) && is_year(third))
}

fn split_words(name: &str) -> Vec<String> {
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
