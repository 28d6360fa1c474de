//! Runs the tests in `src/lib.rs` on correct rings and on mutants.

fn main() -> std::process::ExitCode {
    judge::run_mutation_harness()
}
