//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage10::Ketama:
        new_with_weights, get_node);
    suite::run(10, attempt)
}
