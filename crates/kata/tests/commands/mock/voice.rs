//! `--voice`, with shell scripts in place of the speech programs.

use std::fs;

use super::candidate::Candidate;
use super::server::{MockResponse, MockServer};
use super::{assert_contains, run_piped};
use crate::support::{TestWorkspace, wait_until};

/// Like a real recorder, it runs until it is interrupted.
const RECORDER: &str =
    r#"cp speech.wav "$1.part"; echo "$1" >recording-path; mv "$1.part" "$1"; exec sleep 300"#;

/// Returns a workspace whose saved recorder delivers three seconds of audio.
fn create_workspace(transcriber_settings: &str) -> TestWorkspace {
    let workspace = TestWorkspace::new();
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";
    workspace.write_file("speech.wav", [&header[..], &[0; 24_000]].concat());
    workspace.write_file("record.sh", RECORDER);
    let commands =
        "speak_command = ['sh', '-c', 'cat >>spoken']\nrecord_command = ['sh', 'record.sh']";
    workspace.write_file(
        "user-config/settings.toml",
        format!("format = 1\n{commands}\n{transcriber_settings}"),
    );
    workspace
}

fn has_recording(workspace: &TestWorkspace) -> bool {
    fs::read_to_string(workspace.get_path("recording-path"))
        .is_ok_and(|path| fs::exists(path.trim()).unwrap())
}

#[test]
fn lines_are_spoken_and_a_transcript_stays_text() {
    let workspace = create_workspace("transcribe_command = ['sh', '-c', 'cat heard']");
    workspace.write_file(
        "heard",
        "[00:00 --> 00:03] -v $(touch injected)\n\u{1b}[2Jmost keys move [BLANK_AUDIO]",
    );
    let input = "record\n\n\nrecord\n\nA correction.\nrecord\n\ndone\n\n";
    let heard = "-v $(touch injected) most keys move";
    run_piped(&workspace, "quiz --question modulo-moves --voice", input)
        .assert_contains(&format!("Your answer: {heard} A correction. {heard}"))
        .assert_contains("Follow-up on modulo: 9 s, 14 words");
    assert!(workspace.read_file("spoken").contains("hash mod n"));
    assert!(!workspace.get_path("injected").exists() && !has_recording(&workspace));
}

#[test]
fn a_failing_program_is_named_and_typing_still_works() {
    let workspace =
        create_workspace("transcribe_command = ['sh', '-c', 'echo no model >&2; exit 3']");
    for (arguments, cause) in [
        ("--voice", "Transcription failed: sh failed (exit status: 3): no model."),
        ("--transcribe-command true", "No speech was recognised."),
        ("--record-command ./missing", "Recording failed: failed to run ./missing"),
        ("--record-command true", "Recording failed: true wrote no WAV audio"),
        ("--speak-command false", "Speech failed: false failed"),
    ] {
        run_piped(
            &workspace,
            &format!("quiz --question hot-key {arguments}"),
            "record\n\nTyped.\ndone\n\n",
        )
        .assert_exit_code(0)
        .assert_contains(cause)
        .assert_contains("Your answer: Typed.");
        assert!(!has_recording(&workspace));
    }
}

#[test]
#[ignore = "needs tmux and curl"]
fn a_recording_is_sent_again_after_a_failure_and_then_corrected() {
    let mut replies = vec![
        MockResponse::Status(200, r#"{"text": " About 57%\n"}"#.into()),
        MockResponse::from_error(503, "loading"),
    ];
    let server = MockServer::start(move |_| replies.pop().unwrap());
    let workspace =
        create_workspace(&format!("transcription = {{ url = '{}', model = '@file' }}", server.url));
    let candidate = Candidate::start(&workspace, "mock --voice --form one");
    let terminal = &candidate.send_lines("done").terminal;
    terminal.send_key("C-r");
    candidate.wait_for_text("left, recording]");
    terminal.send_key("C-r");
    candidate.wait_for_text("HTTP 503").wait_for_text("paused]").set_clock(10);
    terminal.send_key("C-r");
    terminal.wait_for_screen(|screen| screen.ends_with("[approach, 45:00 left] About 57%"));
    assert!(!has_recording(&workspace));
    terminal.send_key("C-w");
    terminal.send_line("75%");
    candidate.wait_for_text("Correct.").send_lines("finish").wait_for_text("[ended with 0]");
    assert_contains(
        &workspace.read_file("mock/1/scorecard.md"),
        &["Probe on modulo: 3 s, 2 words", "1 pause"],
    );
    let request = &server.list_requests()[1];
    assert!(request.head.starts_with("POST /v1/audio/transcriptions "));
    assert_contains(
        &request.body,
        &["filename=\"answer.wav\"", "WAVEfmt", "name=\"model\"\r\n\r\n@file\r\n"],
    );
}

#[test]
#[ignore = "needs tmux"]
fn a_recording_is_deleted_however_the_session_ends() {
    let workspace = create_workspace("transcribe_command = ['true']");
    // This recorder ends with its parent, which cannot kill it after SIGKILL.
    workspace.write_file(
        "record.sh",
        RECORDER.replace("exec sleep 300", "while kill -0 $PPID; do sleep 1; done"),
    );
    for signal in ["", "TERM", "KILL"] {
        let candidate = Candidate::start(&workspace, "quiz --voice");
        candidate.terminal.send_key("C-r");
        assert!(wait_until(|| has_recording(&workspace)));
        match signal {
            "" => candidate.terminal.send_key("C-c"),
            _ => candidate.send_signal(signal),
        }
        candidate.wait_for_text("[ended with");
        if signal == "KILL" {
            run_piped(&workspace, "quiz --voice", "");
        }
        assert!(!has_recording(&workspace), "{signal}");
    }
}

#[test]
fn recordings_and_typed_text_accumulate_but_a_command_does_not() {
    let workspace = create_workspace("transcribe_command = ['sh', '-c', 'echo Spoken.']");
    let input = "record\n\nrecord\nTyped.\nrecord\ndone\n\ndone\n\n";
    run_piped(&workspace, "quiz --question modulo-moves --voice", input)
        .assert_contains("`done` only stopped the recording.")
        .assert_contains("Your answer: Spoken. Typed. Spoken. Spoken.")
        .assert_contains("Follow-up on modulo: 9 s, 4 words");
}
