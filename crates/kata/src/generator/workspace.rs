//! Assembles a workspace from its members and the crates of this project that they depend on.
//!
//! Those crates are copied unmodified into `crates/`, which is a separate workspace. They inherit
//! their settings from it, and cargo neither resolves nor locks their dev-dependencies.

use std::collections::{BTreeMap, BTreeSet};

use course::{FileTree, StageSpec};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::embedded::{LOCK_FILE, ROOT_MANIFEST, get_crate};
use super::lock_file::{LockFile, Package};

pub struct WorkspaceBuilder {
    /// This project's root manifest, from which the generated manifests are derived.
    manifest: DocumentMut,
    /// The files of each member, by directory.
    members: BTreeMap<String, FileTree>,
    member_patterns: BTreeSet<String>,
}

impl WorkspaceBuilder {
    pub fn new() -> WorkspaceBuilder {
        let mut manifest: DocumentMut = ROOT_MANIFEST.parse().expect("cargo parsed the manifest");
        get_table(&mut manifest["workspace"]).remove("default-members");
        WorkspaceBuilder { manifest, members: BTreeMap::new(), member_patterns: BTreeSet::new() }
    }

    pub fn add_stage(&mut self, stage: &StageSpec, files: FileTree) {
        let digits = "[0-9]".repeat(stage.number.to_string().len());
        self.member_patterns.insert(format!("katas/stage{digits}"));
        self.members.insert(format!("katas/{}", stage.get_package_name()), files);
    }

    /// Adds a package with `dependencies`, whose `src/main.rs` is `source`.
    pub fn add_program(&mut self, name: &str, dependencies: &[&str], source: &str) {
        let mut manifest = DocumentMut::new();
        manifest["package"]["name"] = value(name);
        manifest["package"]["edition"]["workspace"] = value(true);
        for dependency in dependencies {
            manifest["dependencies"][dependency]["workspace"] = value(true);
        }
        let files = [("Cargo.toml", manifest.to_string()), ("src/main.rs", source.to_owned())];
        self.member_patterns.insert(name.to_owned());
        self.members.insert(name.to_owned(), files.into_iter().collect());
    }

    /// Marks the workspace as a hand-out, in which `kata solution` refuses to run.
    pub fn mark_as_handout(&mut self) {
        self.manifest["workspace"]["metadata"]["kata"]["handout"] = value(true);
    }

    /// Makes the members' dependency `name` refer to the crate of the dependency `replacement`,
    /// with `feature` alone.
    pub fn alias_dependency(&mut self, name: &str, replacement: &str, feature: &str) {
        let dependencies = &mut self.manifest["workspace"]["dependencies"];
        dependencies[name] = dependencies[replacement].clone();
        dependencies[name]["default-features"] = value(false);
        dependencies[name]["features"] = value(Array::from_iter([feature]));
    }

    /// Returns the oldest Rust version that builds a stage.
    pub fn get_rust_version(&self) -> Option<&str> {
        self.manifest["workspace"]["package"]["rust-version"].as_str()
    }

    pub fn build(&self) -> FileTree {
        let mut files = FileTree::default();
        let mut packages = Vec::new();
        let mut member_dependencies = BTreeSet::new();
        let mut pending = self.members.clone();
        while let Some((directory, crate_files)) = pending.pop_first() {
            let is_member = self.members.contains_key(&directory);
            let manifest = crate_files.get_text("Cargo.toml").and_then(|text| text.parse().ok());
            let manifest: DocumentMut = manifest.expect("the crate has a valid manifest");
            files.insert_directory(&directory, crate_files);
            let mut package_names = Vec::new();
            for name in list_dependencies(&manifest, is_member) {
                let dependency = self.manifest["workspace"]["dependencies"].get(name);
                let get_field = |key| dependency?.get(key)?.as_str();
                package_names.push(get_field("package").unwrap_or(name).to_owned());
                if let Some(path) = get_field("path").filter(|path| !has_crate(&files, path)) {
                    pending.insert(path.to_owned(), get_crate(path));
                }
                member_dependencies.extend(is_member.then(|| name.to_owned()));
            }
            let name = manifest["package"]["name"].as_str().expect("a package name is a string");
            let version = if is_member { "0.0.0" } else { env!("CARGO_PKG_VERSION") };
            packages.push(Package::new_local(name, version, package_names));
        }

        let mut lock_file: LockFile =
            toml::from_str(LOCK_FILE).expect("cargo parsed the lock file");
        lock_file.prune(packages);
        files.insert("Cargo.toml", self.generate_root_manifest(&member_dependencies, &lock_file));
        files.insert("crates/Cargo.toml", self.generate_crates_manifest(&files));
        files.insert("Cargo.lock", lock_file.to_string());
        files.insert(".gitignore", "/target/\n/.kata/\n");
        files.insert("rustfmt.toml", "use_small_heuristics = \"Max\"\n");
        files
    }

    fn generate_root_manifest(
        &self,
        dependencies: &BTreeSet<String>,
        lock_file: &LockFile,
    ) -> String {
        let mut manifest = self.manifest.clone();
        let workspace = &mut manifest["workspace"];
        workspace["members"] = value(Array::from_iter(&self.member_patterns));
        workspace["exclude"] = value(Array::from_iter(["crates"]));
        get_table(&mut workspace["dependencies"]).retain(|name, _| dependencies.contains(name));
        // Cargo warns about an override for a package that is not in the workspace.
        for (_, profile) in get_table(&mut manifest["profile"]).iter_mut() {
            get_table(&mut profile["package"])
                .retain(|name, _| name == "*" || lock_file.contains(name));
        }
        manifest.to_string()
    }

    fn generate_crates_manifest(&self, files: &FileTree) -> String {
        let mut workspace = self.manifest["workspace"].clone();
        get_table(&mut workspace).remove("members");
        workspace["members"] = value(Array::from_iter(["*"]));
        for (_, dependency) in get_table(&mut workspace["dependencies"]).iter_mut() {
            // A crate that was not copied is at most a dev-dependency. It loses its path.
            let path = dependency.as_table_like_mut().and_then(|fields| fields.remove("path"));
            if let Some(path) = path.as_ref().and_then(Item::as_str)
                && has_crate(files, path)
            {
                dependency["path"] = value(format!("../{path}"));
            }
        }
        DocumentMut::from(Table::from_iter([("workspace", workspace)])).to_string()
    }
}

fn get_table(item: &mut Item) -> &mut Table {
    item.as_table_mut().expect("the root manifest has a table here")
}

fn has_crate(files: &FileTree, directory: &str) -> bool {
    files.contains(&format!("{directory}/Cargo.toml"))
}

/// Returns the names of the dependencies of `manifest`, on all platforms.
fn list_dependencies(manifest: &DocumentMut, includes_dev: bool) -> Vec<&str> {
    fn list_entries(item: &Item) -> impl Iterator<Item = (&str, &Item)> {
        item.as_table_like().into_iter().flat_map(|table| table.iter())
    }
    let targets = manifest.get("target").into_iter().flat_map(list_entries).map(|(_, item)| item);
    let sections = targets.chain([manifest.as_item()]).flat_map(list_entries);
    sections
        .filter(|(key, _)| key.ends_with("dependencies"))
        .filter(|(key, _)| includes_dev || *key != "dev-dependencies")
        .flat_map(|(_, dependencies)| list_entries(dependencies).map(|(name, _)| name))
        .collect()
}
