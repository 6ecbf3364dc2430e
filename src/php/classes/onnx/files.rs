//! Loads models from their files, and keeps them for the worker's later requests.

use super::super::file_version::FileVersion;
use crate::cl::zeroed;
use crate::onnx::{ExternalFiles, Model};
use crate::php::bridge::LocalFiles;
use crate::php::settings;
use crate::runtime::{Lru, Session};
use anyhow::{Result, ensure};
use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

/// Even a small file's model has many small arrays.
const MIN_WEIGHT: usize = 1 << 20;

struct Kept {
    model: Rc<Model>,
    file: FileVersion,
    /// The files of its external data, by their locations.
    data_files: HashMap<String, FileVersion>,
}

thread_local! {
    /// A model's arrays belong to one thread, so each thread keeps its own.
    static KEPT: RefCell<Lru<PathBuf, Rc<Kept>>> = RefCell::default();
}

/// The files beside a model.
struct Folder<'a> {
    /// The model's path as the script gave it, and the file that this leads to.
    given: &'a Path,
    model: &'a FileVersion,
    opened: RefCell<HashMap<String, FileVersion>>,
}

impl Folder<'_> {
    fn find(&self, location: &str) -> Result<FileVersion> {
        const OUTSIDE: &str = "it must lie within the model's folder";
        let goes_down = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        ensure!(Path::new(location).components().all(goes_down), OUTSIDE);
        let folder = LocalFiles::resolve(&self.given.with_file_name("."))?;
        let file = FileVersion::of(&folder.join(location))?;
        // In a hub's cache the model and its data are both links, to files that lie together elsewhere.
        let is_beside_model = file.path.parent() == self.model.path.parent();
        ensure!(is_beside_model || file.path.starts_with(fs::canonicalize(folder)?), OUTSIDE);
        Ok(file)
    }
}

impl ExternalFiles for Folder<'_> {
    fn open(&self, location: &str) -> Result<File> {
        let version = self.find(location)?;
        let file = File::open(&version.path)?;
        self.opened.borrow_mut().entry(location.into()).or_insert(version);
        Ok(file)
    }
}

/// Returns the model of a file. Those of the default context are kept until one of their files changes.
pub fn load(session: &Rc<Session>, path: &Path) -> Result<Rc<Model>> {
    let file = FileVersion::of(path)?;
    let folder = Folder { given: path, model: &file, opened: RefCell::default() };
    if let Some(kept) = KEPT.with_borrow_mut(|all| all.get(&file.path))
        && Rc::ptr_eq(&kept.model.session, session)
        && kept.file == file
        && kept.data_files.iter().all(|(location, version)| folder.find(location).is_ok_and(|now| now == *version))
    {
        return Ok(kept.model.clone());
    }
    let size = file.stamp.size;
    ensure!(size <= Model::MAX_FILE_SIZE, "it is larger than the 2 GB that an ONNX file can have");
    let mut bytes = zeroed(size)?;
    File::open(&file.path)?.read_exact(&mut bytes)?;
    let model = Rc::new(Model::load(session, bytes, &folder)?);

    if !session.is_pinned() {
        let data_files = folder.opened.take();
        let weight = size + data_files.values().map(|version| version.stamp.size).sum::<usize>();
        let kept = Rc::new(Kept { model: model.clone(), file: file.clone(), data_files });
        KEPT.with_borrow_mut(|all| all.insert(file.path, kept, weight.max(MIN_WEIGHT), settings::persistent_memory()));
    }
    Ok(model)
}

pub fn forget_models() {
    KEPT.take();
}
