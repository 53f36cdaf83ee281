//! Exact knowledge of a game.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::agent::{Agent, Factory};
use super::erased::{AnyGame, for_any_game};
use super::game::Game;
use super::payoffs::PayoffRange;
use super::value::ExactValue;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::Observer;

/// The way to a game's exact [`Solution`].
///
/// A game needs none to be solved and graded, if it is small: this is for doing better than the
/// general methods. One that is quick to solve needs only `covers` and `open`. `examples/arcade/tic_tac_toe.rs`
/// is one, and `examples/arcade/kuhn.rs` adds a best response.
pub trait Solver<G: Game>: Sync {
    /// The game as the command line writes it, with only the keys that the solution depends on.
    /// Points of a sweep that agree in this share one solution.
    fn covers(&self) -> String;

    /// Says at once whether these rules are within reach.
    ///
    /// # Errors
    /// When they are not.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The solution, computed if that is quick and otherwise loaded.
    ///
    /// # Errors
    /// Of the kind [`Unsolved`](ErrorKind::Unsolved) when [`solve`](Self::solve) must come first.
    fn open(&self) -> Result<Box<dyn Solution<G>>, Error>;

    /// Does the long work of `tournoi solve`, if there is any, and keeps its result for `open`.
    /// With no account of its own, the values of the first moves are shown.
    ///
    /// # Errors
    /// When the work fails or is cancelled.
    fn solve(&self, _effort: Effort<'_>) -> Result<Option<Account>, Error> {
        Ok(None)
    }

    /// A strategy close to an equilibrium for `cfr` to play, if the game has its own way to one.
    ///
    /// # Errors
    /// When the work fails or is cancelled.
    fn approximate(&self, _effort: Effort<'_>) -> Result<Option<Box<dyn Solution<G>>>, Error> {
        Ok(None)
    }

    /// How well one seat that knows the agents' strategy does when they hold all the others.
    /// The figure is checked in real games, so a game that cannot be listed must say who it is
    /// [played by](BestResponse::played_by).
    ///
    /// # Errors
    /// When an agent fails. With the kind [`Unsupported`](ErrorKind::Unsupported), the general
    /// method is tried instead.
    fn best_response(&self, _exam: Exam<'_, G>) -> Result<BestResponse, Error> {
        Err(Error::new(ErrorKind::Unsupported, "this game's solver finds no best response"))
    }
}

/// What perfect play is. A solution gives values where nothing is hidden, and otherwise a policy.
pub trait Solution<G: Game>: Send + Sync {
    /// What a legal move is worth to its mover, with best play after it.
    ///
    /// # Errors
    /// When stored values cannot be read.
    fn value(&self, _view: &G::View, _mv: G::Move) -> Result<Option<ExactValue>, Error> {
        Ok(None)
    }

    /// What a legal move pays its mover on average, with best play after it, in a game that
    /// [hides nothing](Game::hides_nothing) but has chance, or other results than a win or a draw.
    fn expected_payoff(&self, _view: &G::View, _mv: G::Move) -> Option<f64> {
        None
    }

    /// In a game with secrets: how much less than the best move each legal move pays on average,
    /// against the equilibrium. Other equilibria may mix other moves, but only those without regret.
    fn regrets(&self, _view: &G::View, _legal: &[G::Move]) -> Option<Vec<f64>> {
        None
    }

    /// An equilibrium's weight for each legal move.
    fn policy(&self, _view: &G::View, _legal: &[G::Move]) -> Option<Vec<f64>> {
        None
    }
}

/// What long work may use.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Effort<'a> {
    /// The number of threads, on which no result may depend.
    pub threads: usize,
    /// The observer that takes the progress, and may cancel.
    pub observer: &'a dyn Observer,
    /// How many times its usual budget an approximation may take.
    pub scale: f64,
    /// The exploitability at which an approximation may stop, instead of its usual one.
    pub target: Option<f64>,
}

impl<'a> Effort<'a> {
    pub(crate) const SCALES: RangeInclusive<f64> = 0.001..=1000.0;

    pub(crate) fn new(threads: usize, observer: &'a dyn Observer) -> Self {
        Self { threads, observer, scale: 1.0, target: None }
    }
}

/// An agent to find the best response to.
#[non_exhaustive]
pub struct Exam<'a, G: Game> {
    /// The factory that makes the agent.
    pub agents: Factory<G>,
    /// How often to sample each information set, if the agent states no [policy](crate::Agent::policy).
    pub samples: u32,
    /// The source of all randomness.
    pub seed: u64,
    /// Whether the agent's [habits](BestResponse::habits) are wanted.
    pub explains: bool,
    /// What the work may use.
    pub effort: Effort<'a>,
}

/// How well the best response to an agent does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BestResponse {
    /// The response's mean payoff in the game's own units, averaged over the seats.
    #[serde(rename = "best_response_score")]
    pub score: f64,
    /// Whether the agent's strategy was known, not sampled.
    pub exact: bool,
    /// The bottom of the score's interval.
    pub low: f64,
    /// The top of the score's interval.
    pub high: f64,
    /// What the figure disregards, if anything.
    #[serde(skip)]
    pub caveat: Option<String>,
    /// Whether the response is only a good one, so that the best may score more.
    pub is_lower_bound: bool,
    /// Why it is only a lower bound, if real games have contradicted a computed figure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// In a general-sum game, a seat's mean payoff when the agent holds them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub self_play_score: Option<f64>,
    /// What costs the agent most, each as a sentence and the most costly first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub habits: Vec<String>,
    /// The factory of the response's player, for the agent `best-response`.
    #[serde(skip)]
    pub player: Option<Factory<AnyGame>>,
    /// Whether the figure has been checked against real games, or comes from them.
    #[serde(skip)]
    pub(crate) is_verified: bool,
    /// Whether the player is another than in run folders of format 2.
    #[serde(skip)]
    pub(crate) is_revised: bool,
}

impl BestResponse {
    /// The score against a stated strategy.
    pub fn exact(score: f64) -> Self {
        Self { exact: true, ..Self::sampled(score, score, score) }
    }

    /// The score against a sampled strategy, with its interval.
    pub fn sampled(score: f64, low: f64, high: f64) -> Self {
        Self {
            score,
            exact: false,
            low,
            high,
            caveat: None,
            is_lower_bound: false,
            self_play_score: None,
            habits: Vec::new(),
            player: None,
            doubt: None,
            is_verified: false,
            is_revised: false,
        }
    }

    /// The same grade with an agent that plays the response at the solver's `game`. Where that is too
    /// large to list, the score is checked by this agent's games.
    #[must_use]
    pub fn played_by<G: Game>(
        self,
        game: &G,
        agent: impl Agent<G> + Clone + Sync + 'static,
    ) -> Self {
        let agents = Factory::new(move || Box::new(agent.clone()));
        Self { player: Some(for_any_game(game.clone(), agents)), ..self }
    }

    /// The measured score of a response that may not be the best, with the bottom of its interval.
    pub(crate) fn at_least(score: f64, low: f64) -> Self {
        Self { is_lower_bound: true, is_verified: true, ..Self::sampled(score, low, 1.0) }
    }

    /// The same response with its normalised figures in the game's units.
    pub(crate) fn in_units(self, range: PayoffRange) -> Self {
        let [score, low, high] = [self.score, self.low, self.high].map(|x| range.in_units(x));
        let self_play_score = self.self_play_score.map(|score| range.in_units(score));
        Self { score, low, high, self_play_score, ..self }
    }

    /// What the response gains over a seat that plays as the agent does.
    pub(crate) fn exploitability(&self, game: &impl Game) -> Option<f64> {
        let own = game.payoff_range().fair_share(game.players()).or(self.self_play_score)?;
        Some((self.score - own).max(0.0))
    }
}

/// What `tournoi solve` says of a solution. It serializes as its facts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Account {
    /// The text for people.
    #[serde(skip)]
    pub text: String,
    /// The facts for programs.
    #[serde(flatten)]
    pub facts: BTreeMap<String, serde_json::Value>,
}

impl Account {
    /// An account with no facts yet.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), facts: BTreeMap::new() }
    }

    /// The same account with one more field in its JSON.
    #[must_use]
    pub fn with_fact(mut self, name: &str, value: impl Serialize) -> Self {
        self.facts.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
        self
    }
}
