//! The character controller: walking, swimming and flying, and collision with the ground.
//!
//! A [`Body`] moves by [`Body::step`], a pure function of its [`Surroundings`] and an [`Input`]. It only ever asks
//! whether points are solid, so steep densities, a globe's prisms and solid objects all feel alike.

mod body;
mod body_collider;
mod depenetration;
mod orbit;
mod orientation;
mod surroundings;
mod sweep;
#[cfg(test)]
mod tests;

pub use body::{Body, Input, STEP};
pub use orbit::Orbit;
pub use orientation::Orientation;
pub use surroundings::Surroundings;
