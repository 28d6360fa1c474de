//! Builds are keyed by content, and a failure of the toolchain is never a compile error.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::SystemTime;

use course::StageSpec;
use runner::{Aborted, Attempt, Compilation, CompileStep, Limits, Profile, Toolchain};
use tempfile::TempDir;

static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(load_toolchain);

fn load_toolchain() -> Toolchain {
    Toolchain::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Profile::Debug).unwrap()
}

/// Stage 3's stub, with more code.
struct TestCrate(TempDir);

impl TestCrate {
    fn new(code: &str) -> TestCrate {
        let test_crate = TestCrate(tempfile::tempdir().unwrap());
        test_crate.write("lib.rs", &format!("{}\n{code}", get_stage().get_rust_stub()));
        test_crate
    }

    /// Writes a file whose modification time never changes.
    fn write(&self, name: &str, content: &str) {
        let path = self.0.path().join(name);
        fs::write(&path, content).unwrap();
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }

    fn get_attempt(&self) -> Attempt<'static> {
        Attempt { working_directory: self.0.path().into(), ..Attempt::new(get_stage(), "lib.rs") }
    }

    fn compile(&self) -> Compilation {
        TOOLCHAIN.compile(&self.get_attempt(), &Limits::default()).unwrap()
    }

    fn get_executable(&self) -> PathBuf {
        self.compile().result.unwrap().executable().to_owned()
    }

    fn evaluate(&self, expression: &str) -> String {
        let code = format!("fn main() {{ print!(\"{{}}\", {expression}) }}");
        let program = self.compile().result.unwrap();
        TOOLCHAIN.run_example(get_stage(), &program, &code, &[]).unwrap().stdout
    }

    /// Compiles with `edit` applied to the command of `edited_step`, and returns the `Err`.
    fn get_toolchain_error(&self, edited_step: CompileStep, edit: fn(&mut Command)) -> String {
        let sandbox = |step, mut rustc| {
            if step == edited_step {
                edit(&mut rustc);
            }
            rustc
        };
        let (attempt, limits) = (self.get_attempt(), Limits::default());
        let result = TOOLCHAIN.compile_sandboxed(&attempt, self.0.path(), &limits, &sandbox);
        result.unwrap_err().to_string()
    }
}

fn get_stage() -> &'static StageSpec {
    StageSpec::find(3).unwrap()
}

#[test]
fn a_change_to_any_input_is_compiled_whatever_its_modification_time() {
    let test_crate = TestCrate::new("#[path = \"my module.rs\"] pub mod extra;");
    test_crate.write("my module.rs", "pub const DATA: &str = include_str!(\"data.txt\");");
    for content in ["one", "two"] {
        test_crate.write("data.txt", content);
        assert_eq!(test_crate.evaluate("stage3::extra::DATA"), content);
    }
    let sources = test_crate.compile().sources;
    assert!(sources.is_current());
    test_crate.write("my module.rs", "pub const DATA: u8 = \"\";");
    assert!(!sources.is_current());
    assert!(test_crate.compile().result.unwrap_err().message.contains("my module.rs:1"));
}

#[test]
fn a_build_is_reused_unless_it_is_corrupt_or_in_use() {
    let test_crate = TestCrate::new("fn unused() {}");
    let get_build_time = || fs::metadata(test_crate.get_executable()).unwrap().modified().unwrap();
    // Another test's child process can hold the lock between its fork and its exec.
    assert!((0..3).any(|_| get_build_time() == get_build_time()));
    assert!(test_crate.compile().warnings.contains("`unused` is never used"));

    fs::write(test_crate.get_executable(), "corrupt").unwrap();
    let in_use = test_crate.compile().result.unwrap();
    assert_ne!(fs::read(in_use.executable()).unwrap(), b"corrupt");
    test_crate.write("lib.rs", get_stage().get_rust_stub());
    assert_ne!(test_crate.get_executable(), in_use.executable());
    assert!(in_use.executable().is_file());
}

#[test]
fn a_debug_build_has_overflow_checks_and_debug_assertions() {
    let test_crate = TestCrate::new(
        "pub fn has_checks() -> bool {
            let overflow = std::panic::catch_unwind(|| std::hint::black_box(u8::MAX) + 1);
            cfg!(debug_assertions) && overflow.is_err()
        }",
    );
    assert_eq!(test_crate.evaluate("stage3::has_checks()"), "true");
}

#[test]
fn faults_in_the_source_are_compile_errors() {
    for (code, expected) in [
        ("fn broken( {", "unclosed delimiter"),
        ("mod absent;", "file not found for module"),
        ("extern crate model;", "can't find crate for `model`"),
        ("unsafe fn forbidden() {}", "unsafe"),
        ("compile_error!(\"linking with `cc` failed: memory allocation of\");", "linking with"),
    ] {
        let error = TestCrate::new(code).compile().result.unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
    let test_crate = TestCrate::new("");
    fs::write(test_crate.0.path().join("lib.rs"), b"\xff\xfe").unwrap();
    assert!(test_crate.compile().result.unwrap_err().message.contains("UTF-8"));
}

#[test]
fn toolchain_failures_are_errors() {
    let test_crate = TestCrate::new("");
    let error = test_crate.get_toolchain_error(CompileStep::Worker, |rustc| {
        rustc.arg("-Clinker=no-such-linker");
    });
    assert!(error.contains("linker `no-such-linker` not found"), "{error}");
    let error = test_crate.get_toolchain_error(CompileStep::Library, |rustc| {
        rustc.arg("--sysroot=no-such-sysroot");
    });
    assert!(error.contains("can't find crate for `std`"), "{error}");
    let error = test_crate.get_toolchain_error(CompileStep::Library, |rustc| {
        rustc.arg("--emit=metadata=no-such-directory/file");
    });
    assert!(error.contains("the Rust toolchain failed"), "{error}");
}

#[test]
fn a_missing_library_is_an_error_and_the_model_is_not_copied() {
    let directory = tempfile::tempdir().unwrap();
    let toolchain = load_toolchain().copy_libraries_to(directory.path()).unwrap();
    for entry in fs::read_dir(directory.path()).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        assert!(!name.contains("model"), "{name}");
        if name.starts_with("libmd5") {
            fs::remove_file(entry.path()).unwrap();
        }
    }
    let test_crate = TestCrate::new("pub use md5::Md5;");
    let error = toolchain.compile(&test_crate.get_attempt(), &Limits::default()).unwrap_err();
    assert!(error.to_string().contains("a cached library changed"), "{error}");
}

#[test]
fn a_cancelled_build_leaves_no_stale_program_and_no_stray_files() {
    let test_crate = TestCrate::new("pub const VERSION: u8 = 1;");
    fs::write(test_crate.get_executable().with_file_name("stray.o"), "").unwrap();
    test_crate
        .write("lib.rs", &format!("{}pub const VERSION: u8 = 2;", get_stage().get_rust_stub()));
    // This limit aborts the build after its first step.
    let limits = Limits { is_exceeded: &|| true, ..Limits::default() };
    let error = TOOLCHAIN.compile(&test_crate.get_attempt(), &limits).unwrap_err();
    assert_eq!(error.downcast_ref(), Some(&Aborted::LimitExceeded));

    assert_eq!(test_crate.evaluate("stage3::VERSION"), "2");
    let executable = test_crate.get_executable();
    assert!(!executable.with_file_name("stray.o").exists());
}
