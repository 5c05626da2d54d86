//! Edits as bytes, for saving and hashing. `docs/save-format.md` gives the layout.

use super::journal::Role;
use super::{BlurGrid, Brush, Edit, Edits, Placement, Shape};
use crate::grid::Space;
use glam::{DVec3, Vec3};
use std::{ops::Range, sync::Arc};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The bits of an edit's first byte that tell its kind. The others are its [`Role`].
const KIND: u8 = 0x3f;

/// The flags of an object.
const SOLID: u8 = 1;
const HAS_MATERIAL: u8 = 2;

/// The kind of edit that placed an object in format 1. It is read, and never written.
const PLACE_WITHOUT_ID: u8 = 5;

/// The bytes do not hold edits.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed;

impl Edits {
    /// Some of the edits, by their numbers, with the marks that divide them into steps.
    pub fn encode(&self, numbers: Range<usize>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for entry in self.journal.since(numbers.start).take(numbers.len()) {
            write(&entry.edit, entry.role, &mut bytes);
        }
        bytes
    }
}

/// Reads the edits of one shape, from the first on, in either save format.
pub struct Decoder {
    pub edits: Edits,
    /// A hash of the bytes of every edit so far. In format 1 this was the id of the object that an edit placed.
    chain: u64,
}

impl Decoder {
    pub fn new(space: Space) -> Self {
        Self { edits: Edits::new(space), chain: space.to_number().to_bits() }
    }

    /// Adds the edits that [`Edits::encode`] wrote, checking each as if it were new.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        let mut reader = Reader { bytes, name: Arc::default() };
        while let rest @ [tag, ..] = reader.bytes {
            let mut edit = reader.edit().ok_or(Malformed)?;
            self.chain = xxh3_64_with_seed(&rest[..rest.len() - reader.bytes.len()], self.chain).max(1);
            if let (PLACE_WITHOUT_ID, Edit::Place(id, _)) = (tag & KIND, &mut edit) {
                *id = self.chain;
            }
            let mut roles = [Role::BeginsStep, Role::JoinsStep, Role::Lasting].into_iter();
            let role = roles.find(|&role| role as u8 == tag & !KIND).ok_or(Malformed)?;
            self.edits.push(edit, role).map_err(|_| Malformed)?;
        }
        Ok(())
    }
}

pub(super) fn write(edit: &Edit, role: Role, out: &mut Vec<u8>) {
    let (kind, at) = match edit {
        Edit::Dig(brush) => (if brush.floods { 8 } else { 0 }, brush.at),
        Edit::Build(brush, _) => (1, brush.at),
        Edit::Paint(brush, _) => (2, brush.at),
        Edit::Flatten(brush, _) => (if brush.floods { 9 } else { 3 }, brush.at),
        Edit::Smooth(brush, _) => (4, brush.at),
        Edit::Remove(_, at) => (6, *at),
        Edit::Place(_, placement) => (7, placement.at),
        Edit::Memo(_) => (10, DVec3::ZERO),
    };
    out.push(kind | role as u8);
    at.to_array().iter().for_each(|value| out.extend(value.to_le_bytes()));
    if let Some(brush) = edit.brush() {
        out.push(brush.shape as u8);
        let is_capsule = brush.shape == Shape::Capsule;
        let numbers = if is_capsule { brush.segment.extend(brush.half.x) } else { brush.half.extend(brush.yaw) };
        numbers.to_array().iter().for_each(|value| out.extend(value.to_le_bytes()));
    }
    match edit {
        Edit::Dig(_) => {}
        Edit::Build(..) | Edit::Paint(..) | Edit::Flatten(..) => {
            write_name(edit.material().map_or("", |name| name), out)
        }
        Edit::Smooth(_, blur_grid) => out.extend(bytemuck::cast_slice::<i8, u8>(&*blur_grid.0)),
        Edit::Place(id, placement) => {
            out.extend(id.to_le_bytes());
            out.extend([placement.size, placement.yaw].iter().flat_map(|value| value.to_le_bytes()));
            out.push((SOLID * u8::from(placement.solid)) | (HAS_MATERIAL * u8::from(placement.material.is_some())));
            write_name(&placement.model, out);
            placement.material.iter().for_each(|material| write_name(material, out));
        }
        Edit::Remove(id, _) => out.extend(id.to_le_bytes()),
        Edit::Memo(memo) => write_counted(memo, out),
    }
}

fn write_name(name: &str, out: &mut Vec<u8>) {
    write_counted(name.as_bytes(), out);
}

fn write_counted(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend(bytes);
}

struct Reader<'a> {
    bytes: &'a [u8],
    /// The name read last, which the next edit will most likely share.
    name: Arc<str>,
}

impl<'a> Reader<'a> {
    fn edit(&mut self) -> Option<Edit> {
        let [tag] = self.take()?;
        let at = DVec3::new(self.double()?, self.double()?, self.double()?);
        Some(match tag & KIND {
            0 => Edit::Dig(self.brush(at)?),
            1 => Edit::Build(self.brush(at)?, self.optional_name()?),
            2 => Edit::Paint(self.brush(at)?, self.name()?),
            3 => Edit::Flatten(self.brush(at)?, self.optional_name()?),
            4 => Edit::Smooth(self.brush(at)?, BlurGrid(Arc::new(self.take()?.map(u8::cast_signed)))),
            PLACE_WITHOUT_ID => Edit::place(0, self.placement(at)?).ok()?,
            6 => Edit::remove(u64::from_le_bytes(self.take()?), at).ok()?,
            7 => Edit::place(u64::from_le_bytes(self.take()?), self.placement(at)?).ok()?,
            8 => Edit::Dig(self.brush(at)?.flooding(true)),
            9 => Edit::Flatten(self.brush(at)?.flooding(true), self.optional_name()?),
            10 => Edit::Memo(self.counted()?.into()),
            _ => return None,
        })
    }

    fn placement(&mut self, at: DVec3) -> Option<Placement> {
        let size = self.float()?;
        let yaw = self.float()?;
        // The other bits of this byte are free, to announce more that an object has.
        let [flags] = self.take().filter(|[flags]| flags & !(SOLID | HAS_MATERIAL) == 0)?;
        let model = self.name()?;
        let material = if flags & HAS_MATERIAL == 0 { None } else { Some(self.name()?) };
        Some(Placement { model, at, size, yaw, solid: flags & SOLID != 0, material })
    }

    fn brush(&mut self, at: DVec3) -> Option<Brush> {
        let [shape] = self.take()?;
        let half = Vec3::new(self.float()?, self.float()?, self.float()?);
        let shape = *Shape::ALL.get(usize::from(shape))?;
        if shape == Shape::Capsule {
            return Brush::capsule_about(at, half, self.float()?.into()).ok();
        }
        let brush = Brush::new(shape, at, half.into()).ok()?;
        Some(Brush { yaw: self.float().filter(|yaw| yaw.is_finite())?, ..brush })
    }

    fn counted(&mut self) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(self.take()?) as usize;
        self.bytes.split_off(..length)
    }

    fn name(&mut self) -> Option<Arc<str>> {
        let name = self.counted()?;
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
