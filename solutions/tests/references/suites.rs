//! Each reference passes its stage's suite and its brief's examples.

use course::StageSpec;
use judge::{Options, TestSuite};
use suite::{DEFAULT_SEED, StageSuite, Suite};

use crate::support::{TOOLCHAIN, compile_reference};

#[test]
fn each_reference_passes_its_suite_and_its_examples() {
    for stage in StageSpec::all().iter().filter(|stage| !stage.is_testing()) {
        let program = compile_reference(stage);
        let suite = Suite::new(StageSuite::find(stage.number).unwrap(), DEFAULT_SEED);
        let options = Options { lesson: true, ..Options::default() };
        let verdict = suite.judge_attempt(&|| program.create_command(), &options).unwrap();
        assert!(verdict.passed, "{verdict:#?}");
        assert!(!verdict.lesson.is_empty(), "stage {} has no lesson", stage.number);

        assert!(!stage.list_examples().is_empty(), "stage {} has no examples", stage.number);
        let code = format!("fn main() {{ {{ {} }} }}", stage.list_examples().join("} {"));
        let output = TOOLCHAIN.run_example(stage, &program, &code, &[]).unwrap();
        assert!(output.status.success(), "stage {}: {}", stage.number, output.stderr);
    }
}
