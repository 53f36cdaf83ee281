//! `tournoi run`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::load::{TournamentArgs, command_without_out};
use super::progress::Progress;
use super::report::print_output;
use super::terminal::{BARS, Terminal, error, note};
use super::{interrupt, spectator};
use crate::ops::{Run, RunOutput};
use crate::play::plan::Format;
use crate::play::schedule::Shard;
use crate::util::error::Error;

/// Play the games that a config declares, and print the standings
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tournoi run round-robin\n  tournoi run my.toml --out results")]
pub struct Args {
    #[command(flatten)]
    tournament: TournamentArgs,
    /// Keep every game and a report in this folder; running again resumes or extends it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play this agent's stored games again, or drop them if it has left the config. Repeatable
    #[arg(long, value_name = "NAME", requires = "out")]
    redo: Vec<String>,
    /// Play only the I-th of N shares, from 1; `tournoi report` joins their folders
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, words: &[OsString]) -> Result<()> {
        let terminal = Arc::new(Terminal { on_stderr: self.json, ..Terminal::default() });
        let progress = Progress::default();
        let tournament = self.tournament.load(Some(terminal.clone()), &progress)?;
        let mut run = Run::new(&tournament).command(command_without_out(words));
        for name in &self.redo {
            run = run.redo(name);
        }
        if let Some(folder) = &self.out {
            run = run.folder(folder);
        }
        if let Some(Shard { index, count }) = self.shard {
            run = run.shard(index, count);
        }
        if tournament.has_people() || tournament.plan.settings.format == Format::Single {
            run = run.on_scene(|scene| spectator::show(scene, &terminal, Duration::ZERO));
        }
        interrupt::defer();
        let outcome = run.on_cancel(|outcome| self.exit(outcome)).execute_for_output(&progress);
        if interrupt::was_signalled() {
            self.exit(outcome);
            return Ok(());
        }
        print_output(outcome?, self.json)
    }

    /// Ends an interrupted run, without waiting for the games in progress.
    fn exit(&self, outcome: Result<RunOutput, Error>) {
        BARS.set_draw_target(indicatif::ProgressDrawTarget::hidden());
        note("");
        let shown = outcome.map_err(Into::into).and_then(|output| print_output(output, self.json));
        if let Err(why) = shown
            && !super::is_quitting(&why)
        {
            error(&format!("{why:#}"));
        }
        note(match self.out {
            Some(_) => {
                "Interrupted. The finished games are kept; run the same command again to resume."
            }
            None => "Interrupted. With `--out DIR`, a run keeps its games and can be resumed.",
        });
        interrupt::exit_if_signalled();
    }
}
