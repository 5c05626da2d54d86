//! Choosing where land is built.

use crate::gpu::{Compute, Gpu};
use crate::mesh::{Backend, Cpu};
use crate::source::Report;
use std::sync::Arc;

/// Where land is generated and meshed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackendChoice {
    /// The GPU for drawing a view if there is a real one, else the CPU.
    #[default]
    Auto,
    Cpu,
    Gpu,
}

impl BackendChoice {
    /// The back end for a view that is drawn on `gpu`.
    pub fn for_view(self, gpu: &Gpu) -> Result<Arc<dyn Backend>, Report> {
        if self == Self::Cpu || (self == Self::Auto && !gpu.suits_compute()) {
            return Ok(Arc::new(Cpu));
        }
        match Compute::beside(gpu) {
            Ok(compute) => Ok(Arc::new(compute)),
            Err(_) if self == Self::Auto => Ok(Arc::new(Cpu)),
            Err(error) => Err(Report::error(format!("--backend gpu: {error}"))),
        }
    }

    /// The back end for work that draws nothing. It opens a device only when told to.
    pub fn for_work(self) -> Result<Arc<dyn Backend>, Report> {
        match self {
            Self::Auto | Self::Cpu => Ok(Arc::new(Cpu)),
            Self::Gpu => self.for_view(&Gpu::open().map_err(|error| Report::error(format!("--backend gpu: {error}")))?),
        }
    }
}
