//! The graphics device, and the compute back end.

mod device;

pub use device::{Gpu, GpuError, bind};
