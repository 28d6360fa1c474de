//! Results as JSON, for scripts and spreadsheets.

use serde_json::{Value, json};

use crate::lab::results::{Chart, Column, ExperimentResult, Row, Unit};

/// Incremented when a field changes its meaning or is removed.
const FORMAT: u32 = 1;

pub fn render_json(results: &[ExperimentResult]) -> String {
    let experiments: Vec<Value> = results.iter().map(result_to_json).collect();
    format!("{:#}", json!({ "format": FORMAT, "experiments": experiments }))
}

fn result_to_json(
    ExperimentResult { name, question, code, charts, summary, decision }: &ExperimentResult,
) -> Value {
    let charts: Value = charts.iter().map(|chart| (chart.id, chart_to_json(chart))).collect();
    json!({ "name": name, "question": question, "code": code, "charts": charts, "say": summary, "decision": decision })
}

fn chart_to_json(chart: &Chart) -> Value {
    let rows: Vec<Value> = chart.rows.iter().map(|row| row_to_json(&chart.columns, row)).collect();
    json!({ "title": chart.title, "rows": rows, "notes": chart.notes })
}

fn row_to_json(columns: &[Column], row: &Row) -> Value {
    let fields = columns.iter().zip(&row.values).map(|(&Column(id, _, unit), &value)| match unit {
        Unit::Count | Unit::Nanoseconds => (id, json!(value as u64)),
        Unit::Fraction | Unit::Ratio => (id, json!(value)),
    });
    fields.chain([("label", json!(row.label))]).collect()
}
