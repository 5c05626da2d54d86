//! The `loam` program.

/// Each chunk makes hundreds of short-lived buffers, and the system's allocator spends a tenth of the time on them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    loam::main()
}
