//! An experiment's results as data, independent of the output format.

use std::fmt;

use course::StageSpec;
use judge::format_thousands;
use serde::Serialize;

use crate::lab::decision::Decision;

#[derive(Default)]
pub struct ExperimentResult {
    /// The experiment's name on the command line.
    pub name: &'static str,
    pub question: &'static str,
    /// The code that was measured.
    pub code: Vec<MeasuredCode>,
    pub charts: Vec<Chart>,
    /// A one-sentence answer for an interview.
    pub summary: String,
    pub decision: Option<Decision>,
}

/// A stage, and the origin of the code that was measured for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MeasuredCode {
    pub stage: u32,
    pub source: CodeSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CodeSource {
    Attempt,
    Reference,
    /// The reference, instead of an attempt that does not pass.
    #[serde(rename = "stand_in")]
    Fallback,
}

impl fmt::Display for MeasuredCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let origin = match self.source {
            CodeSource::Attempt => "your attempt",
            CodeSource::Reference => "the reference",
            CodeSource::Fallback => "the reference, until yours passes",
        };
        let name = StageSpec::find(self.stage).map_or("", |stage| &stage.name);
        write!(f, "stage {} ({name}): {origin}", self.stage)
    }
}

/// A table whose first column is also drawn as bars.
pub struct Chart {
    pub id: &'static str,
    pub title: String,
    /// The heading over the rows' labels.
    pub label_heading: &'static str,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

/// A column's name in JSON, its heading, and its unit.
#[derive(Clone, Copy)]
pub struct Column(pub &'static str, pub &'static str, pub Unit);

pub struct Row {
    pub label: String,
    /// One for each column.
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Count,
    /// A fraction, shown as a percentage.
    Fraction,
    /// A multiple of the mean.
    Ratio,
    Nanoseconds,
}

impl Chart {
    pub fn new(
        id: &'static str,
        title: impl Into<String>,
        label_heading: &'static str,
        columns: &[Column],
    ) -> Chart {
        let (title, columns) = (title.into(), columns.to_vec());
        Chart { id, title, label_heading, columns, rows: Vec::new(), notes: Vec::new() }
    }

    pub fn add_row(&mut self, label: impl Into<String>, values: &[f64]) {
        assert_eq!(values.len(), self.columns.len(), "a row has a value for each column");
        self.rows.push(Row { label: label.into(), values: values.to_vec() });
    }

    pub fn get_headings(&self) -> Vec<&'static str> {
        self.columns.iter().map(|Column(_, heading, _)| *heading).collect()
    }

    pub fn format_cells(&self, row: &Row) -> Vec<String> {
        self.columns
            .iter()
            .zip(&row.values)
            .map(|(column, value)| column.2.format_value(*value))
            .collect()
    }

    /// Returns the length of a row's bar, from 0 to 1.
    pub fn get_bar_length(&self, row: &Row) -> f64 {
        let length = |row: &Row| match self.columns[0].2 {
            // Durations differ a thousandfold, so their scale is logarithmic, from 10 ns.
            Unit::Nanoseconds => (row.values[0] / 10.0).log10().max(0.0),
            _ => row.values[0],
        };
        length(row) / self.rows.iter().map(length).fold(f64::MIN_POSITIVE, f64::max)
    }
}

impl Unit {
    pub fn format_value(self, value: f64) -> String {
        match self {
            Unit::Count => format_thousands(value as usize),
            Unit::Fraction => format!("{:.1}%", value * 100.0),
            Unit::Ratio => format!("{value:.2}×"),
            Unit::Nanoseconds if value < 1e3 => format!("{value:.0} ns"),
            Unit::Nanoseconds if value < 1e6 => format!("{:.1} µs", value / 1e3),
            Unit::Nanoseconds => format!("{:.1} ms", value / 1e6),
        }
    }
}
