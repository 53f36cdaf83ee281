//! One game, played a step at a time.

use super::record::Forfeit;
use crate::core::agent::{Agent, Fault, Turn};
use crate::core::game::{Game, find_move, moves_of};
use crate::core::referee::{Outcome, ask, brief, checked_moves, dismiss};
use crate::core::rng::Rng;
use crate::core::series::Briefing;
use crate::util::error::Error;
use crate::util::text::excerpt;

/// A game in which agents hold some seats, and the caller moves for the rest.
///
/// Agents are refereed as in a run: they see only their views, and a panic or an illegal move
/// forfeits. The caller's own illegal move is an error that changes nothing.
///
/// ```
/// use tournoi::{Session, build_agent, games::Bobail};
///
/// let game = Bobail::default();
/// let mut session = Session::new(game.clone(), 7)?;
/// session.seat(1, build_agent(&game, "mcts")?)?;
/// while session.advance()?.is_some() {
///     session.play(session.legal_moves()[0])?;
/// }
/// assert_eq!(session.winner(), Some(1));
/// # Ok::<(), tournoi::Error>(())
/// ```
pub struct Session<G: Game> {
    game: G,
    state: G::State,
    chance: Rng,
    pub(crate) chance_seed: u64,
    seats: Vec<Seat<G>>,
    moves: Vec<G::Move>,
    status: Status<G::Move>,
}

struct Seat<G: Game> {
    /// `None` where the caller moves.
    agent: Option<Box<dyn Agent<G>>>,
    rng: Rng,
}

enum Status<M> {
    Running { mover: usize, legal: Vec<M> },
    Over { outcome: Outcome, forfeit: Option<Forfeit> },
}

impl<M> Status<M> {
    fn of<G: Game<Move = M>>(game: &G, state: &G::State) -> Result<Self, Fault> {
        let Some(mover) = game.mover(state) else {
            return Ok(Self::Over { outcome: Outcome::of(game, state)?, forfeit: None });
        };
        let mut legal = Vec::new();
        checked_moves(game, state, mover, &mut legal)?;
        Ok(Self::Running { mover, legal })
    }
}

impl<G: Game> Session<G> {
    /// A new game with every seat left to the caller. The seed decides all chance, and all that
    /// agents draw.
    ///
    /// # Errors
    /// When the game breaks its contract.
    pub fn new(game: G, seed: u64) -> Result<Self, Error> {
        let mut seeds = Rng::new(seed);
        let chance_seed = seeds.bits();
        let mut chance = Rng::new(chance_seed);
        let seats = (0..game.players())
            .map(|_| Seat { agent: None, rng: Rng::new(seeds.bits()) })
            .collect();
        let state = game.start(&mut chance);
        let status = Status::of(&game, &state)?;
        Ok(Self { game, state, chance, chance_seed, seats, moves: Vec::new(), status })
    }

    /// Gives a seat, counted from 0, to an agent from now on.
    ///
    /// # Errors
    /// When there is no such seat, or the agent panics.
    pub fn seat(&mut self, seat: usize, mut agent: Box<dyn Agent<G>>) -> Result<(), Error> {
        let players = self.seats.len();
        let Some(place) = self.seats.get_mut(seat) else {
            return Err(Error::input(format!(
                "the game has {players} seats, counted from 0, so none is {seat}"
            )));
        };
        let ids: Vec<_> = (1..=players).collect();
        brief(&mut *agent, Briefing::new(seat, 1, 1, &ids))?;
        place.agent = Some(agent);
        Ok(())
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The true state, secrets included.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// What a seat of the game knows.
    pub fn view(&self, seat: usize) -> G::View {
        self.game.view(&self.state, seat)
    }

    /// The moves so far, secret ones included.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The seat that moves next, or `None` once the game is over.
    pub fn mover(&self) -> Option<usize> {
        match self.status {
            Status::Running { mover, .. } => Some(mover),
            Status::Over { .. } => None,
        }
    }

    /// The mover's moves, which are none once the game is over.
    pub fn legal_moves(&self) -> &[G::Move] {
        match &self.status {
            Status::Running { legal, .. } => legal,
            Status::Over { .. } => &[],
        }
    }

    /// What each seat was paid, once the game is over.
    pub fn payoffs(&self) -> Option<&[f64]> {
        self.outcome().map(|outcome| &outcome.payoffs[..])
    }

    /// The seat that has won, if any.
    pub fn winner(&self) -> Option<usize> {
        self.outcome()?.winner
    }

    /// The failure of an agent that ended the game, if any.
    pub fn forfeit(&self) -> Option<&Forfeit> {
        match &self.status {
            Status::Running { .. } => None,
            Status::Over { forfeit, .. } => forfeit.as_ref(),
        }
    }

    /// Makes the next move, whoever's seat it is.
    ///
    /// # Errors
    /// When the move is illegal, or the game breaks its contract.
    pub fn play(&mut self, mv: G::Move) -> Result<(), Error> {
        if !self.legal_moves().contains(&mv) {
            return Err(refuse::<G>(&mv.to_string(), None, self.legal_moves()));
        }
        let mut state = self.state.clone();
        self.game.play(&mut state, mv, &mut self.chance);
        let status = Status::of(&self.game, &state)?;
        self.state = state;
        self.moves.push(mv);
        self.enter(status);
        Ok(())
    }

    /// Like [`play`](Self::play), for a move in the game's notation or as a person may type it.
    ///
    /// # Errors
    /// When the text is not a legal move, with the game's reason if it gives one.
    pub fn play_text(&mut self, text: &str) -> Result<G::Move, Error> {
        if self.mover().is_none() {
            return Err(refuse::<G>(text, None, &[]));
        }
        let mv = read_move(&self.game, &self.state, text)?;
        self.play(mv)?;
        Ok(mv)
    }

    /// Takes back all but the first `moves`, and any forfeit. The agents stay as they are.
    ///
    /// # Errors
    /// When the game breaks its contract.
    pub(crate) fn rewind(&mut self, moves: usize) -> Result<(), Error> {
        self.moves.truncate(moves);
        self.chance = Rng::new(self.chance_seed);
        self.state = self.game.start(&mut self.chance);
        self.moves.iter().for_each(|&mv| self.game.play(&mut self.state, mv, &mut self.chance));
        self.status = Status::of(&self.game, &self.state)?;
        Ok(())
    }

    /// Lets the agent that is to move do so, and returns its move. `None` means that the next move
    /// is the caller's, or that the game is over, perhaps by this agent's forfeit.
    ///
    /// # Errors
    /// When the agent aborts, or the game breaks its contract.
    pub fn step(&mut self) -> Result<Option<G::Move>, Error> {
        let Status::Running { mover, ref legal } = self.status else { return Ok(None) };
        let Seat { agent: Some(agent), rng } = &mut self.seats[mover] else { return Ok(None) };
        let view = self.game.view(&self.state, mover);
        match ask(&mut **agent, Turn::new(&self.game, mover, &view, legal, rng)) {
            Ok(mv) => self.play(mv).map(|()| Some(mv)),
            Err(Fault::Forfeit(text)) => {
                let outcome = Outcome::shared_among(self.seats.len(), |seat| seat != mover);
                self.enter(Status::Over { outcome, forfeit: Some(Forfeit::new(mover, &text)) });
                Ok(None)
            }
            Err(fault) => Err(fault.into()),
        }
    }

    /// Lets the agents move until the caller must, and returns that seat; `None` at the game's end.
    ///
    /// # Errors
    /// Those of [`step`](Self::step).
    pub fn advance(&mut self) -> Result<Option<usize>, Error> {
        while self.step()?.is_some() {}
        Ok(self.mover())
    }

    fn outcome(&self) -> Option<&Outcome> {
        match &self.status {
            Status::Running { .. } => None,
            Status::Over { outcome, .. } => Some(outcome),
        }
    }

    fn enter(&mut self, status: Status<G::Move>) {
        if let Status::Over { outcome, .. } = &status {
            for (seat, Seat { agent, .. }) in self.seats.iter_mut().enumerate() {
                if let Some(agent) = agent {
                    let view = self.game.view(&self.state, seat);
                    dismiss(&mut **agent, Some(&view), &outcome.payoffs);
                }
            }
        }
        self.status = status;
    }
}

/// The legal move that `text` stands for, in the game's notation or as a person may type it.
///
/// # Errors
/// When there is none, with the game's reason if it gives one.
pub fn read_move<G: Game>(game: &G, state: &G::State, text: &str) -> Result<G::Move, Error> {
    let legal = moves_of(game, state);
    let Some(mover) = game.mover(state) else { return Err(refuse::<G>(text, None, &legal)) };
    if let Some(mv) = find_move(&legal, text.trim()) {
        return Ok(mv);
    }
    match game.presentation().interpret(&game.view(state, mover), text) {
        Ok(mv) if legal.contains(&mv) => Ok(mv),
        typed => Err(refuse::<G>(text, typed.err(), &legal)),
    }
}

fn refuse<G: Game>(text: &str, reason: Option<String>, legal: &[G::Move]) -> Error {
    let text = excerpt(text);
    if legal.is_empty() {
        return Error::input(format!("`{text}` comes after the end of the game"));
    }
    let legal = excerpt(&itertools::join(legal, " "));
    let reason = reason.map_or(String::new(), |reason| format!(" {reason}"));
    Error::input(format!("cannot play `{text}`.{reason} The legal moves are: {legal}"))
}
