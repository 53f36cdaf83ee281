//! Ctrl-C, and a scheduler's request to stop.

/// Does `work`. If a signal asks the process to stop meanwhile, calls `farewell` and exits with
/// its result still held, without waiting for the games in progress.
#[cfg(unix)]
pub fn guarded<T, Held>(
    farewell: impl FnOnce() -> Held + Send,
    work: impl FnOnce() -> T,
) -> std::io::Result<T> {
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Caught, a limit on file size is an ordinary write error instead of a crash.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    let handle = signals.handle();
    Ok(std::thread::scope(|scope| {
        scope.spawn(move || {
            if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
                let _held = farewell();
                std::process::exit(128 + signal);
            }
        });
        let result = catch_unwind(AssertUnwindSafe(work));
        handle.close();
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }))
}

/// Elsewhere the process just ends, which a run folder also survives.
#[cfg(not(unix))]
pub fn guarded<T, Held>(
    _farewell: impl FnOnce() -> Held + Send,
    work: impl FnOnce() -> T,
) -> std::io::Result<T> {
    Ok(work())
}
