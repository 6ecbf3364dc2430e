//! Tests that imports run one way, between folders and within each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only those after it.
const LAYERS: [&str; 18] = [
    "php",
    "onnx",
    "array/io",
    "array/ops",
    "array/exec",
    "array/backend",
    "array/schedule",
    "array/ir",
    "runtime",
    "cl/command",
    "cl/program",
    "cl/memory",
    "cl/queue",
    "cl/device",
    "cl/driver",
    "text",
    "os",
    "types",
];

fn sources(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder)).unwrap();
    let read = |path: PathBuf| {
        if path.is_dir() { sources(&path) } else { [(path.clone(), fs::read_to_string(path).unwrap())].into() }
    };
    entries.flat_map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn folders_import_one_way() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for (path, text) in sources(Path::new(layer)) {
            for above in &LAYERS[..depth] {
                assert!(!text.contains(&format!("crate::{}", above.replace('/', "::"))), "{path:?} imports {above}");
            }
            assert!(depth < LAYERS.len() - 2 || !text.contains("crate::cl"), "{path:?} imports cl");
            for (library, home) in [("ext_php_rs", "php"), ("cl3::", "cl/driver"), ("libc::", "os")] {
                assert!(*layer == home || !text.contains(library), "{path:?} uses {library}");
            }
        }
    }
}

#[test]
fn only_os_knows_the_system() {
    for layer in LAYERS.iter().filter(|layer| **layer != "os") {
        for (path, text) in sources(Path::new(layer)) {
            // A bare "(windows)" is also an argument of the code for convolutions.
            let windows =
                ["cfg(windows", "cfg!(windows", "not(windows", "any(windows", "all(windows", "cfg_attr(windows"];
            for word in ["std::os::", "target_os", "target_env", "target_vendor", "(unix"].into_iter().chain(windows) {
                assert!(!text.contains(word), "{path:?} uses {word}");
            }
        }
    }
}

/// `ops` only records, and says when to evaluate. Privacy cannot see to all of that: what `exec` may use of `ir` and of
/// a backend, any other folder of `array` may use too.
#[test]
fn ops_touch_no_node_and_no_device_memory() {
    let nodes = ["ArrayInternals", "Node::", "Walk"];
    let memory = ["Storage", "allocate(", ".stored()", ".view()", ".dense()", ".in_order()", ".copy()", ".store("];
    let launches = [".queue", ".launch(", "launch_fused", "run_primitive", "PartInRuns"];
    for (path, text) in sources(Path::new("array/ops")) {
        for word in nodes.iter().chain(&memory).chain(&launches) {
            assert!(!text.contains(word), "{path:?} uses {word}");
        }
    }
    for (path, text) in sources(Path::new("array/io")) {
        assert!(!text.contains("ArrayInternals"), "{path:?} uses ArrayInternals");
    }
}

/// A file names its siblings as `super::file`, so that this can follow them.
#[test]
fn files_import_one_way() {
    for layer in &LAYERS[1..LAYERS.len() - 1] {
        let mut imports: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (path, text) in sources(Path::new(layer)) {
            let name = |rest: &str| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned();
            let siblings = text.lines().filter_map(|line| line.strip_prefix("use super::")).map(name).collect();
            let module = if path.ends_with("mod.rs") && !path.ends_with(format!("{layer}/mod.rs")) {
                path.parent().unwrap()
            } else {
                &path
            };
            imports.insert(module.file_stem().unwrap().to_str().unwrap().to_owned(), siblings);
        }
        while let Some(leaf) = imports.iter().find(|(_, siblings)| siblings.is_empty()).map(|(name, _)| name.clone()) {
            imports.remove(&leaf);
            imports.values_mut().for_each(|siblings| siblings.retain(|sibling| *sibling != leaf));
        }
        assert!(imports.is_empty(), "a cycle, or an import by way of mod.rs, in {layer}: {imports:?}");
    }
}

/// The folders of `php` in which files and subfolders must import each other one way.
const PHP_FOLDERS: [&str; 6] =
    ["php", "php/functions", "php/classes", "php/classes/ndarray", "php/classes/ndarray/input", "php/convert"];

/// Returns the name that follows each occurrence of `prefix` at the start of a path, outside a file's tests.
fn names_after(text: &str, prefix: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]").next().unwrap();
    let mut names = Vec::new();
    for (start, _) in code.match_indices(prefix) {
        let rest = &code[start + prefix.len()..];
        let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
        if !code[..start].ends_with("::") && name != "super" {
            names.push(name.to_owned());
        }
    }
    names
}

/// Returns, for each file and subfolder of a folder, the others of that folder that it imports.
fn imports_within(folder: &str) -> BTreeMap<String, Vec<String>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
    let absolute_prefix = format!("crate::{}::", folder.replace('/', "::"));
    let mut imports: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (path, text) in sources(Path::new(folder)) {
        let module_path = path.strip_prefix(&root).unwrap().with_extension("");
        let modules: Vec<_> = module_path.iter().filter(|part| *part != "mod").collect();
        // The folder's own mod.rs may import all of it.
        let Some(importer) = modules.first() else { continue };
        let importer = importer.to_str().unwrap();
        let mut imported = names_after(&text, &"super::".repeat(modules.len()));
        imported.extend(names_after(&text, &absolute_prefix));
        imported.retain(|name| name != importer);
        imports.entry(importer.to_owned()).or_default().extend(imported);
    }
    imports
}

/// A subfolder counts as one with all its files. An import by way of mod.rs names no file, so it fails as a cycle does.
#[test]
fn php_imports_run_one_way() {
    for folder in PHP_FOLDERS {
        let mut imports = imports_within(folder);
        while let Some(leaf) = imports.iter().find(|(_, imported)| imported.is_empty()).map(|(name, _)| name.clone()) {
            imports.remove(&leaf);
            for imported in imports.values_mut() {
                imported.retain(|name| *name != leaf);
            }
        }
        assert!(imports.is_empty(), "a cycle, or an import by way of mod.rs, in {folder}: {imports:?}");
    }
}
