//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage9::BoundedHash:
        new_with_percent, acquire, release, load, add_node, remove_node);
    suite::run(9, attempt)
}
