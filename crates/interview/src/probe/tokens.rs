//! Splits a typed answer into numbers, words and symbols.

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    /// In lower case.
    Word(String),
    Symbol(char),
}

const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                     fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const REPLACEMENTS: [(&str, &str); 18] = [
    ("’", "'"),
    ("e.g.", " "),
    ("i.e.", " so "),
    ("per cent", "%"),
    ("percent", "%"),
    ("out of", "in"),
    ("in every", "in"),
    ("all of them", "100%"),
    ("..=", " to "),
    ("...", ". "),
    ("..", " to "),
    ("¼", " 1/4"),
    ("½", " 1/2"),
    ("¾", " 3/4"),
    ("²", "^2"),
    ("**", "^"),
    ("×", "*"),
    ("≈", "="),
];

impl Token {
    /// Returns true if this is one of `choices`, which are separated by spaces.
    pub fn is_one_of(&self, choices: &str) -> bool {
        match self {
            Token::Word(word) => choices.split(' ').any(|choice| choice == word),
            Token::Symbol(symbol) => choices.split(' ').any(|choice| choice.chars().eq([*symbol])),
            Token::Number(_) => false,
        }
    }
}

pub fn tokenize(text: &str) -> Vec<Token> {
    let text =
        REPLACEMENTS.iter().fold(text.to_lowercase(), |text, (old, new)| text.replace(old, new));
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if let Some((number, length)) = parse_digits(rest) {
            tokens.push(Token::Number(number));
            length
        } else if first.is_alphabetic() {
            let length = rest.find(|c: char| !c.is_alphabetic() && c != '\'').unwrap_or(rest.len());
            push_word(&mut tokens, rest[..length].trim_end_matches('\'').trim_end_matches("'s"));
            length
        } else {
            tokens.push(Token::Symbol(first));
            first.len_utf8()
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Parses `12`, `.5`, `1,500` or `0,75` at the start of `text`. Returns the value and its length.
fn parse_digits(text: &str) -> Option<(f64, usize)> {
    let count_digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut length = count_digits(text);
    let mut digits = text[..length].to_owned();
    while let Some(rest) = text[length..].strip_prefix([',', '.']) {
        let (group, suffix) = rest.split_at(count_digits(rest));
        let is_comma = text[length..].starts_with(',');
        // "1,5" is a decimal, and "40,57" is two numbers.
        let is_short = digits.len() == 1 && group.len() == 1;
        if group.is_empty() || digits.contains('.') || (is_comma && digits.is_empty()) {
            break;
        } else if is_comma && group.len() == 3 && digits != "0" {
            digits += group;
        } else if !is_comma || digits == "0" || is_short || suffix.starts_with('%') {
            digits = format!("{digits}.{group}");
        } else {
            break;
        }
        length += 1 + group.len();
    }
    Some((digits.parse().ok()?, length))
}

/// Appends `word`, as a number if it spells one or continues the previous one.
fn push_word(tokens: &mut Vec<Token>, word: &str) {
    let find_index = |words: &str| words.split(' ').position(|other| other == word);
    let tens = find_index(TENS).map(|index| 20 + 10 * index);
    let value = find_index(UNITS).or(tens).map(|value| value as f64);
    let multiplier = match word {
        "hundred" => Some(100.0),
        "thousand" | "k" => Some(1e3),
        "million" => Some(1e6),
        _ => None,
    };
    let is_tens = |number: f64| (20.0..100.0).contains(&number) && number % 10.0 == 0.0;
    match (&mut tokens[..], value, multiplier) {
        ([.., Token::Number(thousands), Token::Number(hundreds)], _, Some(100.0)) => {
            *thousands += *hundreds * 100.0;
            tokens.pop();
        }
        ([], ..) if word == "none" => tokens.push(Token::Number(0.0)),
        ([.., Token::Number(number)], _, Some(multiplier)) => *number *= multiplier,
        (_, _, Some(multiplier)) if word != "k" => tokens.push(Token::Number(multiplier)),
        ([.., Token::Number(number)], Some(unit @ ..10.0), _) if is_tens(*number) => {
            *number += unit
        }
        ([.., Token::Number(number), Token::Symbol('-')], Some(unit @ ..10.0), _)
            if is_tens(*number) =>
        {
            *number += unit;
            tokens.pop();
        }
        // "The new one" is not a number.
        ([.., previous], ..)
            if word == "one" && previous.is_one_of("the that this new old each next no") => {}
        (_, Some(value), _) => tokens.push(Token::Number(value)),
        _ => tokens.push(Token::Word(word.to_owned())),
    }
}
