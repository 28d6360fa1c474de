//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage1::ModuloHash:
        position, new, get_node, add_node, remove_node);
    suite::run(1, attempt)
}
