/// Java's `String.hashCode`.
pub fn position(label: &str) -> u32 {
    label.encode_utf16().fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
