//! Many games that are stepped together, with arrays going in and out.

use itertools::izip;

use super::stepper::Stepper;
use crate::core::encoding::Encoding;
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::util::error::{Error, ErrorKind, SpecError};

/// The limit on the cells of all observations and masks together.
const MAX_CELLS: usize = 1 << 30;
const MAX_GAMES: usize = 1 << 20;

/// Games that each take one move at a time, from whoever is to move. One that ends starts again.
///
/// Every slice has one part for each game, in the game's [`Encoding`].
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
        let Some(encoding) = game.encoding() else {
            return Err(Error::new(ErrorKind::Unsupported, "this game has no encoding as arrays"));
        };
        let cells = encoding.shape().iter().product::<usize>();
        let most = MAX_GAMES.min(MAX_CELLS / (cells + encoding.actions()).max(1));
        SpecError::check_range("games", games, 1..=most)?;
        let mut seeds = Rng::new(seed);
        let boards = (0..games).map(|_| Board::new(game, Rng::new(seeds.bits())));
        let boards = boards.collect::<Result<_, _>>()?;
        Ok(Self(Box::new(TypedGames {
            game: game.clone(),
            cells,
            boards,
            rng: seeds,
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
        self.0.ended()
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
        self.0.step(actions, payoffs)
    }
}

trait Games: Send {
    fn observe(&self, cells: &mut [u8]);
    fn mask(&self, masks: &mut [u8]);
    fn movers(&self) -> Vec<usize>;
    fn ended(&self) -> Vec<bool>;
    fn random_actions(&mut self) -> Vec<usize>;
    fn step(&mut self, actions: &[usize], payoffs: &mut [f32]) -> Result<(), Error>;
}

struct TypedGames<G: Game> {
    game: G,
    /// The number of cells in one observation.
    cells: usize,
    boards: Vec<Board<G>>,
    rng: Rng,
    chosen: Vec<G::Move>,
}

/// One running game.
struct Board<G: Game> {
    stepper: Stepper<G>,
    mover: usize,
    has_ended: bool,
    /// The action of each legal move.
    actions: Vec<u32>,
}

#[inline]
fn encoding<G: Game>(game: &G) -> &dyn Encoding<G> {
    game.encoding().expect("only a game with an encoding makes a batch")
}

impl<G: Game> Board<G> {
    fn new(game: &G, chance: Rng) -> Result<Self, Error> {
        let stepper = Stepper::start(game, chance)?;
        let mut board = Self { stepper, mover: 0, has_ended: false, actions: Vec::new() };
        board.list_actions(game)?;
        Ok(board)
    }

    #[inline]
    fn list_actions(&mut self, game: &G) -> Result<(), Error> {
        let over = || Error::new(ErrorKind::Unsupported, "the game is over at its start");
        self.mover = self.stepper.mover().ok_or_else(over)?;
        let view = game.view(self.stepper.state(), self.mover);
        let legal = self.stepper.legal();
        self.actions.clear();
        self.actions.extend(legal.iter().map(|&mv| encoding(game).action(&view, mv) as u32));
        Ok(())
    }

    #[inline]
    fn play(&mut self, game: &G, mv: G::Move, payoffs: &mut [f32]) -> Result<(), Error> {
        let checked = self.stepper.play(game, mv);
        self.has_ended = self.stepper.mover().is_none();
        if let Some(outcome) = self.stepper.outcome() {
            for (payoff, &paid) in payoffs.iter_mut().zip(&outcome.payoffs) {
                *payoff = paid as f32;
            }
        }
        // A broken game starts again too, so that the batch can still be looked at.
        if checked.is_err() || self.has_ended {
            self.stepper.restart(game)?;
        }
        self.list_actions(game)?;
        Ok(checked?)
    }
}

impl<G: Game> Games for TypedGames<G> {
    fn observe(&self, cells: &mut [u8]) {
        for (Board { stepper, mover, .. }, cells) in
            self.boards.iter().zip(cells.chunks_exact_mut(self.cells))
        {
            encoding(&self.game).observe(&self.game.view(stepper.state(), *mover), *mover, cells);
        }
    }

    fn mask(&self, masks: &mut [u8]) {
        for (board, mask) in
            self.boards.iter().zip(masks.chunks_exact_mut(encoding(&self.game).actions()))
        {
            board.actions.iter().for_each(|&action| mask[action as usize] = 1);
        }
    }

    fn movers(&self) -> Vec<usize> {
        self.boards.iter().map(|board| board.mover).collect()
    }

    fn ended(&self) -> Vec<bool> {
        self.boards.iter().map(|board| board.has_ended).collect()
    }

    fn random_actions(&mut self) -> Vec<usize> {
        self.boards.iter().map(|board| self.rng.pick(&board.actions) as usize).collect()
    }

    fn step(&mut self, actions: &[usize], payoffs: &mut [f32]) -> Result<(), Error> {
        let games = self.boards.len();
        let players = self.game.players();
        if actions.len() != games || payoffs.len() != games * players {
            let given = actions.len();
            return Err(Error::input(format!(
                "{games} games need as many actions, not {given}, and {players} payoffs each"
            )));
        }
        self.chosen.clear();
        for (index, (board, &action)) in self.boards.iter().zip(actions).enumerate() {
            let place = board.actions.iter().position(|&legal| legal as usize == action);
            let Some(&mv) = place.and_then(|place| board.stepper.legal().get(place)) else {
                let action = action.cast_signed();
                return Err(Error::input(format!(
                    "the action {action} is not legal in the game at index {index}"
                )));
            };
            self.chosen.push(mv);
        }
        payoffs.fill(0.0);
        izip!(&mut self.boards, &self.chosen, payoffs.chunks_exact_mut(players))
            .try_for_each(|(board, &mv, payoffs)| board.play(&self.game, mv, payoffs))
    }
}
