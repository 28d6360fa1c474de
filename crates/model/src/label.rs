//! The text that is hashed to place a point.

/// How a node's name is joined to a suffix: a virtual node's index, or a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LabelFormat {
    /// The name, this separator, then the suffix.
    NodeFirst(&'static str),
    NodeLast(&'static str),
    NodeOnly,
}

impl LabelFormat {
    pub fn format_label(self, node: &str, suffix: &str) -> String {
        self.get_parts(node, suffix).concat()
    }

    pub(crate) fn get_parts<'a>(self, node: &'a str, suffix: &'a str) -> [&'a str; 3] {
        match self {
            LabelFormat::NodeFirst(separator) => [node, separator, suffix],
            LabelFormat::NodeLast(separator) => [suffix, separator, node],
            LabelFormat::NodeOnly => [node, "", ""],
        }
    }
}
