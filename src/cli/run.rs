//! `tournoi run`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::forfeits::Forfeits;
use super::interrupt::guarded;
use super::load::{Games, Loaded};
use super::report::present;
use super::spectator::watch;
use super::terminal::{BARS, Terminal, error, note, progress};
use crate::core::agent::Fault;
use crate::play::plan::Format;
use crate::play::record::{GameId, Record};
use crate::play::schedule::Shard;
use crate::report::findings::Findings;
use crate::runs::{Manifest, Reader, Writer};
use crate::setup::tournament::Tournament;
use crate::util::files::Lock;
use crate::util::parallel::lock;
use crate::util::text::count;

/// Play the games that a config declares, and print the standings
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tournoi run round-robin\n  tournoi run my.toml --out results")]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// Keep every game and a report in this folder; running again resumes or extends it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only the I-th of N shares, from 1; `tournoi report` joins their folders
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let terminal = Arc::new(Terminal { on_stderr: self.json, ..Terminal::default() });
        let (tournament, _lock) = self.prepare(&terminal)?;
        let (schedule, shard) = (&tournament.schedule, self.shard.unwrap_or(Shard::WHOLE));
        let mut games = schedule.games().filter(|&id| shard.holds(id)).peekable();
        let mut findings = Findings::new(&tournament.plan, schedule, self.out.is_some());
        let writer = self
            .out
            .as_ref()
            .map(|folder| resume(folder, &mut games, &mut findings))
            .transpose()?;

        let left = if findings.results.is_decided() {
            0
        } else {
            shard.share_of(schedule.len()) - findings.results.games()
        };
        let ledger = Mutex::new(Ledger { findings, writer, forfeits: Forfeits::default() });
        let farewell = || {
            let mut ledger = lock(&ledger);
            BARS.set_draw_target(indicatif::ProgressDrawTarget::hidden());
            note("");
            if let Err(why) = self.conclude(&mut ledger) {
                error(&format!("{why:#}"));
            }
            note(match self.out {
                Some(_) => {
                    "Interrupted. The finished games are kept; run the same command again to resume."
                }
                None => "Interrupted. With `--out DIR`, a run keeps its games and can be resumed.",
            });
            ledger
        };
        guarded(farewell, || {
            if left > 0 {
                play(&tournament, games, left, &terminal, &ledger)?;
            }
            self.conclude(&mut lock(&ledger))
        })?
    }

    /// The tournament, scheduled to go on from what the folder holds.
    fn prepare(&self, terminal: &Arc<Terminal>) -> Result<(Tournament, Option<Lock>)> {
        // A shard's seed must not depend on which folders happen to exist.
        let stored = self
            .out
            .as_deref()
            .map(Manifest::find)
            .transpose()?
            .flatten()
            .filter(|_| self.shard.is_none());
        let loaded =
            self.games.load(Some(terminal.clone()), stored.map(|manifest| manifest.plan.seed))?;
        if self.shard.is_some() {
            ensure!(
                !loaded.seed_was_drawn,
                "--shard needs a seed, in the config or from --seed, so that all shards agree"
            );
            ensure!(
                loaded.tournament.plan.sprt.is_none(),
                "--shard cannot be combined with an SPRT, which reads the games in order"
            );
        }
        loaded.announce_seed();
        let Loaded { mut tournament, source, .. } = loaded;
        let Some(folder) = &self.out else { return Ok((tournament, None)) };
        let lock = Lock::acquire(folder)?;
        let manifest = Manifest::for_run(
            folder,
            &tournament.plan,
            &source.text,
            self.shard.unwrap_or(Shard::WHOLE),
        )?;
        manifest.write(folder)?;
        tournament.schedule = manifest.schedule();
        tournament.keeps_moves = true;
        Ok((tournament, Some(lock)))
    }

    fn conclude(&self, ledger: &mut Ledger) -> Result<()> {
        ledger.writer.as_mut().map(Writer::sync).transpose()?;
        present(&ledger.findings, self.out.as_deref(), self.json)
    }
}

/// Counts the games that `folder` already holds, taking them off `games`.
fn resume(
    folder: &Path,
    games: &mut std::iter::Peekable<impl Iterator<Item = GameId>>,
    findings: &mut Findings,
) -> Result<Writer> {
    let mut reader = Reader::open(folder)?;
    while let Some(&id) = games.peek()
        && reader.advance()?
    {
        findings.add_stored(id, &reader)?;
        games.next();
    }
    reader.expect_end()?;
    if findings.results.games() > 0 {
        note(&format!(
            "Resuming after {} in {}.",
            count(findings.results.games(), "game"),
            folder.display()
        ));
    }
    Writer::after(reader)
}

/// Where finished games go.
struct Ledger<'a> {
    findings: Findings<'a>,
    writer: Option<Writer>,
    forfeits: Forfeits,
}

impl Ledger<'_> {
    /// Games after the one that meets the stopping rule are dropped.
    fn accept(&mut self, records: &[Record]) -> Result<ControlFlow<()>> {
        let last = records.iter().position(|record| self.findings.add(record).is_break());
        let records = last.map_or(records, |last| &records[..=last]);
        records.iter().for_each(|record| self.forfeits.show(record, &self.findings.plan.agents));
        if let Some(writer) = &mut self.writer {
            writer.append(records, self.findings.plan, self.findings.schedule)?;
        }
        Ok(last.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(())))
    }
}

fn play(
    tournament: &Tournament,
    games: impl Iterator<Item = GameId> + Send,
    left: u64,
    terminal: &Terminal,
    ledger: &Mutex<Ledger>,
) -> Result<()> {
    if !tournament.has_people() && tournament.plan.settings.format != Format::Single {
        let bar = progress(left, "games");
        return tournament.play_all(games, |records| {
            bar.inc(records.len() as u64);
            lock(ledger).accept(records)
        });
    }
    let _span = tournament.span().entered();
    for id in games {
        let record = match watch(tournament, id, terminal, Duration::ZERO) {
            Err(Fault::Quit) => break,
            played => played?,
        };
        if lock(ledger).accept(&[record])?.is_break() {
            break;
        }
    }
    Ok(())
}
