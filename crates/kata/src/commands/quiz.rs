//! `kata quiz`: open questions and probes, in the order of their review schedule.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use interview::{
    Level, LineKind, QuizItem, Rating, Record, Schedule, Store, format_feedback,
    render_review_sheet,
};
use judge::{escape_controls, pluralize};
use serde_json::json;

use crate::enum_parser::build_enum_parser;
use crate::interviewing::context::{SeedOptions, get_today, load_records, open_store};
use crate::interviewing::conversation::Conversation;
use crate::interviewing::screen::{format_line, strip_current_directory};
use crate::interviewing::session::run_quiz;
use crate::interviewing::settings::InterviewerOptions;
use crate::invocation::get_program_name;
use crate::terminal::{print_paged, println, wrap};
use crate::workspace::Workspace;

const MAX_ANSWER_BYTES: usize = 8_000;
const EXAMPLES: &str = "\
Examples:
  kata quiz                       Five minutes, starting with what is due
  kata quiz --topic replicas
  kata quiz --list
  kata quiz --sheet               One page to read before the interview
  kata quiz --question hot-key --answer 'No, it has one owner' --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Select one level [default: all levels]
    #[arg(long, value_parser = build_enum_parser(&Level::ALL, Level::name))]
    level: Option<Level>,
    /// Select one topic, as --list shows it [default: all topics]
    #[arg(long)]
    topic: Option<String>,
    /// Select one question or probe, by the id that --list shows
    #[arg(long, value_name = "ID", conflicts_with_all = ["level", "topic"])]
    question: Option<String>,
    /// The duration of the quiz, from 1 to 90
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=90))]
    minutes: u16,
    /// List the selected questions and probes, and when each is due
    #[arg(long)]
    list: bool,
    /// Write one printable page with the key facts and your weakest questions
    #[arg(long, exclusive = true)]
    sheet: bool,
    /// Check this answer to --question, without recording it
    #[arg(
        long,
        value_name = "TEXT",
        requires = "question",
        conflicts_with_all = ["list", "endpoint", "model", "voice"],
        allow_hyphen_values = true
    )]
    answer: Option<String>,
    /// Print the result of --answer as JSON
    #[arg(long, requires = "answer")]
    json: bool,
    #[command(flatten)]
    seed_options: SeedOptions,
    #[command(flatten)]
    interviewer_options: InterviewerOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let options = &arguments.interviewer_options;
    if options.save_settings {
        return options.load_settings()?.save().map(|()| ExitCode::SUCCESS);
    }
    let items = select_items(arguments)?;
    if let Some(answer) = &arguments.answer {
        check_answer(items[0], answer, arguments.json)?;
        return Ok(ExitCode::SUCCESS);
    }
    let store = open_store(&Workspace::find()?);
    if arguments.sheet {
        let path = store.write_file(
            "sheet.html",
            &render_review_sheet(&store.load_history()?, &load_records(&store)?)?,
        )?;
        println!(
            "Wrote {}. Open it in a browser to print it.",
            strip_current_directory(&path).display()
        );
    } else if arguments.list {
        list_items(&store, items)?;
    } else {
        let seed = arguments.seed_options.get_seed();
        let items = store.load_history()?.order_items(items, get_today(), seed);
        let record = Record::for_quiz(&items, arguments.minutes, seed);
        let conversation = Conversation::new(&options.load_settings()?, &record.setup)?;
        let record = run_quiz(&store, record, conversation, &arguments.seed_options)?;
        print_summary(&store, &record)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the items that the options select. It is an error if there are none.
fn select_items(arguments: &Arguments) -> Result<Vec<QuizItem>> {
    let list_command = format!("`{} quiz --list`", get_program_name());
    if let Some(id) = &arguments.question {
        let item = QuizItem::find(&id.to_lowercase());
        return Ok(vec![item.with_context(|| {
            format!("there is no question {id:?}: {list_command} shows the ids")
        })?]);
    }
    let mut items = QuizItem::list_all();
    if let Some(name) = &arguments.topic {
        let topic = name.to_lowercase().replace([' ', '_'], "-");
        items.retain(|item| item.topic() == topic);
        ensure!(
            !items.is_empty(),
            "there is no topic {name:?}: choose from {}",
            QuizItem::list_topics().join(", ")
        );
    }
    items.retain(|item| arguments.level.is_none_or(|level| level == item.level()));
    ensure!(
        !items.is_empty(),
        "no question has both that --level and that --topic: see {list_command}"
    );
    Ok(items)
}

fn check_answer(item: QuizItem, answer: &str, prints_json: bool) -> Result<()> {
    let QuizItem::Question(question) = item else {
        bail!("a probe's parameters are generated when it is asked: omit --answer");
    };
    ensure!(answer.len() <= MAX_ANSWER_BYTES, "--answer is longer than {MAX_ANSWER_BYTES} bytes");
    let analysis = question.analyze_answer(answer);
    if prints_json {
        let claim_ids: Vec<_> = analysis.false_claims.iter().map(|claim| &claim.id).collect();
        let result = json!({ "question": question.id, "matched_points": analysis.matched_points, "false_claims": claim_ids });
        println!("{result}");
        return Ok(());
    }
    let challenges =
        analysis.false_claims.iter().map(|claim| (LineKind::Interviewer, claim.format_challenge()));
    let answer = escape_controls(&answer.replace(char::is_whitespace, " "));
    for (kind, text) in
        challenges.chain(format_feedback(question, &answer, &analysis.matched_points))
    {
        println!("{}", format_line(kind, &text));
    }
    Ok(())
}

fn list_items(store: &Store, mut items: Vec<QuizItem>) -> Result<()> {
    let (history, today) = (store.load_history()?, get_today());
    items.sort_by_key(|item| (item.topic(), item.level()));
    let mut table = format!("{:<14} {:<10} {:<27} due", "topic", "level", "id");
    for item in items {
        let due = match history.get_schedule(item, today) {
            Schedule::Missed(_) | Schedule::Due(_) => "today".into(),
            Schedule::New => "new".into(),
            Schedule::Later(date) => date.to_string(),
            Schedule::Known(_) => "known".into(),
        };
        table += &format!("\n{:<14} {:<10} {:<27} {due}", item.topic(), item.level(), item.id());
    }
    print_paged(&table)
}

fn print_summary(store: &Store, record: &Record) -> Result<()> {
    let results: Vec<_> = record.probes.iter().filter_map(|attempt| attempt.result).collect();
    let correct_count = results.iter().filter(|result| result.rating == Rating::Good).count();
    let answer_count =
        record.answers.values().filter(|answer| answer.selected_points.is_some()).count();
    if answer_count + results.len() > 0 {
        let summary = format!(
            "{}, and {correct_count} of {} correct at the first try. Still due today: {}.",
            pluralize(answer_count, "open question"),
            pluralize(results.len(), "probe"),
            store.load_history()?.count_due(get_today()),
        );
        println!("\n{}", wrap(&summary));
    }
    for line in record.describe_spoken_answers() {
        println!("Spoken at {line}");
    }
    Ok(())
}
