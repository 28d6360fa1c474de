//! What `kata solution` shows is complete, and fits a terminal.

use course::StageSpec;
use judge::Language;

use crate::support::read_reference;

const MAX_LINE_WIDTH: usize = 80;

fn list_stages() -> impl Iterator<Item = (&'static StageSpec, Language)> {
    let pairs = StageSpec::all().iter().flat_map(|stage| Language::ALL.map(|it| (stage, it)));
    pairs.filter(|(stage, language)| stage.supports(*language))
}

fn normalize_whitespace(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn every_question_in_a_brief_has_an_answer() {
    for (stage, language) in list_stages() {
        let brief = stage.render_brief(language);
        let (_, expected) = brief.split_once("## To think over").unwrap();
        let mut actual = String::new();
        for (number, item) in (1..).zip(stage.load_answers(language)) {
            assert!(item.answer.ends_with('.'), "stage {}: {item:?}", stage.number);
            actual += &format!("{number}. {}\n", item.question);
        }
        assert_eq!(normalize_whitespace(&actual), normalize_whitespace(expected));
    }
}

#[test]
fn every_reference_fits_80_columns() {
    for (stage, language) in list_stages() {
        for line in read_reference(stage, language).lines() {
            let path = stage.get_reference_path(language);
            assert!(line.chars().count() <= MAX_LINE_WIDTH, "{path}: {line}");
        }
    }
}
