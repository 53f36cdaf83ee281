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
const MAX_BATCH: usize = 256;
/// How far each thread may run ahead of the oldest unfinished batch.
const BATCHES_AHEAD: usize = 32;

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Locks a mutex whose holder's panic is reported elsewhere.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Queue<I: Iterator, R, S, B> {
    jobs: Peekable<I>,
    claimed: usize,
    delivered: usize,
    finished: BTreeMap<usize, Vec<R>>,
    sink: S,
    outcome: ControlFlow<B>,
}

/// Does `work` on each job, and hands the results to `sink` in the jobs' order until it breaks.
/// Jobs of one `kind` are expected to take about equally long.
pub(crate) fn map_in_order<J, R: Send, B: Send>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    kind: impl Fn(&J) -> usize + Sync,
    work: impl Fn(J) -> R + Sync,
    sink: impl FnMut(Vec<R>) -> ControlFlow<B> + Send,
) -> ControlFlow<B>
where
    J: Send,
{
    let queue = Mutex::new(Queue {
        jobs: jobs.peekable(),
        claimed: 0,
        delivered: 0,
        finished: BTreeMap::new(),
        sink,
        outcome: ControlFlow::Continue(()),
    });
    let (room, stopped) = (Condvar::new(), AtomicBool::new(false));
    let span = tracing::Span::current();

    let worker = || {
        let _span = span.enter();
        let _alarm = OnPanic(|| {
            stopped.store(true, Relaxed);
            drop(lock(&queue));
            room.notify_all();
        });
        let (mut last_kind, mut size) = (None, 1);
        loop {
            let is_full = |queue: &mut Queue<_, _, _, _>| {
                queue.claimed - queue.delivered >= BATCHES_AHEAD * threads && !stopped.load(Relaxed)
            };
            let mut open =
                room.wait_while(lock(&queue), is_full).unwrap_or_else(PoisonError::into_inner);
            let Some(next_kind) = open.jobs.peek().map(&kind).filter(|_| !stopped.load(Relaxed))
            else {
                return;
            };
            if last_kind.replace(next_kind) != Some(next_kind) {
                size = 1;
            }
            let alike = std::iter::from_fn(|| open.jobs.next_if(|job| kind(job) == next_kind));
            let batch: Vec<_> = alike.take(size).collect();
            let ticket = open.claimed;
            open.claimed += 1;
            drop(open);

            let started = Instant::now();
            let mut results = Vec::with_capacity(batch.len());
            results.extend(batch.into_iter().take_while(|_| !stopped.load(Relaxed)).map(&work));
            size = if started.elapsed() < BATCH_TIME {
                (2 * size).min(MAX_BATCH)
            } else {
                size.div_ceil(2)
            };

            let open = &mut *lock(&queue);
            open.finished.insert(ticket, results);
            while let Some(results) =
                open.finished.remove(&open.delivered).filter(|_| !stopped.load(Relaxed))
            {
                open.delivered += 1;
                open.outcome = (open.sink)(results);
                stopped.fetch_or(open.outcome.is_break(), Relaxed);
            }
            room.notify_all();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // With fewer threads than asked for, the results are the same.
            let _ = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker);
        }
        worker();
    });
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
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
        let _ = map_in_order(0.., 3, |_| 0, work, |_| ControlFlow::<()>::Continue(()));
    }
}
