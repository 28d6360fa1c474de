//! Single-file attempts. Tests modify these, never a reference solution.

/// A correct `src/lib.rs` for stage 1.
pub const MODULO: &str = include_str!("../../fixtures/modulo.rs");
/// A correct `src/lib.rs` for stage 2.
pub const RING: &str = include_str!("../../fixtures/ring.rs");
/// A correct `src/lib.rs` for stage 3.
pub const VIRTUAL_NODES: &str = include_str!("../../fixtures/virtual_nodes.rs");

/// Returns [`RING`] with the mistake `no-wrap`.
pub fn create_ring_without_wrap() -> String {
    replace_once(RING, "index.checked_rem(sorted.len())", "(index < sorted.len()).then_some(index)")
}

/// Returns [`VIRTUAL_NODES`] with the mistake `id`.
pub fn create_mutant(id: &str) -> String {
    let (old, new) = match id {
        "boundary" => ("*point < start", "*point <= start"),
        "byte-order" => ("from_be_bytes", "from_le_bytes"),
        "compile-error" => ("self.points.sort();", "self.points.sort()?;"),
        "label-format" => ("{node}#{i}", "{node}-{i}"),
        "no-wrap" => (".or(self.points.first())", ""),
        _ => panic!("there is no mutant for {id:?}"),
    };
    replace_once(VIRTUAL_NODES, old, new)
}

#[track_caller]
pub fn replace_once(source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "expected {old:?} in:\n{source}");
    source.replacen(old, new, 1)
}
