//! How this program was invoked.

/// Returns `kata` or `cargo kata`, for messages that suggest a command.
pub fn get_program_name() -> &'static str {
    let is_run_by_cargo =
        std::env::var("CARGO_PKG_NAME").is_ok_and(|name| name == env!("CARGO_PKG_NAME"));
    if is_run_by_cargo { "cargo kata" } else { "kata" }
}
