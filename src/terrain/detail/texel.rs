//! A texel of a detail map, packed as shaders/render/detail.wgsl reads it.

use crate::blueprint::MaterialId;
use glam::{Vec2, Vec3};

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Texel {
    /// The altitude of the topmost ground in metres, or [`Texel::VOID`].
    pub height: f32,
    /// sRGB, then glow.
    pub color: [u8; 4],
    /// The unit normal's x and z, times 127.
    pub normal: [i8; 2],
    /// The low byte of the material's id.
    pub material: u8,
    /// How far off another material begins, in 255ths of a texel. Its lowest bit is set if the colour varies with altitude.
    pub border: u8,
    /// The water's depth in 64ths of a metre, negative on dry land. Its lowest bit is set if the water glows.
    pub depth: i16,
    pub water_color: Rgb565,
    /// The way here from the middle of the nearest thin ring, along x and z. 127 is [`Texel::LINE_REACH`].
    pub line_way: [i8; 2],
    /// Half that ring's width in 127ths of a texel, or 0 if there is none. The top bit is set for a river.
    pub line_width: u8,
    /// How many times over the crowns of woods cover the ground, in 128ths.
    pub canopy: u8,
    pub line_color: Rgb565,
    pub canopy_color: Rgb565,
}

/// sRGB in 5, 6 and 5 bits, with red in the highest.
type Rgb565 = u16;

fn rgb565([red, green, blue]: [u8; 3]) -> Rgb565 {
    let bits = |channel: u8, most: u16| (u16::from(channel) * most + 127) / 255;
    bits(red, 31) << 11 | bits(green, 63) << 5 | bits(blue, 31)
}

impl Texel {
    /// The height of a column that has no ground.
    pub const VOID: f32 = -1e9;
    /// How far from a thin ring the texels know the way, in texels. That is at every corner of a cell that it touches.
    pub const LINE_REACH: f32 = 3.0;

    /// Bare, dry ground. `border` is in texels, and at most 1.
    pub(super) fn ground(height: f32, normal: Vec3, (material, color): (MaterialId, [u8; 4]), border: f32) -> Self {
        Self {
            height,
            color,
            normal: [normal.x, normal.z].map(|part| (part * 127.0) as i8),
            material: material.0 as u8,
            border: (border * 255.0) as u8 & !1,
            depth: i16::MIN,
            ..bytemuck::Zeroable::zeroed()
        }
    }

    /// Says that its colour lies in beds. A cliff has many of those within one texel, and so keeps its vertices' colours.
    pub(super) fn bedded(self, is_bedded: bool) -> Self {
        Self { border: self.border | u8::from(is_bedded), ..self }
    }

    /// `depth` is in metres.
    pub(super) fn set_water(&mut self, depth: f32, [red, green, blue, glow]: [u8; 4]) {
        self.depth = (depth * 64.0) as i16 & !1 | i16::from(glow > 0);
        self.water_color = rgb565([red, green, blue]);
    }

    /// `way` and `half_width` are in texels.
    pub(super) fn set_line(&mut self, way: Vec2, half_width: f32, [red, green, blue, _]: [u8; 4], is_river: bool) {
        self.line_way = (way * (127.0 / Self::LINE_REACH)).round().to_array().map(|part| part as i8);
        self.line_width = (half_width * 127.0).round().clamp(1.0, 127.0) as u8 | u8::from(is_river) << 7;
        self.line_color = rgb565([red, green, blue]);
    }

    pub(super) fn set_canopy(&mut self, cover: f32, color: Vec3) {
        self.canopy = (cover * 128.0) as u8;
        self.canopy_color = rgb565(color.to_array().map(|channel| channel as u8));
    }

    pub(super) fn is_wet(&self) -> bool {
        self.depth > 1 || self.line_width > 127
    }
}
