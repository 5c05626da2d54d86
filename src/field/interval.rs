//! Bounds on a field's values.

/// The values from `low` to `high`, ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f32,
    pub high: f32,
}

impl Interval {
    pub const fn new(low: f32, high: f32) -> Self {
        Self { low, high }
    }

    pub fn contains(self, value: f32) -> bool {
        self.low <= value && value <= self.high
    }
}
