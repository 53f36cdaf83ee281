//! Spends a tuning's budget, a round at a time.

use itertools::Itertools;
use toml::Value;

use super::arena::{Arena, Bout};
use crate::core::rng::Rng;
use crate::runs::{Notebook, TrialResult, TuningFolder};
use crate::setup::config::Ranges;
use crate::stats::clop::{Region, Sample};
use crate::stats::gain::Pair;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Observer, Task};
use crate::util::text::thousands;

/// The search has three fifths of the games, and each side of the confirmation one.
const FIFTHS_TO_SEARCH: u64 = 3;
/// Each trial builds the agents anew, so a large budget makes longer trials and not more.
const TRIALS_PER_KEY: u64 = 240;
const BLOCKS: u64 = 60;
const FEWEST_BLOCKS: u64 = 10;
/// Results are learnt from, and saved, after this many bouts.
const ROUND: u64 = 12;

#[derive(Clone, Copy)]
pub struct Budget {
    games: u64,
    trial_games: u64,
    block_games: u64,
    blocks: u64,
}

impl Budget {
    /// Each bout is a multiple of `fair_games`.
    pub fn new(Ranges { games, ranges, .. }: &Ranges, fair_games: u64) -> Result<Self, String> {
        let fifth = games / 5;
        if fifth < FEWEST_BLOCKS * fair_games {
            let least = thousands(5 * FEWEST_BLOCKS * fair_games);
            return Err(format!(
                "tune.games: with these seats and series, a tuning needs at least {least}"
            ));
        }
        let fairly = |games: u64| (games / fair_games).max(1) * fair_games;
        let block_games = fairly(fifth / BLOCKS);
        Ok(Self {
            games: *games,
            trial_games: fairly(FIFTHS_TO_SEARCH * fifth / (TRIALS_PER_KEY * ranges.len() as u64)),
            block_games,
            blocks: fifth / block_games,
        })
    }

    fn to_search(&self) -> u64 {
        self.games - 2 * self.blocks * self.block_games
    }
}

pub struct Tuner<'a, 'b> {
    pub arena: &'a mut Arena<'b>,
    pub notebook: &'a mut Notebook,
    pub folder: Option<TuningFolder>,
    pub budget: Budget,
    pub observer: &'a dyn Observer,
}

impl Tuner<'_, '_> {
    /// Returns the best values. Their confirmation is in the notebook.
    pub fn run(mut self) -> Result<Vec<Value>, Error> {
        let to_search = self.budget.to_search().saturating_sub(self.notebook.searched_games());
        let task = Task::begin(self.observer, "games of the search", Some(to_search));
        let mut trials = to_search / self.budget.trial_games;
        while trials > 0 {
            self.search(trials.min(ROUND), &task)?;
            trials = trials.saturating_sub(ROUND);
        }
        drop(task);

        let best = self.arena.values_at(&self.region().centre);
        if self.notebook.pairs.is_empty() {
            self.notebook.block_games = self.budget.block_games;
        }
        let blocks_left =
            |tuner: &Self| tuner.budget.blocks.saturating_sub(tuner.notebook.pairs.len() as u64);
        let games = 2 * blocks_left(&self) * self.notebook.block_games;
        let task = Task::begin(self.observer, "games to confirm", Some(games));
        while blocks_left(&self) > 0 {
            self.confirm(&best, blocks_left(&self).min(ROUND), &task)?;
        }
        Ok(best)
    }

    fn search(&mut self, trials: u64, task: &Task) -> Result<(), Error> {
        let first = self.notebook.trials.len() as u64;
        let seed = self.notebook.plan.seed;
        let mut rng = Rng::new(Rng::new(seed).bits() ^ first);
        let region = self.region();
        let places = (0..trials).map(|_| region.draw(&mut rng)).collect_vec();
        let bout = |(place, number): (&Vec<f64>, u64)| Bout {
            number,
            values: self.arena.values_at(place),
        };
        let bouts = places.iter().zip(first..).map(bout).collect_vec();
        let games = self.budget.trial_games;
        let scores = self.arena.play(&bouts, games, seed, task)?;
        let results = places.into_iter().zip(scores).map(|(place, score)| TrialResult {
            place,
            games,
            score,
        });
        self.notebook.trials.extend(results);
        // With a larger budget, other values are to be confirmed.
        self.notebook.pairs.clear();
        self.save()
    }

    fn confirm(&mut self, best: &[Value], blocks: u64, task: &Task) -> Result<(), Error> {
        let Notebook { plan, trials, pairs, block_games, .. } = &*self.notebook;
        // No game of the search, nor of an earlier confirmation, had this seed.
        let seed = Rng::new(!plan.seed ^ trials.len() as u64).bits();
        let first = pairs.len() as u64;
        let mut play = |values: &[Value]| {
            let bouts =
                (first..first + blocks).map(|number| Bout { number, values: values.into() });
            self.arena.play(&bouts.collect_vec(), *block_games, seed, task)
        };
        let own = play(&[])?;
        let tuned = play(best)?;
        self.notebook
            .pairs
            .extend(tuned.into_iter().zip(own).map(|(tuned, own)| Pair { tuned, own }));
        self.save()
    }

    fn region(&self) -> Region {
        let sample = |trial: &TrialResult| Sample {
            place: trial.place.clone(),
            games: trial.games as f64,
            score: trial.score,
        };
        Region::new(
            self.notebook.ranges.len(),
            &self.notebook.trials.iter().map(sample).collect_vec(),
        )
    }

    fn save(&self) -> Result<(), Error> {
        let Some(folder) = &self.folder else { return Ok(()) };
        folder.save(self.notebook).or_kind(ErrorKind::Io)
    }
}
