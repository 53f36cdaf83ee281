//! The command line: the only layer that touches the terminal.

mod analyze;
mod check;
mod collect;
mod copy;
mod games;
mod generate;
mod grade;
mod help;
mod hyperparameters;
mod interrupt;
mod list;
mod load;
mod logging;
mod play;
mod progress;
mod rate;
mod replay;
mod report;
mod run;
#[cfg(feature = "web")]
mod serve;
mod solve;
mod spectator;
mod terminal;
mod train;
mod tune;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::core::agent::Fault;
use crate::core::referee::guard_rules;
use crate::util::error::{Error, ErrorKind};
use crate::util::hand_in::check_is_no_hand_in;

/// Game-playing agents meet, and you learn how good each one is.
#[derive(Parser)]
#[command(name = "tournoi", version, max_term_width = 100)]
#[command(
    after_help = "Start with `tournoi run three-players`, `tournoi play` or `tournoi list`.\n\
                        `tournoi COMMAND --help` explains each command."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logging: logging::Args,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Play(play::Args),
    #[cfg(feature = "web")]
    Serve(serve::Args),
    Check(check::Args),
    List(list::Args),
    Copy(copy::Args),
    Collect(collect::Args),
    Report(report::Args),
    Rate(rate::Args),
    Games(games::Args),
    Replay(replay::Args),
    Analyze(analyze::Args),
    Generate(generate::Args),
    Train(train::Args),
    Inspect(train::InspectArgs),
    Solve(solve::Args),
    Grade(grade::Args),
    Tune(tune::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(tournoi completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, words: &[OsString]) -> anyhow::Result<()> {
        check_is_no_hand_in()?;
        match self {
            Self::Run(args) => args.run(words),
            Self::Play(args) => args.run(words),
            #[cfg(feature = "web")]
            Self::Serve(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::List(args) => args.run(),
            Self::Copy(args) => args.run(),
            Self::Collect(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Rate(args) => args.run(),
            Self::Games(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Grade(args) => args.run(),
            Self::Tune(args) => args.run(),
            Self::Completions { shell } => completions(shell),
            Self::Analyze(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Train(args) => args.run(),
            Self::Inspect(args) => args.run(),
        }
    }
}

/// Runs the `tournoi` command line, with every game and agent that the program registers.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tournoi::main()
/// }
/// ```
pub fn main() -> ExitCode {
    main_with(std::env::args_os())
}

/// Works like [`main`], with these words in place of the program's arguments. The first word is the
/// program's name.
pub fn main_with(words: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
    let matches = help::grouped(Cli::command()).get_matches_from(&words);
    let Cli { command, logging } = Cli::from_arg_matches(&matches).unwrap_or_else(|why| why.exit());
    logging::limit_panic_messages();
    let started = interrupt::listen().map_err(Into::into).and_then(|()| logging.start());
    let result = started.and_then(|()| guard_rules(|| command.run(&words))?);
    interrupt::exit_if_signalled();
    match result {
        Err(error) if !is_quitting(&error) => {
            terminal::error(&format!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whether the error only means that a person quit, or that a reader closed the pipe. Neither is a
/// failure.
fn is_quitting(error: &anyhow::Error) -> bool {
    error.downcast_ref() == Some(&Fault::Quit)
        || error.downcast_ref().map(Error::kind) == Some(ErrorKind::Cancelled)
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tournoi", &mut script);
    Ok(terminal::print(String::from_utf8(script)?)?)
}
