//! `tournoi play`.

mod menu;
mod play_setup;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::load::command_without_out;
use super::spectator;
use super::terminal::{Terminal, is_interactive, note, print};
use crate::agents::commands;
use crate::core::game::Game;
use crate::ops::Run;
use crate::setup::rules::Rules;
use crate::setup::tournament::Tournament;
use crate::spec::Console;
use crate::util::observer::Canceller;
use crate::util::text::command_line;
use play_setup::PlaySetup;

/// Play or watch a game in the terminal; a menu asks for what is missing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi play\n  tournoi play bobail human easy --out my-games\n  tournoi play bobail human mcts:playouts=5000\n  \
                        tournoi play three-pebbles:players=3 human human random"
)]
pub struct Args {
    /// The game, as `type` or `type:key=value,key=value`
    game: Option<String>,
    /// The players in seat order, written likewise or as a level: easy, medium or hard. The last
    /// one takes any seats left over
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Keep the games in this folder, to replay; the same players may add to it later
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Repeat an earlier game's luck
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The pause before an agent's turn, in milliseconds [default: 700 on a terminal]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=60_000))]
    delay: Option<u64>,
}

impl Args {
    pub fn run(self, words: &[OsString]) -> Result<()> {
        let terminal = Arc::new(Terminal { allows_undo: true, ..Terminal::default() });
        let game = match &self.game {
            Some(game) => game.clone(),
            None => menu::choose_game(&terminal)?,
        };
        let rules = Rules::parse(&game)?;
        let seats = rules.game().players();
        ensure!(
            self.agents.len() <= seats,
            "`{game}` has {seats} seats, too few for {} agents",
            self.agents.len()
        );
        let setup = PlaySetup { rules, terminal: terminal.clone(), seed: self.seed };
        let agents = menu::complete(self.agents.clone(), &setup)?;
        let tournament = setup.tournament(&agents)?;
        if tournament.has_people() {
            let game = setup.rules.game();
            print(format!("\n{}\n{}", game.presentation().help(), commands(true)))?;
        }
        self.play(&tournament, &terminal, words)
    }

    /// Plays one game, and more for as long as people ask for them.
    fn play(&self, tournament: &Tournament, terminal: &Terminal, words: &[OsString]) -> Result<()> {
        let interactive = is_interactive();
        let delay = Duration::from_millis(self.delay.unwrap_or(if interactive { 700 } else { 0 }));
        let canceller = Canceller::default();
        let run = Run::new(tournament).on_scene(|scene| spectator::show(scene, terminal, delay));
        let mut last_game = None;
        let mut run = run.command(command_without_out(words)).on_game(|game| {
            last_game = Some(game.number);
            if let Some(forfeit) =
                game.forfeit.as_ref().filter(|forfeit| !forfeit.details.is_empty())
            {
                note(&forfeit.details);
            }
            if !(interactive && tournament.has_people() && wants_another(terminal)) {
                canceller.cancel();
            }
        });
        if let Some(folder) = &self.out {
            run = run.folder(folder);
        }
        run.execute(&canceller)?;
        if let Some((folder, number)) = self.out.as_ref().zip(last_game) {
            let replay =
                command_line(["tournoi", "replay", &folder.to_string_lossy(), &number.to_string()]);
            note(&format!("To see the last game again: {replay}"));
        }
        Ok(())
    }
}

fn wants_another(terminal: &Terminal) -> bool {
    while let Some(answer) = terminal.ask("Play again, with the seats changed? [y/N] ", false) {
        match answer.trim().to_lowercase().chars().next() {
            Some('y') => return true,
            None | Some('n' | 'q') => break,
            Some(_) => terminal.say("The game is over. Type `y` or `n`."),
        }
    }
    false
}
