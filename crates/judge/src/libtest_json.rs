//! A verdict as the events of libtest's `--format=json`, which editors and CI tools read.

use nanoserde::SerJson;

use crate::verdict::{CheckStatus, Verdict};

/// Returns one JSON object per line. Each check that failed has `verdict_text` as its output.
pub fn format_events(verdict: &Verdict, verdict_text: &str) -> String {
    let (mut passed, mut failed, mut ignored) = (0, 0, 0);
    let mut test_events = String::new();
    for check in &verdict.checks {
        let (count, result) = match check.status {
            CheckStatus::Skipped => continue,
            CheckStatus::Passed => (&mut passed, r#""ok""#.to_owned()),
            CheckStatus::Failed | CheckStatus::Todo => {
                (&mut failed, format!(r#""failed","stdout":{}"#, quote_json(verdict_text)))
            }
            CheckStatus::NotAssessed | CheckStatus::NotApplicable | CheckStatus::NotRun => {
                (&mut ignored, r#""ignored""#.to_owned())
            }
        };
        *count += 1;
        for event in [r#""started""#, &result] {
            let name = quote_json(&check.name);
            test_events += &format!("{{\"type\":\"test\",\"name\":{name},\"event\":{event}}}\n");
        }
    }
    let filtered_count = verdict.count_checks(CheckStatus::Skipped);
    let result = if verdict.failure.is_some() { "failed" } else { "ok" };
    format!(
        r#"{{"type":"suite","event":"started","test_count":{}}}
{test_events}{{"type":"suite","event":"{result}","passed":{passed},"failed":{failed},"ignored":{ignored},"measured":0,"filtered_out":{filtered_count}}}
"#,
        passed + failed + ignored
    )
}

fn quote_json(text: &str) -> String {
    text.to_owned().serialize_json()
}
