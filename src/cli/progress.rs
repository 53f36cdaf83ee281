//! The observer of the command line: notes and progress bars on standard error.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::interrupt;
use super::terminal::{self, BARS};
use crate::util::observer::Observer;
use crate::util::parallel::lock;
use crate::util::text::printable;

#[derive(Default)]
pub struct Progress {
    /// One bar for each task that has begun, the innermost last. Bars are shown only on a terminal.
    bars: Mutex<Vec<ProgressBar>>,
}

impl Observer for Progress {
    fn begin(&self, task: &str, total: Option<u64>) {
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total), "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left")
            }
            None => (ProgressBar::new_spinner(), "{spinner} {msg} ({elapsed})"),
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = BARS.add(
            bar.with_style(style)
                .with_message(printable(task))
                .with_finish(ProgressFinish::AndClear),
        );
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        lock(&self.bars).push(bar);
    }

    fn advance(&self, steps: u64) {
        // A spinner counts nothing, and reading a clock for each stored game would be slow.
        if let Some(bar) = lock(&self.bars).last().filter(|bar| bar.length().is_some()) {
            bar.inc(steps);
        }
    }

    fn end(&self) {
        lock(&self.bars).pop();
    }

    fn note(&self, text: &str) {
        terminal::note(text);
    }

    fn warn(&self, text: &str) {
        terminal::warn(text);
    }

    fn is_cancelled(&self) -> bool {
        interrupt::was_signalled()
    }
}
