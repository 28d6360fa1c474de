//! Rewrites the interviewer's lines for a speech synthesizer.

use crate::record::{LineKind, TranscriptLine};

/// Jargon that a transcription model gets wrong unless it is prompted with it.
pub const TRANSCRIPTION_PROMPT: &str = "An interview on consistent hashing: hash ring, keys, nodes, \
    virtual nodes, vnodes, modulo, binary search, big O, MD5, SHA-1, replicas, mutex, cache, \
    rendezvous, Maglev, ketama, memcached.";

/// Applied in this order.
const REPLACEMENTS: &[(&str, &str)] = &[
    (" (x: I recognised it in yours)", ""),
    ("[x]", ""),
    ("`", ""),
    ("()", ""),
    ("O(", "big O of "),
    ("&mut", "mutable"),
    ("vnode", "v node"),
    ("MB/s", "megabytes per second"),
    ("->", " to "),
    ("→", " to "),
    (">=", " at least "),
    ("≥", " at least "),
    ("<=", " at most "),
    ("≤", " at most "),
    ("==", " equals "),
    ("=", " equals "),
    (" < ", " is less than "),
    (" > ", " is greater than "),
    ("≈", " about "),
    ("√", " the square root of "),
    ("⌈", " the ceiling of "),
    ("⌉", ""),
    ("²", " squared"),
    ("^", " to the power of "),
    ("×", " times "),
    ("·", " times "),
    (" * ", " times "),
    ("+", " plus "),
    ("−", " minus "),
    (" - ", " minus "),
    ("÷", " divided by "),
    ("#", " number "),
    ("::", " "),
];

impl TranscriptLine {
    /// Returns the line as a person would say it, or `None` if an interviewer would not say it.
    pub fn format_speech(&self) -> Option<String> {
        matches!(self.kind, LineKind::Interviewer | LineKind::Question | LineKind::Item)
            .then(|| replace_symbols_with_words(&self.text))
    }
}

fn replace_symbols_with_words(text: &str) -> String {
    let text = REPLACEMENTS.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    let mut speech = String::new();
    for (index, character) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + character.len_utf8()..]);
        let last_word = before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        match character {
            '%' if before.ends_with(|c: char| c.is_ascii_digit()) => speech += " percent",
            '%' => speech += " mod ",
            '/' if last_word.len() > 1 => speech += " slash ",
            '/' => speech += " over ",
            '.' if last_word.len() > 1 && after.starts_with(char::is_lowercase) => {
                speech += " dot "
            }
            // Synthesizers read `[[…]]` and `<…>` as commands.
            '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | '_' | '&' | '*' | '|' | '\\' => {
                speech.push(' ')
            }
            _ if character.is_control() => speech.push(' '),
            _ if character.is_uppercase() && before.ends_with(char::is_lowercase) => {
                speech.extend([' ', character])
            }
            _ => speech.push(character),
        }
    }
    let speech = speech.split_whitespace().collect::<Vec<_>>().join(" ");
    [".", ",", "?", ":", ";"]
        .iter()
        .fold(speech, |text, mark| text.replace(&format!(" {mark}"), mark))
}

#[test]
fn notation_is_spoken_as_a_person_would_say_it() {
    for (text, expected) in [
        ("With `hash % n`, 75% move.", "With hash mod n, 75 percent move."),
        ("O(log v), not O(v log v).", "big O of log v, not big O of v log v."),
        ("1/(n+1), or 1/√v", "1 over n plus 1, or 1 over the square root of v"),
        (
            "`ConsistentHash::add_node` in src/lib.rs",
            "Consistent Hash add node in src slash lib dot rs",
        ),
        ("[[volm 0]] <audio> 23.6%", "volm 0 audio 23.6 percent"),
    ] {
        assert_eq!(replace_symbols_with_words(text), expected);
    }
}
