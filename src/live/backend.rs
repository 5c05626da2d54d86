//! Choosing where land is built.

use crate::gpu::{Compute, Gpu};
use crate::mesh::{Backend, Cpu, Mesh, PieceKey};
use crate::source::Report;
use crate::terrain::Terrain;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Where land is generated and meshed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackendChoice {
    /// A real GPU for drawing a world with volume layers, else the CPU.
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
            Ok(compute) if self == Self::Auto => Ok(Arc::new(Automatic::new(compute))),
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

/// Takes the card only where it pays. A height field's time goes to surface fields, which stay on the CPU, and its
/// meshes take less time than a trip to the card.
struct Automatic {
    compute: Compute,
    /// Whether the card had the last terrain.
    is_on_card: AtomicBool,
}

impl Automatic {
    fn new(compute: Compute) -> Self {
        Self { compute, is_on_card: AtomicBool::new(false) }
    }

    fn choose(&self, terrain: &Terrain) -> &dyn Backend {
        let is_on_card = !terrain.blueprint().is_heightfield();
        self.is_on_card.store(is_on_card, Relaxed);
        if is_on_card { &self.compute } else { &Cpu }
    }
}

impl Backend for Automatic {
    fn name(&self, terrain: &Terrain) -> String {
        self.choose(terrain).name(terrain)
    }

    fn batch_size(&self) -> usize {
        if self.is_on_card.load(Relaxed) { self.compute.batch_size() } else { Cpu.batch_size() }
    }

    fn ground(&self, terrain: &Terrain, keys: &[PieceKey]) -> Vec<Mesh> {
        self.choose(terrain).ground(terrain, keys)
    }

    fn has_given_up(&self) -> bool {
        self.compute.has_given_up()
    }

    fn take_notice(&self) -> Option<String> {
        self.compute.take_notice()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::tests::{CAVES, terrain};

    #[test]
    #[ignore = "needs a graphics adapter"]
    fn auto_leaves_a_height_field_to_the_cpu() {
        let auto = Automatic::new(Compute::beside(&Gpu::open().unwrap()).unwrap());
        assert!(auto.name(&terrain(CAVES)).starts_with("gpu") && auto.batch_size() > 1);
        assert!(auto.name(&terrain("loam.layer('plain', { height = 5 })")) == "cpu" && auto.batch_size() == 1);
    }
}
