//! Finds a gradebook's header, the column to fill, and its maximum points.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use super::sheet::{Record, parse_records};

/// The header may follow a title of at most this many records.
const MAX_TITLE_RECORDS: usize = 10;

/// Returns the header and the records after it. The separator is the one that gives the widest
/// header: cell counts elsewhere mislead, because a cell can contain pasted code.
pub fn split_header(text: &str, title: Option<&str>) -> Result<(Record, Vec<Record>)> {
    let readings = [b'\t', b';', b','].map(|separator| parse_records(text, separator));
    let candidates = readings.iter().flat_map(|records| {
        let indices = (0..records.len().min(MAX_TITLE_RECORDS + 1)).rev();
        indices.map(move |index| (&records[index], &records[index + 1..]))
    });
    let (header, records) = candidates
        .max_by_key(|(record, _)| {
            let width = record.count_nonempty_cells();
            let has_title = |title| width > 1 && !find_candidate_columns(record, title).is_empty();
            (has_title(title) || has_title(None), width)
        })
        .context("it is empty")?;
    Ok((header.clone(), records.to_vec()))
}

/// Returns the columns that best fit `title` or, without one, those that are an assignment's.
fn find_candidate_columns(header: &Record, title: Option<&str>) -> Vec<usize> {
    let title = title.map(split_words);
    let rank_column = |column| {
        let text = header.get_text(column);
        let words = split_words(text);
        // Canvas ends an assignment's title with its id in parentheses.
        let id =
            text.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')?.1.parse::<u64>().ok());
        match (&title, id.and(words.split_last())) {
            (None, _) => (id.is_some() || words == ["grade"]).then_some(0),
            (Some(title), _) if title.is_empty() => None,
            (Some(title), _) if *title == words => Some(0),
            (Some(title), Some((id, name))) if title == name || *title == [id.clone()] => Some(1),
            (Some(title), Some((_, name))) => {
                name.windows(title.len()).any(|part| part == title).then_some(2)
            }
            (Some(_), None) => None,
        }
    };
    let best_rank = (0..header.0.len()).filter_map(rank_column).min();
    (0..header.0.len())
        .filter(|&column| best_rank.is_some() && rank_column(column) == best_rank)
        .collect()
}

pub fn select_column(header: &Record, title: Option<&str>) -> Result<usize> {
    let format_titles = |columns: &[usize]| {
        let titles = columns.iter().map(|&column| format!("{:?}", header.get_text(column)));
        titles.collect::<Vec<_>>().join(", ")
    };
    let all_titles = format_titles(&Vec::from_iter(0..header.0.len()));
    match (&find_candidate_columns(header, title)[..], title) {
        ([column], _) => Ok(*column),
        ([], Some(title)) => bail!("it has no column {title:?}, only {all_titles}"),
        ([], None) => bail!("give --column with one of {all_titles}"),
        (columns, _) => bail!("give --column with one of {}", format_titles(columns)),
    }
}

/// Parses `10`, `10.00` or `10,00`, but not `1,000`, which is ambiguous.
pub fn parse_number(text: &str) -> Option<f64> {
    let decimals = text.split_once(['.', ',']).map_or("", |(_, decimals)| decimals);
    text.replace(',', ".").parse().ok().filter(|_| decimals.len() != 3)
}

/// Returns the column's maximum, as text. Canvas gives it in a record of its own, which is removed.
/// Moodle repeats it in every record, or lists the labels of a scale there.
pub fn extract_max_points(
    header: &Record,
    records: &mut Vec<Record>,
    column: usize,
) -> Result<Option<String>> {
    let is_maximum = |record: &mut Record| record.find_column(&["Points Possible"]).is_some();
    if let Some(record) = records.extract_if(.., is_maximum).last() {
        return Ok(Some(record.get_text(column).to_owned()));
    }
    let list_values = |column| -> BTreeSet<&str> {
        records
            .iter()
            .map(|record| record.get_text(column))
            .filter(|text| !text.is_empty())
            .collect()
    };
    // Where the title is translated, a scale shows as the same lines in every record.
    let scale_column = header.find_column(&["Scale"]);
    let values = Vec::from_iter(list_values(scale_column.unwrap_or(column + 1)));
    let is_in_every_record = |text| {
        records.len() > 1 && records.iter().all(|record| record.get_text(column + 1) == text)
    };
    if let [labels, ..] = values[..]
        && (scale_column.is_some() || (labels.contains('\n') && is_in_every_record(labels)))
    {
        bail!(
            "the assignment is graded on a scale ({}), and Moodle ignores numbers for it: set its \
             grade type to Point and export the worksheet again",
            labels.lines().collect::<Vec<_>>().join(", ")
        );
    }
    let maxima = header.find_column(&["Maximum grade"]).map(list_values).unwrap_or_default();
    Ok(maxima.first().filter(|_| maxima.len() == 1).map(|&text| text.to_owned()))
}

/// Returns the lower-case words of a title. `3.1` is one word, so that it does not match `3`.
fn split_words(title: &str) -> Vec<String> {
    let words =
        title.split(|character: char| character.is_whitespace() || "():,".contains(character));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
