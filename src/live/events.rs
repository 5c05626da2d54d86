//! The file that `--events` appends to.

use crate::region::{Product, Store};
use crate::source::Report;
use crate::stream::Totals;
use serde_json::{Value, json};
use std::io::{ErrorKind, Write};
use std::{fs::File, path::Path, time::Instant};

/// One line of the file.
pub struct Event(Value);

impl Event {
    /// `cause` is when the program began or the file changed.
    pub fn new(name: &str, cause: Instant) -> Self {
        Self(json!({ "event": name, "ms": cause.elapsed().as_micros() as f64 / 1000.0 }))
    }

    pub fn error(cause: Instant, report: &Report) -> Self {
        Self::new("error", cause).with(report.to_json())
    }

    /// With it go the counts of what the store has had computed since the program began.
    pub fn settled(cause: Instant, Totals { chunks, triangles, mesh }: Totals, store: &Store) -> Self {
        Self::new("settled", cause).with(json!({
            "chunks": chunks,
            "triangles": triangles,
            "mesh": format!("{mesh:032x}"),
            "generated": store.computed(Product::Densities) + store.computed(Product::Solids),
            "contours": store.computed(Product::Contours),
            "sites": store.computed(Product::Sites),
            "eroded": store.computed(Product::Divides) + store.computed(Product::Basin) + store.computed(Product::Relief),
            "images": store.computed(Product::Image),
        }))
    }

    fn with(mut self, more: Value) -> Self {
        if let (Value::Object(fields), Value::Object(more)) = (&mut self.0, more) {
            fields.extend(more);
        }
        self
    }
}

pub struct EventFile {
    file: File,
    name: String,
}

impl EventFile {
    pub fn open(path: &Path) -> Result<Self, Report> {
        let name = path.display().to_string();
        match File::options().create(true).append(true).open(path) {
            Ok(file) => Ok(Self { file, name }),
            Err(error) => Err(Report::error(format!("cannot open {name}: {error}"))),
        }
    }

    /// Writes the line in one piece, so that a reader never sees half of it. A pipe whose reader has left is no fault.
    pub fn append(&mut self, Event(event): &Event) -> Result<(), Report> {
        match self.file.write_all(format!("{event}\n").as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Report::error(format!("cannot write {}: {error}", self.name)))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_closed_pipe_is_no_fault_but_a_file_that_cannot_be_written_is() {
        let append = |end: std::os::fd::OwnedFd| {
            EventFile { file: end.into(), name: "events".into() }.append(&Event::new("loaded", Instant::now()))
        };
        let (reader, writer) = std::io::pipe().unwrap();
        assert!(append(reader.into()).unwrap_err().message.starts_with("cannot write events"));
        assert_eq!(append(writer.into()), Ok(()));
    }
}
