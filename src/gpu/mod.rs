//! The graphics device, and the compute back end.
//!
//! [`Compute`] turns a terrain's tapes into bytecode (`code`, `bytecode`), packs them with the columns and edits of
//! some pieces (`batch`), and sends that through the shaders in shaders/compute (`kernels`, `slot`).

mod backend;
mod batch;
mod bytecode;
mod code;
mod device;
mod kernels;
mod slot;
#[cfg(test)]
mod tests;

pub use backend::Compute;
pub use device::{Gpu, GpuError, bind};
