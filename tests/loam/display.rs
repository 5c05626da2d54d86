//! A private X server, and a real keyboard and mouse on it.

use crate::harness::{Running, Sandbox, eventually};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

pub struct Display {
    server: Child,
    name: String,
    /// Where the server keeps its screen as a file.
    folder: TempDir,
}

impl Display {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new("Xvfb");
        command.args("-displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset -fbdir".split(' ')).arg(folder.path());
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, name: format!(":{number}"), folder }
    }

    /// Starts `loam play` in a small window, with `game.loam` as its save.
    pub fn play(&self, sandbox: &Sandbox, arguments: &str) -> Running {
        self.start(sandbox, &format!("{arguments} --save game.loam --size 400x300"))
    }

    /// Starts `loam play` on a small view, and gives its window the focus, as a window manager would.
    pub fn start(&self, sandbox: &Sandbox, arguments: &str) -> Running {
        _ = std::fs::remove_file(sandbox.path("events.jsonl"));
        let flags = "--view 48 --quality low --events events.jsonl";
        let mut command = sandbox.command(&format!("play {arguments} {flags}"));
        command.env("DISPLAY", &self.name);
        let running = sandbox.spawn_command(command);
        self.window("windowfocus --sync %1 mousemove --window %1 200 170");
        running
    }

    /// What `DISPLAY` is for it.
    #[cfg(feature = "dev-tools")]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives the keyboard a layout, such as `fr`.
    #[cfg(feature = "dev-tools")]
    pub fn set_layout(&self, layout: &str) {
        let status = Command::new("setxkbmap").args(["-display", &self.name, layout]).status();
        assert!(status.expect("setxkbmap is needed").success());
    }

    /// Runs commands of xdotool, split at spaces.
    #[track_caller]
    pub fn xdotool(&self, commands: &str) -> String {
        let output = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.name).output().unwrap();
        assert!(output.status.success(), "xdotool {commands}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The same, once the window is there, with `%1` standing for it.
    #[track_caller]
    pub fn window(&self, commands: &str) -> String {
        eventually("the window", || {
            let mut search = Command::new("xdotool");
            let found =
                search.args(["search", "--onlyvisible", "--name", "^Loam$"]).env("DISPLAY", &self.name).output();
            let window = String::from_utf8(found.unwrap().stdout).unwrap();
            window.lines().next().map(|window| self.xdotool(&commands.replace("%1", window)))
        })
    }

    /// The red, green and blue of a pixel of the screen.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let start = dump.len() - 640 * 480 * 4 + (y * 640 + x) * 4;
        [dump[start + 2], dump[start + 1], dump[start]]
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Asked kindly, it removes its socket.
        _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        _ = self.server.wait();
    }
}
