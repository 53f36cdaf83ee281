//! Handles Ctrl-C (SIGINT), and a job scheduler's request to stop (SIGTERM).
//!
//! The process removes its temporary files and then lets the signal end it, so that a shell loop
//! around it stops too. On systems other than Unix the process ends at once, which also leaves a
//! run folder valid.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

/// The signal that was received, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

/// Makes the next signal only set a flag. The caller must then call [`exit_if_signalled`]. A second
/// signal ends the process at once.
pub fn defer() {
    IS_DEFERRED.store(true, Ordering::SeqCst);
}

pub fn was_signalled() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

#[cfg(unix)]
pub fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // SIGXFSZ is caught so that a limit on file size causes an ordinary write error instead of a
    // crash.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    let wait = move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            SIGNAL.store(signal, Ordering::SeqCst);
            if !IS_DEFERRED.swap(false, Ordering::SeqCst) {
                exit_if_signalled();
            }
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(not(unix))]
pub fn listen() -> std::io::Result<()> {
    Ok(())
}

/// Ends the process by the signal, if one was received. Later signals are no longer deferred.
pub fn exit_if_signalled() {
    IS_DEFERRED.store(false, Ordering::SeqCst);
    #[cfg(unix)]
    if let signal @ 1.. = SIGNAL.load(Ordering::SeqCst) {
        let _none_left = crate::util::temporary::remove_all();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}
