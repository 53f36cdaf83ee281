//! Spends a tuning's budget of games in rounds: first on the CLOP search, and then on a paired
//! comparison of the best values with the config's own.

use itertools::Itertools;
use toml::Value;

use super::trial_runner::{Block, TrialRunner};
use crate::core::rng::Rng;
use crate::runs::{Confirmation, TuningFolder, TuningState};
use crate::setup::config::TuneTable;
use crate::stats::clop::{ClopRegion, TrialResult, stretched};
use crate::stats::gain::PairedScores;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Observer, Task};
use crate::util::text::thousands;

/// The search gets three fifths of the games, and each side of the confirmation gets one fifth.
const FIFTHS_TO_SEARCH: u64 = 3;
/// Each trial builds the agents again, so a larger budget makes the trials longer instead of adding
/// trials.
const TRIALS_PER_KEY: u64 = 240;
const BLOCKS: u64 = 60;
const FEWEST_BLOCKS: u64 = 10;
/// The number of blocks in a round. After each round, the results are used and saved.
const ROUND: u64 = 12;

/// The division of a tuning's games between the search and the confirmation.
#[derive(Clone, Copy)]
pub struct Budget {
    games: u64,
    trial_games: u64,
    block_games: u64,
    blocks: u64,
}

impl Budget {
    /// Divides the games so that the size of each block is a multiple of `balanced_games`.
    pub fn new(
        TuneTable { games, ranges, .. }: &TuneTable,
        balanced_games: u64,
    ) -> Result<Self, String> {
        let fifth = games / 5;
        if fifth < FEWEST_BLOCKS * balanced_games {
            let least = thousands(5 * FEWEST_BLOCKS * balanced_games);
            return Err(format!(
                "tune.games: with these seats and series, a tuning needs at least {least}"
            ));
        }
        let round_to_balanced = |games: u64| (games / balanced_games).max(1) * balanced_games;
        let block_games = round_to_balanced(fifth / BLOCKS);
        Ok(Self {
            games: *games,
            trial_games: round_to_balanced(
                FIFTHS_TO_SEARCH * fifth / (TRIALS_PER_KEY * ranges.len() as u64),
            ),
            block_games,
            blocks: fifth / block_games,
        })
    }

    fn search_games(&self) -> u64 {
        self.games - 2 * self.blocks * self.block_games
    }
}

pub struct Tuner<'a, 'b> {
    pub runner: &'a mut TrialRunner<'b>,
    pub tuning_state: &'a mut TuningState,
    pub folder: Option<TuningFolder>,
    pub budget: Budget,
    pub observer: &'a dyn Observer,
}

impl Tuner<'_, '_> {
    /// Returns the best values. The results of their confirmation are in `tuning_state`.
    pub fn run(mut self) -> Result<Vec<Value>, Error> {
        if self.tuning_state.searched_games() > self.budget.search_games() {
            self.observer
                .note("The folder holds more games than `tune.games`, and all of them count.");
        }
        let to_search =
            self.budget.search_games().saturating_sub(self.tuning_state.searched_games());
        let task = Task::begin(self.observer, "games of the search", Some(to_search));
        let mut trials = to_search / self.budget.trial_games;
        while trials > 0 {
            self.search(trials.min(ROUND), &task)?;
            trials = trials.saturating_sub(ROUND);
        }
        drop(task);

        let best = self.runner.values_at(&self.region().centre);
        let confirmation = &mut self.tuning_state.confirmation;
        if confirmation.pairs.is_empty() {
            confirmation.block_games = self.budget.block_games;
        }
        let allowed = self.budget.blocks * self.budget.block_games / confirmation.block_games;
        let mut blocks = allowed.max(FEWEST_BLOCKS).saturating_sub(confirmation.pairs.len() as u64);
        let task = Task::begin(
            self.observer,
            "games to confirm",
            Some(2 * blocks * confirmation.block_games),
        );
        while blocks > 0 {
            self.confirm(&best, blocks.min(ROUND), &task)?;
            blocks = blocks.saturating_sub(ROUND);
        }
        Ok(best)
    }

    fn search(&mut self, trials: u64, task: &Task) -> Result<(), Error> {
        let first = self.tuning_state.trials.len() as u64;
        let seed = self.tuning_state.plan.seed;
        let mut rng = Rng::new(Rng::new(seed).bits() ^ first);
        let region = self.region();
        let places = (0..trials).map(|_| region.draw(&mut rng)).collect_vec();
        let values = places.iter().map(|place| Some(self.runner.values_at(place)));
        let to_play =
            values.zip(first..).map(|(values, number)| Block { number, values }).collect_vec();
        let games = self.budget.trial_games;
        let results = self.runner.play(&to_play, games, seed, task)?;
        self.tuning_state.forfeits.add_trials(first as usize, &results.forfeits);
        self.tuning_state.forfeits.add_rivals(results.rival_forfeits);
        for (place, score) in places.into_iter().zip(results.scores) {
            self.tuning_state.trials.push(TrialResult { place, games, score });
        }
        // New trials change the best values, so an earlier confirmation is no longer valid.
        self.tuning_state.confirmation = Confirmation::default();
        self.save()
    }

    fn confirm(&mut self, best: &[Value], blocks: u64, task: &Task) -> Result<(), Error> {
        let TuningState { plan, trials, confirmation, forfeits, .. } = &mut *self.tuning_state;
        // This seed differs from the seeds of the search and of any earlier confirmation.
        let seed = Rng::new(!plan.seed ^ trials.len() as u64).bits();
        let first = confirmation.pairs.len() as u64;
        let mut play = |values: Option<Vec<Value>>| {
            let to_play =
                (first..first + blocks).map(|number| Block { number, values: values.clone() });
            self.runner.play(&to_play.collect_vec(), confirmation.block_games, seed, task)
        };
        let own = play(None)?;
        let tuned = play(Some(best.into()))?;
        confirmation.forfeits += tuned.forfeits.iter().sum::<u64>();
        confirmation.own_forfeits += own.forfeits.iter().sum::<u64>();
        forfeits.add_rivals(own.rival_forfeits);
        forfeits.add_rivals(tuned.rival_forfeits);
        confirmation.is_repetitive |= tuned.repetition.distinct().is_some();
        for (tuned, own) in tuned.scores.into_iter().zip(own.scores) {
            confirmation.pairs.push(PairedScores { tuned, own });
        }
        self.save()
    }

    fn region(&self) -> ClopRegion {
        let TuningState { plan, ranges, trials, .. } = &*self.tuning_state;
        if plan.points[0].payoff_range.is_shares() {
            return ClopRegion::new(ranges.len(), trials);
        }
        ClopRegion::new(ranges.len(), &stretched(trials))
    }

    fn save(&self) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        folder.save(self.tuning_state).or_kind(ErrorKind::Io)
    }
}
