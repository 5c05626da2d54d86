//! Cross-fading between levels of detail, so that none pops in.
//!
//! For a moment both the old pieces and the new are drawn, and a dither gives each pixel to one or the other.

/// How long a fade takes, in seconds.
const DURATION: f64 = 0.45;
/// A frame draws the pieces of each step together, so steps are few.
const STEPS: u8 = 12;

/// A piece's coming or going.
#[derive(Clone, Copy, Debug)]
pub struct Fade {
    is_arriving: bool,
    /// The time of the first frame that drew it, in seconds.
    began: Option<f64>,
    step: u8,
}

/// The part of the dither's range that a fading piece is drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FadeBand {
    is_arriving: bool,
    step: u8,
}

impl Fade {
    pub const IN: Self = Self { is_arriving: true, began: None, step: 0 };
    pub const OUT: Self = Self { is_arriving: false, ..Self::IN };

    /// Moves on to a frame's time, and says whether it is over.
    pub fn advance(&mut self, time: f64) -> bool {
        let progress = (time - *self.began.get_or_insert(time)) / DURATION;
        self.step = (progress * f64::from(STEPS)) as u8;
        !(0.0..1.0).contains(&progress)
    }

    pub fn band(self) -> FadeBand {
        FadeBand { is_arriving: self.is_arriving, step: self.step }
    }
}

impl FadeBand {
    pub const COUNT: usize = 2 * STEPS as usize;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..STEPS).flat_map(|step| [false, true].map(|is_arriving| Self { is_arriving, step }))
    }

    pub fn is_arriving(self) -> bool {
        self.is_arriving
    }

    pub fn index(self) -> usize {
        2 * usize::from(self.step) + usize::from(self.is_arriving)
    }

    /// Those of an arriving and a departing piece at the same step meet, and between them cover all.
    pub fn ends(self) -> [f32; 2] {
        let border = f32::from(self.step + 1) / f32::from(STEPS + 1);
        if self.is_arriving { [0.0, border] } else { [border, 2.0] }
    }
}
