//! A CSV file's cells, each with its byte span, so that one cell can be replaced in place.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

#[derive(Clone)]
pub struct Cell {
    /// Unquoted and trimmed.
    pub text: String,
    /// Includes the quotes.
    pub span: Range<usize>,
}

#[derive(Clone, Default)]
pub struct Record(pub Vec<Cell>);

impl Record {
    /// Returns an empty string if the record has no such column.
    pub fn get_text(&self, column: usize) -> &str {
        self.0.get(column).map_or("", |cell| &cell.text)
    }

    /// Returns the index of the first cell that equals one of `titles`, ignoring case and spaces.
    pub fn find_column(&self, titles: &[&str]) -> Option<usize> {
        let normalise = |title: &str| title.to_lowercase().split_whitespace().collect::<String>();
        let titles: Vec<String> = titles.iter().map(|title| normalise(title)).collect();
        self.0.iter().position(|cell| titles.contains(&normalise(&cell.text)))
    }

    pub fn count_nonempty_cells(&self) -> usize {
        self.0.iter().filter(|cell| !cell.text.is_empty()).count()
    }
}

/// Returns the records that are not empty.
pub fn parse_records(text: &str, separator: u8) -> Vec<Record> {
    let bytes = text.as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut records, mut record) = (Vec::new(), Record::default());
    let mut buffer = vec![0; bytes.len() + 1];
    let (mut start, mut offset, mut length) = (0, 0, 0);
    loop {
        let (result, read_count, written_count) =
            reader.read_field(&bytes[offset..], &mut buffer[length..]);
        (offset, length) = (offset + read_count, length + written_count);
        match result {
            ReadFieldResult::End => break,
            ReadFieldResult::Field { record_end } => {
                // The cell's terminator was read with it, unless that was the end of the file.
                let end = offset - usize::from(read_count > 0);
                let line_breaks =
                    bytes[start..end].iter().take_while(|byte| b"\r\n".contains(byte));
                let span = start + line_breaks.count()..end;
                let text = String::from_utf8_lossy(&buffer[..length]).trim().to_owned();
                record.0.push(Cell { text, span });
                (start, length) = (offset, 0);
                if record_end {
                    records.push(std::mem::take(&mut record));
                }
            }
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
        }
    }
    records.retain(|record| record.count_nonempty_cells() > 0);
    records
}

pub fn quote_cell(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
