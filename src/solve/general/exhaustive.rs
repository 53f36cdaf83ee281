//! Solves a small game of perfect information by backward induction: it tries every move in every
//! position, and stores each result.
//!
//! Each seat maximizes its own payoff. That is minimax for two players, and max^n (Luckhardt and
//! Irani, 1986) for more.

use rustc_hash::FxHashMap;

use super::large_game::too_large;
use super::positions;
use crate::core::erased::{AnyGame, AnyMove, AnyState, AnyView};
use crate::core::game::Game;
use crate::core::outcome::normalised_payoffs;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::{PerSeat, checked_moves};
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::core::value::ExactValue;
use crate::solve::alpha_beta;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Quiet, Task};
use crate::util::text::thousands;

const MAX_POSITIONS: usize = 1_000_000;
/// The limit when the user did not ask for a solution. It is small, so that nobody notices the
/// delay.
pub(crate) const QUICK_POSITIONS: usize = 50_000;
const MAX_DEPTH: usize = 1000;
/// A game with a random start is solved from this many starts, and from others on demand.
const STARTS: usize = 100;

/// How a game ends when each seat maximizes its own payoff.
#[derive(Clone)]
struct SolvedOutcome {
    /// The normalised payoffs.
    payoffs: PerSeat<f64>,
    /// The number of turns until the end, including the current turn.
    turns: u16,
}

impl SolvedOutcome {
    /// A key that is larger for the endings that `seat` prefers. A seat wants a good ending soon,
    /// and a bad ending late.
    fn preference(&self, seat: usize) -> (f64, i32) {
        let lead = self.payoffs[seat] - 1.0 / self.payoffs.len() as f64;
        let turns_sign = i32::from(lead < 0.0) - i32::from(lead > 0.0);
        (self.payoffs[seat], turns_sign * i32::from(self.turns))
    }
}

pub(crate) struct Exhaustive {
    game: AnyGame,
    known: FxHashMap<u64, SolvedOutcome>,
    /// Whether the game has two players, who can only win, draw or lose. Only then do moves have
    /// exact values.
    pub has_values: bool,
}

impl Exhaustive {
    pub fn solve(game: &AnyGame, observer: &dyn Observer) -> Result<Self, Error> {
        Self::solve_within(game, MAX_POSITIONS, observer)
    }

    pub fn if_quick(game: &AnyGame) -> Option<Self> {
        Self::solve_within(game, QUICK_POSITIONS, &Quiet).ok()
    }

    pub fn boxed(self) -> Box<dyn Solution<AnyGame>> {
        Box::new(self)
    }

    fn solve_within(game: &AnyGame, limit: usize, observer: &dyn Observer) -> Result<Self, Error> {
        if !game.perfect_information() {
            let why = "this game has secrets or chance, and no exact solver; `cfr` comes close to its equilibrium";
            return Err(Error::new(ErrorKind::Unsupported, why));
        }
        let nothing = FxHashMap::default();
        let mut search = BackwardInduction::new(game, &nothing, limit, observer);
        let mut chance = Rng::new(0);
        for _ in 0..STARTS {
            search.ending(&game.start(&mut chance), 0)?;
        }
        Ok(Self {
            game: game.clone(),
            has_values: alpha_beta::supports(game) && search.is_win_draw_loss,
            known: search.found,
        })
    }

    /// The index of the best move. Among equally good ones it is the first, as in the search, since
    /// another could change what the other seats get.
    pub fn best_move(&self, view: &AnyView, legal: &[AnyMove]) -> Result<usize, Error> {
        let preference = |&mv| self.after(view, mv).map(|(seat, ending)| ending.preference(seat));
        let preferences: Vec<_> = legal.iter().map(preference).collect::<Result<_, _>>()?;
        let better =
            |best: usize, mv: usize| if preferences[mv] > preferences[best] { mv } else { best };
        Ok((1..legal.len()).fold(0, better))
    }

    /// What each seat is paid with best play after `mv`, in the game's units.
    pub fn payoffs_after(&self, view: &AnyView, mv: AnyMove) -> Result<Vec<f64>, Error> {
        let range = PayoffRange::of(&self.game);
        Ok(self.after(view, mv)?.1.payoffs.iter().map(|&payoff| range.in_units(payoff)).collect())
    }

    /// The mover at `view`, and how the game ends after `mv`.
    fn after(&self, view: &AnyView, mv: AnyMove) -> Result<(usize, SolvedOutcome), Error> {
        let state = self.game.sample(view, &mut Rng::new(0));
        let seat = self.game.mover(&state).unwrap_or(0);
        Ok((
            seat,
            BackwardInduction::new(&self.game, &self.known, MAX_POSITIONS, &Quiet)
                .after(&state, seat, mv, 0)?,
        ))
    }
}

impl Solution<AnyGame> for Exhaustive {
    fn value(&self, view: &AnyView, mv: AnyMove) -> Result<Option<ExactValue>, Error> {
        let (seat, SolvedOutcome { payoffs, turns }) = self.after(view, mv)?;
        Ok(match payoffs[seat] {
            _ if !self.has_values => None,
            1.0 => Some(ExactValue::Win(turns)),
            0.0 => Some(ExactValue::Loss(turns)),
            _ => Some(ExactValue::Draw),
        })
    }

    fn expected_payoff(&self, view: &AnyView, mv: AnyMove) -> Option<f64> {
        if self.has_values {
            return None;
        }
        let (seat, outcome) = self.after(view, mv).ok()?;
        Some(PayoffRange::of(&self.game).in_units(outcome.payoffs[seat]))
    }

    fn policy(&self, view: &AnyView, legal: &[AnyMove]) -> Option<Vec<f64>> {
        if self.has_values {
            return None;
        }
        let best = self.best_move(view, legal).ok()?;
        Some((0..legal.len()).map(|mv| f64::from(mv == best)).collect())
    }
}

struct BackwardInduction<'a> {
    game: &'a AnyGame,
    known: &'a FxHashMap<u64, SolvedOutcome>,
    found: FxHashMap<u64, SolvedOutcome>,
    limit: usize,
    task: Task<'a>,
    is_win_draw_loss: bool,
}

impl<'a> BackwardInduction<'a> {
    fn new(
        game: &'a AnyGame,
        known: &'a FxHashMap<u64, SolvedOutcome>,
        limit: usize,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            game,
            known,
            found: FxHashMap::default(),
            limit,
            task: Task::begin(observer, "solving", None),
            is_win_draw_loss: true,
        }
    }

    fn ending(&mut self, state: &AnyState, depth: usize) -> Result<SolvedOutcome, Error> {
        let Some(seat) = self.game.mover(state) else {
            let payoffs = normalised_payoffs(self.game, state)?;
            self.is_win_draw_loss &= [0.0, 0.5, 1.0].contains(&payoffs[0]);
            return Ok(SolvedOutcome { payoffs, turns: 0 });
        };
        let mut buffer = Vec::new();
        let legal = checked_moves(self.game, state, seat, &mut buffer)?;
        // Unlike `position_key`, the view has the counters that may end the game.
        let key = positions::key(seat, &self.game.view(state, seat), legal);
        if let Some(known) = self.known.get(&key).or_else(|| self.found.get(&key)) {
            return Ok(known.clone());
        }
        self.check_size(depth)?;
        let mut best = self.after(state, seat, legal[0], depth)?;
        for &mv in &legal[1..] {
            let ending = self.after(state, seat, mv, depth)?;
            if ending.preference(seat) > best.preference(seat) {
                best = ending;
            }
        }
        self.found.insert(key, best.clone());
        Ok(best)
    }

    fn after(
        &mut self,
        state: &AnyState,
        seat: usize,
        mv: AnyMove,
        depth: usize,
    ) -> Result<SolvedOutcome, Error> {
        let mut next = state.clone();
        self.game.play(&mut next, mv, &mut Rng::new(0));
        let mut ending = self.ending(&next, depth + 1)?;
        ending.turns += u16::from(self.game.mover(&next) != Some(seat));
        Ok(ending)
    }

    fn check_size(&self, depth: usize) -> Result<(), Error> {
        if self.found.len() >= self.limit {
            return Err(too_large(
                self.game,
                &format!("has more than {} positions", thousands(self.limit as u64)),
            ));
        }
        if depth > MAX_DEPTH {
            return Err(too_large(
                self.game,
                &format!("can last more than {} moves", thousands(MAX_DEPTH as u64)),
            ));
        }
        self.task.advance(1)
    }
}
