//! The expected answer to a probe, and the grading of typed text against it.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::mention::{Calculator, Mention, filter_mentions, remove_retracted, select_answer};
use super::tokens::{Token, tokenize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Expected {
    Quantity {
        unit: Unit,
        value: f64,
        tolerance: f64,
        /// The value of `n`, if a formula such as `1/(n+1)` is an acceptable answer.
        node_count: Option<u32>,
    },
    /// One of `choices`.
    Name { name: String, choices: Vec<String> },
    /// Several of `choices`. Unless `is_ordered`, `names` is sorted.
    Names { names: Vec<String>, choices: Vec<String>, is_ordered: bool },
    /// The positions `first..=last`. An exclusive start, `first - 1`, is accepted too.
    Range { first: u32, last: u32 },
    /// `O(log v)`.
    Logarithmic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Percent,
    Count,
    Hours,
}

#[derive(Debug, PartialEq)]
pub enum Grade {
    Correct,
    Incorrect {
        /// The answer as it was understood.
        actual: String,
        /// How a quantity compares with the expected one.
        ordering: Option<Ordering>,
        /// The first name in the answer that does not belong where it is.
        wrong_name: Option<String>,
    },
    /// The text has no answer of the expected kind, or more than one.
    Unclear,
}

impl Expected {
    /// Grades `text`. `givens` are the question's own numbers and names, which an answer may repeat.
    pub fn grade(&self, text: &str, givens: &[String]) -> Grade {
        let tokens = tokenize(text);
        let is_given = |value: &dyn fmt::Display| givens.contains(&value.to_string());
        match self {
            &Expected::Quantity { unit, value, tolerance, node_count } => {
                let is_correct = |actual: &f64| (actual - value).abs() <= tolerance + 1e-9;
                let mentions = find_quantities(&tokens, unit, node_count);
                grade_single(
                    &tokens,
                    mentions,
                    is_correct,
                    |actual| is_given(actual),
                    |actual| Grade::Incorrect {
                        actual: format_quantity(actual, unit),
                        ordering: actual.partial_cmp(&value),
                        wrong_name: None,
                    },
                )
            }
            Expected::Name { name, choices } => {
                let mentions = find_names(&tokens, choices);
                grade_single(
                    &tokens,
                    mentions,
                    |actual| actual == name,
                    |actual| is_given(actual),
                    |actual| create_incorrect_grade(actual.clone(), Some(actual)),
                )
            }
            Expected::Names { names, choices, is_ordered } => {
                // A list may be typed as one word, such as "ebc".
                let is_compact =
                    text.chars().all(|letter| choices.contains(&letter.to_lowercase().to_string()));
                let tokens = if is_compact { tokenize(&text.replace("", " ")) } else { tokens };
                let mut mentions = find_names(&tokens, choices);
                filter_mentions(&mut mentions, |mention| {
                    !is_given(&mention.value) || names.contains(&mention.value)
                });
                grade_names(extract_list_answer(&tokens, mentions), names, *is_ordered)
            }
            Expected::Range { first, last } => {
                let numbers = find_tokens(&tokens, |index| match tokens[index] {
                    Token::Number(number) => Some(number as u32),
                    _ => None,
                });
                let mut bounds = extract_list_answer(&tokens, numbers);
                bounds.sort();
                match bounds[..] {
                    [start, end] if (first - 1..=*first).contains(&start) && end == *last => {
                        Grade::Correct
                    }
                    [start, end] => create_incorrect_grade(format!("{start} to {end}"), None),
                    _ => Grade::Unclear,
                }
            }
            Expected::Logarithmic => {
                let mentions = find_tokens(&tokens, |index| parse_complexity(&tokens, index));
                grade_single(
                    &tokens,
                    mentions,
                    |actual| *actual == "O(log v)",
                    |_| false,
                    |actual| create_incorrect_grade(actual.to_owned(), None),
                )
            }
        }
    }

    /// Describes the form of answer that [`Expected::grade`] reads.
    pub fn describe_form(&self) -> String {
        match self {
            Expected::Quantity { unit: Unit::Percent, .. } => "one percentage or fraction".into(),
            Expected::Quantity { unit: Unit::Count, .. } => "one number".into(),
            Expected::Quantity { unit: Unit::Hours, .. } => "one number of hours".into(),
            Expected::Name { choices, .. } => format!("one of {}", choices.join(", ")),
            Expected::Names { names, is_ordered: true, .. } => {
                format!("{} nodes, in order", names.len())
            }
            Expected::Names { .. } => "a list of nodes".into(),
            Expected::Range { .. } => "the first and the last position".into(),
            Expected::Logarithmic => "one complexity in big-O notation".into(),
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&match self {
            Expected::Quantity { value, unit, .. } => format_quantity(*value, *unit),
            Expected::Name { name, .. } => name.clone(),
            Expected::Names { names, .. } => names.join(", "),
            Expected::Range { first, last } => format!("{first} to {last}"),
            Expected::Logarithmic => "O(log v)".into(),
        })
    }
}

fn format_quantity(value: f64, unit: Unit) -> String {
    let suffix = match unit {
        Unit::Percent => "%",
        Unit::Count => "",
        Unit::Hours => " hours",
    };
    format!("{}{suffix}", (value * 10.0).round() / 10.0)
}

fn create_incorrect_grade(actual: String, wrong_name: Option<String>) -> Grade {
    Grade::Incorrect { actual, ordering: None, wrong_name }
}

/// Grades an answer that is one value. Text that also mentions the correct value is never
/// `Incorrect`: the selection may have misread the sentence, so the candidate is asked again.
fn grade_single<T: PartialEq>(
    tokens: &[Token],
    mut mentions: Vec<Mention<T>>,
    is_correct: impl Fn(&T) -> bool,
    is_given: impl Fn(&T) -> bool,
    describe_error: impl FnOnce(T) -> Grade,
) -> Grade {
    remove_retracted(tokens, &mut mentions);
    let mentions_correct = mentions.iter().any(|mention| is_correct(&mention.value));
    if !tokens.iter().any(|token| token.is_one_of("or")) {
        filter_mentions(&mut mentions, |mention| {
            !is_given(&mention.value) || is_correct(&mention.value)
        });
        select_answer(tokens, &mut mentions);
    }
    let mut values: Vec<T> = mentions.into_iter().map(|mention| mention.value).collect();
    values.dedup();
    match values.len() {
        1.. if values.iter().all(&is_correct) => Grade::Correct,
        1 if !mentions_correct => describe_error(values.remove(0)),
        _ => Grade::Unclear,
    }
}

fn grade_names(mut actual: Vec<String>, expected: &[String], is_ordered: bool) -> Grade {
    if !is_ordered {
        actual.sort();
    }
    if actual == expected {
        Grade::Correct
    } else if actual.is_empty() || (is_ordered && actual.len() > expected.len()) {
        Grade::Unclear
    } else {
        let is_misplaced = |(index, name): &(usize, &String)| {
            if is_ordered { expected[*index] != **name } else { !expected.contains(name) }
        };
        let wrong_name = actual.iter().enumerate().find(is_misplaced).map(|(_, name)| name.clone());
        create_incorrect_grade(actual.join(", "), wrong_name)
    }
}

/// Returns the distinct values of an answer that is a list, in order.
fn extract_list_answer<T: PartialEq>(tokens: &[Token], mut mentions: Vec<Mention<T>>) -> Vec<T> {
    remove_retracted(tokens, &mut mentions);
    select_answer(tokens, &mut mentions);
    let mut values = Vec::new();
    for mention in mentions {
        if !values.contains(&mention.value) {
            values.push(mention.value);
        }
    }
    values
}

fn find_tokens<T>(tokens: &[Token], parse: impl Fn(usize) -> Option<T>) -> Vec<Mention<T>> {
    let find = |index| Some(Mention { value: parse(index)?, span: index..index + 1 });
    (0..tokens.len()).filter_map(find).collect()
}

fn find_names(tokens: &[Token], choices: &[String]) -> Vec<Mention<String>> {
    find_tokens(tokens, |index| choices.iter().find(|name| tokens[index].is_one_of(name)).cloned())
}

fn find_quantities(tokens: &[Token], unit: Unit, node_count: Option<u32>) -> Vec<Mention<f64>> {
    let calculator = Calculator { tokens, reads_fractions: unit == Unit::Percent, node_count };
    let mut mentions = calculator.find_mentions();
    let is_followed_by = |mention: &Mention<f64>, distance, words| {
        tokens[mention.span.end..].iter().take(distance).any(|token| token.is_one_of(words))
    };
    let is_share = |mention: &Mention<f64>| {
        (mention.value < 1.0 && mention.value > 0.0)
            || tokens[mention.span.end - 1].is_one_of("% pct")
    };
    if unit == Unit::Percent {
        // "A quarter stay" is the complement of what a probe asks for.
        mentions.retain(|mention| {
            let clause_length = tokens[mention.span.end..].iter().take(4);
            let distance =
                clause_length.take_while(|token| !token.is_one_of(", . ; move moves and")).count();
            !is_followed_by(mention, distance, "stay stays remain remains keep keeps")
        });
    }
    // Both ends of "20-30%" are percentages.
    let starts_range = |mention: &Mention<f64>| {
        is_followed_by(mention, 1, "- – or") && is_followed_by(mention, 3, "%")
    };
    filter_mentions(&mut mentions, |mention| {
        (is_share(mention) || starts_range(mention)) == (unit == Unit::Percent)
    });
    for mention in &mut mentions {
        mention.value *= match unit {
            Unit::Percent if is_share(mention) => 100.0,
            Unit::Hours if is_followed_by(mention, 1, "s sec secs seconds") => 1.0 / 3600.0,
            Unit::Hours if is_followed_by(mention, 1, "min mins minutes") => 1.0 / 60.0,
            Unit::Hours if is_followed_by(mention, 1, "day days") => 24.0,
            _ => 1.0,
        };
    }
    mentions
}

/// Returns the complexity class whose notation or name has its main word at `index`.
fn parse_complexity(tokens: &[Token], index: usize) -> Option<&'static str> {
    const SIZES: &str = "n v m nv vn nk kn";
    let (before, after) = tokens.split_at(index);
    let has_size_factor = before
        .iter()
        .rfind(|token| !token.is_one_of("*"))
        .is_some_and(|token| token.is_one_of(SIZES));
    match after {
        [word, ..] if word.is_one_of("nlogn vlogv nlogv vlogn nlog vlog") => Some("O(v log v)"),
        [word, ..] if word.is_one_of("log logn logv lg logarithmic") => {
            Some(if has_size_factor { "O(v log v)" } else { "O(log v)" })
        }
        [word, ..] if word.is_one_of("constant") => Some("O(1)"),
        [word, ..] if word.is_one_of("linear") => Some("O(v)"),
        [o, _, Token::Number(1.0), ..] if o.is_one_of("o") => Some("O(1)"),
        [o, _, size, end, ..]
            if o.is_one_of("o") && size.is_one_of(SIZES) && end.is_one_of(")") =>
        {
            Some("O(v)")
        }
        _ => None,
    }
}
