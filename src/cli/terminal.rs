//! Standard input, output and error.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write, stdin};
use std::sync::{LazyLock, Mutex};

use anstyle::{AnsiColor, Style};
use indicatif::MultiProgress;

use crate::core::agent::Fault;
use crate::spec::Console;
use crate::util::parallel::lock;
use crate::util::text::{printable, without_bidi};

pub const BOLD: Style = Style::new().bold();

/// The progress bars on standard error. They are hidden while other text is written there.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Whether a person is both typing and reading.
pub fn is_interactive() -> bool {
    stdin().is_terminal() && std::io::stdout().is_terminal()
}

/// Prints a result. A closed pipe means that the reader has quit, which is not an error.
pub fn print(text: impl Display) -> Result<(), Fault> {
    writeln!(anstream::stdout(), "{}", without_bidi(&text.to_string())).map_err(|why| {
        match why.kind() {
            ErrorKind::BrokenPipe => Fault::Quit,
            _ => Fault::Abort(format!("cannot write to standard output: {why}")),
        }
    })
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(print(serde_json::to_string_pretty(value)?)?)
}

fn to_stderr(text: impl Display) {
    // A failure is ignored, because there is no other place to report it.
    let _ = BARS.suspend(|| writeln!(anstream::stderr(), "{text}"));
}

pub fn note(text: &str) {
    to_stderr(printable(text));
}

pub fn warn(text: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    to_stderr(format!("{style}warning:{style:#} {}", printable(text)));
}

pub fn error(text: &str) {
    let style = AnsiColor::Red.on_default().bold();
    to_stderr(format!("{style}error:{style:#} {}", printable(text)));
}

/// The screen and keyboard of the people who play or watch.
#[derive(Default)]
pub struct Terminal {
    /// Whether the game is shown on standard error, because standard output is used for JSON.
    pub on_stderr: bool,
    pub allows_undo: bool,
    pub players: Mutex<Players>,
}

/// The players of the current game.
#[derive(Default)]
pub struct Players {
    pub names: Vec<String>,
    /// The seats that people hold.
    pub people: Vec<usize>,
}

impl Terminal {
    pub fn show(&self, text: impl Display) -> Result<(), Fault> {
        if self.on_stderr {
            to_stderr(text);
            return Ok(());
        }
        print(text)
    }
}

impl Console for Terminal {
    fn say(&self, text: &str) {
        // A failure is ignored here, because the next prompt fails too if nobody is reading.
        let _ = self.show(text);
    }

    fn ask(&self, prompt: &str, hidden: bool) -> Option<String> {
        let mut screen: Box<dyn Write> = if self.on_stderr {
            Box::new(anstream::stderr())
        } else {
            Box::new(anstream::stdout())
        };
        write!(screen, "{prompt}").and_then(|()| screen.flush()).ok()?;
        if hidden && stdin().is_terminal() {
            return rpassword::read_password().ok();
        }
        let mut line = Vec::new();
        let read = std::io::BufRead::read_until(
            &mut std::io::Read::take(stdin().lock(), 4096),
            b'\n',
            &mut line,
        )
        .ok()?;
        if read == 0 || !stdin().is_terminal() {
            writeln!(screen).ok()?;
        }
        (read > 0).then(|| String::from_utf8_lossy(&line).into())
    }

    fn is_shared(&self) -> bool {
        lock(&self.players).people.len() > 1
    }

    fn allows_undo(&self) -> bool {
        self.allows_undo
    }

    fn name(&self, seat: usize) -> String {
        lock(&self.players).names.get(seat).cloned().unwrap_or_default()
    }
}
