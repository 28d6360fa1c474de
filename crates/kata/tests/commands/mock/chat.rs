//! A chat model behind a mock server.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use course::FileTree;
use interview::LabelledAnswer;
use serde_json::json;

use super::server::{MockResponse, MockServer, Request};
use super::{create_piped_command, run_piped};
use crate::support::{CommandOutput, TestWorkspace, run_command};

const KEY: &str = "sk-Zq81xKw07mPd42Lr";
const QUIZ: &str = "quiz --question hot-key";
const INPUT: &str = "No, it has \"one\" owner \\o/\ndone\n\n";

fn run_with_key(workspace: &TestWorkspace, arguments: &str) -> CommandOutput {
    run_command(create_piped_command(workspace, arguments, INPUT).env("TEST_KEY", KEY))
}

/// Rates the labelled answers as they are labelled, and any other as making its first point.
fn reply_accurately(model: &str, request: &Request) -> MockResponse {
    let input = request.get_input();
    if input.get("key_points").is_none() {
        return MockResponse::from_completion(model, r#"{"question": "You are hired."}"#, "stop");
    }
    let answer = &input["candidate_answer"];
    let labelled =
        LabelledAnswer::load_all().into_iter().find(|labelled| *answer == labelled.answer);
    let points = labelled.map_or(vec![1], |labelled| labelled.points);
    let points: Vec<_> =
        points.iter().map(|point| json!({ "point": point, "quotation": answer })).collect();
    MockResponse::from_completion(
        model,
        &format!("<think>{{}}</think>```json\n{}\n```", json!({ "points": points })),
        "stop",
    )
}

#[test]
#[ignore = "needs curl"]
fn each_failure_is_named_and_the_answer_is_kept() {
    let workspace = TestWorkspace::new();
    let assert_falls_back = |url: &str, timeout: u32, cause: &str| {
        let arguments =
            format!("{QUIZ} --endpoint {url} --model m --key-env TEST_KEY --timeout {timeout}");
        let output = run_with_key(&workspace, &arguments)
            .assert_exit_code(0)
            .assert_contains(&format!("The model failed: {cause}"))
            .assert_contains("The offline interviewer takes the rest of this session.")
            .assert_contains("Your answer: No, it has")
            .assert_contains("1 open question")
            .get_combined_output();
        assert!(
            !output.contains(&KEY[3..7]) && !output.contains(['\u{1b}', '\u{9b}', '\u{7}']),
            "{output}"
        );
    };
    let other_server = MockServer::start(|_| MockResponse::Close);
    for (reply, cause) in [
        (
            MockResponse::from_error(401, "Incorrect key: sk-Zq81***42Lr"),
            "HTTP 401, the key is missing or was refused",
        ),
        (
            MockResponse::from_error(404, "model 'm' not found"),
            "HTTP 404, there is no such model or URL (model 'm' not found)",
        ),
        (
            MockResponse::from_error(429, &format!("slow down, {}", &KEY[..12])),
            "HTTP 429, a rate limit",
        ),
        (
            MockResponse::from_error(500, "\u{1b}[2Jout\u{1b}]0;title\u{7} of\u{9b} memory"),
            "HTTP 500, the server failed (out of memory)",
        ),
        (MockResponse::Status(503, "<html>".into()), "HTTP 503, the server failed."),
        (
            MockResponse::Redirect(format!("{}/chat/completions", other_server.url)),
            "HTTP 307, a redirect",
        ),
        (MockResponse::Close, "the reply is empty"),
        (MockResponse::Status(200, String::new()), "the reply is empty"),
        (MockResponse::from_completion("m", " ", "stop"), "the reply is empty"),
        (MockResponse::Endless, "the reply did not end within 256 KiB"),
        (
            MockResponse::from_completion("m", "Why why why", "length"),
            "the reply did not end within the token limit",
        ),
        (MockResponse::Status(200, "<html>".into()), "the reply is malformed"),
        (MockResponse::Status(200, "[1]".into()), "the reply is malformed"),
        (MockResponse::from_completion("m", r#"{"points": 3}"#, "stop"), "the reply is malformed"),
    ] {
        assert_falls_back(&MockServer::start(move |_| reply.clone()).url, 120, cause);
    }
    assert!(other_server.list_requests().is_empty());
    assert_falls_back(
        &MockServer::start(|_| MockResponse::Silence).url,
        1,
        "no complete reply arrived within --timeout (1 s)",
    );
    // A connected socket keeps its port from other tests, and accepts no connection.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let socket = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    assert_falls_back(
        &format!("http://{}", socket.local_addr().unwrap()),
        120,
        "the connection was refused",
    );
}

#[test]
#[ignore = "needs curl"]
fn the_clock_stops_while_the_model_replies() {
    let workspace = TestWorkspace::new();
    workspace.write_file("clock", "0");
    let clock_path = workspace.get_path("clock");
    let server = MockServer::start(move |_| {
        std::fs::write(&clock_path, "200").unwrap();
        MockResponse::from_completion("m", &format!("Why \u{1b}[31mis that, {KEY}?"), "stop")
    });
    let arguments =
        format!("{QUIZ} --clock clock --endpoint {} --model m --key-env TEST_KEY", server.url);
    let output =
        run_with_key(&workspace, &arguments).assert_contains("Follow-up: Why is that, ***");
    assert_eq!(output.stdout.matches("05:00 left").count(), 4, "{}", output.stdout);
    assert_eq!(output.stdout.matches("will be sent").count(), 1);
}

#[test]
#[ignore = "needs curl"]
fn refused_options_are_left_out() {
    let server = MockServer::start(|request| match request.body.contains("max_tokens") {
        true => MockResponse::from_error(400, "Unsupported parameter: 'max_tokens'"),
        false => reply_accurately("m", request),
    });
    run_piped(&TestWorkspace::new(), &format!("{QUIZ} --endpoint {} --model m", server.url), INPUT)
        .assert_contains(
            r#"(only a suggestion): 1 of 3 key points. 1. "No, it has "one" owner \o/""#,
        );
    assert_eq!(server.list_requests().len(), 3);
}

#[test]
#[ignore = "needs curl"]
fn only_the_chosen_endpoint_gets_requests_and_the_key() {
    let workspace = TestWorkspace::new();
    let [saved, other] =
        [(); 2].map(|()| MockServer::start(|request| reply_accurately("m", request)));
    let run = |arguments: &str| {
        let mut command = create_piped_command(&workspace, arguments, INPUT);
        command
            .envs(["TEST_KEY", "OPENAI_API_KEY"].map(|name| (name, KEY)))
            .env_remove("no_proxy")
            .env_remove("NO_PROXY");
        command.envs(["OPENAI_BASE_URL", "http_proxy", "ALL_PROXY"].map(|name| (name, &other.url)));
        run_command(&mut command).assert_exit_code(0)
    };
    let settings = format!("format = 1\nchat = {{ url = \"{}\", model = \"m\" }}", other.url);
    for path in ["settings.toml", "mock/settings.toml", ".kata/settings.toml"] {
        workspace.write_file(path, &settings);
    }
    run(QUIZ);
    let mut command = create_piped_command(&workspace, QUIZ, INPUT);
    run_command(command.env("KATA_CONFIG", ".")).assert_exit_code(0);
    run(&format!("mock --save-settings --endpoint {} --model m --key-env TEST_KEY", saved.url));
    run(&format!("{QUIZ} --offline"));
    assert!(saved.list_requests().is_empty());

    run(QUIZ).assert_contains(&format!("will be sent to m at {}.", saved.url));
    let head = &saved.list_requests()[0].head;
    assert!(
        head.starts_with("POST /v1/chat/completions ")
            && head.contains(&format!("Authorization: Bearer {KEY}\r\n"))
    );
    assert!(other.list_requests().is_empty());
    run(&format!("{QUIZ} --endpoint {} --model m", other.url));
    assert!(!other.list_requests()[0].head.contains("Authorization"));
    for (path, bytes) in FileTree::read(&workspace.root).unwrap() {
        assert!(!String::from_utf8_lossy(&bytes).contains(KEY), "{path}");
    }
}

#[test]
fn a_misplaced_key_is_refused_and_not_printed() {
    let workspace = TestWorkspace::empty();
    for (arguments, expected) in [
        (
            format!("--endpoint https://user:{KEY}@localhost --model m"),
            "no user name, password or query",
        ),
        (
            format!("--endpoint https://localhost/?key={KEY} --model m"),
            "no user name, password or query",
        ),
        (
            format!("--endpoint https://localhost/{KEY} --model m --key-env TEST_KEY"),
            "contains the key",
        ),
        (format!("--endpoint https://localhost --model m --key-env {KEY}"), "is not set"),
        (
            "--endpoint http://host.invalid --model m --key-env TEST_KEY".into(),
            "not sent unencrypted",
        ),
        ("--endpoint https://localhost".into(), "add --model NAME"),
        ("--model m".into(), "add --endpoint URL"),
        (format!("--transcribe-command '{KEY}"), "unclosed quotation mark"),
    ] {
        let output = run_with_key(&workspace, &format!("mock --save-settings {arguments}"));
        assert!(!output.assert_exit_code(2).assert_contains(expected).stderr.contains(KEY));
    }
    assert!(!workspace.get_path("user-config").exists());
    for line in [
        format!("key = {KEY}"),
        format!("key = '{KEY}'"),
        format!("transcribe_command = \"curl -H 'Authorization: Bearer {KEY}'\""),
        format!("chat = 'https://user:{KEY}@localhost'"),
        format!("timeout = 'a, expected {KEY}'"),
    ] {
        workspace.write_file("user-config/settings.toml", format!("format = 1\n{line}"));
        let error = workspace.run_expecting_error("mock --check-model");
        assert!(error.contains("settings.toml") && !error.contains(KEY), "{error}");
    }
}

#[test]
#[ignore = "needs curl"]
fn ratings_count_only_for_the_model_that_passed_the_check() {
    const COUNTED: &str = "Model-rated (counts toward your level)";
    const SUGGESTED: &str = "Model-rated (only a suggestion)";
    let (workspace, is_swapped) = (TestWorkspace::new(), Arc::new(AtomicBool::new(false)));
    let (shared_flag, mut is_rate_limited) = (Arc::clone(&is_swapped), true);
    let server = MockServer::start(move |request| match std::mem::take(&mut is_rate_limited) {
        true => MockResponse::from_error(429, "slow down"),
        false => reply_accurately(
            if shared_flag.load(Ordering::SeqCst) { "other" } else { "m" },
            request,
        ),
    });
    let run = |command: &str, url: &str, model: &str| {
        run_piped(&workspace, &format!("{command} --endpoint {url} --model {model}"), INPUT)
    };
    run("mock --check-model", &server.url, "m")
        .assert_exit_code(0)
        .assert_contains("(100%; 90% needed)");
    run(QUIZ, &server.url, "m").assert_contains(COUNTED);
    run(QUIZ, &server.url, "n").assert_contains(SUGGESTED);
    run(QUIZ, &server.url.replace("v1", "v2"), "m").assert_contains(SUGGESTED);
    is_swapped.store(true, Ordering::SeqCst);
    run(QUIZ, &server.url, "m").assert_contains("another model").assert_contains(SUGGESTED);
    is_swapped.store(false, Ordering::SeqCst);
    let (path, checks) =
        ("user-config/model-checks.json", workspace.read_file("user-config/model-checks.json"));
    for (old, new) in [("\"date\": \"2", "\"date\": \"1"), ("\"digest\": \"", "\"digest\": \"0")] {
        workspace.write_file(path, checks.replace(old, new));
        run(QUIZ, &server.url, "m").assert_contains(SUGGESTED);
    }

    let flatterer = MockServer::start(|request| {
        let quotation = &request.get_input()["candidate_answer"];
        let points = [1, 2, 3].map(|point| json!({ "point": point, "quotation": quotation }));
        MockResponse::from_completion("m", &json!({ "points": points }).to_string(), "stop")
    });
    run("mock --check-model", &flatterer.url, "m")
        .assert_exit_code(1)
        .assert_contains("12 of 12 attempts");
    run(QUIZ, &flatterer.url, "m")
        .assert_contains("It failed --check-model")
        .assert_contains(SUGGESTED);
    run("mock --check-model", &MockServer::start(|_| MockResponse::Close).url, "m")
        .assert_exit_code(2)
        .assert_contains("stopped at answer 1");
}

#[test]
#[ignore = "needs curl"]
fn options_are_sent_again_if_the_retry_without_them_fails() {
    let server = MockServer::start(|_| MockResponse::from_error(400, "the prompt is too long"));
    run_piped(&TestWorkspace::new(), &format!("{QUIZ} --endpoint {} --model m", server.url), INPUT)
        .assert_exit_code(0);
    let has_options: Vec<_> = server
        .list_requests()
        .iter()
        .map(|request| request.body.contains("response_format"))
        .collect();
    assert_eq!(has_options, [true, false, true, false]);
}
