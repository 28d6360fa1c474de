//! Prints one call or one value as a Rust expression.

use worker::{Call, Move, Request, Response};

use crate::api::{Api, ConstructorKind, create_node_names};

pub fn format_call(api: &Api, Request { ring, call }: &Request) -> String {
    let variable = get_variable_name(*ring);
    let format_list = |list: &dyn std::fmt::Debug| match count_numbered_nodes(call) {
        Some(_) => "&nodes".to_owned(),
        None => format!("&{list:?}"),
    };
    let starts_empty = api.constructor == ConstructorKind::StartsEmpty;
    let arguments = match call {
        Call::New(_) if starts_empty => String::new(),
        Call::WithVirtualNodes(_, count) if starts_empty => count.to_string(),
        Call::New(nodes) => format_list(nodes),
        Call::WithVirtualNodes(nodes, count) => format!("{}, {count}", format_list(nodes)),
        Call::NewWithPercent(nodes, percent) => format!("{}, {percent}", format_list(nodes)),
        Call::NewWithWeights(servers) => format_list(servers),
        Call::Successor(runs, target) => format!("&{}, &{target}", format_slice(runs)),
        Call::AddWeightedNode(node, weight) => format!("{node:?}, {weight}"),
        Call::GetNodes(key, usize::MAX) => format!("{key:?}, usize::MAX"),
        Call::GetNodes(key, count) => format!("{key:?}, {count}"),
        Call::Migration(after) => format!("&{}", get_variable_name(*after)),
        Call::AcquireRepeatedly(key, count) => {
            return format!("for _ in 0..{count} {{ {variable}.acquire({key:?}); }}");
        }
        Call::LookupRange(count) => {
            return format!("for i in 0..{count} {{ {variable}.get_node(&format!(\"k{{i}}\")); }}");
        }
        _ => {
            let argument = call.key().map(str::to_owned).or(call.nodes().pop());
            argument.map_or(String::new(), |text| format!("{text:?}"))
        }
    };
    let receiver = match call {
        Call::Position(_) | Call::Successor(..) => String::new(),
        _ if call.is_constructor() => format!("{}::", api.type_name),
        _ => format!("{variable}."),
    };
    format!("{receiver}{}({arguments})", call.function_name())
}

/// Formats `response` as the value that `call` returns.
pub fn format_value(call: &Call, response: &Response) -> String {
    match (call, response) {
        (Call::Position(_), Response::Number(position)) => format!("{position:#010x}"),
        (Call::Successor(..), Response::Number(index)) => format!("Some({index})"),
        (_, Response::Number(number)) => number.to_string(),
        (_, Response::Nothing) => "None".to_owned(),
        (_, Response::Node(node)) => format!("Some({node:?})"),
        (_, Response::Nodes(nodes)) => format!("{nodes:?}"),
        (_, Response::Shares(shares)) => format!("{shares:?}"),
        (_, Response::Moves(moves)) => {
            let format_move = |Move { start, end, from, to }: &Move| {
                format!("({start:#x}..={end:#x}, {from:?}, {to:?})")
            };
            format!("[{}]", moves.iter().map(format_move).collect::<Vec<_>>().join(", "))
        }
        (_, Response::Rejected) => "Err".to_owned(),
        _ => "Ok".to_owned(),
    }
}

fn format_slice(runs: &[(u32, usize)]) -> String {
    if runs.iter().any(|&(_, length)| length > 4) {
        let parts: Vec<_> =
            runs.iter().map(|(value, length)| format!("vec![{value}; {length}]")).collect();
        return format!("[{}].concat()", parts.join(", "));
    }
    let values: Vec<_> = runs.iter().flat_map(|&(value, length)| vec![value; length]).collect();
    format!("{values:?}")
}

/// Returns the number of nodes in `call`, if they are a long list from
/// [`create_node_names`] with equal weights.
pub fn count_numbered_nodes(call: &Call) -> Option<usize> {
    let nodes = call.nodes();
    let has_mixed_weights = matches!(call, Call::NewWithWeights(servers)
        if servers.iter().any(|server| server.1 != servers[0].1));
    let is_numbered = nodes.len() > 8 && nodes == create_node_names(nodes.len());
    (is_numbered && !has_mixed_weights).then_some(nodes.len())
}

pub fn get_variable_name(ring: usize) -> &'static str {
    if ring == 0 { "ring" } else { "other" }
}
