//! Tests that imports run one way, between folders and within each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only those after it.
const LAYERS: [&str; 20] = [
    "php",
    "array/io",
    "array/nn",
    "array/linalg",
    "array/fft",
    "array/kernels",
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

/// A file names its siblings as `super::file`, so that this can follow them.
#[test]
fn files_import_one_way() {
    for layer in &LAYERS[1..LAYERS.len() - 1] {
        let mut imports: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (path, text) in sources(Path::new(layer)) {
            let name = |rest: &str| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned();
            let siblings = text.lines().filter_map(|line| line.strip_prefix("use super::")).map(name).collect();
            imports.insert(path.file_stem().unwrap().to_str().unwrap().to_owned(), siblings);
        }
        while let Some(leaf) = imports.iter().find(|(_, siblings)| siblings.is_empty()).map(|(name, _)| name.clone()) {
            imports.remove(&leaf);
            imports.values_mut().for_each(|siblings| siblings.retain(|sibling| *sibling != leaf));
        }
        assert!(imports.is_empty(), "a cycle, or an import by way of mod.rs, in {layer}: {imports:?}");
    }
}
