//! Command-line values for the enums of crates that do not depend on clap.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Returns a parser for an argument that is the name of one of `values`.
pub fn build_enum_parser<T>(
    values: &'static [T],
    get_name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(values.iter().map(|value| get_name(*value))).map(move |name| {
        *values.iter().find(|value| get_name(**value) == name).expect("clap has checked the name")
    })
}
