//! Real Ollama, espeak-ng and whisper.cpp, which `.ci/steps/52-models.sh` provides.
//! A small model's text is arbitrary, so these tests assert only what `kata` guarantees.

use std::env;

use interview::{Rating, Step, Store};

use super::{RING, assert_contains, create_piped_command, run_piped};
use crate::support::{TestWorkspace, run_command};

fn read_variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use `.ci/run models`"))
}

#[test]
#[ignore = "needs Ollama"]
fn a_round_is_played_against_ollama() {
    let workspace = TestWorkspace::new();
    let store = Store { root: workspace.get_path("mock") };
    workspace.write_file("clock", "0");
    let endpoint = format!("--endpoint http://{} --timeout 600", read_variable("OLLAMA_HOST"));
    let options = format!("{endpoint} --model smollm2 --clock clock");
    let mut output = run_piped(
        &workspace,
        &format!("mock --level mid --form one --seed 1 {options}"),
        "Bananas?\ndone\n",
    )
    .stdout;
    // Each input ends its session, so that the next can depend on what the model did.
    while let record = store.load_record(1).unwrap()
        && let Some(step) = record.agenda.front()
    {
        let input = match step {
            Step::Probe(_) => record.get_current_probe().unwrap().expected.to_string(),
            Step::Code(task) if !task.is_extension() => {
                workspace.write_file("mock/1/src/lib.rs", RING);
                "done".into()
            }
            Step::Code(_) => "finish".into(),
            Step::Answer(_) => {
                "Hash the nodes and the keys onto one ring, and test an empty ring.\ndone".into()
            }
            _ => "done".into(),
        };
        output += &run_piped(&workspace, &format!("mock --resume {options}"), format!("{input}\n"))
            .assert_exit_code(0)
            .stdout;
    }
    assert!(!output.contains("The model failed"), "{output}");
    // One follow-up each on the plan, the tests and the code.
    let follow_up_count =
        ["Follow-up: ", "follow-up is not shown"].map(|text| output.matches(text).count());
    assert!(follow_up_count.iter().sum::<usize>() >= 3, "{output}");
    for answer in store.load_record(1).unwrap().answers.values() {
        let rating = answer.model_rating.as_ref().unwrap();
        assert!(
            !rating.is_counted
                && rating.points.iter().all(|(_, words)| answer.text.contains(words))
        );
    }
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &["supports: mid.", "measured criteria alone", "as a suggestion"],
    );

    run_piped(
        &workspace,
        &format!("quiz --question hot-key {endpoint} --model absent"),
        "No.\ndone\n",
    )
    .assert_contains("HTTP 404, there is no such model or URL (model 'absent' not found)");
}

#[test]
#[ignore = "needs espeak-ng and whisper.cpp"]
fn a_spoken_answer_is_scored_as_a_probe() {
    let workspace = TestWorkspace::new();
    let mut espeak = workspace.create_command("espeak-ng", "-s 140 -w speech.wav");
    run_command(espeak.arg("I think that the answer is seventy five percent.")).assert_exit_code(0);

    let arguments = format!(
        "mock --form one --timeout 600 --transcribe-endpoint {}",
        read_variable("WHISPER_URL")
    );
    let mut command = create_piped_command(&workspace, &arguments, "done\nrecord\n\n\nfinish\n");
    command.args(["--speak-command", "espeak-ng --stdin -w question.wav"]);
    command.args([
        "--record-command",
        &format!("ln -s '{}'", workspace.get_path("speech.wav").display()),
    ]);
    run_command(&mut command)
        .assert_exit_code(0)
        .assert_contains("Heard: ")
        .assert_contains("Correct.");

    let record = Store { root: workspace.get_path("mock") }.load_record(1).unwrap();
    assert_eq!(record.probes[0].result.unwrap().rating, Rating::Good);
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &["## Spoken answers", "Probe on modulo: "],
    );
    assert!(workspace.get_path("question.wav").exists());
}
