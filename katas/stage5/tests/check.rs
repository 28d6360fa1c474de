//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage5::ConsistentHash:
        new, with_virtual_nodes, get_node, add_node, remove_node, get_nodes, add_weighted_node);
    suite::run(5, attempt)
}
