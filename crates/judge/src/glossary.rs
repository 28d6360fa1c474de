//! Translates text that is written for Rust into the terms of another language.

use crate::language::Language;

/// Phrases in the order of [`Language::ALL`]. Earlier rows are applied first.
#[rustfmt::skip]
const PHRASES: &[[&str; 3]] = &[
    ["from 0 to usize::MAX", "from 0 to sys.maxsize", "from 0 to Number.MAX_SAFE_INTEGER"],
    ["usize::MAX", "sys.maxsize", "Number.MAX_SAFE_INTEGER"],
    ["the largest usize", "`sys.maxsize`", "`Number.MAX_SAFE_INTEGER`"],
    ["u32::MAX", "2**32 - 1", "2**32 - 1"],
    ["`f32`", "32-bit floats", "32-bit floats"],
    ["`f64`", "64-bit floats", "64-bit floats"],
    ["f32", "32-bit floats", "32-bit floats"],
    ["None", "None", "null"],
    ["the slice", "the list", "the array"],
    ["empty slice", "empty list", "empty array"],
    ["`with_virtual_nodes(0)`", "`ConsistentHashRing(0)`", "`new ConsistentHashRing(0)`"],
    ["should return an error", "should raise `ValueError`", "should throw an error"],
    ["be an error value: not a ring, a panic or", "be a `ValueError`, not a ring or", "be an exception, not a ring or"],
    ["the standard library's `DefaultHasher`", "another one from `hashlib`", "a hand-written one"],
    [" `DefaultHasher` may also change between Rust releases, which lets a compiler upgrade empty a cache.", "", ""],
    ["`RandomState`", "`hash()`", "a hash salted with `Math.random()`"],
    ["`max_by_key` takes the last, and a binary search or an unstable sort any one", "`max` and a sort keep the one that came first", "a sort keeps the one that came first"],
    [", a first element or an unwrap", " or a first element", " or a first element"],
    ["An `unwrap`, an index, a slice", "An index, a dictionary lookup", "An index, a property access"],
    [", and a panic under a lock can poison it for every other thread", "", ""],
    ["a cast or a slice", "a mask or a slice", "a conversion or a slice"],
    ["todo!()", "NotImplementedError", "placeholder"],
    ["It panicked", "It raised", "It threw"],
    ["panicked", "raised an exception", "threw an exception"],
    ["panics", "raises an exception", "throws an exception"],
    ["A panic", "An exception", "An exception"],
    ["may panic", "may raise an exception", "may throw an exception"],
];

/// With these, "get_nodes" and the other longer forms are covered too.
const IDENTIFIERS: [&str; 5] =
    ["get_node", "add_node", "add_weighted_node", "remove_node", "virtual_nodes"];

impl Language {
    /// Translates `text`, which must not come from the attempt or be wrapped into lines.
    pub fn translate(self, text: &str) -> String {
        let phrases = PHRASES.iter().map(|&row| (row[0], self.select(row).to_owned()));
        let identifiers = IDENTIFIERS.map(|name| (name, self.format_identifier(name)));
        phrases.chain(identifiers).fold(text.to_owned(), |text, (old, new)| text.replace(old, &new))
    }
}
