//! How long work reports its progress, and learns that it should stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::{Error, ErrorKind};

/// Follows an operation, which itself prints nothing. Every method is optional, and may be called
/// from any thread.
///
/// ```
/// use std::sync::atomic::{AtomicU64, Ordering};
/// use tournoi::{Observer, Tournament, ops::Run};
///
/// #[derive(Default)]
/// struct Counter(AtomicU64);
///
/// impl Observer for Counter {
///     fn advance(&self, steps: u64) {
///         self.0.fetch_add(steps, Ordering::Relaxed);
///     }
/// }
///
/// let tournament = Tournament::builder().game("bobail").agent("a", "random").games(50).build()?;
/// let counter = Counter::default();
/// Run::new(&tournament).execute(&counter)?;
/// assert_eq!(counter.0.into_inner(), 50);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[doc(alias("progress", "callback"))]
pub trait Observer: Sync {
    /// A task begins. With a `total`, `task` names what is counted, such as `games`.
    fn begin(&self, _task: &str, _total: Option<u64>) {}

    /// The task has got this many steps further.
    fn advance(&self, _steps: u64) {}

    /// The task is over, whether or not it is complete.
    fn end(&self) {}

    /// Reports something that a person would like to know.
    fn note(&self, _text: &str) {}

    /// Reports something that may be wrong, but does not stop the work.
    fn warn(&self, _text: &str) {}

    /// Whether to stop. It is asked as often as once a move, so keep it quick, and once it is
    /// true it should stay so.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// The observer that ignores everything and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quiet;

impl Observer for Quiet {}

/// An observer that cancels when it, or any clone of it, is told to.
#[derive(Clone, Debug, Default)]
#[doc(alias = "cancellation token")]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Observer for Canceller {
    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Fails once the observer has asked to stop.
pub(crate) fn check_cancelled(observer: &dyn Observer) -> Result<(), Error> {
    if observer.is_cancelled() {
        return Err(Error::new(ErrorKind::Cancelled, "the work was cancelled"));
    }
    Ok(())
}

/// A task that has begun, and ends when this is dropped.
pub(crate) struct Task<'a>(&'a dyn Observer);

impl<'a> Task<'a> {
    pub fn begin(observer: &'a dyn Observer, name: &str, total: Option<u64>) -> Self {
        observer.begin(name, total);
        Self(observer)
    }

    /// Counts steps, and fails once the observer has asked to stop.
    pub fn advance(&self, steps: u64) -> Result<(), Error> {
        self.0.advance(steps);
        check_cancelled(self.0)
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
