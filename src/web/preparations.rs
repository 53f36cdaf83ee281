//! Slow work that several requests may wait for, such as learning a strategy. It is done once, and
//! is cancelled when no request has waited for it for a while.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use super::lru_cache::LruCache;
use crate::core::referee::guard_rules;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, check_cancelled};
use crate::util::parallel::lock;

/// Work goes on for this long without a request, so that a reload does not lose it.
const GRACE: Duration = Duration::from_secs(2);
const CHECK_EVERY: Duration = Duration::from_millis(100);

pub struct Preparations<T> {
    by_key: LruCache<Arc<Preparation<T>>>,
}

struct Preparation<T> {
    /// What is being prepared, for a person who waits.
    subject: String,
    began: Instant,
    progress: Mutex<Progress>,
    outcome: Mutex<Option<Result<T, Error>>>,
    done: Condvar,
}

struct Progress {
    last_wanted: Instant,
    is_cancelled: bool,
    steps: u64,
    total: Option<u64>,
}

impl<T: Clone + Send + 'static> Preparations<T> {
    pub fn new(limit: usize) -> Self {
        Self { by_key: LruCache::new(limit) }
    }

    /// Waits for the value, and calls `make` on another thread unless it is made or being made.
    pub fn get(
        &self,
        key: &str,
        subject: &str,
        request: &dyn Observer,
        make: impl FnOnce(&dyn Observer) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let preparation = self.by_key.get_or_put(
            key,
            |preparation| !preparation.has_failed(),
            || Preparation::start(subject, make),
        );
        let mut outcome = lock(&preparation.outcome);
        loop {
            if let Some(outcome) = &*outcome {
                return outcome.clone();
            }
            check_cancelled(request)?;
            lock(&preparation.progress).last_wanted = Instant::now();
            let waited = preparation.done.wait_timeout(outcome, CHECK_EVERY);
            outcome = waited.unwrap_or_else(|poisoned| poisoned.into_inner()).0;
        }
    }

    pub fn forget_if_made(&self, key: &str) {
        if self.by_key.get(key).is_some_and(|preparation| lock(&preparation.outcome).is_some()) {
            self.by_key.remove(key);
        }
    }

    /// A sentence on each preparation that is under way.
    pub fn progress(&self) -> Vec<String> {
        let all = self.by_key.values();
        let unfinished = all.iter().filter(|each| lock(&each.outcome).is_none());
        unfinished.map(|each| each.describe()).collect()
    }
}

impl<T: Send + 'static> Preparation<T> {
    fn start(
        subject: &str,
        make: impl FnOnce(&dyn Observer) -> Result<T, Error> + Send + 'static,
    ) -> Arc<Self> {
        let began = Instant::now();
        let progress = Progress { last_wanted: began, is_cancelled: false, steps: 0, total: None };
        let preparation = Arc::new(Self {
            subject: subject.into(),
            began,
            progress: Mutex::new(progress),
            outcome: Mutex::new(None),
            done: Condvar::new(),
        });
        let own = preparation.clone();
        let work = move || {
            let made = catch_unwind(AssertUnwindSafe(|| guard_rules(|| make(&*own))?));
            let panicked = |_| Err(Error::new(ErrorKind::Game, "the preparation panicked"));
            own.finish(made.unwrap_or_else(panicked));
        };
        if let Err(why) = std::thread::Builder::new().stack_size(super::STACK_BYTES).spawn(work) {
            preparation.finish(Err(Error::new(ErrorKind::Io, why)));
        }
        preparation
    }

    fn finish(&self, outcome: Result<T, Error>) {
        *lock(&self.outcome) = Some(outcome);
        self.done.notify_all();
    }

    fn has_failed(&self) -> bool {
        let outcome = lock(&self.outcome);
        outcome.as_ref().map_or_else(|| lock(&self.progress).is_cancelled, Result::is_err)
    }

    fn describe(&self) -> String {
        let Progress { steps, total, .. } = *lock(&self.progress);
        let share = total.and_then(|total| (100 * steps).checked_div(total));
        let share = share.map_or(String::new(), |share| format!("{}%, ", share.min(100)));
        format!("Preparing {}: {share}{} s so far…", self.subject, self.began.elapsed().as_secs())
    }
}

impl<T: Send> Observer for Preparation<T> {
    fn begin(&self, _task: &str, total: Option<u64>) {
        let mut progress = lock(&self.progress);
        (progress.steps, progress.total) = (0, total);
    }

    fn advance(&self, steps: u64) {
        lock(&self.progress).steps += steps;
    }

    fn is_cancelled(&self) -> bool {
        let mut progress = lock(&self.progress);
        progress.is_cancelled |= progress.last_wanted.elapsed() > GRACE;
        progress.is_cancelled
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;
    use crate::util::observer::{Canceller, Quiet};

    #[test]
    fn work_is_shared_while_it_is_wanted_and_cancelled_once_it_is_not() {
        let preparations = Preparations::new(4);
        let gone = Canceller::default();
        gone.cancel();
        let (release, released) = channel();
        let slow = move |_: &dyn Observer| Ok(released.recv().unwrap());
        assert!(preparations.get("shared", "it", &gone, slow).is_err());
        assert_eq!(preparations.progress().len(), 1);
        release.send(1).unwrap();
        assert_eq!(preparations.get("shared", "it", &Quiet, |_| Ok(2)), Ok(1));

        let (stop, stopped) = channel();
        let endless = move |observer: &dyn Observer| {
            while !observer.is_cancelled() {
                std::thread::sleep(CHECK_EVERY);
            }
            stop.send(()).unwrap();
            check_cancelled(observer).map(|()| 3)
        };
        assert!(preparations.get("abandoned", "it", &gone, endless).is_err());
        stopped.recv().unwrap();
        assert_eq!(preparations.get("abandoned", "it", &Quiet, |_| Ok(4)), Ok(4));
    }
}
