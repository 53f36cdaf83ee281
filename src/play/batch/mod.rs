//! Many games that are stepped together, with arrays going in and out.

mod board;

use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::util::error::{Error, ErrorKind, OrKind, SpecError};
use crate::util::files::parse_versioned;
use crate::util::observer::{Observer, Quiet};
use board::{Board, History, Setup};

/// The limit on the cells of all observations and masks together.
const MAX_CELLS: usize = 1 << 30;
const MAX_GAMES: usize = 1 << 20;
/// How games follow from a seed is part of this format.
const SNAPSHOT_FORMAT: u32 = 1;

/// What a pickled batch holds.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    format: u32,
    seed: u64,
    histories: Vec<History>,
}

/// Games that each take one move at a time, from whoever is to move. One that ends starts again.
///
/// Every slice has one part for each game, in the game's [`Encoding`](crate::Encoding).
///
/// ```
/// let mut batch = tournoi::Rules::parse("bobail")?.batch(64, 1)?;
/// let mut payoffs = [0.0; 64 * 2];
/// let mut finished = 0.0;
/// for _ in 0..100 {
///     let actions = batch.random_actions();
///     batch.step(&actions, &mut payoffs)?;
///     finished += payoffs.iter().sum::<f32>();
/// }
/// assert!(finished > 64.0);
/// # Ok::<(), tournoi::Error>(())
/// ```
pub struct Batch(Box<dyn Games>);

impl Batch {
    pub(crate) fn new<G: Game>(game: &G, games: usize, seed: u64) -> Result<Self, Error> {
        let setup = Setup { game: game.clone(), opponents: Vec::new(), learners_seat: None };
        Self::of(setup, games, seed, &Quiet)
    }

    /// Games in which the caller has one seat, and `opponents` have the others in order.
    #[doc(hidden)]
    pub fn against(
        game: &AnyGame,
        opponents: Vec<Factory<AnyGame>>,
        learners_seat: Option<usize>,
        games: usize,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let others = game.players() - 1;
        SpecError::check_range("opponents", opponents.len(), others..=others)?;
        SpecError::check_range("seat", learners_seat.unwrap_or(0), 0..=others)?;
        Self::of(Setup { game: game.clone(), opponents, learners_seat }, games, seed, observer)
    }

    fn of<G: Game>(
        setup: Setup<G>,
        games: usize,
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let Some(encoding) = setup.game.encoding() else {
            return Err(Error::new(ErrorKind::Unsupported, "this game has no encoding as arrays"));
        };
        let cells = encoding.shape().iter().product::<usize>();
        let most = MAX_GAMES.min(MAX_CELLS / (cells + encoding.actions()).max(1));
        SpecError::check_range("games", games, 1..=most)?;
        let mut seeds = Rng::new(seed);
        let board = |_| Board::new(&setup, History::new(seeds.bits()), observer);
        let boards = (0..games).map(board).try_collect()?;
        Ok(Self(Box::new(TypedGames {
            setup,
            cells,
            boards,
            seed: seeds.bits(),
            chosen: Vec::new(),
        })))
    }

    /// Shows each game as its mover sees it, in `cells` that are all 0.
    pub fn observe(&self, cells: &mut [u8]) {
        self.0.observe(cells);
    }

    /// Sets each legal action to 1, in `masks` that are all 0.
    pub fn mask(&self, masks: &mut [u8]) {
        self.0.mask(masks);
    }

    /// The seat that moves next in each game, from 0.
    pub fn movers(&self) -> Vec<usize> {
        self.0.movers()
    }

    /// Whether the last step ended each game, which has since started again.
    pub fn ended(&self) -> Vec<bool> {
        self.0.flags(|history| history.has_ended)
    }

    /// Whether each game was [cut short](crate::Encoding::is_truncated) in the last step.
    pub fn truncated(&self) -> Vec<bool> {
        self.0.flags(|history| history.is_truncated)
    }

    /// A legal action for each game, drawn evenly.
    pub fn random_actions(&mut self) -> Vec<usize> {
        self.0.random_actions()
    }

    /// Makes one move in each game. `payoffs` gets each seat's if the game has ended, and else zeros.
    ///
    /// # Errors
    /// When an action is illegal, in which case no game has moved, or the game breaks its contract.
    pub fn step(&mut self, actions: &[usize], payoffs: &mut [f32]) -> Result<(), Error> {
        self.step_observed(actions, payoffs, &Quiet)
    }

    /// Like [`step`](Self::step), with an observer that may cancel the opponents' moves.
    #[doc(hidden)]
    pub fn step_observed(
        &mut self,
        actions: &[usize],
        payoffs: &mut [f32],
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        self.0.step(actions, payoffs, observer)
    }

    /// The games so far, as text for [`restore`](Self::restore).
    #[doc(hidden)]
    pub fn snapshot(&self) -> String {
        self.0.snapshot()
    }

    /// Replaces all games by those of a batch with the same game and opponents.
    #[doc(hidden)]
    pub fn restore(&mut self, snapshot: &str, observer: &dyn Observer) -> Result<(), Error> {
        let Snapshot { seed, histories, .. } =
            parse_versioned(snapshot, SNAPSHOT_FORMAT).or_kind(ErrorKind::Data)?;
        self.0.restore(seed, histories, observer)
    }
}

trait Games: Send {
    fn observe(&self, cells: &mut [u8]);
    fn mask(&self, masks: &mut [u8]);
    fn movers(&self) -> Vec<usize>;
    fn flags(&self, read: fn(&History) -> bool) -> Vec<bool>;
    fn random_actions(&mut self) -> Vec<usize>;
    fn step(
        &mut self,
        actions: &[usize],
        payoffs: &mut [f32],
        observer: &dyn Observer,
    ) -> Result<(), Error>;
    fn snapshot(&self) -> String;
    fn restore(
        &mut self,
        seed: u64,
        histories: Vec<History>,
        observer: &dyn Observer,
    ) -> Result<(), Error>;
}

struct TypedGames<G: Game> {
    setup: Setup<G>,
    /// The number of cells in one observation.
    cells: usize,
    boards: Vec<Board<G>>,
    /// The seed of the next random actions.
    seed: u64,
    /// The place of each game's action among its legal moves.
    chosen: Vec<usize>,
}

impl<G: Game> Games for TypedGames<G> {
    fn observe(&self, cells: &mut [u8]) {
        for (Board { stepper, mover, .. }, cells) in
            self.boards.iter().zip(cells.chunks_exact_mut(self.cells))
        {
            self.setup.encoding().observe(
                &self.setup.game.view(stepper.state(), *mover),
                *mover,
                cells,
            );
        }
    }

    fn mask(&self, masks: &mut [u8]) {
        for (board, mask) in
            self.boards.iter().zip(masks.chunks_exact_mut(self.setup.encoding().actions()))
        {
            board.actions.iter().for_each(|&action| mask[action as usize] = 1);
        }
    }

    fn movers(&self) -> Vec<usize> {
        self.boards.iter().map(|board| board.mover).collect()
    }

    fn flags(&self, read: fn(&History) -> bool) -> Vec<bool> {
        self.boards.iter().map(|board| read(&board.history)).collect()
    }

    fn random_actions(&mut self) -> Vec<usize> {
        let mut rng = Rng::new(self.seed);
        self.seed = rng.bits();
        self.boards.iter().map(|board| rng.pick(&board.actions) as usize).collect()
    }

    fn snapshot(&self) -> String {
        let histories = self.boards.iter().map(|board| board.history.clone()).collect();
        let snapshot = Snapshot { format: SNAPSHOT_FORMAT, seed: self.seed, histories };
        serde_json::to_string(&snapshot).unwrap_or_default()
    }

    fn restore(
        &mut self,
        seed: u64,
        histories: Vec<History>,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let board = |history| Board::new(&self.setup, history, observer);
        self.boards = histories.into_iter().map(board).try_collect()?;
        self.seed = seed;
        Ok(())
    }

    fn step(
        &mut self,
        actions: &[usize],
        payoffs: &mut [f32],
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let games = self.boards.len();
        let players = self.setup.game.players();
        if actions.len() != games || payoffs.len() != games * players {
            let given = actions.len();
            return Err(Error::input(format!(
                "{games} games need as many actions, not {given}, and {players} payoffs each"
            )));
        }
        self.chosen.clear();
        for (index, (board, &action)) in self.boards.iter().zip(actions).enumerate() {
            let Some(place) = board.actions.iter().position(|&legal| legal as usize == action)
            else {
                let action = action.cast_signed();
                return Err(Error::input(format!(
                    "the action {action} is not legal in the game at index {index}"
                )));
            };
            self.chosen.push(place);
        }
        payoffs.fill(0.0);
        izip!(&mut self.boards, &self.chosen, payoffs.chunks_exact_mut(players)).try_for_each(
            |(board, &place, payoffs)| board.play(&self.setup, place, payoffs, observer),
        )
    }
}
