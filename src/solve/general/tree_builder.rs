//! Builds the game tree, by a depth-first search through every move and every chance outcome.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::game_tree::{GameTree, InfoSetLabel, MAX_DEPTH, MAX_NODES};
use super::info_set_key::{HistoryHash, view_key};
use crate::core::erased::{AnyGame, AnyState};
use crate::core::game::Game;
use crate::core::outcome::normalised_payoffs;
use crate::core::referee::{PerSeat, checked_moves};
use crate::core::rng::Rng;
use crate::solve::examine::Observation;
use crate::solve::sequence_form::SequenceForm;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Task};

/// The most chance outcomes that one step may have. They are all held in memory at once.
pub const MAX_OUTCOMES: usize = 50_000;

pub fn build_tree(game: &AnyGame, observer: &dyn Observer) -> Result<Option<GameTree>, Error> {
    let players = game.players();
    let mut builder = TreeBuilder {
        game,
        task: Task::begin(observer, "listing the game", None),
        tree: GameTree {
            seats: (0..players).map(|_| SequenceForm::default()).collect(),
            labels: (0..players).map(|_| Vec::new()).collect(),
            last_sequences: Vec::new(),
            payoffs: Vec::new(),
            places: FxHashMap::default(),
        },
        observations: FxHashMap::default(),
        endings: FxHashMap::default(),
        nodes: 0,
    };
    let path = Path {
        probability: 1.0,
        depth: 0,
        histories: PerSeat::from_elem(HistoryHash::default(), players),
        sequences: PerSeat::from_elem(0, players),
    };
    match builder.follow(&path, |chance| game.start(chance)) {
        Ok(()) => Ok(Some(builder.tree)),
        Err(BuildError::TooLarge) => Ok(None),
        Err(BuildError::Failed(error)) => Err(error),
    }
}

/// The facts about the path from the root to a node.
#[derive(Clone)]
struct Path {
    probability: f64,
    depth: usize,
    histories: PerSeat<HistoryHash>,
    sequences: PerSeat<usize>,
}

enum BuildError {
    TooLarge,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

struct TreeBuilder<'a> {
    game: &'a AnyGame,
    task: Task<'a>,
    tree: GameTree,
    observations: FxHashMap<u64, Arc<Observation<AnyGame>>>,
    /// Terminal states that no seat can tell apart are merged.
    endings: FxHashMap<PerSeat<usize>, usize>,
    nodes: usize,
}

impl TreeBuilder<'_> {
    /// Visits every state that `step` can lead to.
    fn follow(
        &mut self,
        path: &Path,
        step: impl FnMut(&mut Rng) -> AnyState,
    ) -> Result<(), BuildError> {
        let outcomes = Rng::outcomes(MAX_OUTCOMES, step).ok_or(BuildError::TooLarge)?;
        self.nodes += outcomes.len();
        if self.nodes > MAX_NODES || path.depth > MAX_DEPTH {
            return Err(BuildError::TooLarge);
        }
        for (probability, state) in outcomes {
            self.visit(
                &state,
                Path {
                    probability: path.probability * probability,
                    depth: path.depth + 1,
                    ..path.clone()
                },
            )?;
        }
        Ok(())
    }

    fn visit(&mut self, state: &AnyState, mut path: Path) -> Result<(), BuildError> {
        let game = self.game;
        let Some(seat) = game.mover(state) else {
            self.add_ending(&normalised_payoffs(game, state)?, path);
            return Ok(());
        };
        let mut legal = Vec::new();
        checked_moves(game, state, seat, &mut legal)?;
        let info_set = self.find_info_set(
            Observation { seat, view: game.view(state, seat), legal: legal.clone() },
            &path,
        )?;
        let key = self.tree.labels[seat][info_set].key;
        let first = self.tree.seats[seat].info_sets[info_set].sequences.start;
        for (place, mv) in legal.into_iter().enumerate() {
            path.histories[seat] = HistoryHash::after(key, place);
            path.sequences[seat] = first + place;
            self.follow(&path, |chance| {
                let mut next = state.clone();
                game.play(&mut next, mv, chance);
                next
            })?;
        }
        Ok(())
    }

    fn find_info_set(
        &mut self,
        observation: Observation<AnyGame>,
        path: &Path,
    ) -> Result<usize, Error> {
        let seat = observation.seat;
        let view_key = view_key(seat, &observation.view);
        let shared =
            self.observations.entry(view_key).or_insert_with(|| Arc::new(observation.clone()));
        if shared.legal != observation.legal {
            let message = format!(
                "the legal moves depend on more than the JSON of the view {:?}",
                observation.view
            );
            return Err(Error::new(ErrorKind::Game, message));
        }
        let key = path.histories[seat].info_set(view_key);
        if let Some(&known) = self.tree.places.get(&key) {
            return Ok(known);
        }
        self.task.advance(1)?;
        let place = self.tree.seats[seat].add(path.sequences[seat], observation.legal.len());
        self.tree.labels[seat].push(InfoSetLabel { key, view_key, observation: shared.clone() });
        self.tree.places.insert(key, place);
        Ok(place)
    }

    fn add_ending(&mut self, payoffs: &[f64], path: Path) {
        let tree = &mut self.tree;
        let start = *self.endings.entry(path.sequences).or_insert_with_key(|sequences| {
            tree.last_sequences.extend(sequences);
            tree.payoffs.resize(tree.last_sequences.len(), 0.0);
            tree.payoffs.len() - payoffs.len()
        });
        for (sum, payoff) in tree.payoffs[start..].iter_mut().zip(payoffs) {
            *sum += path.probability * payoff;
        }
    }
}
