//! Signals that would end the program before it has cleaned up.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
#[cfg(unix)]
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
#[cfg(unix)]
use signal_hook::flag;

/// The signal that asked the program to stop, or 0.
static STOP: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Makes a write past `ulimit -f` an error to clean up after, where it would end the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(SIGXFSZ, Arc::default());
}

/// From now on, the first request to stop is left to [`ensure_not_stopped`]. A second one ends the
/// program at once.
pub fn catch_stop() {
    let was_asked = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(signal, was_asked.clone());
        let _ = flag::register(signal, was_asked.clone());
        let _ = flag::register_usize(signal, STOP.clone(), signal as usize);
    }
}

pub fn ensure_not_stopped() -> Result<()> {
    ensure!(STOP.load(Ordering::SeqCst) == 0, "interrupted, so nothing was written");
    Ok(())
}

/// Ends the program by the signal that was caught, so that a shell's loop ends too.
pub fn obey_stop() {
    #[cfg(unix)]
    if let signal @ 1.. = STOP.load(Ordering::SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
}
