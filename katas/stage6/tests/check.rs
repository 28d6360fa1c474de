//! Hands your code to the stage's suite. Your own tests go in `mine.rs`, beside this file.

fn main() -> std::process::ExitCode {
    let attempt = worker::attempt!(stage6::ConsistentHashRing:
        shared);
    suite::run(6, attempt)
}
