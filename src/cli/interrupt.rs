//! Ending tidily on Ctrl+C, or when the system asks.

use crate::export::abandon_outputs;
use parking_lot::Mutex;

/// Held by work that an interrupt must wait for.
static BUSY: Mutex<()> = Mutex::new(());

pub fn install() {
    // Without the handler an interrupt only leaves a hidden temporary file behind.
    system::keeping_nohup(|| _ = ctrlc::set_handler(stop));
}

/// Runs some brief work, and makes an interrupt wait until it is done.
pub fn postponed<T>(work: impl FnOnce() -> T) -> T {
    let _busy = BUSY.lock();
    work()
}

fn stop() {
    crate::save::close_all().iter().for_each(|error| super::terminal::note(&format!("error: {error}")));
    postponed(|| abandon_outputs(|| system::exit(130)));
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "neither std nor ctrlc has these two calls")]
mod system {
    use std::ffi::c_int;

    const SIGHUP: c_int = 1;
    const SIG_IGN: usize = 1;

    unsafe extern "C" {
        /// Runs no destructors. The usual exit frees a graphics driver's state while other threads are still in it.
        #[link_name = "_exit"]
        pub safe fn exit(status: c_int) -> !;
        fn signal(number: c_int, handler: usize) -> usize;
    }

    /// `ctrlc` takes over the hang-up signal even if it was ignored, which would end an export under `nohup`.
    pub fn keeping_nohup(install: impl FnOnce()) {
        // SAFETY: both constants are the same on every Unix, and ignoring a signal installs no code to run.
        let ignore = || unsafe { signal(SIGHUP, SIG_IGN) };
        let was_ignored = ignore() == SIG_IGN;
        install();
        if was_ignored {
            ignore();
        }
    }
}

#[cfg(not(unix))]
mod system {
    pub use std::process::exit;

    pub fn keeping_nohup(install: impl FnOnce()) {
        install();
    }
}
