//! Locates the files outside this package that `src/generator/embedded.rs` embeds.

use std::path::{Path, PathBuf};

fn main() {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    // `cargo package` creates this file. It also replaces symbolic links with their targets.
    let is_packaged = package.join("Cargo.toml.orig").exists();
    let (root_manifest, lock_file) = if is_packaged {
        ("assets/generator/root-manifest.toml", "assets/generator/root.lock")
    } else {
        ("../../Cargo.toml", "../../Cargo.lock")
    };
    export_path("ROOT_MANIFEST", &package.join(root_manifest));
    export_path("LOCK_FILE", &package.join(lock_file));
    let crate_names =
        ["course", "grader", "judge", "model", "mutants", "runner", "solutions", "suite", "worker"];
    for name in crate_names {
        let directory = match (is_packaged, name) {
            // A registry unpacks its packages side by side, as NAME-VERSION.
            (true, _) => format!("../hash-ring-kata-{name}-{}", env!("CARGO_PKG_VERSION")),
            (false, "solutions") => format!("../../{name}"),
            (false, _) => format!("../{name}"),
        };
        export_path(&name.to_uppercase(), &package.join(directory));
    }
}

fn export_path(name: &str, path: &Path) {
    assert!(path.exists(), "kata embeds {}, which does not exist", path.display());
    println!("cargo::rerun-if-changed={}", path.display());
    println!("cargo::rustc-env=EMBEDDED_{name}={}", path.display());
}
