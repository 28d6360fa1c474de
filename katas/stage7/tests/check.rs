//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage7::ConsistentHash:
        new, with_virtual_nodes, get_node, add_node, remove_node, migration, ownership);
    suite::run(7, attempt)
}
