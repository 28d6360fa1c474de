//! Renders one self-contained HTML file with the results and an interactive ring.

use anyhow::Result;
use minijinja::{Environment, Value, context};

use crate::lab::config::{LabConfig, MAX_NODES, MAX_VIRTUAL_NODES};
use crate::lab::results::{Chart, ExperimentResult};

/// Every page has this line, which distinguishes it from a file that must not be replaced.
pub const PAGE_MARKER: &str = r#"<meta name="generator" content="kata lab">"#;

/// The scripts in the order that they run.
const SCRIPTS: [&str; 4] = [
    include_str!("../../assets/lab/page/md5.js"),
    include_str!("../../assets/lab/page/ring.js"),
    include_str!("../../assets/lab/page/drawing.js"),
    include_str!("../../assets/lab/page/controls.js"),
];

/// Few enough to see every arc.
const INITIAL_VIRTUAL_NODES: usize = 10;

pub fn render_page(config: &LabConfig, results: &[ExperimentResult]) -> Result<String> {
    let values = context! {
        marker => PAGE_MARKER,
        page_style => include_str!("../../assets/lab/page/page.css"),
        ring_style => include_str!("../../assets/lab/page/ring.css"),
        scripts => SCRIPTS.to_vec(),
        nodes => serde_json::to_string(&config.get_nodes_or(3))?,
        virtual_nodes => config.virtual_nodes.map_or(INITIAL_VIRTUAL_NODES, |count| count.0),
        max_nodes => MAX_NODES,
        max_virtual_nodes => MAX_VIRTUAL_NODES,
        results => results.iter().map(create_result_context).collect::<Value>(),
    };
    // The `.html` extension enables auto-escaping.
    let template = include_str!("../../assets/lab/page/page.html");
    Ok(Environment::new().render_named_str("page.html", template, values)?)
}

fn create_result_context(result: &ExperimentResult) -> Value {
    context! {
        name => result.name,
        question => result.question,
        code => result.code.iter().map(ToString::to_string).collect::<Value>(),
        charts => result.charts.iter().map(create_chart_context).collect::<Value>(),
        summary => result.summary.as_str(),
        decision => result.decision.as_ref().map(ToString::to_string),
    }
}

fn create_chart_context(chart: &Chart) -> Value {
    let rows = chart.rows.iter().map(|row| {
        let percent = format!("{:.1}", chart.get_bar_length(row) * 100.0);
        context! { label => row.label.as_str(), percent, cells => chart.format_cells(row) }
    });
    context! {
        title => chart.title.as_str(),
        label_heading => chart.label_heading,
        headings => chart.get_headings(),
        rows => rows.collect::<Value>(),
        notes => chart.notes.clone(),
    }
}
