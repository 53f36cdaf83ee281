//! Solves a small game of perfect information, by trying every move in every position.

use rustc_hash::FxHashMap;
use siphasher::sip::SipHasher13;

use super::walk::too_large;
use crate::core::erased::{AnyGame, AnyMove, AnyState, AnyView};
use crate::core::game::Game;
use crate::core::referee::{Outcome, PerSeat, checked_moves};
use crate::core::rng::Rng;
use crate::core::solution::Solution;
use crate::core::value::ExactValue;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Quiet, Task};
use crate::util::text::thousands;

const MAX_POSITIONS: usize = 1_000_000;
/// Where the solution was not asked for, it is sought only as far as nobody would notice.
const QUICK_POSITIONS: usize = 50_000;
const MAX_DEPTH: usize = 1000;
/// A game that is set up by chance is solved from this many starts, and from others on demand.
const STARTS: usize = 100;

/// How a game ends when each seat seeks its own best.
#[derive(Clone)]
struct Ending {
    payoffs: PerSeat<f64>,
    /// The current turn included.
    turns: u16,
}

impl Ending {
    /// More is better for `seat`, which hurries to a good end and delays a bad one.
    fn merit(&self, seat: usize) -> (f64, i32) {
        let lead = self.payoffs[seat] - 1.0 / self.payoffs.len() as f64;
        let hurry = i32::from(lead < 0.0) - i32::from(lead > 0.0);
        (self.payoffs[seat], hurry * i32::from(self.turns))
    }
}

pub(crate) struct Exhaustive {
    game: AnyGame,
    known: FxHashMap<u64, Ending>,
    /// Whether two players can only win, draw or lose. Only then do moves have exact values.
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
        let mut search = Search::new(game, &nothing, limit, observer);
        let mut chance = Rng::new(0);
        for _ in 0..STARTS {
            search.ending(&game.start(&mut chance), 0)?;
        }
        Ok(Self {
            game: game.clone(),
            has_values: game.players() == 2 && search.is_plain,
            known: search.found,
        })
    }

    /// The mover at `view`, and how the game ends after `mv`.
    fn after(&self, view: &AnyView, mv: AnyMove) -> Result<(usize, Ending), Error> {
        let state = self.game.sample(view, &mut Rng::new(0));
        let seat = self.game.mover(&state).unwrap_or(0);
        Ok((
            seat,
            Search::new(&self.game, &self.known, MAX_POSITIONS, &Quiet)
                .after(&state, seat, mv, 0)?,
        ))
    }
}

impl Solution<AnyGame> for Exhaustive {
    fn value(&self, view: &AnyView, mv: AnyMove) -> Result<Option<ExactValue>, Error> {
        let (seat, Ending { payoffs, turns }) = self.after(view, mv)?;
        Ok(match payoffs[seat] {
            _ if !self.has_values => None,
            1.0 => Some(ExactValue::Win(turns)),
            0.0 => Some(ExactValue::Loss(turns)),
            _ => Some(ExactValue::Draw),
        })
    }

    /// Of equal moves it takes the first, as the search did: another could change who else wins.
    fn policy(&self, view: &AnyView, legal: &[AnyMove]) -> Option<Vec<f64>> {
        if self.has_values {
            return None;
        }
        let merit = |&mv| self.after(view, mv).ok().map(|(seat, ending)| ending.merit(seat));
        let merits: Vec<_> = legal.iter().map(merit).collect::<Option<_>>()?;
        let best =
            (1..merits.len()).fold(0, |best, mv| if merits[mv] > merits[best] { mv } else { best });
        Some((0..legal.len()).map(|mv| f64::from(mv == best)).collect())
    }
}

struct Search<'a> {
    game: &'a AnyGame,
    known: &'a FxHashMap<u64, Ending>,
    found: FxHashMap<u64, Ending>,
    limit: usize,
    task: Task<'a>,
    is_plain: bool,
}

impl<'a> Search<'a> {
    fn new(
        game: &'a AnyGame,
        known: &'a FxHashMap<u64, Ending>,
        limit: usize,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            game,
            known,
            found: FxHashMap::default(),
            limit,
            task: Task::begin(observer, "solving", None),
            is_plain: true,
        }
    }

    fn ending(&mut self, state: &AnyState, depth: usize) -> Result<Ending, Error> {
        let Some(seat) = self.game.mover(state) else {
            let payoffs = Outcome::of(self.game, state)?.payoffs;
            self.is_plain &= [0.0, 0.5, 1.0].contains(&payoffs[0]);
            return Ok(Ending { payoffs, turns: 0 });
        };
        // Unlike `position_key`, the view has the counters that may end the game.
        let view = self.game.view(state, seat);
        let text = serde_json::to_vec(&view).unwrap_or_else(|_| format!("{view:?}").into());
        let key = SipHasher13::new_with_keys(seat as u64, 0).hash(&text);
        if let Some(known) = self.known.get(&key).or_else(|| self.found.get(&key)) {
            return Ok(known.clone());
        }
        self.check_size(depth)?;
        let mut buffer = Vec::new();
        let legal = checked_moves(self.game, state, seat, &mut buffer)?;
        let mut best = self.after(state, seat, legal[0], depth)?;
        for &mv in &legal[1..] {
            let ending = self.after(state, seat, mv, depth)?;
            if ending.merit(seat) > best.merit(seat) {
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
    ) -> Result<Ending, Error> {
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
