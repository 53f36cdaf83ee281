//! Ctrl-C, and a scheduler's request to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The signal that has asked the process to stop, or 0.
#[derive(Default)]
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on such a signal is only noted here.
    #[cfg(unix)]
    pub fn listen(&self) -> std::io::Result<()> {
        use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
        use signal_hook::flag;

        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, self.0.clone(), signal as usize)?;
        }
        // Caught, a limit on file size is an ordinary write error instead of a crash.
        flag::register(SIGXFSZ, Arc::default()).map(drop)
    }

    /// Elsewhere the process just ends, which a run folder also survives.
    #[cfg(not(unix))]
    pub fn listen(&self) -> std::io::Result<()> {
        Ok(())
    }

    /// The code that a shell expects after the signal, once one has come.
    pub fn exit_code(&self) -> Option<i32> {
        match self.0.load(Ordering::Relaxed) {
            0 => None,
            signal => Some(128 + signal as i32),
        }
    }
}
