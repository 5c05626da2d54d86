//! What the engine keeps beside a Lua state: the mods, their globals and modules, and the registry that they fill in.

use super::api::{self, CallState, Definitions, Handlers, LentTables, Remark};
use super::image_files::ImageFiles;
use super::modules::ModuleKey;
use super::package::{Package, Reader};
use super::plan::natives;
use super::{Request, Setting, Tool, sandbox};
use crate::blueprint::registry::Registry;
use crate::sim::Neighbourhood;
use crate::source::{Place, Report};
use mlua::{Function, Lua, Table, Value};
use parking_lot::Mutex;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::{rc::Rc, sync::Arc};

/// What one `print` wrote. The text is safe for a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct LogLine {
    pub place: Option<Place>,
    pub text: String,
}

/// What a state has told the outside so far. It can be read even if the state never answers.
#[derive(Debug, Default)]
pub struct Record {
    pub settings: Mutex<Vec<Setting>>,
    pub log: Mutex<Vec<LogLine>>,
    pub last_line: sandbox::LastLine,
    pub listener: Mutex<Option<Listener>>,
}

/// Hears remarks as they are made, on the state's thread.
pub struct Listener(pub Box<dyn Fn(Remark) + Send>);

impl std::fmt::Debug for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a listener")
    }
}

impl Record {
    pub fn remark(&self, remark: Remark) {
        if let Some(Listener(hear)) = &*self.listener.lock() {
            hear(remark);
        }
    }
}

pub struct Host {
    pub request: Request,
    pub reader: Arc<Reader>,
    pub record: Arc<Record>,
    pub packages: Vec<Rc<Package>>,
    /// Present while the mods load.
    pub registry: RefCell<Option<Registry>>,
    pub definitions: Definitions,
    /// The fingerprints of the textures that models keep, and the bytes of those and of their triangles.
    pub textures: RefCell<(BTreeSet<u128>, usize)>,
    pub images: RefCell<ImageFiles>,
    /// Those that arise while the mods run.
    pub warnings: RefCell<Vec<Report>>,
    /// In the order of the hotbar, once the mods have loaded.
    pub tools: RefCell<Arc<[Tool]>>,
    pub handlers: Handlers,
    /// Present while a tool, a console line, a script or a tick runs.
    pub play: RefCell<Option<CallState>>,
    /// By the mod's name. A mod may keep its table from one call to the next.
    pub state_tables: RefCell<LentTables<Arc<str>>>,
    pub neighbourhood: RefCell<Neighbourhood>,
    /// The mod on whose behalf Lua is running: new names are its own.
    current: RefCell<Rc<Package>>,
    /// By mod, and by whether they serve its own files or its copy of the standard library.
    globals: RefCell<BTreeMap<(Arc<str>, bool), Table>>,
    /// What each required module returned. One that is still running has None, by which a cycle is found.
    pub(super) modules: RefCell<BTreeMap<ModuleKey, Option<Value>>>,
}

impl Host {
    /// Sets up a state for these mods, the first of which is `base`.
    pub fn open(
        request: Request,
        reader: Arc<Reader>,
        record: Arc<Record>,
        packages: Vec<Package>,
    ) -> mlua::Result<Lua> {
        let lua = sandbox::open(request.limits.memory, record.last_line.clone())?;
        let packages: Vec<_> = packages.into_iter().map(Rc::new).collect();
        lua.set_app_data(Rc::new(Self {
            registry: RefCell::new(Some(Registry::new(request.seed))),
            current: RefCell::new(packages[0].clone()),
            definitions: Definitions::default(),
            textures: RefCell::default(),
            images: RefCell::new(ImageFiles::new(request.limits.memory)),
            warnings: RefCell::default(),
            tools: RefCell::default(),
            handlers: Handlers::default(),
            play: RefCell::default(),
            state_tables: RefCell::default(),
            neighbourhood: RefCell::default(),
            globals: RefCell::default(),
            modules: RefCell::default(),
            request,
            reader,
            record,
            packages,
        }));
        api::install(&lua)?;
        Ok(lua)
    }

    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every state is opened with a host").clone()
    }

    pub fn current(&self) -> Rc<Package> {
        self.current.borrow().clone()
    }

    pub fn on_behalf_of<T>(&self, package: &Rc<Package>, work: impl FnOnce() -> T) -> T {
        let before = self.current.replace(package.clone());
        let result = work();
        self.current.replace(before);
        result
    }

    /// Works on the registry, or fails if the load is over. It is borrowed meanwhile, so `work` must run no Lua.
    pub fn try_registry<T>(&self, work: impl FnOnce(&mut Registry) -> Result<T, Report>) -> Result<T, Report> {
        let too_late = || {
            Report::error("fields and definitions can be made only while the mods load")
                .with_fix("make it in a mod, outside any tool or plan; read a published field with `world:sample` or `site:sample`")
        };
        work(self.registry.borrow_mut().as_mut().ok_or_else(too_late)?)
    }

    /// Fails unless the mods are still loading.
    pub fn check_loading(&self) -> Result<(), Report> {
        self.with_registry(|_| ())
    }

    /// As [`Self::try_registry`], for work that cannot fail.
    pub fn with_registry<T>(&self, work: impl FnOnce(&mut Registry) -> T) -> Result<T, Report> {
        self.try_registry(|registry| Ok(work(registry)))
    }

    pub fn globals(&self, lua: &Lua, package: &Rc<Package>, is_library: bool) -> mlua::Result<Table> {
        let key = (package.name.clone(), is_library);
        if let Some(globals) = self.globals.borrow().get(&key) {
            return Ok(globals.clone());
        }
        let globals = api::globals(lua)?;
        natives::note_all(lua, &globals)?;
        let asking = package.clone();
        globals.raw_set(
            "require",
            lua.create_function(move |lua, name: Value| Host::of(lua).require(lua, &asking, &name))?,
        )?;
        self.globals.borrow_mut().insert(key, globals.clone());
        Ok(globals)
    }

    pub fn package(&self, name: &str) -> Option<&Rc<Package>> {
        self.packages.iter().find(|package| *package.name == *name)
    }

    /// Seeds `math.random`, by default from the world seed.
    pub fn restart_random(&self, lua: &Lua, seed: Option<i64>, stream: i64) -> mlua::Result<()> {
        let math: Table = lua.globals().get("math")?;
        math.get::<Function>("randomseed")?.call((seed.unwrap_or(self.request.seed.cast_signed()), stream))
    }
}
