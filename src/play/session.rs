//! One game, played a step at a time.

use super::record::{Forfeit, verdict};
use super::stepper::Stepper;
use crate::core::agent::Agent;
use crate::core::game::{Game, find_move, moves_of};
use crate::core::outcome::Outcome;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::brief;
use crate::core::rng::Rng;
use crate::core::series::Briefing;
use crate::util::error::Error;
use crate::util::observer::Quiet;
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
    stepper: Stepper<G>,
    pub(crate) chance_seed: u64,
    seats: Vec<SessionSeat<G>>,
    moves: Vec<G::Move>,
    forfeit: Option<Forfeit>,
}

struct SessionSeat<G: Game> {
    /// The seat has no agent if the caller moves for it.
    agent: Option<Box<dyn Agent<G>>>,
    rng: Rng,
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
        let seats = (0..game.players())
            .map(|_| SessionSeat { agent: None, rng: Rng::new(seeds.bits()) })
            .collect();
        let stepper = Stepper::start(&game, Rng::new(chance_seed))?;
        Ok(Self { game, stepper, chance_seed, seats, moves: Vec::new(), forfeit: None })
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
        self.stepper.state()
    }

    /// What a seat of the game knows.
    pub fn view(&self, seat: usize) -> G::View {
        self.game.view(self.state(), seat)
    }

    /// The moves so far, secret ones included.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The seat that moves next, or `None` once the game is over.
    pub fn mover(&self) -> Option<usize> {
        self.stepper.mover()
    }

    /// The mover's moves, which are none once the game is over.
    pub fn legal_moves(&self) -> &[G::Move] {
        self.stepper.legal()
    }

    /// What each seat was paid, once the game is over.
    pub fn payoffs(&self) -> Option<&[f64]> {
        self.stepper.outcome().map(|outcome| &outcome.payoffs[..])
    }

    /// The seat that has won, if any.
    pub fn winner(&self) -> Option<usize> {
        self.stepper.outcome()?.winner
    }

    /// The result in a sentence, once the game is over.
    pub(crate) fn verdict(&self, names: &[String]) -> Option<String> {
        let outcome = self.stepper.outcome()?;
        let ending = self.game.ending(self.state());
        Some(verdict(outcome, self.game.payoff_range(), self.forfeit(), ending, names))
    }

    /// The failure of an agent that ended the game, if any.
    pub fn forfeit(&self) -> Option<&Forfeit> {
        self.forfeit.as_ref()
    }

    /// Makes the next move, whoever's seat it is.
    ///
    /// # Errors
    /// When the move is illegal, or the game breaks its contract.
    pub fn play(&mut self, mv: G::Move) -> Result<(), Error> {
        if !self.legal_moves().contains(&mv) {
            return Err(refuse::<G>(&mv.to_string(), None, self.legal_moves()));
        }
        // If the game breaks its contract, the session stays as it was.
        let mut next = self.stepper.clone();
        next.play(&self.game, mv)?;
        self.stepper = next;
        self.moves.push(mv);
        self.tell_result();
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
        let mv = read_move(&self.game, self.state(), text)?;
        self.play(mv)?;
        Ok(mv)
    }

    /// Takes back all but the first `moves`, and any forfeit. The agents stay as they are.
    ///
    /// # Errors
    /// When the game breaks its contract.
    pub(crate) fn rewind(&mut self, moves: usize) -> Result<(), Error> {
        self.moves.truncate(moves);
        self.forfeit = None;
        self.stepper = Stepper::replay(&self.game, self.chance_seed, &self.moves)?;
        Ok(())
    }

    /// Lets the agent that is to move do so, and returns its move. `None` means that the next move
    /// is the caller's, or that the game is over, perhaps by this agent's forfeit.
    ///
    /// # Errors
    /// When the agent aborts, or the game breaks its contract.
    pub fn step(&mut self) -> Result<Option<G::Move>, Error> {
        let Some(mover) = self.mover() else { return Ok(None) };
        let players = self.seats.len();
        let SessionSeat { agent: Some(agent), rng } = &mut self.seats[mover] else {
            return Ok(None);
        };
        match self.stepper.ask(&self.game, mover, &mut **agent, rng, &Quiet) {
            Ok(mv) => self.play(mv).map(|()| Some(mv)),
            Err(fault) => {
                let range = PayoffRange::of(&self.game);
                let pay = |_| Outcome::of_forfeit(range, players, mover, |seat| seat != mover);
                self.forfeit = Some(self.stepper.forfeit(&self.game, mover, fault, pay)?);
                self.tell_result();
                Ok(None)
            }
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

    /// Tells the agents how the game has ended, if it has.
    fn tell_result(&mut self) {
        for (seat, SessionSeat { agent, .. }) in self.seats.iter_mut().enumerate() {
            if let Some(agent) = agent {
                self.stepper.tell_result(&self.game, seat, &mut **agent);
            }
        }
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
