//! Ctrl-C, and a scheduler's request to stop.
//!
//! The process removes its temporary files and then dies of the signal, so that a shell loop
//! around it stops too. Elsewhere than on Unix it just ends, which a run folder also survives.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

/// The signal that has come, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);

/// The next signal is only noted, and whoever asked for this calls [`obey`]. A second ends all.
pub fn defer() {
    IS_DEFERRED.store(true, Ordering::SeqCst);
}

pub fn has_come() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

#[cfg(unix)]
pub fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Caught, a limit on file size is an ordinary write error instead of a crash.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    let wait = move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            SIGNAL.store(signal, Ordering::SeqCst);
            if !IS_DEFERRED.swap(false, Ordering::SeqCst) {
                obey();
            }
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(not(unix))]
pub fn listen() -> std::io::Result<()> {
    Ok(())
}

/// Dies of the signal, if one has come. Later ones are no longer deferred.
pub fn obey() {
    IS_DEFERRED.store(false, Ordering::SeqCst);
    #[cfg(unix)]
    if let signal @ 1.. = SIGNAL.load(Ordering::SeqCst) {
        let _none_left = crate::util::temporary::remove_all();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}
