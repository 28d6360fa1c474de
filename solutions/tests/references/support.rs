use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use course::StageSpec;
use judge::Language;
use runner::{Profile, Program, Toolchain};

pub static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| {
    Toolchain::load(concat!(env!("CARGO_MANIFEST_DIR"), "/..").as_ref(), Profile::Debug).unwrap()
});

pub fn read_reference(stage: &StageSpec, language: Language) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(stage.get_reference_path(language));
    fs::read_to_string(path).unwrap()
}

/// Compiles the module `solutions::stageN`, unmodified, as the root of the stage's crate.
pub fn compile_reference(stage: &StageSpec) -> Program {
    let files = [("lib.rs", read_reference(stage, Language::Rust))];
    TOOLCHAIN.compile_files(stage, files).unwrap().result.unwrap()
}
