//! Matches typed text against the patterns in `data/`. `data/words.toml` has their syntax.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

/// The most words that may separate the two sides of a `~`.
const MAX_GAP: usize = 5;
/// How many words a negation reaches forward within its clause.
const NEGATION_REACH: usize = 4;
const CONJUNCTIONS: [&str; 8] =
    ["but", "so", "because", "since", "then", "and", "whereas", "while"];
const REPLACEMENTS: [(&str, &str); 10] = [
    ("’", "'"),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("n't", " not"),
    ("!=", " is not "),
    ("->", " to "),
    (">", " greater than "),
    ("≥", " greater than "),
    ("√", " sqrt "),
    (" - ", ", "),
];
const UNMARKED_CONTRACTIONS: [&str; 9] =
    ["dont", "doesnt", "didnt", "isnt", "arent", "wont", "cant", "wouldnt", "shouldnt"];

static WORD_LISTS: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/words.toml")).expect("words.toml is valid")
});

#[derive(Debug, Default)]
pub struct Sentence {
    words: Vec<String>,
    /// The index of each word's clause.
    clauses: Vec<usize>,
    /// Whether the sentence starts its text.
    is_first: bool,
    pub is_question: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Sentence,
    /// The clauses that the pattern's required terms are in.
    Clauses,
}

/// The indices of the words that one occurrence of a term consists of, in ascending order.
type Occurrence = Vec<usize>;

/// Splits `text` at line breaks, and at `.`, `!`, `?` or `;` before a space.
pub fn split_sentences(text: &str) -> Vec<Sentence> {
    let text = [". ", "! ", "? ", "; "].iter().fold(text.replace("e.g.", "like"), |text, end| {
        text.replace(end, &format!("{}\n", end.trim_end()))
    });
    let mut sentences: Vec<_> =
        text.lines().map(Sentence::parse).filter(|sentence| !sentence.is_empty()).collect();
    for sentence in sentences.iter_mut().skip(1) {
        sentence.is_first = false;
    }
    sentences
}

impl Sentence {
    pub fn parse(text: &str) -> Sentence {
        let text = REPLACEMENTS
            .iter()
            .fold(text.to_lowercase(), |text, (old, new)| text.replace(old, new));
        let mut sentence =
            Sentence { is_first: true, is_question: text.ends_with('?'), ..Sentence::default() };
        let mut clause = 0;
        for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            // In "no it does not" the first word is an interjection.
            let follows_interjection = sentence.words == ["no"]
                && ["it", "its", "they", "that", "thats", "you", "some", "the"].contains(&word);
            clause += usize::from(CONJUNCTIONS.contains(&word) || follows_interjection);
            let mut words = match word {
                "cant" => vec!["can", "not"],
                _ if UNMARKED_CONTRACTIONS.contains(&word) => vec![&word[..word.len() - 2], "not"],
                _ => vec![word],
            };
            if piece.ends_with('%') {
                words.push(if word.ends_with(|c: char| c.is_ascii_digit()) {
                    "percent"
                } else {
                    "mod"
                });
            }
            sentence
                .words
                .extend(words.into_iter().filter(|word| !word.is_empty()).map(str::to_owned));
            sentence.clauses.resize(sentence.words.len(), clause);
            clause += usize::from(piece.ends_with([',', ':', '—']));
        }
        // An interjection negates nothing: "No, keys move" is not "No keys move".
        if sentence.words.first().is_some_and(|word| word == "no")
            && sentence.clauses.get(1) != Some(&0)
        {
            sentence.words[0] = "nope".into();
        }
        sentence
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn matches(&self, pattern: &str) -> bool {
        self.find_terms(pattern).is_some()
    }

    /// Returns true if `pattern` matches, and its first term is not negated.
    pub fn is_affirmed(&self, pattern: &str) -> bool {
        self.find_terms(pattern).is_some_and(|terms| {
            let negations = self.find_unmatched("not.|no.|never|without", &terms);
            terms[0].iter().any(|occurrence| {
                let (first, last) = (occurrence[0], occurrence[occurrence.len() - 1]);
                !negations.iter().any(|&index| {
                    self.clauses[index] == self.clauses[first]
                        && index < last
                        && index + NEGATION_REACH >= first
                })
            })
        })
    }

    /// Returns true if `pattern` matches, and nothing in the sentence suggests that the writer
    /// doubts it. `scope` is where the pattern's excluded words are looked for.
    pub fn is_asserted(&self, pattern: &str, scope: Scope) -> bool {
        let (required, excluded) = pattern.split_once(" !").unwrap_or((pattern, ""));
        let Some(terms) = self.find_terms(required) else { return false };
        // A bare "yes" or a contrast is qualified by the whole sentence.
        let is_wide = scope == Scope::Sentence || pattern.starts_with('^') || self.matches("BUT");
        let is_in_scope = |occurrence: &Occurrence| {
            is_wide
                || terms
                    .iter()
                    .flatten()
                    .flatten()
                    .any(|&index| self.clauses[index] == self.clauses[occurrence[0]])
        };
        if !excluded.is_empty() && self.find_occurrences(excluded).iter().any(is_in_scope) {
            return false;
        }
        let mut negations = self.find_unmatched("NOT", &terms);
        negations.retain(|index| self.words.get(index + 1).is_none_or(|word| word != "matter"));
        let mut doubts = [negations.clone(), self.find_unmatched("HEDGE", &terms)].concat();
        // "That would lose keys" is hypothetical. "I would add nodes" is not.
        let is_personal =
            |index: usize| index > 0 && ["i", "we"].contains(&&*self.words[index - 1]);
        doubts.extend(
            self.find_unmatched("would", &terms).into_iter().filter(|&index| !is_personal(index)),
        );
        let is_clear = |occurrence: &Occurrence| {
            let clauses =
                self.clauses[occurrence[0]]..=self.clauses[occurrence[occurrence.len() - 1]];
            !doubts.iter().any(|&index| clauses.contains(&self.clauses[index]))
        };
        let contrast = self
            .words
            .iter()
            .rposition(|word| word == "but")
            .filter(|&index| index > terms[0][0][0]);
        let is_retracted =
            contrast.is_some_and(|start| negations.iter().any(|&index| index > start));
        terms.iter().all(|occurrences| occurrences.iter().any(is_clear))
            && !is_retracted
            && !self.matches("DENIAL")
    }

    /// Returns true if the sentence opens by rejecting the previous one, as "That's wrong" does.
    pub fn is_rejection(&self) -> bool {
        let starts_early = |term| self.find_alternatives(term).iter().any(|span| span.start < 4);
        starts_early(
            "nope|nah|wrong|DENIAL|not_so.|not_quite|not_really|not_the_case|not_at_all|not_here",
        ) || (self.len() <= 5 && self.words[self.len() - 1] == "not")
            || (self.words[0] == "but" && self.matches("NOT"))
    }

    /// Returns how many of the alternatives in `term` occur.
    pub fn count_alternatives(&self, term: &str) -> usize {
        term.split('|')
            .filter(|alternative| !self.find_alternatives(alternative).is_empty())
            .count()
    }

    /// Returns the occurrences of each required term, or `None` if `pattern` does not match.
    fn find_terms(&self, pattern: &str) -> Option<Vec<Vec<Occurrence>>> {
        let mut terms = Vec::new();
        for term in pattern.split(' ') {
            let occurrences = self.find_occurrences(term.trim_start_matches('!'));
            match (term.starts_with('!'), occurrences.is_empty()) {
                (true, true) => {}
                (false, false) => terms.push(occurrences),
                _ => return None,
            }
        }
        Some(terms)
    }

    fn find_occurrences(&self, term: &str) -> Vec<Occurrence> {
        let mut groups = term.split('~').map(|group| self.find_alternatives(group));
        let mut occurrences: Vec<Occurrence> =
            groups.next().into_iter().flatten().map(Vec::from_iter).collect();
        for spans in groups {
            occurrences.retain_mut(|occurrence| {
                let end = occurrence[occurrence.len() - 1] + 1;
                let next = spans.iter().find(|span| (end..=end + MAX_GAP).contains(&span.start));
                // A negation does not reach into the next clause.
                let is_negation = ["no", "not", "never"].contains(&&*self.words[end - 1]);
                let next = next.filter(|span| {
                    !is_negation || self.clauses[span.start] == self.clauses[end - 1]
                });
                next.map(|span| occurrence.extend(span.clone())).is_some()
            });
        }
        occurrences
    }

    fn find_alternatives(&self, group: &str) -> Vec<Range<usize>> {
        let alternatives = group
            .split('|')
            .flat_map(|name| WORD_LISTS.get(name).map_or(name, String::as_str).split('|'));
        let mut spans: Vec<_> = alternatives.flat_map(|phrase| self.find_phrase(phrase)).collect();
        spans.sort_by_key(|span| span.start);
        spans
    }

    fn find_phrase(&self, phrase: &str) -> Vec<Range<usize>> {
        let is_anchored = phrase.starts_with("^_");
        let expected: Vec<&str> =
            phrase.trim_start_matches("^_").trim_end_matches(['.', '_']).split('_').collect();
        let is_match = |(start, words): &(usize, &[String])| {
            let last = expected.len() - 1;
            let is_prefix =
                !phrase.ends_with(['.', '_']) && words[last].starts_with(expected[last]);
            (is_prefix || words[last] == expected[last])
                && words[..last] == expected[..last]
                && (!is_anchored || (*start == 0 && self.is_first))
        };
        let windows = self.words.windows(expected.len()).enumerate();
        windows.filter(is_match).map(|(start, words)| start..start + words.len()).collect()
    }

    /// Returns the indices of the words in `group` that are not part of any occurrence in `terms`.
    fn find_unmatched(&self, group: &str, terms: &[Vec<Occurrence>]) -> Vec<usize> {
        let starts = self.find_alternatives(group).into_iter().map(|span| span.start);
        starts
            .filter(|index| !terms.iter().flatten().any(|occurrence| occurrence.contains(index)))
            .collect()
    }
}
