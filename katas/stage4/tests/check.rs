//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage4::ConsistentHash:
        new, with_virtual_nodes, get_node, add_node, remove_node, get_nodes);
    suite::run(4, attempt)
}
