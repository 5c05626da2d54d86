//! The text of the shaders: built into the program, and followed on disk in a checkout.

use crate::source::{Place, Report, SourceFile};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const FOLDER: &str = "shaders/render";

macro_rules! built_in {
    ($($name:literal),*) => {
        [$((concat!($name, ".wgsl"), include_str!(concat!("../../shaders/render/", $name, ".wgsl")))),*]
    };
}

pub const FILES: [(&str, &str); 21] = built_in!(
    "frame",
    "detail",
    "day",
    "clouds",
    "air",
    "weather",
    "shelter",
    "light",
    "ground",
    "object",
    "impostor",
    "figure",
    "sky",
    "water",
    "flow",
    "spray",
    "precipitation",
    "night",
    "brush",
    "occlusion",
    "finish"
);

/// The text of each of [`FILES`].
#[derive(Clone, PartialEq)]
pub struct ShaderSources(Vec<String>);

impl ShaderSources {
    pub fn built_in() -> Self {
        Self(FILES.map(|(_, text)| text.to_owned()).into())
    }

    /// All the files as one module, after `prelude`.
    pub fn module(&self, device: &wgpu::Device, prelude: &str) -> wgpu::ShaderModule {
        let text = self.0.iter().fold(prelude.to_owned(), |text, file| text + file + "\n");
        let source = wgpu::ShaderSource::Wgsl(text.into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(FOLDER), source })
    }

    /// Why `module` or a pipeline made from it was refused, at its file and line if the compiler gave one.
    pub fn explain(&self, module: &wgpu::ShaderModule, prelude: &str, error: &wgpu::Error) -> Report {
        let messages = pollster::block_on(module.get_compilation_info()).messages;
        let Some(first) = messages.iter().find(|message| message.message_type == wgpu::CompilationMessageType::Error)
        else {
            return Report::error(format!("the shaders in {FOLDER} do not fit the renderer: {error}"));
        };
        let report = Report::error(summary(&first.message));
        let offset = first.location.and_then(|location| (location.offset as usize).checked_sub(prelude.len()));
        match offset.and_then(|offset| self.place(offset)) {
            Some(place) => report.at(&place),
            None => report,
        }
    }

    fn place(&self, mut offset: usize) -> Option<Place> {
        for ((name, _), text) in FILES.iter().zip(&self.0) {
            if let Some(before) = text.as_bytes().get(..offset) {
                let file = SourceFile { name: format!("{FOLDER}/{name}"), path: None, text: text.clone() };
                let line = before.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1;
                return Some(Place { file: Arc::new(file), line });
            }
            offset -= text.len() + 1;
        }
        None
    }
}

/// A compiler's message without its excerpt, whose line numbers are those of the joined files.
fn summary(message: &str) -> String {
    let lines = message.lines().map(str::trim);
    let prose = lines.filter(|line| !line.is_empty() && !line.starts_with("= ") && !line.contains(['│', '┌', '·']));
    prose.map(|line| line.rsplit_once("error: ").map_or(line, |(_, rest)| rest)).collect::<Vec<_>>().join(" ")
}

/// Follows the shaders of a checkout.
pub struct ShaderWatcher {
    folder: PathBuf,
    last: ShaderSources,
    next_look: Instant,
}

impl ShaderWatcher {
    /// The checkout that is the current folder, or else the one that the program lies in.
    pub fn find() -> Option<Self> {
        let program = std::env::current_exe().unwrap_or_default();
        let mut folders = [Path::new(".")].into_iter().chain(program.ancestors()).map(|root| root.join(FOLDER));
        folders.find(|folder| folder.join(FILES[0].0).is_file()).map(Self::new)
    }

    pub fn new(folder: PathBuf) -> Self {
        Self { folder, last: ShaderSources::built_in(), next_look: Instant::now() }
    }

    /// The files, if they have changed. It looks only a few times a second.
    pub fn changed(&mut self) -> Option<ShaderSources> {
        if Instant::now() < self.next_look {
            return None;
        }
        self.next_look = Instant::now() + Duration::from_millis(200);
        // An editor may leave a file missing or empty for a moment.
        let read = |name| std::fs::read(self.folder.join(name)).ok().filter(|bytes| !bytes.is_empty());
        let decode = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
        let sources = ShaderSources(FILES.iter().map(|(name, _)| read(name).map(decode)).collect::<Option<_>>()?);
        (sources != self.last).then(|| {
            self.last = sources.clone();
            sources
        })
    }
}
