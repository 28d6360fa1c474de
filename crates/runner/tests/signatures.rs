//! A public API that differs from the brief is explained in terms of the learner's source.

use std::path::Path;
use std::sync::LazyLock;

use course::StageSpec;
use rstest::rstest;
use runner::{CompileError, Profile, Program, Toolchain};

static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| {
    Toolchain::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Profile::Debug).unwrap()
});

fn compile(stage: &StageSpec, source: &str) -> Result<Program, CompileError> {
    TOOLCHAIN.compile_files(stage, [("lib.rs", source)]).unwrap().result
}

fn edit_stub(number: u32, edits: &[(&str, &str)]) -> (&'static StageSpec, String) {
    let stage = StageSpec::find(number).unwrap();
    let source = edits.iter().fold(stage.get_rust_stub().to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "the stub has no {old:?}");
        source.replace(old, new)
    });
    (stage, source)
}

/// Returns rustc's errors for the adapter of `stage` on `source`, as `cargo test` prints them.
fn get_adapter_errors(stage: &StageSpec, source: &str) -> String {
    let program =
        compile(stage, &format!("{}\npub mod edited {{\n{source}\n}}", stage.get_rust_stub()));
    let adapter = stage.format_adapter().replace(&stage.get_package_name(), "edited");
    let code = format!(
        "use {}::edited;\nfn main() {{ worker::serve({adapter}) }}",
        stage.get_package_name()
    );
    TOOLCHAIN.run_example(stage, &program.unwrap(), &code, &[]).unwrap_err().to_string()
}

#[rstest]
#[case::return_type(
    3,
    "remove_node(&mut self, node: &str)",
    "remove_node(&mut self, node: &str) -> bool",
    "remove_node",
    "has the wrong signature"
)]
#[case::owned_result(
    3,
    "-> Option<&str>",
    "-> Option<String>",
    "get_node",
    "has the wrong signature"
)]
#[case::receiver(3, "get_node(&self", "get_node(&mut self", "get_node", "has the wrong signature")]
#[case::parameter_type(
    5,
    "weight: u32",
    "weight: usize",
    "add_weighted_node",
    "has the wrong signature"
)]
#[case::parameter_count(9, "percent: u32", "percent: u32, _: u8", "new", "has the wrong signature")]
#[case::shared_receiver(
    6,
    "add_node(&self",
    "add_node(&mut self",
    "add_node",
    "has the wrong signature"
)]
#[case::function(
    1,
    "(label: &str) -> u32",
    "(label: &str) -> u64",
    "position",
    "has the wrong signature"
)]
#[case::private_method(4, "pub fn get_nodes", "fn get_nodes", "get_nodes", "is not `pub`")]
#[case::private_function(2, "pub fn successor", "fn successor", "successor", "is not `pub`")]
#[case::extra_bound(2, "<T: Ord>", "<T: Ord + Clone>", "successor", "`T: Clone` is not satisfied")]
#[case::static_parameter(
    8,
    "nodes: &[&str]",
    "nodes: &[&'static str]",
    "new",
    "keeps a borrowed argument"
)]
#[ignore = "runs rustc many times"]
fn a_wrong_signature_is_named_with_its_line(
    #[case] number: u32,
    #[case] old: &str,
    #[case] new: &str,
    #[case] name: &str,
    #[case] expected: &str,
) {
    let (stage, source) = edit_stub(number, &[(old, new)]);
    let find_declaration = |source: &str| {
        let is_declaration =
            |line: &str| ["(", "<"].iter().any(|end| line.contains(&format!("fn {name}{end}")));
        let (index, line) =
            source.lines().enumerate().find(|(_, line)| is_declaration(line)).unwrap();
        (index + 1, line.trim_matches([' ', '{']).to_owned())
    };
    let ((line_number, found), (_, signature)) =
        (find_declaration(&source), find_declaration(stage.get_rust_stub()));
    let message = compile(stage, &source).unwrap_err().message;
    let (headline, details) = message.split_once('\n').unwrap();
    assert!(
        headline.starts_with(&format!("error: `{name}` ")) && headline.contains(expected),
        "{message}"
    );
    assert_eq!(
        details,
        format!("  --> src/lib.rs:{line_number}\n  expected: {signature}\n     found: {found}\n\n")
    );

    let errors = get_adapter_errors(stage, &source);
    assert!(!errors.contains("\nhelp:") && !errors.contains("adapter.rs"), "{errors}");
}

#[rstest]
#[case::missing_method(
    4,
    "fn get_nodes",
    "fn replicas",
    "`get_nodes` is missing\n  --> src/lib.rs:"
)]
#[case::missing_function(1, "fn position", "fn hash", "`position` is missing")]
#[case::missing_type(3, "ConsistentHash", "Ring", "the crate root has no `pub` `ConsistentHash`")]
#[case::private_type(3, "pub struct", "struct", "struct `ConsistentHash` is private")]
#[case::not_sync(
    6,
    "// Your fields",
    "_cell: std::cell::Cell<u8>, //",
    "cannot be shared between threads"
)]
#[case::field_type(7, "pub from: String", "pub from: u8", "`from: String`")]
#[case::field_name(7, "pub from: String", "pub source: String", "no field `from`")]
#[ignore = "runs rustc many times"]
fn another_difference_gets_one_error_that_names_no_generated_file(
    #[case] number: u32,
    #[case] old: &str,
    #[case] new: &str,
    #[case] expected: &str,
) {
    let (stage, source) = edit_stub(number, &[(old, new)]);
    let message = compile(stage, &source).unwrap_err().message;
    assert!(message.contains(expected) && message.matches("error: ").count() == 1, "{message}");
    assert_eq!(message.matches(".rs").count(), message.matches("src/lib.rs").count(), "{message}");
}

#[test]
#[ignore = "runs rustc many times"]
fn under_cargo_each_private_function_is_reported_with_the_stubs_signature() {
    for stage in StageSpec::all().iter().filter(|stage| !stage.is_testing()) {
        let source = stage.get_rust_stub().replace("pub fn ", "fn ");
        let errors = get_adapter_errors(stage, &source);
        let is_optional = |line: &&str| stage.number > 1 && line.starts_with("pub fn position");
        let lines = stage.get_rust_stub().lines().map(|line| line.trim_matches([' ', '{']));
        for signature in lines.filter(|line| line.starts_with("pub fn ") && !is_optional(line)) {
            assert!(errors.contains(&format!("expected `{signature}`")), "{signature}\n{errors}");
        }
    }
}

#[rstest]
#[case::generic_parameters(&[("new(nodes: &[&str])", "new<S: AsRef<str> + std::fmt::Debug>(nodes: &[S])"), ("key: &str", "key: impl Into<String> + std::fmt::Debug + std::fmt::Display")])]
#[case::lifetimes(&[("get_node(&self, key: &str) -> Option<&str>", "get_node<'a>(&'a self, key: &'a str) -> Option<&'a str>")])]
#[case::static_result(&[("-> Option<&str>", "-> Option<&'static str>")])]
#[case::shared_receiver(&[("&mut self", "&self")])]
#[case::type_alias(&[("pub struct ConsistentHash", "pub type ConsistentHash = Ring;\npub struct Ring")])]
#[case::default_type_parameter(&[("pub struct ConsistentHash {", "pub struct ConsistentHash<H = u8> { _hasher: H,"), ("impl ConsistentHash", "impl<H> ConsistentHash<H>")])]
#[case::deref(&[("    pub fn get_node(", "pub fn unused() {} }
    pub struct Inner;
    impl std::ops::Deref for ConsistentHash { type Target = Inner; fn deref(&self) -> &Inner { &Inner } }
    impl std::ops::DerefMut for ConsistentHash { fn deref_mut(&mut self) -> &mut Inner { todo!() } }
    impl Inner { pub fn get_node(")])]
fn a_compatible_signature_compiles(#[case] edits: &[(&str, &str)]) {
    let (stage, source) = edit_stub(3, edits);
    compile(stage, &source).unwrap();
}

#[rstest]
#[case::another_md5("md5 = \"0.8\"", "pub fn hash() { md5::compute(\"\"); }", "`md5`")]
#[case::another_stage(
    "stage1 = { path = \"../stage1\" }",
    "pub use stage1::ModuloHash;",
    "`stage1`"
)]
fn a_forbidden_dependency_is_named(
    #[case] dependency: &str,
    #[case] code: &str,
    #[case] name: &str,
) {
    let (stage, source) = edit_stub(3, &[]);
    let (source, manifest) = (source + code, format!("[dependencies]\n{dependency}\n"));
    let message = compile(stage, &source).unwrap_err().message;
    assert!(
        message.ends_with("note: the brief allows only `std` and the package `md-5`\n"),
        "{message}"
    );
    let files = [("lib.rs", source), ("../Cargo.toml", manifest)];
    let message = TOOLCHAIN.compile_files(stage, files).unwrap().result.unwrap_err().message;
    assert!(
        message.starts_with(&format!("error: the dependency {name} is forbidden")),
        "{message}"
    );
}

#[test]
fn the_judge_allows_the_crates_of_each_stage() {
    for stage in StageSpec::all().iter().filter(|stage| !stage.is_testing()) {
        assert_eq!(judge::get_allowed_crates(stage.number), stage.crates);
    }
}
