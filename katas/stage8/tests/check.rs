//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage8::RendezvousHash:
        new, get_node, add_node, remove_node, get_nodes);
    suite::run(8, attempt)
}
