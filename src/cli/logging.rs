//! Sets up the log's destination, level and format.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use tracing::field::Field;
use tracing::{Event, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::layer::{self, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

use super::terminal::{BARS, warn};
use crate::util::guard::FileKind;
use crate::util::text::without_bidi;

#[derive(clap::Args)]
#[command(next_help_heading = "Logging")]
pub struct Args {
    /// Log each game's result; twice, each move; three times, what bots print. RUST_LOG is used otherwise
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// Write the log to a file, with every move unless -v or RUST_LOG says otherwise
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<PathBuf>,
    /// How to write the log
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Args {
    pub fn start(self) -> Result<()> {
        // The simplex solver logs each of its steps.
        let at_level = |level| format!("{level},microlp=warn");
        let directives = match (self.verbose, std::env::var("RUST_LOG")) {
            (1, _) => at_level("info"),
            (2, _) => at_level("debug"),
            (3.., _) => at_level("trace"),
            (0, Ok(directives)) => directives,
            (0, Err(_)) if self.log_file.is_some() => at_level("debug"),
            (0, Err(_)) => {
                let _ = tracing_subscriber::registry()
                    .with(Warnings.with_filter(LevelFilter::WARN))
                    .try_init();
                return Ok(());
            }
        };
        let filter = EnvFilter::try_new(&directives).context("RUST_LOG is not a valid filter")?;
        let writer = match &self.log_file {
            Some(path) => {
                FileKind::Log.check_may_replace(path)?;
                let file = File::create(path)
                    .with_context(|| format!("cannot create {}", path.display()))?;
                BoxMakeWriter::new(Mutex::new(file))
            }
            None => BoxMakeWriter::new(|| AboveBars),
        };
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(writer);
        let log =
            log.with_ansi(false).with_target(false).log_internal_errors(self.log_file.is_some());
        // A program that calls `main` may have a subscriber of its own, which then stays.
        let _ = match self.log_format {
            Format::Text => log.try_init(),
            Format::Json => log.json().flatten_event(true).try_init(),
        };
        Ok(())
    }
}

/// A layer that shows the library's warnings when logging is off. Code that has no observer warns
/// through the log.
struct Warnings;

impl<S: Subscriber> Layer<S> for Warnings {
    fn on_event(&self, event: &Event, _: layer::Context<S>) {
        if event.metadata().target().starts_with("tournoi::") {
            event.record(&mut |_: &Field, message: &dyn Debug| warn(&format!("{message:?}")));
        }
    }
}

struct AboveBars;

impl Write for AboveBars {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let text = without_bidi(&String::from_utf8_lossy(line));
        BARS.suspend(|| io::stderr().write_all(text.as_bytes())).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Shows only the first few panic messages, because an agent may panic in every game.
pub fn limit_panic_messages() {
    const SHOWN: usize = 3;
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if SEEN.fetch_add(1, Ordering::Relaxed) < SHOWN {
            print(panic);
        }
    }));
}
