//! Edits as bytes, for saving and hashing. `docs/save-format.md` gives the layout.

use super::{BlurGrid, Brush, Edit, Edits, Placement, Shape};
use glam::{DVec3, Vec3};
use std::{ops::Range, sync::Arc};

const BEGINS_STEP: u8 = 0x80;

/// The bytes do not hold edits.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed;

impl Edits {
    /// Some of the edits, by their numbers, with the marks that divide them into steps.
    pub fn encode(&self, numbers: Range<usize>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for entry in self.journal.since(numbers.start).take(numbers.len()) {
            write(&entry.edit, entry.begins_step, &mut bytes);
        }
        bytes
    }

    /// Adds the edits that [`Edits::encode`] wrote, checking each as if it were new.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        let mut reader = Reader { bytes, name: Arc::default() };
        while !reader.bytes.is_empty() {
            let (edit, begins_step) = reader.edit().ok_or(Malformed)?;
            self.push(edit, begins_step).map_err(|_| Malformed)?;
        }
        Ok(())
    }
}

pub(super) fn write(edit: &Edit, begins_step: bool, out: &mut Vec<u8>) {
    let (kind, at) = match edit {
        Edit::Dig(brush) => (0, brush.at),
        Edit::Build(brush, _) => (1, brush.at),
        Edit::Paint(brush, _) => (2, brush.at),
        Edit::Flatten(brush, _) => (3, brush.at),
        Edit::Smooth(brush, _) => (4, brush.at),
        Edit::Place(placement) => (5, placement.at),
        Edit::Remove(_, at) => (6, *at),
    };
    out.push(if begins_step { kind | BEGINS_STEP } else { kind });
    at.to_array().iter().for_each(|value| out.extend(value.to_le_bytes()));
    if let Some(brush) = edit.brush() {
        out.push(brush.shape as u8);
        brush.half.extend(brush.yaw).to_array().iter().for_each(|value| out.extend(value.to_le_bytes()));
    }
    match edit {
        Edit::Dig(_) => {}
        Edit::Build(..) | Edit::Paint(..) | Edit::Flatten(..) => {
            write_name(edit.material().map_or("", |name| name), out)
        }
        Edit::Smooth(_, blur_grid) => out.extend(bytemuck::cast_slice::<i8, u8>(&*blur_grid.0)),
        Edit::Place(placement) => {
            out.extend([placement.size, placement.yaw].iter().flat_map(|value| value.to_le_bytes()));
            out.push(placement.solid.into());
            write_name(&placement.model, out);
        }
        Edit::Remove(id, _) => out.extend(id.to_le_bytes()),
    }
}

fn write_name(name: &str, out: &mut Vec<u8>) {
    out.extend((name.len() as u32).to_le_bytes());
    out.extend(name.as_bytes());
}

struct Reader<'a> {
    bytes: &'a [u8],
    /// The name read last, which the next edit will most likely share.
    name: Arc<str>,
}

impl Reader<'_> {
    fn edit(&mut self) -> Option<(Edit, bool)> {
        let [tag] = self.take()?;
        let at = DVec3::new(self.double()?, self.double()?, self.double()?);
        let edit = match tag & !BEGINS_STEP {
            0 => Edit::Dig(self.brush(at)?),
            1 => Edit::Build(self.brush(at)?, self.optional_name()?),
            2 => Edit::Paint(self.brush(at)?, self.name()?),
            3 => Edit::Flatten(self.brush(at)?, self.optional_name()?),
            4 => Edit::Smooth(self.brush(at)?, BlurGrid(Arc::new(self.take()?.map(u8::cast_signed)))),
            5 => {
                let size = self.float()?;
                let yaw = self.float()?;
                let [solid] = self.take()?;
                Edit::place(Placement { model: self.name()?, at, size, yaw, solid: solid != 0 }).ok()?
            }
            6 => Edit::remove(u64::from_le_bytes(self.take()?), at).ok()?,
            _ => return None,
        };
        Some((edit, tag & BEGINS_STEP != 0))
    }

    fn brush(&mut self, at: DVec3) -> Option<Brush> {
        let [shape] = self.take()?;
        let half = Vec3::new(self.float()?, self.float()?, self.float()?);
        let brush = Brush::new(*Shape::ALL.get(usize::from(shape))?, at, half.into()).ok()?;
        Some(Brush { yaw: self.float().filter(|yaw| yaw.is_finite())?, ..brush })
    }

    fn name(&mut self) -> Option<Arc<str>> {
        let length = u32::from_le_bytes(self.take()?) as usize;
        let name = self.bytes.split_off(..length)?;
        if name != self.name.as_bytes() {
            self.name = std::str::from_utf8(name).ok()?.into();
        }
        Some(self.name.clone())
    }

    fn optional_name(&mut self) -> Option<Option<Arc<str>>> {
        self.name().map(|name| (!name.is_empty()).then_some(name))
    }

    fn float(&mut self) -> Option<f32> {
        self.take().map(f32::from_le_bytes)
    }

    fn double(&mut self) -> Option<f64> {
        self.take().map(f64::from_le_bytes)
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes.split_off(..N)?.try_into().ok()
    }
}
