//! Root finding: closing in on the surface between a solid place and an airy one.
//!
//! Rounds of regula falsi and of bisection alternate.

/// A density this small is on the surface.
const ON_SURFACE: f32 = 1e-4;

/// Half of these are bisections, and ten of those close a metre to a millimetre even where the density jumps.
const ROUNDS: usize = 20;

/// Two places along a line with their densities, one on each side of the surface.
#[derive(Clone, Copy, Debug)]
pub struct Bracket([(f64, f32); 2]);

impl Bracket {
    pub fn new(ends: [(f64, f32); 2]) -> Self {
        Self(ends)
    }

    /// The first of its two places.
    pub fn start(&self) -> f64 {
        self.0[0].0
    }

    /// Whether the second is the solid one.
    pub fn ends_solid(&self) -> bool {
        self.0[1].1 > 0.0
    }

    /// Where the surface would be if the density were linear.
    fn guess(&self) -> f64 {
        let [(from, first), (to, second)] = self.0;
        from + (to - from) * f64::from(first / (first - second))
    }
}

/// Where the surface is in each bracket. `densities` samples places along the lines of the brackets with some indices.
pub fn refine(mut brackets: Vec<Bracket>, densities: impl Fn(&[(usize, f64)]) -> Vec<f32>) -> Vec<f64> {
    let mut open: Vec<usize> = (0..brackets.len()).collect();
    for round in 0..ROUNDS {
        // Interpolation is quick where the density is smooth, and halving is sure where it is not.
        let next =
            |bracket: &Bracket| if round % 2 == 0 { bracket.guess() } else { bracket.0[0].0.midpoint(bracket.0[1].0) };
        let tries: Vec<_> = open.drain(..).map(|index| (index, next(&brackets[index]))).collect();
        if tries.is_empty() {
            break;
        }
        for (&(index, place), density) in tries.iter().zip(densities(&tries)) {
            let ends = &mut brackets[index].0;
            ends[usize::from((density > 0.0) != (ends[0].1 > 0.0))] = (place, density);
            if density.abs() > ON_SURFACE && (ends[0].0 - ends[1].0).abs() > 1e-3 {
                open.push(index);
            }
        }
    }
    brackets.iter().map(Bracket::guess).collect()
}
