//! Finds the values that a sentence mentions, and selects those that it offers as the answer.

use std::ops::Range;

use super::tokens::Token;

const DENOMINATORS: [&str; 9] = [
    "half halves",
    "third thirds",
    "quarter quarters fourth fourths",
    "fifth fifths",
    "sixth sixths",
    "seventh sevenths",
    "eighth eighths",
    "ninth ninths",
    "tenth tenths",
];

#[derive(Clone, Debug)]
pub struct Mention<T> {
    pub value: T,
    /// The indices of its tokens.
    pub span: Range<usize>,
}

/// Removes the mentions that are negated ("not 25%") or corrected ("25%, no wait, 75%").
pub fn remove_retracted<T>(tokens: &[Token], mentions: &mut Vec<Mention<T>>) {
    mentions.retain(|mention| {
        let mut previous =
            tokens[..mention.span.start].iter().rev().filter(|token| !token.is_one_of("a o ("));
        !previous
            .next()
            .is_some_and(|token| token.is_one_of("not isn't isnt never skip skipping except"))
    });
    retain_after_last_marker(tokens, mentions, "actually wait sorry mean correction");
}

/// Narrows `mentions` to the main clause, and then to its conclusion if it has one.
pub fn select_answer<T>(tokens: &[Token], mentions: &mut Vec<Mention<T>>) {
    const REASONS: &str = "since because as when if given after";
    filter_mentions(mentions, |mention| {
        let mut previous = tokens[..mention.span.start].iter().rev();
        let start = previous.find(|token| token.is_one_of(REASONS) || token.is_one_of(", . ; so"));
        !start.is_some_and(|token| token.is_one_of(REASONS))
    });
    retain_after_last_marker(tokens, mentions, "so therefore thus hence answer =");
}

/// Keeps only the mentions that satisfy `predicate`, unless none does.
pub fn filter_mentions<T>(mentions: &mut Vec<Mention<T>>, predicate: impl Fn(&Mention<T>) -> bool) {
    if mentions.iter().any(&predicate) {
        mentions.retain(predicate);
    }
}

fn retain_after_last_marker<T>(tokens: &[Token], mentions: &mut Vec<Mention<T>>, markers: &str) {
    let end = mentions.last().map_or(0, |mention| mention.span.start);
    if let Some(index) = tokens[..end].iter().rposition(|token| token.is_one_of(markers)) {
        mentions.retain(|mention| mention.span.start > index);
    }
}

/// Evaluates arithmetic such as `1 - 1/4`, `3 in 4`, `two thirds`, `log2(300)` or `1/(n+1)`.
pub struct Calculator<'a> {
    pub tokens: &'a [Token],
    /// Whether "3 in 4" and "a quarter" are fractions.
    pub reads_fractions: bool,
    /// The value of `n` in `n + 1`. A formula without `n + 1` does not say which count `n` is.
    pub node_count: Option<u32>,
}

/// A value, and the index of the token after it. An unknown variable makes the value NaN.
type ParseResult = Option<(f64, usize)>;

impl Calculator<'_> {
    /// Returns the value of each expression. A percentage is divided by 100.
    pub fn find_mentions(&self) -> Vec<Mention<f64>> {
        let mut mentions = Vec::new();
        let mut index = 0;
        while index < self.tokens.len() {
            let Some((value, end)) = self.parse_sum(index, 0) else {
                index += 1;
                continue;
            };
            let is_variable = self.has_token_at(index, "n") && !self.has_token_at(index + 1, "/");
            let is_modulus = index > 0 && self.has_token_at(index - 1, "% mod modulo log");
            if value.is_finite() && !is_variable && !is_modulus {
                mentions.push(Mention { value, span: index..end });
            }
            index = end;
        }
        mentions
    }

    fn has_token_at(&self, index: usize, choices: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is_one_of(choices))
    }

    fn parse_sum(&self, index: usize, depth: usize) -> ParseResult {
        let (mut sum, mut index) = self.parse_product(index, depth)?;
        // Any other hyphen is more likely a range or a dash than a subtraction.
        while (self.has_token_at(index, "+ plus")
            || (self.has_token_at(index, "- minus") && sum == 1.0))
            && let Some((term, end)) = self.parse_product(index + 1, depth)
        {
            sum += if self.has_token_at(index, "+ plus") { term } else { -term };
            index = end;
        }
        Some((sum, index))
    }

    fn parse_product(&self, index: usize, depth: usize) -> ParseResult {
        let (mut product, mut index) = self.parse_factor(index, depth)?;
        loop {
            let operator = index + usize::from(self.has_token_at(index, "key keys time"));
            let is_ratio =
                self.reads_fractions && product >= 1.0 && self.has_token_at(operator, "in of");
            let is_division = is_ratio || self.has_token_at(operator, "/ over");
            if !is_division && !self.has_token_at(operator, "* x times") {
                return Some((product, index));
            }
            match self.parse_factor(operator + 1, depth) {
                Some((factor, end)) if is_division => (product, index) = (product / factor, end),
                Some((factor, end)) => (product, index) = (product * factor, end),
                None if self.has_token_at(index, "/") => return Some((f64::NAN, index + 1)),
                None => return Some((product, index)),
            }
        }
    }

    fn parse_factor(&self, index: usize, depth: usize) -> ParseResult {
        const MAX_DEPTH: usize = 4;
        let (value, end) = match self.tokens.get(index)? {
            Token::Number(number) => (*number, index + 1),
            token if token.is_one_of("n") => self.parse_variable(index),
            _ if depth == MAX_DEPTH => return None,
            token if token.is_one_of("(") => {
                let (value, end) = self.parse_sum(index + 1, depth + 1)?;
                self.has_token_at(end, ")").then_some((value, end + 1))?
            }
            token if token.is_one_of("sqrt √ ceil") => {
                let (value, end) = self.parse_factor(index + 1, depth + 1)?;
                (if token.is_one_of("ceil") { value.ceil() } else { value.sqrt() }, end)
            }
            token if token.is_one_of("log lg") => self.parse_logarithm(index + 1, depth + 1)?,
            _ => return self.parse_denominator(index),
        };
        if let (true, Some(Token::Number(exponent))) =
            (self.has_token_at(end, "^"), self.tokens.get(end + 1))
        {
            return Some((value.powf(*exponent), end + 2));
        }
        if self.has_token_at(end, "% pct") {
            return Some((value / 100.0, end + 1));
        }
        let denominator = self.parse_denominator(end + usize::from(self.has_token_at(end, "-")));
        Some(denominator.map_or((value, end), |(fraction, end)| (value * fraction, end)))
    }

    /// Parses what follows `log`, as in `log2(300)` or `log base 2 of 300`. The default base is 2.
    fn parse_logarithm(&self, index: usize, depth: usize) -> ParseResult {
        let skip_token = |index, choices| index + usize::from(self.has_token_at(index, choices));
        let parse_argument = |index| self.parse_factor(skip_token(index, "of"), depth);
        let index = skip_token(index, "₂ _ base");
        let (base, (argument, end)) = match self.tokens.get(index) {
            Some(&Token::Number(base @ (2.0 | 10.0))) => (base, parse_argument(index + 1)?),
            _ => (2.0, parse_argument(index)?),
        };
        Some((argument.log(base), end))
    }

    fn parse_variable(&self, index: usize) -> (f64, usize) {
        let is_successor = |tokens: &[Token]| matches!(tokens, [n, plus, Token::Number(1.0), ..] if n.is_one_of("n") && plus.is_one_of("+"));
        let node_count = self.node_count.filter(|_| self.tokens.windows(3).any(is_successor));
        let value = node_count.map_or(f64::NAN, f64::from);
        if is_successor(&self.tokens[index..]) {
            (value + 1.0, index + 3)
        } else {
            (value, index + 1)
        }
    }

    fn parse_denominator(&self, index: usize) -> ParseResult {
        let offset = DENOMINATORS.iter().position(|words| self.has_token_at(index, words))?;
        let is_ordinal = self.has_token_at(index + 1, "node server machine")
            || (index > 0 && self.has_token_at(index - 1, "the"));
        (self.reads_fractions && !is_ordinal).then(|| (1.0 / (offset + 2) as f64, index + 1))
    }
}
