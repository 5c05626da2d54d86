//! Opening an adapter, and noticing when it fails.

use parking_lot::Mutex;
use std::sync::{Arc, mpsc};

/// What to do about a missing adapter.
const ADVICE: &str = if cfg!(windows) {
    "install a driver for DirectX 12 or Vulkan"
} else if cfg!(target_vendor = "apple") {
    "it must support Metal"
} else {
    "install a Vulkan driver (on Debian, mesa-vulkan-drivers and libvulkan1)"
};

const DXC_ADVICE: &str = " (DirectX 12 needs dxcompiler.dll beside the program; or set WGPU_BACKEND=vulkan)";

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no graphics adapter was found; {ADVICE}")]
    NoAdapter,
    #[error("the window cannot be drawn to: {0}")]
    Surface(String),
    #[error("the graphics adapter {adapter} could not be opened: {cause}")]
    Open { adapter: String, cause: String },
    #[error("the graphics device was lost")]
    Lost,
    #[error("the graphics device is out of memory")]
    OutOfMemory,
    #[error("the graphics device refused its work: {0}")]
    Refused(String),
    #[error("the graphics driver cannot compile the compute shaders{}", if *.old_compiler { DXC_ADVICE } else { "" })]
    Shaders { old_compiler: bool },
    #[error("a picture must be from 1 to {limit} pixels a side, not {width}x{height}")]
    PictureSize { width: u32, height: u32, limit: u32 },
}

impl From<wgpu::Error> for GpuError {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            wgpu::Error::Validation { description, .. } | wgpu::Error::Internal { description, .. } => {
                Self::Refused(description)
            }
        }
    }
}

/// An open graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    fault: Arc<Mutex<Option<GpuError>>>,
}

impl Gpu {
    /// The best adapter, for work with no window. `WGPU_BACKEND` narrows the choice.
    pub fn open() -> Result<Self, GpuError> {
        Self::on(best_adapter(&instance(), None)?, None)
    }

    /// The best adapter that can draw to a window, and the window's surface, not yet configured.
    pub fn open_for(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
    ) -> Result<(Self, wgpu::Surface<'static>), GpuError> {
        let instance = instance();
        let surface = instance.create_surface(window).map_err(|error| match best_adapter(&instance, None) {
            Ok(_) => GpuError::Surface(error.to_string()),
            Err(error) => error,
        })?;
        let adapter = best_adapter(&instance, Some(&surface))?;
        Ok((Self::on(adapter, None)?, surface))
    }

    /// Another device on the same adapter, with no more than wgpu's default limits.
    pub fn sibling(&self) -> Result<Self, GpuError> {
        Self::on(self.adapter.clone(), Some(wgpu::Limits::default().or_worse_values_from(&self.adapter.limits())))
    }

    /// With no `limits`, it has all that the adapter allows.
    fn on(adapter: wgpu::Adapter, limits: Option<wgpu::Limits>) -> Result<Self, GpuError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features()
                & (wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::INDIRECT_FIRST_INSTANCE),
            required_limits: limits.unwrap_or_else(|| adapter.limits()),
            // A software adapter's memory is the process's own, and it gives back only blocks that are wholly free.
            // So blocks are small, and anything larger gets one of its own.
            memory_hints: match adapter.get_info().device_type {
                wgpu::DeviceType::Cpu => {
                    wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 }
                }
                _ => wgpu::MemoryHints::Performance,
            },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Open { adapter: adapter.get_info().name, cause: error.to_string() })?;

        // Left alone, wgpu panics on an error.
        let fault = Arc::new(Mutex::new(None));
        let on_error = fault.clone();
        let on_loss = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.lock().get_or_insert(error.into());
        }));
        device.set_device_lost_callback(move |_, _| *on_loss.lock() = Some(GpuError::Lost));
        Ok(Self { adapter, device, queue, fault })
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether the adapter is a program on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Whether land is better generated here than on the CPU.
    pub fn suits_compute(&self) -> bool {
        !self.is_software() && !self.has_old_compiler()
    }

    fn has_old_compiler(&self) -> bool {
        uses_fxc(self.adapter.get_info().backend, self.adapter.features())
    }

    /// Runs `compile`. If the driver refuses a shader, the fault is put in a line, in place of the compiler's output.
    pub fn compiling<T>(&self, compile: impl FnOnce() -> T) -> T {
        let compiled = compile();
        if let Some(fault @ GpuError::Refused(_)) = &mut *self.fault.lock() {
            *fault = GpuError::Shaders { old_compiler: self.has_old_compiler() };
        }
        compiled
    }

    /// The first thing that went wrong with the device. Nothing made on it since then can be trusted.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.lock().clone().map_or(Ok(()), Err)
    }

    /// Records a fault, as wgpu does when it meets one.
    #[cfg(test)]
    pub fn fail(&self, error: wgpu::Error) {
        *self.fault.lock() = Some(error.into());
    }

    /// Runs `work`, and takes a panic in it for a fault. That is how some of wgpu's calls report a lost device.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T, GpuError>) -> Result<T, GpuError> {
        self.check()?;
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or(Err(GpuError::Lost));
        result.map_err(|error| self.fault.lock().get_or_insert(error).clone())
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Waits for a submission, then hands the first `bytes` of a mappable buffer to `read`.
    pub fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        bytes: u64,
        after: wgpu::SubmissionIndex,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, GpuError> {
        self.check()?;
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, move |result| _ = sender.send(result));
        let wait = wgpu::PollType::Wait { submission_index: Some(after), timeout: None };
        let waited = self.guard(|| Ok(self.device.poll(wait)))?;
        self.check()?;
        waited.map_err(|_| GpuError::Lost)?;
        // Another thread's poll may be the one that runs the callback.
        mapped.recv().ok().and_then(Result::ok).ok_or(GpuError::Lost)?;
        let value = read(&buffer.get_mapped_range(..bytes).map_err(|_| GpuError::Lost)?);
        buffer.unmap();
        Ok(value)
    }
}

/// A bind group whose bindings are numbered from 0.
pub fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// Whether shaders go through FXC, which wgpu takes for DirectX 12 when it finds no dxcompiler.dll. FXC cannot write a
/// vector's component by a variable index, and without those writes it takes 40 s over the compute shaders.
///
/// wgpu does not name its compiler, but it offers subgroups only from shader model 6, and FXC ends at 5.1.
fn uses_fxc(backend: wgpu::Backend, features: wgpu::Features) -> bool {
    backend == wgpu::Backend::Dx12 && !features.contains(wgpu::Features::SUBGROUP)
}

fn instance() -> wgpu::Instance {
    // With no flags, wgpu runs no pass to check indirect draws. So each must stay within its buffers, and on DirectX 12
    // its shader must not read `vertex_index` or `instance_index`.
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

fn best_adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<wgpu::Adapter, GpuError> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).map_err(|_| GpuError::NoAdapter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use wgpu::{Backend, Features};

    #[test]
    fn only_directx_without_shader_model_6_counts_as_fxc() {
        assert!(uses_fxc(Backend::Dx12, Features::TIMESTAMP_QUERY));
        assert!(!uses_fxc(Backend::Dx12, Features::SUBGROUP) && !uses_fxc(Backend::Vulkan, Features::empty()));
    }

    #[test]
    #[ignore = "needs a graphics adapter"]
    fn a_refused_shader_is_told_without_the_compilers_output() {
        let gpu = Gpu::open().unwrap();
        let source = wgpu::ShaderSource::Wgsl("fn broken( {".into());
        gpu.compiling(|| gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }));
        assert_eq!(gpu.check().unwrap_err().to_string(), "the graphics driver cannot compile the compute shaders");
    }
}
