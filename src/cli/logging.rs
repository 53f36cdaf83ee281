//! Where the log goes, and how much of it.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::writer::BoxMakeWriter;

use super::terminal::BARS;
use crate::runs::{GAMES, MANIFEST};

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
        let directives = match (self.verbose, std::env::var("RUST_LOG")) {
            (1, _) => "info".into(),
            (2, _) => "debug".into(),
            (3.., _) => "trace".into(),
            (0, Ok(directives)) => directives,
            (0, Err(_)) if self.log_file.is_some() => "debug".into(),
            (0, Err(_)) => return Ok(()),
        };
        let filter = EnvFilter::try_new(&directives).context("RUST_LOG is not a valid filter")?;
        let writer = match &self.log_file {
            Some(path) => {
                ensure!(!holds_work(path), "--log-file would overwrite {}", path.display());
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

/// The log is opened first, and must not empty a config, a data set or a stored run.
fn holds_work(path: &Path) -> bool {
    let is_input = path.extension().is_some_and(|ending| ending == "toml" || ending == "csv");
    path.exists() && (is_input || path.ends_with(GAMES) || path.ends_with(MANIFEST))
}

struct AboveBars;

impl Write for AboveBars {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(line)).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An agent that panics in every game would otherwise print as many messages.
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
