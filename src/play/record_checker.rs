//! Checks written moves and results against the rules, quickly enough for every game of a run.

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::record::{Forfeit, Record};
use crate::core::erased::AnyGame;
use crate::core::game::{Game, find_move, is_among, list_moves};
use crate::core::outcome::Outcome;
use crate::core::rng::Rng;
use crate::util::text::excerpt;

const MAX_KNOWN_MOVES: usize = 1 << 16;

/// A checker for one game, whatever the game's type.
pub(crate) trait RecordChecker: Send {
    /// Checks that the record's moves are legal and lead to its result. `start` is the game from
    /// the opening's position, if there is one.
    fn check(&mut self, record: &Record, start: Option<&AnyGame>) -> Result<()>;

    /// Whether the moves are legal with this seed of chance, and leave the game running.
    fn is_opening(&mut self, moves: &[String], chance_seed: u64) -> bool;
}

pub(crate) struct TypedChecker<G: Game> {
    game: G,
    reader: MoveReader<G>,
}

struct MoveReader<G: Game> {
    /// The moves that have been read, since writing every legal move out to compare it is slow.
    known: FxHashMap<Box<str>, G::Move>,
    legal: Vec<G::Move>,
}

impl<G: Game> TypedChecker<G> {
    pub fn new(game: G) -> Self {
        Self { game, reader: MoveReader { known: FxHashMap::default(), legal: Vec::new() } }
    }
}

impl<G: Game> RecordChecker for TypedChecker<G> {
    fn check(&mut self, record: &Record, start: Option<&AnyGame>) -> Result<()> {
        let game = start.and_then(AnyGame::downcast).unwrap_or(&self.game);
        let state = self.reader.follow(game, record.moves.iter(), record.fixture.chance_seed)?;
        check_result(game, &state, record)
    }

    fn is_opening(&mut self, moves: &[String], chance_seed: u64) -> bool {
        let state = self.reader.follow(&self.game, moves.iter().map(String::as_str), chance_seed);
        state.is_ok_and(|state| self.game.mover(&state).is_some())
    }
}

impl<G: Game> MoveReader<G> {
    /// The state after the moves.
    fn follow<'a>(
        &mut self,
        game: &G,
        moves: impl Iterator<Item = &'a str>,
        chance_seed: u64,
    ) -> Result<G::State> {
        let mut chance = Rng::new(chance_seed);
        let mut state = game.start(&mut chance);
        for (text, number) in moves.zip(1_u64..) {
            let mv = self.read(game, &state, text);
            let mv =
                mv.with_context(|| format!("move {number}, `{}`, is not legal", excerpt(text)))?;
            game.play(&mut state, mv, &mut chance);
        }
        Ok(state)
    }

    fn read(&mut self, game: &G, state: &G::State, text: &str) -> Option<G::Move> {
        game.mover(state)?;
        let legal = list_moves(game, state, &mut self.legal);
        if let Some(&mv) = self.known.get(text).filter(|&&mv| is_among(mv, legal)) {
            return Some(mv);
        }
        let mv = find_move(legal, text)?;
        if self.known.len() < MAX_KNOWN_MOVES {
            self.known.insert(mv.to_string().into(), mv);
        }
        Some(mv)
    }
}

/// Checks that a record's result is the one that the rules give in the `state` after its moves.
pub(super) fn check_result<G: Game>(game: &G, state: &G::State, record: &Record) -> Result<()> {
    let (outcome, ending) = match &record.forfeit {
        Some(forfeit) if record.is_walkover() => {
            let is_paid_right = record.outcome == record.fixture.outcome_of_forfeit(forfeit.seat);
            ensure!(is_paid_right && record.moves.len() == 0, "it is not a walkover");
            return Ok(());
        }
        Some(forfeit) => {
            ensure!(
                game.mover(state) == Some(forfeit.seat),
                "the seat that forfeited was not to move"
            );
            (record.fixture.outcome_of_forfeit(forfeit.seat), Forfeit::ENDING)
        }
        None => {
            ensure!(game.mover(state).is_none(), "it is not over after its last move");
            (Outcome::of(game, state)?, game.ending(state))
        }
    };
    let stored = &record.outcome;
    ensure!(outcome.payoffs == stored.payoffs, "its payoffs should be {:?}", outcome.payoffs);
    // The game may have come to name its winners only after the run was stored.
    ensure!(stored.winner.is_none() || stored.winner == outcome.winner, "it has another winner");
    ensure!(ending == record.ending, "its ending should be `{ending}`");
    let length = game.length(state).unwrap_or(record.moves.len() as u64);
    ensure!(length == record.length, "its length should be {length}");
    Ok(())
}
