//! The nodes of a province, numbered, with their neighbours.

use crate::grid::Aabb;
use crate::region::tiling::{Tile, Tiling};
use glam::I64Vec2;

/// Stands for no node.
pub const NONE: u32 = u32::MAX;

/// The ways to a node's neighbours, in turn round it. The odd ones are diagonal.
pub const COMPASS: [I64Vec2; 8] = [
    I64Vec2::new(1, 0),
    I64Vec2::new(1, 1),
    I64Vec2::new(0, 1),
    I64Vec2::new(-1, 1),
    I64Vec2::new(-1, 0),
    I64Vec2::new(-1, -1),
    I64Vec2::new(0, -1),
    I64Vec2::new(1, -1),
];

/// The nodes under a box: a rectangle of them on each face that it meets.
pub struct Lattice {
    tiling: Tiling,
    sheets: Vec<Sheet>,
}

struct Sheet {
    face: u8,
    low: I64Vec2,
    size: I64Vec2,
    /// The number of its first node.
    start: u32,
}

impl Sheet {
    fn end(&self) -> u32 {
        self.start + self.size.element_product() as u32
    }
}

impl Lattice {
    pub fn under(tiling: Tiling, area: &Aabb) -> Self {
        let mut sheets: Vec<Sheet> = Vec::new();
        for (face, [low, high]) in tiling.spans(area) {
            sheets.push(Sheet { face, low, size: high - low + 1, start: sheets.last().map_or(0, Sheet::end) });
        }
        Self { tiling, sheets }
    }

    pub fn numbers(&self) -> std::ops::Range<u32> {
        0..self.sheets.last().map_or(0, Sheet::end)
    }

    pub fn node(&self, number: u32) -> Tile {
        let sheet = &self.sheets[self.sheets.partition_point(|sheet| sheet.end() <= number)];
        let within = number - sheet.start;
        let width = sheet.size.x as u32;
        Tile { face: sheet.face, index: sheet.low + I64Vec2::new((within % width).into(), (within / width).into()) }
    }

    pub fn number(&self, node: Tile) -> Option<u32> {
        let sheet = self.sheets.iter().find(|sheet| sheet.face == node.face)?;
        let within = node.index - sheet.low;
        let is_inside = within.min_element() >= 0 && within.cmplt(sheet.size).all();
        is_inside.then(|| sheet.start + (within.y * sheet.size.x + within.x) as u32)
    }

    /// The numbers of a node's neighbours by the [`COMPASS`], or [`NONE`] for those that are not among these.
    pub fn neighbours(&self, node: Tile) -> [u32; 8] {
        COMPASS.map(|way| self.tiling.step(node, way).and_then(|next| self.number(next)).unwrap_or(NONE))
    }

    /// Calls `visit(number, node, neighbours)` for each node in turn.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, Tile, [u32; 8])) {
        for &Sheet { face, low, size, start } in &self.sheets {
            let strides = COMPASS.map(|way| (way.y * size.x + way.x) as i32);
            let mut number = start;
            for y in 0..size.y {
                for x in 0..size.x {
                    let node = Tile { face, index: low + I64Vec2::new(x, y) };
                    let neighbours = if 0 < x && x < size.x - 1 && 0 < y && y < size.y - 1 {
                        strides.map(|stride| number.wrapping_add_signed(stride))
                    } else {
                        self.neighbours(node)
                    };
                    visit(number as usize, node, neighbours);
                    number += 1;
                }
            }
        }
    }
}
