//! Running a mod's files: its first, and those that it requires.

use super::host::Host;
use super::package::{Folder, Package, ReadError, SCRIPTS};
use super::sandbox;
use crate::blueprint::{BASE, split_name};
use crate::source::{MissingFile, Report, SourceFile, either};
use mlua::{Lua, Value};
use std::{rc::Rc, sync::Arc};

/// How `require` names begin in the standard library.
const LIBRARY: &str = "loam.";
const MOST_MODULES: usize = 4096;

/// A mod's name, and a path in its folder. A path in its copy of the standard library begins with a slash.
pub type ModuleKey = (Arc<str>, String);

impl Host {
    /// Runs a mod's first file, with `math.random` at its start.
    pub fn run_entry(&self, lua: &Lua, package: &Rc<Package>) -> Result<(), Report> {
        let shown = match &package.folder {
            Folder::Disk(folder) | Folder::BuiltIn(_, folder) => folder.join(&package.entry),
        };
        let file = self.reader.source(&package.folder, &package.entry).map_err(|error| error.report(shown))?;
        let run = || {
            self.restart_random(lua, None, 0)?;
            self.run_module(lua, package, &package.entry.to_string_lossy(), &file, false)
        };
        run().map(drop).map_err(|error| sandbox::report(lua, &error))
    }

    pub fn require(&self, lua: &Lua, asking: &Rc<Package>, name: &Value) -> mlua::Result<Value> {
        let name = name.as_string().map(mlua::LuaString::to_string_lossy).filter(|name| name.len() < 1024);
        let name = name.ok_or_else(|| Report::error("`require` takes a module's name, such as \"trees\""))?;
        let is_library = name.starts_with(LIBRARY);
        let (owner, module) = split_name(&name);
        let package = owner.map_or(Ok(asking), |owner| self.dependency(asking, owner))?;
        let folder = if is_library { &Folder::BuiltIn(&SCRIPTS, "".into()) } else { &package.folder };
        if module.contains("..") || module.starts_with(['/', '\\']) {
            return Err(ReadError::Outside.report(&name).into());
        }
        let stem = module.trim_start_matches("./").replace(['.', '\\'], "/");
        for path in [format!("{stem}.lua"), format!("{stem}/init.lua")] {
            let key = if is_library { format!("/{path}") } else { path.clone() };
            if let Some(known) = self.modules.borrow().get(&(package.name.clone(), key.clone())) {
                let fix = "move what both files need into a third";
                return Ok(known
                    .clone()
                    .ok_or_else(|| Report::error(format!("a cycle: `{name}` requires itself")).with_fix(fix))?);
            }
            match self.reader.module(folder, &path) {
                Ok(file) => {
                    return self
                        .run_module(lua, package, &key, &file, is_library)
                        .map_err(|error| required_here(lua, &error));
                }
                Err(ReadError::Missing) => {}
                Err(error) => return Err(error.report(path).into()),
            }
        }
        Err(no_such_module(&name, &stem, package).into())
    }

    fn run_module(
        &self,
        lua: &Lua,
        package: &Rc<Package>,
        key: &str,
        file: &Arc<SourceFile>,
        is_library: bool,
    ) -> mlua::Result<Value> {
        if self.modules.borrow().len() >= MOST_MODULES {
            return Err(Report::error("the mods have passed the limit of 4,096 Lua files").into());
        }
        sandbox::hold(lua, file.text.len())?;
        let chunk = sandbox::compile(lua, file, &file.text, &self.globals(lua, package, is_library)?, is_library)?;
        let key = (package.name.clone(), key.to_owned());
        self.modules.borrow_mut().insert(key.clone(), None);
        let results = self.on_behalf_of(package, || sandbox::call(lua, &chunk, ()));
        self.modules.borrow_mut().remove(&key);
        let value = results?.pop_front().filter(|value| !value.is_nil()).unwrap_or(Value::Boolean(true));
        self.modules.borrow_mut().insert(key, Some(value.clone()));
        Ok(value)
    }

    /// A mod whose files `asking` may require. Scripts and the console may require any.
    fn dependency(&self, asking: &Package, name: &str) -> Result<&Rc<Package>, Report> {
        let is_mod = self.package(&asking.name).is_some();
        if is_mod && name != BASE && *asking.name != *name && asking.depends.iter().all(|other| other.name != name) {
            return Err(Report::error(format!("`{name}` is not a dependency of the mod `{}`", asking.name))
                .with_fix(format!("add `depends = [\"{name}\"]` to its mod.toml, beside its init.lua")));
        }
        self.package(name).ok_or_else(|| Report::error(format!("the mod `{name}` is not loaded")))
    }
}

/// Adds the line of the `require` to the report of a cycle.
fn required_here(lua: &Lua, error: &mlua::Error) -> mlua::Error {
    let report = sandbox::report(lua, error);
    match sandbox::caller(lua).filter(|_| report.message.starts_with("a cycle")) {
        Some(place) => report.with_related(&place, "required from here").into(),
        None => report.into(),
    }
}

fn no_such_module(name: &str, stem: &str, package: &Package) -> Report {
    let report = Report::error(format!("there is no module `{name}`"));
    let library =
        Folder::BuiltIn(&SCRIPTS, "loam".into()).modules().into_iter().map(|module| format!("{LIBRARY}{module}"));
    let library: Vec<_> = library.collect();
    if let Some(bare) = name.strip_suffix(".lua") {
        return report.with_fix(format!("leave out `.lua`: `require \"{bare}\"`"));
    }
    if library.contains(&format!("{LIBRARY}{name}")) {
        return report.with_fix(format!("for the standard library's, write `require \"{LIBRARY}{name}\"`"));
    }
    if name.starts_with(LIBRARY) {
        let fix = format!("the standard library has {}", either(&library));
        return report.with_fix(fix).suggesting(name, library.iter().map(String::as_str));
    }
    let own = package.folder.modules();
    let missing = MissingFile { owner: package.name.to_string(), file: format!("{stem}.lua") };
    Report { missing: Some(missing.into()), ..report }
        .with_fix(format!("the mod's folder has no `{stem}.lua`"))
        .suggesting(split_name(name).1, own.iter().map(String::as_str))
}
