//! Walking, swimming and flying, and collision with the ground.
//!
//! A [`Body`] moves by [`Body::step`], a pure function of its [`Surroundings`] and an [`Input`]. It only ever asks
//! whether points are solid, so steep densities, a globe's prisms and solid objects all feel alike.

mod body;
mod collider;
mod escape;
mod gaze;
mod hull;
mod orbit;
mod surroundings;
#[cfg(test)]
mod tests;
mod travel;

pub use body::{Body, Input, STEP};
pub use gaze::Gaze;
pub use orbit::Orbit;
pub use surroundings::Surroundings;
