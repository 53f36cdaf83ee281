//! Walks a game's whole tree, to make its listing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::listing::{Label, Listing, MAX_DEPTH, MAX_NODES};
use super::recall::{Memory, view_key};
use crate::core::erased::{AnyGame, AnyState};
use crate::core::game::Game;
use crate::core::referee::{Outcome, PerSeat, checked_moves};
use crate::core::rng::Rng;
use crate::solve::choices::Choices;
use crate::solve::examine::Question;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Task};

/// Of one step's chance. They are all held at once.
const MAX_OUTCOMES: usize = 50_000;

pub fn list(game: &AnyGame, observer: &dyn Observer) -> Result<Option<Listing>, Error> {
    let players = game.players();
    let mut lister = Lister {
        game,
        task: Task::begin(observer, "listing the game", None),
        listing: Listing {
            seats: (0..players).map(|_| Choices::default()).collect(),
            labels: (0..players).map(|_| Vec::new()).collect(),
            last_sequences: Vec::new(),
            payoffs: Vec::new(),
        },
        situations: FxHashMap::default(),
        questions: FxHashMap::default(),
        endings: FxHashMap::default(),
        nodes: 0,
    };
    let path = Path {
        probability: 1.0,
        depth: 0,
        memories: PerSeat::from_elem(Memory::default(), players),
        sequences: PerSeat::from_elem(0, players),
    };
    match lister.follow(&path, |chance| game.start(chance)) {
        Ok(()) => Ok(Some(lister.listing)),
        Err(Halt::TooLarge) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// The way to a node.
#[derive(Clone)]
struct Path {
    probability: f64,
    depth: usize,
    memories: PerSeat<Memory>,
    sequences: PerSeat<usize>,
}

enum Halt {
    TooLarge,
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

struct Lister<'a> {
    game: &'a AnyGame,
    task: Task<'a>,
    listing: Listing,
    /// The places of those found so far, by key.
    situations: FxHashMap<u64, usize>,
    questions: FxHashMap<u64, Arc<Question<AnyGame>>>,
    /// Endings that no seat can tell apart are merged.
    endings: FxHashMap<PerSeat<usize>, usize>,
    nodes: usize,
}

impl Lister<'_> {
    /// Visits every state that `step` can lead to.
    fn follow(&mut self, path: &Path, step: impl FnMut(&mut Rng) -> AnyState) -> Result<(), Halt> {
        let outcomes = Rng::outcomes(MAX_OUTCOMES, step).ok_or(Halt::TooLarge)?;
        self.nodes += outcomes.len();
        if self.nodes > MAX_NODES || path.depth > MAX_DEPTH {
            return Err(Halt::TooLarge);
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

    fn visit(&mut self, state: &AnyState, mut path: Path) -> Result<(), Halt> {
        let game = self.game;
        let Some(seat) = game.mover(state) else {
            self.add_ending(&Outcome::of(game, state)?.payoffs, path);
            return Ok(());
        };
        let mut legal = Vec::new();
        checked_moves(game, state, seat, &mut legal)?;
        let situation = self.find_situation(
            Question { seat, view: game.view(state, seat), legal: legal.clone() },
            &path,
        )?;
        let key = self.listing.labels[seat][situation].key;
        let first = self.listing.seats[seat].situations[situation].sequences.start;
        for (place, mv) in legal.into_iter().enumerate() {
            path.memories[seat] = Memory::after(key, place);
            path.sequences[seat] = first + place;
            self.follow(&path, |chance| {
                let mut next = state.clone();
                game.play(&mut next, mv, chance);
                next
            })?;
        }
        Ok(())
    }

    fn find_situation(&mut self, question: Question<AnyGame>, path: &Path) -> Result<usize, Error> {
        let seat = question.seat;
        let view_key = view_key(seat, &question.view);
        let shared = self.questions.entry(view_key).or_insert_with(|| Arc::new(question.clone()));
        if shared.legal != question.legal {
            let message = format!(
                "the legal moves depend on more than the JSON of the view {:?}",
                question.view
            );
            return Err(Error::new(ErrorKind::Game, message));
        }
        let key = path.memories[seat].situation(view_key);
        if let Some(&known) = self.situations.get(&key) {
            return Ok(known);
        }
        self.task.advance(1)?;
        let place = self.listing.seats[seat].add(path.sequences[seat], question.legal.len());
        self.listing.labels[seat].push(Label { key, view_key, question: shared.clone() });
        self.situations.insert(key, place);
        Ok(place)
    }

    fn add_ending(&mut self, payoffs: &[f64], path: Path) {
        let listing = &mut self.listing;
        let start = *self.endings.entry(path.sequences).or_insert_with_key(|sequences| {
            listing.last_sequences.extend(sequences);
            listing.payoffs.resize(listing.last_sequences.len(), 0.0);
            listing.payoffs.len() - payoffs.len()
        });
        for (sum, payoff) in listing.payoffs[start..].iter_mut().zip(payoffs) {
            *sum += path.probability * payoff;
        }
    }
}
