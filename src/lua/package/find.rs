//! Finds the mods of a load, and puts them in order.

use super::manifest;
use super::{Dependency, Folder, ModInfo, Package, ReadError, Reader, SHIPPED, refuse_reserved, shipped_mods};
use crate::blueprint::BASE;
use crate::lua::Request;
use crate::source::{Report, either};
use std::path::{Path, PathBuf};

/// What loads when no mod is asked for.
pub const DEFAULT_WORLD: &str = "meadows";
const MOST_MODS: usize = 256;

/// `base`, then the mods that were asked for, each after its dependencies.
pub fn find_all(reader: &Reader, request: &Request) -> Result<Vec<Package>, Report> {
    let Request { mods: requested, found, saved_in, .. } = request;
    let by_name = |name: &str, beside: Option<PathBuf>| {
        let folders = beside.as_deref().into_iter().chain(found.get(name).and_then(|path| path.parent()));
        search(reader, name, folders)?.ok_or_else(|| match found.get(name) {
            Some(path) => lost_dependency(name, path),
            None => no_such_mod(name),
        })
    };
    let default = [PathBuf::from(DEFAULT_WORLD)];
    let mut packages = vec![by_name(BASE, None)?];
    for path in if requested.is_empty() { &default[..] } else { requested } {
        let package = by_path(reader, path).map_err(|report| match saved_in {
            Some(save) if report.place.is_none() => lost_mod(&report, save),
            _ => report,
        })?;
        match packages.iter_mut().find(|known| known.name == package.name) {
            Some(known) if is_same(known, &package) => known.info.requested = true,
            Some(known) => return Err(name_clash(known, &package)),
            None => packages.push(Package { info: ModInfo { requested: true, ..package.info }, ..package }),
        }
    }
    let mut next = 0;
    while let Some(package) = packages.get(next).cloned() {
        refuse_reserved(&package.name)?;
        for Dependency { name, place, .. } in package.depends.iter().filter(|dependency| !dependency.optional) {
            if packages.iter().all(|known| *known.name != **name) {
                let beside = package.info.path.as_deref().map(containing_folder);
                packages.push(by_name(name, beside).map_err(|report| report.or_at(place))?);
            }
        }
        if packages.len() > MOST_MODS {
            return Err(Report::error("a world may have at most 256 mods"));
        }
        next += 1;
    }
    let mut order = Vec::new();
    for index in 0..packages.len() {
        visit(&packages, index, &mut Vec::new(), &mut order)?;
    }
    Ok(order.into_iter().map(|index| packages[index].clone()).collect())
}

/// Adds a mod to `order` after its dependencies. `trail` has the mods that wait for it, with the line that says so.
fn visit<'a>(
    packages: &'a [Package],
    index: usize,
    trail: &mut Vec<(usize, &'a Dependency)>,
    order: &mut Vec<usize>,
) -> Result<(), Report> {
    if order.contains(&index) {
        return Ok(());
    }
    if let Some(start) = trail.iter().position(|&(waiting, _)| waiting == index) {
        let step =
            |&(waiting, on): &(usize, &Dependency)| format!("`{}` depends on `{}`", packages[waiting].name, on.name);
        let steps: Vec<_> = trail[start..].iter().map(step).collect();
        let report = Report::error(format!("a cycle of mods: {}", steps.join(", ")))
            .at(&trail[start].1.place)
            .with_fix("drop one of these dependencies: a mod can use the names of one that loads after it");
        return Err(trail[start + 1..]
            .iter()
            .fold(report, |report, link| report.with_related(&link.1.place, step(link))));
    }
    for dependency in &packages[index].depends {
        if let Some(earlier) = packages.iter().position(|package| *package.name == dependency.name) {
            trail.push((index, dependency));
            visit(packages, earlier, trail, order)?;
            trail.pop();
        }
    }
    order.push(index);
    Ok(())
}

/// A mod as the command line names it.
pub(super) fn by_path(reader: &Reader, path: &Path) -> Result<Package, Report> {
    if reader.exists(&path.join("init.lua")) {
        return in_folder(reader, path);
    }
    let is_lua = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"));
    if let Some(name) = path.to_str().filter(|name| !is_lua && !name.contains(['/', '\\']) && !name.starts_with('.')) {
        let found = search(reader, name, [Path::new("")])?;
        if let Some(package) = found {
            return Ok(package);
        }
    }
    let shown = path.display();
    if !reader.exists(path) {
        return Err(match path.is_dir() {
            true => Report::error(format!("the folder `{shown}` has no init.lua, so it is not a mod")),
            false => no_such_mod(&path.to_string_lossy()),
        });
    }
    match path.file_name() {
        Some(name) if name == "init.lua" || name == "mod.toml" => in_folder(reader, path.parent().unwrap_or(path)),
        _ if is_lua => Ok(Package::of_file(path)),
        _ => {
            Err(Report::error(format!("`{shown}` is not a mod"))
                .with_fix("give a .lua file, or a folder with an init.lua"))
        }
    }
}

/// Looks in these folders, in `./mods`, and among the shipped mods.
fn search<'a>(
    reader: &Reader,
    name: &str,
    folders: impl IntoIterator<Item = &'a Path>,
) -> Result<Option<Package>, Report> {
    for folder in folders.into_iter().chain([Path::new("mods")]) {
        let file = folder.join(format!("{name}.lua"));
        if reader.exists(&folder.join(name).join("init.lua")) {
            return in_folder(reader, &folder.join(name)).map(Some);
        } else if reader.exists(&file) {
            return Ok(Some(Package::of_file(&file)));
        }
    }
    let shipped = shipped_mods().contains(&name).then(|| Folder::BuiltIn(&SHIPPED, name.into()));
    shipped.map(|folder| with_manifest(reader, name, folder, None)).transpose()
}

fn no_such_mod(name: &str) -> Report {
    let worlds = || shipped_mods().into_iter().filter(|&shipped| shipped != BASE);
    Report::error(format!("there is no mod `{name}`"))
        .with_fix(format!(
            "a mod is a .lua file, a folder with an init.lua, or one that is shipped: {}",
            either(worlds())
        ))
        .suggesting(name, worlds())
}

fn lost_mod(report: &Report, save: &Path) -> Report {
    Report::error(format!("{}; that path came from the save {}", report.message, save.display())).with_fix(
        "put the mod back, or beside the save. Or change the save's mods: in the window's menu, or by naming them all \
         to `loam play` with `--save` and `--keep-mods`",
    )
}

fn lost_dependency(name: &str, path: &Path) -> Report {
    Report::error(format!("there is no mod `{name}` at `{}`; that path came from the save", path.display()))
        .with_fix("put the mod back, or beside the save, beside the mod that needs it, or in ./mods")
}

fn in_folder(reader: &Reader, path: &Path) -> Result<Package, Report> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    let named = if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or_default() };
    let name = named.file_name().unwrap_or("mod".as_ref()).to_string_lossy();
    with_manifest(reader, &name, Folder::Disk(path.into()), Some(path.into()))
}

fn with_manifest(reader: &Reader, name: &str, folder: Folder, path: Option<PathBuf>) -> Result<Package, Report> {
    let depends = match reader.source(&folder, Path::new("mod.toml")) {
        Ok(file) => manifest::parse(&file)?,
        Err(ReadError::Missing) => Vec::new(),
        Err(error) => return Err(error.report(path.unwrap_or_default().join("mod.toml"))),
    };
    let info = ModInfo { name: name.into(), path, requested: false };
    Ok(Package { name: name.into(), folder, entry: "init.lua".into(), depends, info })
}

impl Package {
    /// A mod or a script that is one file.
    pub fn of_file(path: &Path) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            name: name.as_str().into(),
            folder: Folder::Disk(path.parent().unwrap_or(path).into()),
            entry: path.file_name().unwrap_or_default().into(),
            depends: Vec::new(),
            info: ModInfo { name, path: Some(path.into()), requested: false },
        }
    }
}

fn containing_folder(path: &Path) -> PathBuf {
    path.parent().filter(|_| path.file_name().is_some()).map_or_else(|| path.join(".."), PathBuf::from)
}

fn is_same(first: &Package, second: &Package) -> bool {
    let real = |package: &Package| package.info.path.as_ref().map(|path| path.canonicalize().unwrap_or(path.clone()));
    real(first) == real(second)
}

fn name_clash(first: &Package, second: &Package) -> Report {
    let shown = |package: &Package| match &package.info.path {
        Some(path) => format!("`{}`", path.display()),
        None => "the shipped one".into(),
    };
    Report::error(format!("two mods are called `{}`: {} and {}", first.name, shown(first), shown(second)))
        .with_fix("rename one of them")
}
