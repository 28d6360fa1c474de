/// The sum of the label's bytes.
pub fn position(label: &str) -> u32 {
    label.bytes().map(u32::from).sum()
}
