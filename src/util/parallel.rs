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

/// Does `work` on each job, and hands the results to `sink` in the jobs' order, until `sink` breaks
/// or either fails. `work` appends a job's results to a list, and leaves none there if it fails.
///
/// Jobs of one `kind` are expected to take about equally long, and one thread takes at least
/// `least_batch` of them in a row.
pub(crate) fn map_in_order<J: Send, R: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    least_batch: usize,
    kind: impl Fn(&J) -> usize + Sync,
    work: impl Fn(J, &mut Vec<R>) -> Result<(), E> + Sync,
    sink: impl FnMut(&mut Vec<R>) -> Result<ControlFlow<()>, E> + Send,
) -> Result<(), E> {
    let pool = Pool {
        queue: Mutex::new(Queue {
            jobs: jobs.peekable(),
            claimed: 0,
            delivered: 0,
            finished: BTreeMap::new(),
            error: None,
        }),
        sink: Mutex::new(sink),
        room: Condvar::new(),
        stopped: AtomicBool::new(false),
        max_ahead: BATCHES_AHEAD * threads,
        least_batch,
    };
    let span = tracing::Span::current();
    let worker = || span.in_scope(|| pool.work(&kind, &work));
    std::thread::scope(|scope| {
        // With fewer threads than asked for, the results are the same.
        let spawn = |_| std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker);
        let helpers: Vec<_> = (1..threads).flat_map(spawn).collect();
        worker();
        for helper in helpers {
            // A game may have unwound with its error, which the caller catches.
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    let queue = pool.queue.into_inner().unwrap_or_else(PoisonError::into_inner);
    queue.error.map_or(Ok(()), Err)
}

/// Does `work` on jobs of one kind, and hands each result to `collect` in order until it fails.
pub(crate) fn try_for_each<J: Send, R: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    mut collect: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let work = |job, results: &mut Vec<R>| {
        results.push(work(job));
        Ok(())
    };
    let sink = |results: &mut Vec<R>| {
        results.drain(..).try_for_each(&mut collect).map(ControlFlow::Continue)
    };
    map_in_order(jobs, threads, 1, |_| 0, work, sink)
}

/// What the workers share.
struct Pool<Jobs: Iterator, R, E, Sink> {
    queue: Mutex<Queue<Jobs, R, E>>,
    /// The sink may be slow, so it is never called under the queue's lock.
    sink: Mutex<Sink>,
    /// This wakes the workers that had run too far ahead.
    room: Condvar,
    stopped: AtomicBool,
    max_ahead: usize,
    least_batch: usize,
}

/// Batches are numbered as they are claimed, and delivered in that order.
struct Queue<Jobs: Iterator, R, E> {
    jobs: Peekable<Jobs>,
    claimed: usize,
    delivered: usize,
    finished: BTreeMap<usize, FinishedBatch<R, E>>,
    error: Option<E>,
}

struct FinishedBatch<R, E> {
    results: Vec<R>,
    /// The failure of the job after those results, if any.
    error: Option<E>,
}

impl<Jobs, R, E, Sink> Pool<Jobs, R, E, Sink>
where
    Jobs: Iterator,
    Sink: FnMut(&mut Vec<R>) -> Result<ControlFlow<()>, E>,
{
    fn work(
        &self,
        kind: impl Fn(&Jobs::Item) -> usize,
        work: impl Fn(Jobs::Item, &mut Vec<R>) -> Result<(), E>,
    ) {
        let _on_panic = OnPanic(|| self.stop());
        let mut pace = Pace::default();
        let mut jobs = Vec::new();
        while let Some(number) = self.claim(&mut jobs, &mut pace, &kind) {
            let started = Instant::now();
            let mut results = Vec::with_capacity(jobs.len());
            let mut wanted = jobs.drain(..).take_while(|_| !self.is_stopped());
            let error = wanted.try_for_each(|job| work(job, &mut results)).err();
            pace.adjust(started.elapsed());
            self.deliver(number, FinishedBatch { results, error });
        }
    }

    /// Takes the next `jobs` of one kind, once there is room for their results, and returns the
    /// number of their batch.
    fn claim(
        &self,
        jobs: &mut Vec<Jobs::Item>,
        pace: &mut Pace,
        kind: impl Fn(&Jobs::Item) -> usize,
    ) -> Option<usize> {
        let mut queue = lock(&self.queue);
        while queue.claimed - queue.delivered >= self.max_ahead && !self.is_stopped() {
            queue = self.room.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        if self.is_stopped() {
            return None;
        }
        let next_kind = kind(queue.jobs.peek()?);
        let alike = std::iter::from_fn(|| queue.jobs.next_if(|job| kind(job) == next_kind));
        jobs.extend(alike.take(pace.size_for(next_kind).max(self.least_batch)));
        queue.claimed += 1;
        Some(queue.claimed - 1)
    }

    /// Hands the sink this batch and those that waited for it, unless an earlier one is still out.
    /// A batch counts as out until the sink has returned, so one worker delivers at a time.
    fn deliver(&self, number: usize, batch: FinishedBatch<R, E>) {
        let mut queue = lock(&self.queue);
        queue.finished.insert(number, batch);
        while !self.is_stopped() {
            let next = queue.delivered;
            let Some(FinishedBatch { mut results, error }) = queue.finished.remove(&next) else {
                return;
            };
            drop(queue);
            let flow = lock(&self.sink)(&mut results);
            drop(results);
            queue = lock(&self.queue);
            let is_break = matches!(flow, Ok(ControlFlow::Break(())));
            queue.error = if is_break { None } else { flow.err().or(error) };
            self.stopped.fetch_or(is_break || queue.error.is_some(), Relaxed);
            let was_full = queue.claimed - queue.delivered >= self.max_ahead;
            queue.delivered += 1;
            if was_full || self.is_stopped() {
                self.room.notify_all();
            }
        }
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

/// This guard keeps the other workers from waiting for ever on one that panicked.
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
        let collect = |job| {
            assert!(started.load(Relaxed) <= next + 4 * BATCHES_AHEAD * MAX_BATCH);
            assert_eq!(job, next);
            next += 1;
            if next > 300_000 { Err("enough") } else { Ok(()) }
        };
        assert_eq!(try_for_each(0.., 4, work, collect), Err("enough"));
    }

    #[test]
    fn the_results_before_a_failure_are_delivered() {
        let work = |job: usize, results: &mut Vec<usize>| {
            if job >= 1000 {
                return Err(job);
            }
            results.push(job);
            Ok(())
        };
        let mut delivered = Vec::new();
        let sink = |results: &mut Vec<usize>| {
            delivered.append(results);
            Ok(ControlFlow::Continue(()))
        };
        assert_eq!(map_in_order(0.., 3, 1, |_| 0, work, sink), Err(1000));
        assert!(delivered.into_iter().eq(0..1000));
    }

    #[test]
    fn other_workers_go_on_while_the_sink_is_busy() {
        let started = AtomicUsize::new(0);
        let work = |_: usize| started.fetch_add(1, Relaxed);
        let collect = |_| {
            let deadline = Instant::now() + Duration::from_secs(60);
            while started.load(Relaxed) < 2 * BATCHES_AHEAD && Instant::now() < deadline {
                std::thread::yield_now();
            }
            Err(started.load(Relaxed) >= 2 * BATCHES_AHEAD)
        };
        assert_eq!(try_for_each(0.., 2, work, collect), Err(true));
    }

    #[test]
    #[should_panic]
    fn a_panic_ends_all_workers() {
        let work = |job: usize| assert_ne!(job, 1000);
        let _ = try_for_each(0.., 3, work, Ok::<(), ()>);
    }
}
