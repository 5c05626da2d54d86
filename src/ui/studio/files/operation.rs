//! Making, renaming and deleting a mod's files. None of them leaves the mod's folder or replaces a file.

use super::survey::{ModFolder, real_path};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempPath;

pub struct FileOperation {
    pub owner: Arc<ModFolder>,
    /// Within the mod's folder, as is a new name.
    pub file: PathBuf,
    pub kind: OperationKind,
}

pub enum OperationKind {
    /// With this text.
    Make(String),
    Rename(PathBuf),
    Delete,
}

impl FileOperation {
    /// The error is a sentence for the user.
    pub fn run(&self) -> Result<(), String> {
        let (verb, target) = match &self.kind {
            OperationKind::Make(_) => ("made", &self.file),
            OperationKind::Rename(new) => ("renamed", new),
            OperationKind::Delete => ("deleted", &self.file),
        };
        let outcome = self.apply();
        // Only folders that are now empty can be removed.
        for file in [&self.file, target].into_iter().filter(|file| self.inside(file).is_ok()) {
            let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != Path::new(""));
            _ = folders.try_for_each(|folder| fs::remove_dir(self.owner.root.join(folder)));
        }
        outcome.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => format!("`{}` is already there, and is left as it is.", target.display()),
            _ => format!("`{}` cannot be {verb}: {error}", self.file.display()),
        })
    }

    fn apply(&self) -> io::Result<()> {
        let path = self.inside(&self.file)?;
        match &self.kind {
            OperationKind::Make(text) => {
                fs::create_dir_all(path.with_file_name(""))?;
                let mut file = File::create_new(&path)?;
                file.write_all(text.as_bytes()).inspect_err(|_| _ = fs::remove_file(&path))
            }
            OperationKind::Rename(new) => {
                let new = self.inside(new)?;
                fs::create_dir_all(new.with_file_name(""))?;
                // The standard library has no rename that refuses to replace a file.
                let mut old = TempPath::try_from_path(path)?;
                old.disable_cleanup(true);
                Ok(old.persist_noclobber(new)?)
            }
            OperationKind::Delete => fs::remove_file(path),
        }
    }

    /// The whole path of a file, unless a link among its folders leads out of the mod.
    fn inside(&self, file: &Path) -> io::Result<PathBuf> {
        let root = real_path(&self.owner.root);
        let path = root.join(file);
        match real_path(&path.with_file_name("")).starts_with(&root) {
            true => Ok(path),
            false => Err(io::Error::other("a link leads out of the mod's folder")),
        }
    }
}
