//! What it takes to hold a seat.

use std::sync::Arc;
use std::time::Duration;

use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::core::series::{Briefing, SeriesLabel};
use crate::core::value::KnownWin;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Quiet};
use crate::util::text::count;

/// A player of the game `G`.
///
/// Each seat of each game gets a fresh agent, so it may remember things between its moves. With
/// `match.series` it stays for that many games, unless it forfeits one. For a
/// run to be reproducible, all its randomness must come from [`Turn::rng`].
///
/// ```
/// use tournoi::{Agent, Fault, Game, Turn};
///
/// struct FirstMove;
///
/// impl<G: Game> Agent<G> for FirstMove {
///     fn choose(&mut self, turn: Turn<G>) -> Result<G::Move, Fault> {
///         Ok(turn.legal[0])
///     }
/// }
/// ```
pub trait Agent<G: Game>: Send {
    /// Picks one of `turn.legal`. An illegal move or a panic forfeits the game.
    ///
    /// # Errors
    /// When the agent cannot play on.
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Move, Fault>;

    /// Tells the agent that a game begins, and whom it meets.
    fn begin(&mut self, _briefing: Briefing<'_>) {}

    /// Shows the agent its seat's view of the game's end, just before [`finish`](Self::finish).
    fn see_end(&mut self, _view: &G::View) {}

    /// Tells the agent what each seat was paid.
    fn finish(&mut self, _payoffs: &[f64]) {}

    /// The last call that a tournament makes to this agent: the time to save what it has learnt.
    ///
    /// # Errors
    /// Any fault ends the run.
    fn end_series(&mut self, _label: SeriesLabel) -> Result<(), Fault> {
        Ok(())
    }

    /// What the last [`choose`](Self::choose) took, if the agent keeps a clock of its own.
    fn last_move_time(&self) -> Option<MoveTime> {
        None
    }

    /// How likely each legal move is to be chosen, as weights, if that depends on the view alone
    /// and the agent can state it. `tournoi grade` is then exact instead of sampled.
    #[doc(alias = "strategy")]
    fn policy(&mut self, _turn: Turn<'_, G>) -> Option<Vec<f64>> {
        None
    }

    /// Why the last move was chosen, for `tournoi analyze --agent`. `None` before any move.
    fn explain(&self) -> Option<Reasoning<G::Move>> {
        None
    }
}

/// All that an agent is told when it must move. The true state is out of its reach.
#[non_exhaustive]
pub struct Turn<'a, G: Game> {
    /// The rules.
    pub game: &'a G,
    /// The agent's seat, from 0.
    pub seat: usize,
    /// What this seat knows.
    pub view: &'a G::View,
    /// The moves to choose from; never empty.
    pub legal: &'a [G::Move],
    /// This seat's own generator for this game.
    pub rng: &'a mut Rng,
    /// A long search should return [`Fault::Quit`] once this [is cancelled](Observer::is_cancelled).
    pub observer: &'a dyn Observer,
}

impl<'a, G: Game> Turn<'a, G> {
    /// A turn to give to an agent, in a test or from another agent.
    pub fn new(
        game: &'a G,
        seat: usize,
        view: &'a G::View,
        legal: &'a [G::Move],
        rng: &'a mut Rng,
    ) -> Self {
        Self { game, seat, view, legal, rng, observer: &Quiet }
    }

    /// The same turn, which this observer may cancel.
    #[must_use]
    #[doc(hidden)]
    pub fn observed_by(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }
}

/// The time of one move, by an agent's own clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveTime {
    /// The time of the move, without any start-up.
    pub thinking: Duration,
    /// If the agent's process had to start first, the time that this took.
    pub startup: Option<Duration>,
    /// What a move may take.
    pub move_limit: Option<Duration>,
    /// What all its moves of a game may take.
    pub game_limit: Option<Duration>,
}

/// What a search found out about the legal moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reasoning<M> {
    /// The playouts that were really run, or else the positions that were looked at.
    pub playouts: u64,
    /// How many moves ahead the search looked, if it goes by depth.
    pub depth: Option<u32>,
    /// The moves, the best first.
    pub candidates: Vec<Candidate<M>>,
    /// The moves that the search expects from here on: the principal variation.
    #[doc(alias = "principal variation")]
    pub line: Vec<M>,
}

impl<M> Reasoning<M> {
    /// Reasoning with no main line.
    pub fn new(playouts: u64, candidates: Vec<Candidate<M>>) -> Self {
        Self { playouts, depth: None, candidates, line: Vec::new() }
    }

    /// The same reasoning with its normalised values in the game's units.
    pub(crate) fn in_units(mut self, range: PayoffRange) -> Self {
        for candidate in self.candidates.iter_mut().filter(|_| !range.is_shares()) {
            candidate.value = range.in_units(candidate.value);
            candidate.turns = None;
        }
        self
    }

    pub(crate) fn map<N>(self, convert: impl Fn(M) -> N) -> Reasoning<N> {
        let candidate = |Candidate { mv, visits, value, proven, turns, is_upper_bound }| {
            Candidate { mv: convert(mv), visits, value, proven, turns, is_upper_bound }
        };
        Reasoning {
            playouts: self.playouts,
            depth: self.depth,
            candidates: self.candidates.into_iter().map(candidate).collect(),
            line: self.line.into_iter().map(&convert).collect(),
        }
    }
}

/// What a search found out about one move.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Candidate<M> {
    /// The move.
    #[serde(rename = "move")]
    pub mv: M,
    /// How often the move was looked at.
    pub visits: u64,
    /// The payoff that the mover can expect from the move.
    pub value: f64,
    /// Whether that payoff is certain.
    pub proven: bool,
    /// Within how many turns a proven win or loss comes, counted as an [`ExactValue`](crate::ExactValue) does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<u16>,
    /// Whether the search only showed that the move is worth no more than `value`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_upper_bound: bool,
}

impl<M> Candidate<M> {
    /// A move whose value is an estimate.
    pub fn new(mv: M, visits: u64, value: f64) -> Self {
        Self { mv, visits, value, proven: false, turns: None, is_upper_bound: false }
    }

    /// The result in words, if the distance of a win or a loss is proven.
    pub(crate) fn forced_result(&self) -> Option<String> {
        let result = if self.value > 0.5 { "win" } else { "loss" };
        Some(format!("a {result} within {}", count(self.turns?.into(), "turn")))
    }
}

impl<M> From<KnownWin<M>> for Candidate<M> {
    fn from(win: KnownWin<M>) -> Self {
        Self { proven: true, turns: Some(win.turns), ..Self::new(win.mv, 0, 1.0) }
    }
}

/// Why an agent gave no move.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The agent loses this game, for the reason on the first line. Further lines are details,
    /// which are shown but not stored.
    #[error("{0}")]
    Forfeit(String),
    /// The run cannot go on, through no fault of a player.
    #[error("{0}")]
    Abort(String),
    /// A person has left. The run ends without an error, and this game does not count.
    #[error("the player quit")]
    Quit,
    /// The run cannot go on, because the game broke its contract in this way.
    #[error("{0}")]
    BrokenGame(String),
    /// A person takes back a move. Only `tournoi play` allows it; anywhere else it forfeits.
    #[error("asked to take a move back")]
    Undo,
}

impl Fault {
    pub(crate) fn abort(error: Error) -> Self {
        Self::Abort(error.to_string())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let kind = match fault {
            Fault::Forfeit(_) | Fault::Abort(_) | Fault::Undo => ErrorKind::Agent,
            Fault::BrokenGame(_) => ErrorKind::Game,
            Fault::Quit => ErrorKind::Cancelled,
        };
        Self::new(kind, fault)
    }
}

/// Makes a fresh agent for each seat of each game. Clones share what the agents share.
pub struct Factory<G: Game>(Arc<dyn Fn() -> Box<dyn Agent<G>> + Send + Sync>);

impl<G: Game> Factory<G> {
    #[doc(hidden)]
    pub fn new(make: impl Fn() -> Box<dyn Agent<G>> + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }

    /// An agent that has not moved yet.
    pub fn make(&self) -> Box<dyn Agent<G>> {
        self.0()
    }
}

impl<G: Game> Clone for Factory<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: Game> std::fmt::Debug for Factory<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Factory")
    }
}
