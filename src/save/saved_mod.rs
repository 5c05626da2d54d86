//! A mod as a save records it, and where its files may be now.

use std::path::{Path, PathBuf};

/// How many folders deep a project is taken to be, when looking for a copy of a mod in a copy of its project.
const PROJECT_DEPTH: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedMod {
    pub name: String,
    /// Where it lies, unless it is shipped.
    pub path: Option<PathBuf>,
}

impl SavedMod {
    /// Where its files are now. They may have moved along with the save.
    pub fn on_disk(&self, save: &Path) -> Option<PathBuf> {
        let file = *self.path_parts().last()?;
        let near = [save.with_file_name(file), save.with_file_name("mods").join(file)];
        self.path.iter().cloned().chain(near).find(|path| path.exists())
    }

    /// Another mod of its name that is nearer to the save or to the current folder, as in a copied project.
    pub fn nearer_copy(&self, save: &Path) -> Option<PathBuf> {
        let parts = self.path_parts();
        let mut endings: Vec<PathBuf> =
            (1..=PROJECT_DEPTH.min(parts.len())).map(|length| parts[parts.len() - length..].iter().collect()).collect();
        endings.insert(1.min(endings.len()), Path::new("mods").join(parts.last()?));
        let save = save.canonicalize().ok()?;
        let current = std::env::current_dir().ok();
        let mut above = save.ancestors().skip(1).take(PROJECT_DEPTH);
        let folders = above.next().into_iter().chain(current.as_deref()).chain(above);
        let mut candidates = folders.flat_map(|folder| endings.iter().map(move |ending| folder.join(ending)));
        let nearest = candidates.find(|path| path.is_file() || path.join("init.lua").is_file())?;
        self.path.as_ref().is_some_and(|path| !is_same_path(path, &nearest)).then_some(nearest)
    }

    /// The names along its path. The save may come from a system with the other separator.
    fn path_parts(&self) -> Vec<&str> {
        let text = self.path.as_ref().and_then(|path| path.to_str()).unwrap_or_default();
        text.split(['/', '\\']).filter(|part| !part.is_empty()).collect()
    }
}

/// Whether two paths lead to one place, however they are spelt.
pub fn is_same_path(first: &Path, second: &Path) -> bool {
    first == second || first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mod_is_found_beside_a_save_from_any_system() {
        let folder = tempfile::tempdir().unwrap();
        let save = folder.path().join("world.loam");
        let valley = folder.path().join("valley");
        std::fs::create_dir(&valley).unwrap();
        for path in [r"Q:\gone\valley", "/gone/valley"] {
            let saved = SavedMod { name: "valley".into(), path: Some(path.into()) };
            assert_eq!(saved.on_disk(&save).as_ref(), Some(&valley));
        }
    }

    #[test]
    fn a_copied_project_has_a_nearer_copy_and_the_original_has_none() {
        for (save, the_mod) in [
            ("world.loam", "valley.lua"),
            ("world.loam", "mods/valley.lua"),
            ("saves/world.loam", "valley.lua"),
            ("saves/world.loam", "lands/north/valley.lua"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let [original, copy] = ["original", "copy"].map(|name| folder.path().canonicalize().unwrap().join(name));
            for file in [&original, &copy].iter().flat_map(|project| [project.join(save), project.join(the_mod)]) {
                std::fs::create_dir_all(file.parent().unwrap()).unwrap();
                std::fs::write(file, "").unwrap();
            }
            let saved = SavedMod { name: "valley".into(), path: Some(original.join(the_mod)) };
            assert_eq!(saved.nearer_copy(&copy.join(save)), Some(copy.join(the_mod)));
            assert_eq!(saved.nearer_copy(&original.join(save)), None);
        }
    }
}
