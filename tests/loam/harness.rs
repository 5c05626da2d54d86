//! Runs the program in a folder of its own, with its own home and no display.

use serde_json::Value;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// A small world with a setting, a published field, a sea and objects.
pub const ISLES: &str = r##"
loam.world { sea_level = 0, altitude = { -32, 64 } }
loam.material("rock", { color = "#7d7a75" })
loam.material("turf", { color = "#5c9e3a" })
local relief = loam.setting("relief", { default = 12, min = 0, max = 40 })
loam.layer("land", { height = loam.field("land", loam.noise2("land", { scale = 40, octaves = 2 })) * relief })
loam.layer("crags", { density = loam.noise3("crags", { scale = 16 }) * 2 })
loam.paint("turf", { material = "turf", depth = { 0, 1.5 }, slope = { 0, 40 } })
loam.model("post", { parts = { { shape = "box", at = { 0, 1, 0 }, size = { 0.4, 2, 0.4 }, color = "#a63" } } })
loam.scatter("posts", { model = "post", spacing = 6 })
"##;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files in and below a folder whose names end in `.extension`, in order.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let files =
        entries.into_iter().flat_map(|path| if path.is_dir() { files_under(&path, extension) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// Polls until `ready` gives a value.
#[track_caller]
pub fn eventually<T>(what: &str, mut ready: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Sandbox {
    folder: TempDir,
    /// For the home folder and captured output, so that the working folder has only what commands put there.
    aside: TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), aside: TempDir::new().unwrap(), variables: Vec::new() }
    }

    /// One that holds [`ISLES`] as `isles.lua`.
    pub fn with_isles() -> Self {
        let sandbox = Self::new();
        sandbox.write("isles.lua", ISLES);
        sandbox
    }

    pub fn with_variable(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.to_owned()));
        self
    }

    /// The program is built without this API, so it finds no adapter on any system.
    pub fn without_adapter(self) -> Self {
        self.with_variable("WGPU_BACKEND", "gl")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in the working folder, hidden ones too, in order.
    pub fn listing(&self) -> Vec<String> {
        let entries = self.folder.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn picture(&self, name: &str) -> Picture {
        let mut reader = png::Decoder::new(BufReader::new(File::open(self.path(name)).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        Picture { size: [info.width, info.height], bytes }
    }

    /// The program, with arguments that are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_loam"));
        command.args(arguments.split_whitespace()).current_dir(self.folder.path()).stdin(Stdio::null());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "LOAM_SIMD"] {
            command.env_remove(name);
        }
        command.envs(["HOME", "APPDATA", "XDG_RUNTIME_DIR"].map(|name| (name, self.aside.path())));
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        self.spawn_command(self.command(arguments))
    }

    pub fn spawn_command(&self, mut command: Command) -> Running {
        let capture = || tempfile::NamedTempFile::new_in(self.aside.path()).unwrap().keep().unwrap();
        let (stdout_file, stdout) = capture();
        let (stderr_file, stderr) = capture();
        let child = command.stdout(stdout_file).stderr(stderr_file).spawn().unwrap();
        Running { child, stdout, stderr, events: self.path("events.jsonl"), events_seen: 0 }
    }

    /// Runs the program to its end.
    pub fn loam(&self, arguments: &str) -> Ran {
        self.spawn(arguments).finish()
    }
}

#[derive(PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub bytes: Vec<u8>,
}

/// The program while it runs. Dropping this kills it.
pub struct Running {
    pub child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
    events: PathBuf,
    events_seen: usize,
}

impl Running {
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into_owned()
    }

    /// The next line of `--events events.jsonl`.
    #[track_caller]
    pub fn next_event(&mut self) -> Value {
        let line = eventually("an event", || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let text = fs::read_to_string(&self.events).unwrap_or_default();
            let line = text.split_inclusive('\n').nth(self.events_seen).filter(|line| line.ends_with('\n'));
            assert!(line.is_some() || !has_ended, "loam has ended:\n{}", self.stderr());
            line.map(str::to_owned)
        });
        self.events_seen += 1;
        serde_json::from_str(&line).unwrap()
    }

    /// Skips to the next event with this name.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        std::iter::repeat_with(|| self.next_event()).find(|event| event["event"] == name).unwrap()
    }

    /// As Ctrl+C does.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        self.signal("INT");
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).status();
        assert!(kill.unwrap().success());
    }

    pub fn finish(mut self) -> Ran {
        let status = eventually("loam to end", || self.child.try_wait().unwrap()).code();
        Ran { status, stdout: fs::read_to_string(&self.stdout).unwrap(), stderr: self.stderr() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// The standard output of a success.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts the exit status, and that the message has each of some phrases.
    #[track_caller]
    pub fn fails(self, status: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no `{phrase}` in:\n{}", self.stderr);
        }
        self
    }
}
