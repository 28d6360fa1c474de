//! Runs the candidate's tests on the mutants, with this program as the ring server.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use interview::{Form, MutationReport, MutationRun};
use runner::Compiler;

pub const SERVER_FLAG: &str = "--serve-ring";

pub fn measure_tests(
    directory: &Path,
    form: Form,
    compiler: &Compiler,
) -> Result<Option<MutationReport>> {
    let program = env::current_exe()?;
    let ring_server = &|| {
        let mut command = Command::new(&program);
        command.arg(SERVER_FLAG);
        command
    };
    MutationRun { directory, form, compiler, ring_server }.measure_tests()
}
