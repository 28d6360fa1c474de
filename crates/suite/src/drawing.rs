//! Draws the correct ring around the key of a counterexample.

use model::{Point, Position, Ring};

use crate::diagnose::Counterexample;

const COLUMN_COUNT: usize = 56;
const MAX_POINTS: usize = 12;

pub fn draw_ring(example: &Counterexample) -> Vec<String> {
    let ring = &example.ring;
    match example.call().key() {
        Some(key) if !ring.points().is_empty() => {
            draw_whole_ring(ring, key).unwrap_or_else(|| draw_neighbours(ring, key))
        }
        _ => Vec::new(),
    }
}

/// Draws the ring as a line, if each point can have a column and a letter of its own.
fn draw_whole_ring(ring: &Ring, key: &str) -> Option<Vec<String>> {
    let get_column =
        |position: Position| ((u64::from(position.to_u32()) * COLUMN_COUNT as u64) >> 32) as usize;
    let position = ring.hash_key(key);
    let mut line = vec!['─'; COLUMN_COUNT];
    for (index, point) in ring.points().iter().enumerate() {
        let letter = ring.get_name(point).parse().ok().filter(char::is_ascii_alphabetic)?;
        let column = get_column(point.position);
        let is_ambiguous = column == get_column(position) && point.position != position;
        if index == MAX_POINTS || line[column] != '─' || is_ambiguous {
            return None;
        }
        line[column] = letter;
    }
    let bits = if ring.rules().key_hash.width == 4 { "³²" } else { "¹⁶⁰" };
    let caption = format!("{key:?} at {:08x}", position.to_u32());
    let offset = "0 ├".chars().count() + get_column(position);
    let pointer = if offset > caption.len() {
        format!("{caption:>0$} ▲", offset - 1)
    } else {
        format!("{:offset$}▲ {caption}", "")
    };
    Some(vec![format!("0 ├{}┤ 2{bits}", String::from_iter(line)), pointer])
}

/// Lists the points on either side of the key, in clockwise order.
fn draw_neighbours(ring: &Ring, key: &str) -> Vec<String> {
    let position = ring.hash_key(key);
    let (before, after) = ring.points().split_at(ring.find_index(position));
    let format_row =
        |point: &Point| format!("{:08x}  ● {:?}", point.position.to_u32(), ring.get_label(point));
    let mut rows = Vec::from_iter(before.last().map(format_row));
    rows.push(format!("{:08x}  ▼ the key {key:?}", position.to_u32()));
    rows.extend(after.iter().take(2).map(format_row));
    if after.is_empty() {
        rows.push("00000000  ┊ the ring wraps around".to_owned());
        rows.extend(before.iter().take(2).map(format_row));
    }
    rows
}
