//! Lists the positions of a game that has chance but hides nothing, with the ways between them.
//! Unlike a tree, the list has each position once, and may have cycles.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};
use siphasher::sip::SipHasher13;

use super::info_set_key::{chain, view_key};
use super::tree_builder::MAX_OUTCOMES;
use crate::core::erased::{AnyGame, AnyMove, AnyState, AnyView};
use crate::core::game::{Game, list_moves};
use crate::core::outcome::normalised_payoffs;
use crate::core::referee::checked_moves;
use crate::core::rng::Rng;
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};

pub const MAX_POSITIONS: usize = 2_000_000;
const MAX_TRANSITIONS: usize = 25_000_000;
/// Random play shows in one or more batches of this many moves whether a game is too large.
const SURVEY_MOVES: usize = 50_000;
const SURVEYS: usize = 10;
/// The mover of a finished game.
const NOBODY: u8 = u8::MAX;

/// Positions are numbered as they are found, and so are the moves of all of them together.
pub(crate) struct Positions {
    pub(super) game: AnyGame,
    numbers: FxHashMap<u64, u32>,
    buffer: Vec<AnyMove>,
    movers: Vec<u8>,
    /// Where each position's moves begin, and each move's transitions.
    first_moves: Vec<u32>,
    first_transitions: Vec<u32>,
    targets: Vec<u32>,
    probabilities: Vec<f64>,
    pub(super) starts: Vec<(usize, f64)>,
    /// Each seat's normalised payoff at each ending. Endings that pay alike are one position.
    pub(super) endings: Vec<(usize, Vec<f64>)>,
}

/// The seat and its moves are part of the key, since the JSON of a view may leave out whose turn it
/// is, or which kind of turn.
pub(super) fn key(seat: usize, view: &AnyView, legal: &[AnyMove]) -> u64 {
    chain(view_key(seat, view), FxBuildHasher.hash_one(legal))
}

impl Positions {
    /// Whether this is the way to solve a game, if it is small enough.
    pub fn suit(game: &AnyGame) -> bool {
        game.hides_nothing() && !game.perfect_information() && game.solver().is_none()
    }

    /// A quick guess, for menus.
    pub fn seem_few(game: &AnyGame) -> bool {
        Self::suit(game) && surveys(game).next().is_some_and(|survey| survey.recurs)
    }

    /// Returns `None` if there are more than `limit` positions, or if chance cannot be listed.
    /// `visit` is shown each position in which a seat is to move.
    pub(super) fn list(
        game: &AnyGame,
        limit: usize,
        observer: &dyn Observer,
        mut visit: impl FnMut(usize, &AnyState, &[AnyMove]),
    ) -> Result<Option<Self>, Error> {
        if !Self::suit(game) {
            return Ok(None);
        }
        let task = Task::begin(observer, "listing the positions", None);
        let mut positions = Self {
            game: game.clone(),
            numbers: FxHashMap::default(),
            buffer: Vec::new(),
            movers: Vec::new(),
            first_moves: vec![0],
            first_transitions: vec![0],
            targets: Vec::new(),
            probabilities: Vec::new(),
            starts: Vec::new(),
            endings: Vec::new(),
        };
        let mut waiting = VecDeque::new();
        let starts = positions.follow(&mut waiting, |chance| game.start(chance))?;
        let Some(starts) = starts else { return Ok(None) };
        positions.starts = starts;
        let mut legal = Vec::new();
        let mut is_surveyed = false;
        while let Some(state) = waiting.pop_front() {
            legal.clear();
            if let Some(seat) = game.mover(&state) {
                checked_moves(game, &state, seat, &mut legal)?;
                visit(seat, &state, &legal);
            }
            for &mv in &legal {
                let play = |chance: &mut Rng| {
                    let mut next = state.clone();
                    game.play(&mut next, mv, chance);
                    next
                };
                let Some(outcomes) = positions.follow(&mut waiting, play)? else { return Ok(None) };
                positions.targets.extend(outcomes.iter().map(|&(target, _)| target as u32));
                positions.probabilities.extend(outcomes.iter().map(|&(_, chance)| chance));
                positions.first_transitions.push(positions.targets.len() as u32);
            }
            positions.first_moves.push(positions.first_transitions.len() as u32 - 1);
            let is_large =
                positions.len() > SURVEY_MOVES && !std::mem::replace(&mut is_surveyed, true);
            if positions.len() > limit
                || positions.targets.len() > MAX_TRANSITIONS
                || (is_large && seem_too_many(game))
            {
                return Ok(None);
            }
            task.advance(1)?;
        }
        Ok(Some(positions))
    }

    /// The positions that `step` can lead to, with their probabilities.
    fn follow(
        &mut self,
        waiting: &mut VecDeque<AnyState>,
        step: impl FnMut(&mut Rng) -> AnyState,
    ) -> Result<Option<Vec<(usize, f64)>>, Error> {
        let Some(outcomes) = Rng::outcomes(MAX_OUTCOMES, step) else { return Ok(None) };
        let mut found = Vec::with_capacity(outcomes.len());
        for (probability, state) in outcomes {
            found.push((self.number_of(state, waiting)?, probability));
        }
        found.sort_by_key(|&(position, _)| position);
        found.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        Ok(Some(found))
    }

    fn number_of(
        &mut self,
        state: AnyState,
        waiting: &mut VecDeque<AnyState>,
    ) -> Result<usize, Error> {
        let mover = self.game.mover(&state);
        let (key, payoffs) = if let Some(seat) = mover {
            let legal = list_moves(&self.game, &state, &mut self.buffer);
            (key(seat, &self.game.view(&state, seat), legal), None)
        } else {
            let payoffs = normalised_payoffs(&self.game, &state)?;
            let bytes: Vec<_> = payoffs.iter().flat_map(|payoff| payoff.to_le_bytes()).collect();
            (SipHasher13::new_with_keys(NOBODY.into(), 0).hash(&bytes), Some(payoffs))
        };
        let new = self.len();
        let number = *self.numbers.entry(key).or_insert(new as u32) as usize;
        if number == new {
            self.movers.push(mover.map_or(NOBODY, |seat| seat as u8));
            self.endings.extend(payoffs.map(|payoffs| (number, payoffs.to_vec())));
            waiting.push_back(state);
        }
        Ok(number)
    }

    pub(super) fn len(&self) -> usize {
        self.movers.len()
    }

    pub(super) fn find(&self, seat: usize, view: &AnyView, legal: &[AnyMove]) -> Option<usize> {
        self.numbers.get(&key(seat, view, legal)).map(|&number| number as usize)
    }

    pub(super) fn mover(&self, position: usize) -> Option<usize> {
        Some(self.movers[position]).filter(|&seat| seat != NOBODY).map(usize::from)
    }

    #[inline]
    pub(super) fn moves(&self, position: usize) -> Range<usize> {
        self.first_moves[position] as usize..self.first_moves[position + 1] as usize
    }

    /// Where a move leads, and how likely each is.
    #[inline]
    pub(super) fn transitions(&self, mv: usize) -> (&[u32], &[f64]) {
        let range = self.first_transitions[mv] as usize..self.first_transitions[mv + 1] as usize;
        (&self.targets[range.clone()], &self.probabilities[range])
    }

    /// Where any move of a position may lead.
    pub(super) fn successors(&self, position: usize) -> &[u32] {
        let Range { start, end } = self.moves(position);
        &self.targets[self.first_transitions[start] as usize..self.first_transitions[end] as usize]
    }
}

struct Survey {
    /// Whether most moves met a position that was met at another time too.
    recurs: bool,
    /// The least number of positions that the game is likely to have (Chao's estimator, 1984).
    positions: f64,
}

fn seem_too_many(game: &AnyGame) -> bool {
    let mut open = surveys(game).take(SURVEYS).take_while(|survey| !survey.recurs);
    open.any(|survey| survey.positions > MAX_POSITIONS as f64)
}

/// What ever more random play shows.
fn surveys(game: &AnyGame) -> impl Iterator<Item = Survey> {
    let (mut rng, mut buffer) = (Rng::new(0), Vec::new());
    let mut visits: FxHashMap<u64, u32> = FxHashMap::default();
    let mut state = game.start(&mut rng);
    (1..).map(move |batches| {
        for _ in 0..SURVEY_MOVES {
            let Some(seat) = game.mover(&state) else {
                state = game.start(&mut rng);
                continue;
            };
            *visits.entry(key(seat, &game.view(&state, seat), &[])).or_default() += 1;
            let mv = game.random_move(&state, &mut buffer, &mut rng);
            game.play(&mut state, mv, &mut rng);
        }
        let [once, twice] =
            [1, 2].map(|times| visits.values().filter(|&&own| own == times).count() as f64);
        Survey {
            recurs: once < (batches * SURVEY_MOVES / 2) as f64,
            positions: visits.len() as f64 + once * once / (2.0 * twice + 2.0),
        }
    })
}
