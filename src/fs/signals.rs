//! Keeping a signal from ending the process between two steps that belong together.

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow};

/// Until this is dropped, signals to the calling thread wait. No handler is changed.
pub(crate) struct HeldSignals {
    #[cfg(unix)]
    held_before: Option<SigSet>,
}

impl HeldSignals {
    pub fn new() -> Self {
        Self {
            #[cfg(unix)]
            held_before: SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK).ok(),
        }
    }
}

#[cfg(unix)]
impl Drop for HeldSignals {
    fn drop(&mut self) {
        if let Some(mask) = self.held_before {
            let _ = mask.thread_set_mask();
        }
    }
}
