//! Work done on all cores, with its results taken in order and in bounded memory.
//!
//! rayon's bridge from an iterator gives no order, and its batches would wait for their slowest
//! game.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Quick jobs are batched up to this long, so that they do not queue for the lock.
const BATCH_TIME: Duration = Duration::from_millis(2);
/// The results of a larger batch take so much memory that the system is asked for it afresh each time.
const MAX_BATCH: usize = 64;
/// How far each thread may run ahead of the oldest unfinished batch.
const BATCHES_AHEAD: usize = 32;

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Locks a mutex whose holder's panic is reported elsewhere.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work` on each job, and hands the results to `sink` in the jobs' order until it breaks.
/// Jobs of one `kind` are expected to take about equally long, and one thread takes at least
/// `least_batch` of them in a row.
pub(crate) fn map_in_order<J: Send, R: Send, B: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    least_batch: usize,
    kind: impl Fn(&J) -> usize + Sync,
    work: impl Fn(J) -> R + Sync,
    sink: impl FnMut(Vec<R>) -> ControlFlow<B> + Send,
) -> ControlFlow<B> {
    let pool = Pool {
        queue: Mutex::new(Queue {
            jobs: jobs.peekable(),
            claimed: 0,
            delivered: 0,
            finished: BTreeMap::new(),
            sink,
            outcome: ControlFlow::Continue(()),
        }),
        room: Condvar::new(),
        stopped: AtomicBool::new(false),
        max_ahead: BATCHES_AHEAD * threads,
        least_batch,
    };
    let span = tracing::Span::current();
    let worker = || span.in_scope(|| pool.work(&kind, &work));
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // With fewer threads than asked for, the results are the same.
            let _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker);
        }
        worker();
    });
    pool.queue.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

/// Does `work` on jobs of one kind, and hands each result to `collect` in order until it fails.
pub(crate) fn try_for_each<J: Send, R: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    mut collect: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let sink = |results: Vec<R>| match results.into_iter().try_for_each(&mut collect) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(error),
    };
    match map_in_order(jobs, threads, 1, |_| 0, work, sink) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(error) => Err(error),
    }
}

/// What the workers share.
struct Pool<Jobs: Iterator, R, Sink, B> {
    queue: Mutex<Queue<Jobs, R, Sink, B>>,
    /// Wakes the workers that had run too far ahead.
    room: Condvar,
    stopped: AtomicBool,
    max_ahead: usize,
    least_batch: usize,
}

/// Batches are numbered as they are claimed, and delivered in that order.
struct Queue<Jobs: Iterator, R, Sink, B> {
    jobs: Peekable<Jobs>,
    claimed: usize,
    delivered: usize,
    finished: BTreeMap<usize, Vec<R>>,
    sink: Sink,
    outcome: ControlFlow<B>,
}

struct Batch<J> {
    number: usize,
    jobs: Vec<J>,
}

impl<Jobs: Iterator, R, Sink: FnMut(Vec<R>) -> ControlFlow<B>, B> Pool<Jobs, R, Sink, B> {
    fn work(&self, kind: impl Fn(&Jobs::Item) -> usize, work: impl Fn(Jobs::Item) -> R) {
        let _alarm = OnPanic(|| self.stop());
        let mut pace = Pace::default();
        while let Some(batch) = self.claim(&mut pace, &kind) {
            let started = Instant::now();
            let mut results = Vec::with_capacity(batch.jobs.len());
            for job in batch.jobs {
                if self.is_stopped() {
                    break;
                }
                results.push(work(job));
            }
            pace.adjust(started.elapsed());
            self.deliver(batch.number, results);
        }
    }

    /// The next jobs of one kind, once there is room for their results.
    fn claim(
        &self,
        pace: &mut Pace,
        kind: impl Fn(&Jobs::Item) -> usize,
    ) -> Option<Batch<Jobs::Item>> {
        let mut queue = lock(&self.queue);
        while queue.claimed - queue.delivered >= self.max_ahead && !self.is_stopped() {
            queue = self.room.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        if self.is_stopped() {
            return None;
        }
        let next_kind = kind(queue.jobs.peek()?);
        let alike = std::iter::from_fn(|| queue.jobs.next_if(|job| kind(job) == next_kind));
        let jobs = alike.take(pace.size_for(next_kind).max(self.least_batch)).collect();
        let number = queue.claimed;
        queue.claimed += 1;
        Some(Batch { number, jobs })
    }

    /// Hands the sink this batch and those that waited for it, unless an earlier one is still out.
    fn deliver(&self, number: usize, results: Vec<R>) {
        let queue = &mut *lock(&self.queue);
        queue.finished.insert(number, results);
        while !self.is_stopped()
            && let Some(results) = queue.finished.remove(&queue.delivered)
        {
            queue.delivered += 1;
            queue.outcome = (queue.sink)(results);
            self.stopped.fetch_or(queue.outcome.is_break(), Relaxed);
        }
        self.room.notify_all();
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    fn stop(&self) {
        self.stopped.store(true, Relaxed);
        // Taking the lock ensures that no worker is between its check and its wait.
        drop(lock(&self.queue));
        self.room.notify_all();
    }
}

/// How many jobs one worker takes at a time.
#[derive(Default)]
struct Pace {
    kind: Option<usize>,
    size: usize,
}

impl Pace {
    /// A new kind of job may be slow, so it starts with one.
    fn size_for(&mut self, kind: usize) -> usize {
        if self.kind != Some(kind) {
            *self = Self { kind: Some(kind), size: 1 };
        }
        self.size
    }

    fn adjust(&mut self, last_batch_took: Duration) {
        self.size = if last_batch_took < BATCH_TIME {
            (2 * self.size).min(MAX_BATCH)
        } else {
            self.size.div_ceil(2)
        };
    }
}

/// Keeps the other workers from waiting for ever on one that panicked.
struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            (self.0)();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn results_come_in_order_and_workers_stay_near_the_oldest_job() {
        let (started, mut next) = (AtomicUsize::new(0), 0);
        let work = |job: usize| {
            started.fetch_add(1, Relaxed);
            if job.is_multiple_of(100_000) {
                std::thread::sleep(Duration::from_millis(50));
            }
            job
        };
        let outcome = map_in_order(
            0..,
            4,
            1,
            |_| 0,
            work,
            |batch| {
                assert!(started.load(Relaxed) <= next + 4 * BATCHES_AHEAD * MAX_BATCH);
                for job in batch {
                    assert_eq!(job, next);
                    next += 1;
                }
                if next > 300_000 {
                    ControlFlow::Break("enough")
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        assert_eq!(outcome, ControlFlow::Break("enough"));
    }

    #[test]
    #[should_panic]
    fn a_panic_ends_all_workers() {
        let work = |job: usize| assert_ne!(job, 1000);
        let _ = map_in_order(0.., 3, 1, |_| 0, work, |_| ControlFlow::<()>::Continue(()));
    }
}
