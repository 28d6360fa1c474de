//! rustc's JSON diagnostics, and whether an error is the attempt's or the toolchain's.

use std::path::PathBuf;

use serde::Deserialize;

/// Errors that a library is corrupt, incompatible or from another compiler.
const LIBRARY_ERROR_CODES: [&str; 6] = ["E0460", "E0461", "E0462", "E0464", "E0514", "E0786"];
const CRATE_NOT_FOUND: &str = "E0463";

#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    pub level: String,
    pub message: String,
    code: Option<Code>,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
    rendered: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Code {
    code: String,
}

#[derive(Debug, Deserialize)]
pub struct Span {
    pub file_name: PathBuf,
    pub line_start: usize,
    pub is_primary: bool,
    byte_end: usize,
    expansion: Option<Box<Expansion>>,
}

#[derive(Debug, Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    /// Returns the outermost macro invocation that produced this span, or the span itself.
    pub fn get_call_site(&self) -> &Span {
        self.expansion.as_ref().map_or(self, |expansion| expansion.span.get_call_site())
    }
}

impl Diagnostic {
    pub fn parse_all(stderr: &str) -> Vec<Diagnostic> {
        stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Returns the error code or the name of the lint, which is empty if there is neither.
    pub fn get_code(&self) -> &str {
        self.code.as_ref().map_or("", |code| &code.code)
    }

    /// Returns true for an error, other than the summary that counts the errors.
    pub fn is_error(&self) -> bool {
        self.level.starts_with("error") && !self.message.starts_with("aborting due to")
    }

    /// Returns true for a warning, other than the summary that counts the warnings.
    pub fn is_warning(&self) -> bool {
        self.level == "warning" && !self.spans.is_empty()
    }

    /// Returns true for an error about a library, or one that has no location in any source file:
    /// a linker failure, a failed write or a missing standard library.
    pub fn is_toolchain_error(&self) -> bool {
        self.is_error()
            && match self.get_code() {
                "" => self.spans.is_empty(),
                // The implicit `extern crate std` has an empty span.
                CRATE_NOT_FOUND => self.spans.iter().all(|span| span.byte_end == 0),
                code => LIBRARY_ERROR_CODES.contains(&code),
            }
    }
}

/// Concatenates the rendered text of the `diagnostics` that satisfy `predicate`.
pub fn render_matching(diagnostics: &[Diagnostic], predicate: fn(&Diagnostic) -> bool) -> String {
    let matching = diagnostics.iter().filter(|diagnostic| predicate(diagnostic));
    matching.filter_map(|diagnostic| diagnostic.rendered.as_deref()).collect()
}
