//! `tournoi grade`.

use anyhow::{Result, ensure};

use super::load::{GameFile, TournamentArgs};
use super::progress::Progress;
use super::terminal::{print, print_json};
use crate::ops::{FindMistakes, Grade};
use crate::solve::examine::DEFAULT_SAMPLES;

/// Measure a config's agents against the best response to each, or find the mistakes in a stored run
#[derive(clap::Args)]
#[command(
    after_help = "The grade is what one seat that knows the agent's strategy wins, when the agent holds all the others.\n\
                        Between two players with nothing hidden, the config's games are also played, and each agent's\n\
                        blunders are counted: exactly if the game is solved, and otherwise by search.\n\n\
                        In place of CONFIG, a run folder has its stored games judged: each agent's mistakes, its most\n\
                        costly positions, and the losses that the opening had decided."
)]
pub struct Args {
    #[command(flatten)]
    tournament: TournamentArgs,
    /// How often to watch each situation, where an agent cannot state its strategy
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SAMPLES, value_parser = clap::value_parser!(u32).range(100..=10_000_000))]
    samples: u32,
    /// How many positions to search for each move, where the game is not solved
    #[arg(long, value_name = "N", default_value_t = Grade::DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(Grade::NODES))]
    nodes: u64,
    /// Name the habits that cost each agent most
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    game: GameFile,
    /// Print the grades as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let progress = Progress::default();
        if let Some(run) = self.tournament.stored_run()? {
            ensure!(
                !self.explain && self.samples == DEFAULT_SAMPLES,
                "`--explain` and `--samples` need a config, not a run folder"
            );
            self.game.load_for(&run)?;
            let search = FindMistakes::new(&run).nodes(self.nodes);
            let mistakes =
                self.tournament.threads.apply(search, FindMistakes::threads).execute(&progress)?;
            return if self.json { print_json(&mistakes) } else { Ok(print(mistakes)?) };
        }
        ensure!(!self.game.is_given(), "`--game` is for a run folder; a config names its own game");
        let tournament = self.tournament.load(None, &progress)?;
        let mut grade = Grade::new(&tournament).samples(self.samples).nodes(self.nodes);
        if self.explain {
            grade = grade.explain();
        }
        let grades = grade.execute(&progress)?;
        if self.json {
            return print_json(&grades);
        }
        Ok(print(grades)?)
    }
}
