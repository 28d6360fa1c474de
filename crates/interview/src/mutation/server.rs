//! Serves a correct ring or a mutant to tests in Python or JavaScript, as JSON lines.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};

use ring_under_test::ConsistentHash;
use serde::Deserialize;
use serde_json::{Value, json};
use suite::StageSuite;

/// The first field of each is a stage's number or a ring's index.
#[derive(Deserialize)]
enum Request {
    New(u32, Vec<String>, Option<usize>),
    Get(usize, String),
    Add(usize, String),
    Remove(usize, String),
}

/// Executes requests from standard input until it closes.
pub fn serve_ring() -> io::Result<()> {
    // The first ring reads the judge's choice of ring, which precedes the requests.
    let mut rings = vec![ConsistentHash::new(&[])];
    for line in io::stdin().lines() {
        let line = line?;
        // The tests' own output shares the channel.
        if !["New", "Get", "Add", "Remove"]
            .iter()
            .any(|name| line.starts_with(&format!("{{\"{name}\":")))
        {
            continue;
        }
        let request =
            serde_json::from_str(&line).map_err(|error| format!("invalid argument: {error}"));
        let response = request.and_then(|request| {
            panic::catch_unwind(AssertUnwindSafe(|| execute_request(&mut rings, request)))
                .map_err(|_| "the ring panicked".to_owned())
        });
        writeln!(io::stdout(), "{}", json!(response))?;
    }
    Ok(())
}

fn execute_request(rings: &mut Vec<ConsistentHash>, request: Request) -> Value {
    match request {
        Request::New(stage, nodes, virtual_nodes) => {
            let rules = StageSuite::find(stage).expect("the client names a stage").rules();
            let nodes: Vec<&str> = nodes.iter().map(String::as_str).collect();
            rings.push(ConsistentHash::from_rules(rules, &nodes, virtual_nodes));
            return json!(rings.len() - 1);
        }
        Request::Get(index, key) => return json!(rings[index].get_node(&key)),
        Request::Add(index, node) => rings[index].add_node(&node),
        Request::Remove(index, node) => rings[index].remove_node(&node),
    }
    Value::Null
}
