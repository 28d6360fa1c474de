fn main() -> anyhow::Result<()> {
    grader::run_helper_if_requested();
    grader::gradescope::main()
}
