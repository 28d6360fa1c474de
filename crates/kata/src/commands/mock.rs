//! `kata mock`: starts, resumes or lists rounds.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use interview::{
    Form, Level, RoundMode, Scorecard, Setup, Store, render_history, render_partner_sheet,
};
use judge::Language;

use crate::enum_parser::build_enum_parser;
use crate::interviewing::chat::check_model;
use crate::interviewing::context::{SeedOptions, get_today, load_records, open_store};
use crate::interviewing::conversation::Conversation;
use crate::interviewing::screen::{format_note, format_scorecard, strip_current_directory};
use crate::interviewing::session::run_round;
use crate::interviewing::settings::InterviewerOptions;
use crate::invocation::get_program_name;
use crate::terminal::{print, println, wrap};
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  kata mock                              A senior round of 45 minutes
  kata mock --level staff --minutes 60
  kata mock --language python
  kata mock --drill                      Only the coding, in 15 minutes
  kata mock --partner                    Write a script for a human interviewer
  kata mock --endpoint http://localhost:11434/v1 --model NAME --voice
  kata mock --resume";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The target level, which selects the follow-up questions
    #[arg(long, default_value = "senior", value_parser = build_enum_parser(&Level::ALL, Level::name))]
    level: Level,
    /// The duration of the round, from 5 to 90 [default: 45, or 15 for a drill]
    #[arg(long, value_parser = clap::value_parser!(u16).range(5..=90))]
    minutes: Option<u16>,
    /// The coding question: one is stage 3's ring, two is stage 6's [default: random, or one for a drill]
    #[arg(long, value_parser = build_enum_parser(&[Form::One, Form::Two], Form::name))]
    form: Option<Form>,
    /// rust, python or javascript [default: the workspace's]
    #[arg(long)]
    language: Option<Language>,
    /// Run only the timed coding task, with no hints, and compare with your best time
    #[arg(long, conflicts_with_all = ["level", "partner", "endpoint", "model"])]
    drill: bool,
    /// Create a round, and write a printable sheet for a partner who interviews you
    #[arg(long, conflicts_with_all = ["endpoint", "model"])]
    partner: bool,
    /// Resume a round [default: the last unfinished one]
    #[arg(long, value_name = "ROUND", conflicts_with_all = ["level", "minutes", "form", "language", "drill", "partner"])]
    resume: Option<Option<u32>>,
    /// List past rounds, or show the scorecard of one
    #[arg(long, value_name = "ROUND", exclusive = true)]
    history: Option<Option<u32>>,
    /// Measure the chat model's ratings on labelled answers, to decide whether they count
    #[arg(long, conflicts_with_all = ["level", "minutes", "form", "language", "drill", "partner", "resume", "offline", "save_settings"])]
    check_model: bool,
    #[command(flatten)]
    seed_options: SeedOptions,
    #[command(flatten)]
    interviewer_options: InterviewerOptions,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let options = &arguments.interviewer_options;
    if options.save_settings {
        return options.load_settings()?.save().map(|()| ExitCode::SUCCESS);
    } else if arguments.check_model {
        let endpoint = options.load_settings()?.create_chat_endpoint()?;
        let endpoint = endpoint.context("--check-model needs --endpoint URL and --model NAME")?;
        return Ok(if check_model(endpoint)? { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let workspace = Workspace::find()?;
    let store = open_store(&workspace);
    match (arguments.history, arguments.resume) {
        (Some(Some(number)), _) => show_scorecard(&store, number)?,
        (Some(None), _) => list_rounds(&store)?,
        (_, Some(number)) => resume_round(&store, number, arguments)?,
        _ => start_round(&store, arguments.language.unwrap_or(workspace.language), arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn start_round(store: &Store, language: Language, arguments: &Arguments) -> Result<()> {
    let &Arguments { level, minutes, form, drill, partner, ref seed_options, .. } = arguments;
    let program = get_program_name();
    let has_threads = language != Language::JavaScript;
    ensure!(
        has_threads || form != Some(Form::Two),
        "form two is about threads, which {language} does not share objects between: use --form one"
    );
    let form = if has_threads { form } else { Some(Form::One) };
    // Best times are compared within one form, so a drill does not draw it.
    let (mode, minutes, form) = match drill {
        true => (RoundMode::Drill, minutes.unwrap_or(15), form.or(Some(Form::One))),
        false => (RoundMode::Interview, minutes.unwrap_or(45), form),
    };
    let drawn =
        store.load_history()?.sample_setup(level, form, get_today(), seed_options.get_seed());
    if let Some(number) = find_last_unfinished(store)? {
        println!(
            "{}",
            format_note(&format!(
                "Round {number} is unfinished: `{program} mock --resume {number}` goes on with it."
            ))
        );
    }
    let setup = Setup { mode, language, minutes, has_partner: partner, ..drawn };
    // Invalid settings must not leave an empty round behind.
    let conversation = Conversation::new(&arguments.interviewer_options.load_settings()?, &setup)?;
    let (lock, record) = store.create_round(setup)?;
    let number = record.number;
    if !partner {
        let kind = if drill { "drill" } else { level.name() };
        println!("{}", format_note(&format!("Round {number}: {kind}, {minutes} minutes.")));
        return run_round(store, &lock, record, conversation, seed_options);
    }
    let path = lock.write_file("partner.html", &render_partner_sheet(&record)?)?;
    let text = format!(
        "Print or send {} to your partner. It has the answers, so do not read it.\n\
         When you are both ready, start the clock with `{program} mock --resume {number}`.",
        strip_current_directory(&path).display()
    );
    println!("{}", wrap(&text));
    Ok(())
}

fn resume_round(store: &Store, number: Option<u32>, arguments: &Arguments) -> Result<()> {
    let program = get_program_name();
    let number = match number {
        Some(number) => number,
        None => find_last_unfinished(store)?
            .with_context(|| format!("no round is unfinished: start one with `{program} mock`"))?,
    };
    let (lock, record) = store.open_round(number)?;
    ensure!(
        !record.is_over(),
        "round {number} is over: see its scorecard with `{program} mock --history {number}`"
    );
    let conversation =
        Conversation::new(&arguments.interviewer_options.load_settings()?, &record.setup)?;
    run_round(store, &lock, record, conversation, &arguments.seed_options)
}

fn find_last_unfinished(store: &Store) -> Result<Option<u32>> {
    Ok(load_records(store)?.iter().rfind(|record| !record.is_over()).map(|record| record.number))
}

fn list_rounds(store: &Store) -> Result<()> {
    match &load_records(store)?[..] {
        [] => println!("No rounds yet. Start one with `{} mock`.", get_program_name()),
        records => print!("{}", render_history(records)),
    }
    Ok(())
}

fn show_scorecard(store: &Store, number: u32) -> Result<()> {
    let (record, program) = (store.load_record(number)?, get_program_name());
    ensure!(
        record.is_over(),
        "round {number} is unfinished: resume it with `{program} mock --resume {number}`"
    );
    println!("{}", format_scorecard(&Scorecard::new(&record), &load_records(store)?, program));
    Ok(())
}
