//! The `loam` program.

/// Each chunk makes hundreds of short-lived buffers, and the system's allocator spends a tenth of the time on them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    quiet_mesa();
    loam::main()
}

/// Mesa has a Vulkan layer that asks Wayland which adapter to list first, and with no `XDG_RUNTIME_DIR` that prints an
/// error. wgpu ranks the adapters itself, so the layer is then turned off, unless the user has chosen one through it.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the layer has no switch but a variable of the environment")]
fn quiet_mesa() {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if !["XDG_RUNTIME_DIR", "DRI_PRIME", "MESA_VK_DEVICE_SELECT"].into_iter().any(is_set) {
        // SAFETY: `main` calls this first, so there is no other thread to read the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
