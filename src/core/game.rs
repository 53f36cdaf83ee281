//! The rules of a game, as the runner and the agents see them.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde::Serialize;

use crate::core::encoding::Encoding;
use crate::core::features::Features;
use crate::core::outcome::best_paid;
use crate::core::payoffs::PayoffRange;
use crate::core::presentation::{Plain, Presentation};
use crate::core::referee::dead_end;
use crate::core::rng::Rng;
use crate::core::solution::Solver;
use crate::core::value::KnownWin;

/// The most seats that a game may have.
pub(crate) const MAX_PLAYERS: usize = 32;
/// Most lists of moves are no longer than this, so a list with this capacity need not grow.
pub(crate) const USUAL_MOVES: usize = 32;

/// The validated rules of a turn-based game. Positions are separate [`State`](Self::State) values.
///
/// Nothing assumes two players, alternating turns or open information. Seats are numbered from 0
/// in code, and from 1 wherever a user sees them.
///
/// `docs/new-game.md` implements a whole game. This plays one at random:
///
/// ```
/// use tournoi::{Game, Rng};
///
/// fn random_payoff<G: Game>(game: &G, rng: &mut Rng) -> f64 {
///     let (mut state, mut buffer) = (game.start(rng), Vec::new());
///     while game.mover(&state).is_some() {
///         let mv = game.random_move(&state, &mut buffer, rng);
///         game.play(&mut state, mv, rng);
///     }
///     game.payoff(&state, 0)
/// }
///
/// let payoff = random_payoff(&tournoi::games::Bobail::default(), &mut Rng::new(1));
/// assert!([0.0, 0.5, 1.0].contains(&payoff));
/// ```
pub trait Game: Clone + Send + Sync + 'static {
    /// Everything about a game in progress, secrets included. Search clones it for each playout.
    type State: Clone + Send + 'static;

    /// What one seat may know. It is all that an agent gets, and bots receive it as JSON. The states
    /// that give one view are an *information set*.
    type View: Clone + PartialEq + Debug + Serialize + Send + Sync + 'static;

    /// A move, of at most 32 bytes. `Display` is its notation, which must tell it from the other
    /// legal moves.
    type Move: Copy + Eq + Hash + Debug + Display + Send + Sync + 'static;

    /// The number of seats, from 2 to 32.
    fn players(&self) -> usize;

    /// The position before the first move.
    fn start(&self, chance: &mut Rng) -> Self::State;

    /// The seat that moves next, or `None` once the game is over. Every game must end.
    fn mover(&self, state: &Self::State) -> Option<usize>;

    /// Appends the mover's moves, at least one, to the empty `moves`. The list and its order may
    /// depend only on the mover's view. Not called once the game is over.
    fn legal_moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    /// Plays a legal move. Dice and draws take their randomness from `chance`.
    fn play(&self, state: &mut Self::State, mv: Self::Move, chance: &mut Rng);

    /// What a seat is paid in a finished game. Payoffs that do not fit the
    /// [range](Self::payoff_range) end a run with an error.
    fn payoff(&self, state: &Self::State, seat: usize) -> f64;

    /// What `seat` knows of `state`.
    #[doc(alias = "information set", alias = "observation")]
    fn view(&self, state: &Self::State, seat: usize) -> Self::View;

    /// A state that gives this view, with its unknowns drawn at random: a *determinization*.
    #[doc(alias = "determinization", alias = "determinize")]
    fn sample(&self, view: &Self::View, rng: &mut Rng) -> Self::State;

    /// Like [`sample`](Self::sample), but drawn by how likely the others' moves make each state, if
    /// they play sensibly. `mcts:beliefs=true` starts its playouts from these.
    fn sample_likely(&self, view: &Self::View, rng: &mut Rng) -> Self::State {
        self.sample(view, rng)
    }

    /// Whether play can go on from a [sample](Self::sample). If not, agents that search are refused,
    /// and a sample need only have the right view, mover and legal moves.
    fn can_sample(&self) -> bool {
        true
    }

    /// The units of the payoffs, such as chips. By default they are shares from 0 to 1 that add up
    /// to 1.
    #[inline]
    fn payoff_range(&self) -> PayoffRange {
        PayoffRange::SHARES
    }

    /// The mover's [`view`](Self::view) in a running game, if the state holds it as it is. That
    /// saves a copy for each move, which only matters where views are large and moves are quick.
    #[inline]
    fn borrow_view<'a>(&self, _state: &'a Self::State) -> Option<&'a Self::View> {
        None
    }

    /// Whether views hold the whole state and moves involve no chance. Search is then faster, and
    /// can prove wins.
    fn perfect_information(&self) -> bool {
        false
    }

    /// Whether views hold the whole state, though moves may involve chance. The JSON of the mover's
    /// view must then tell its positions apart, and a small game is solved by value iteration.
    fn hides_nothing(&self) -> bool {
        self.perfect_information()
    }

    /// Whether the other seats must not learn the move that is about to be made.
    fn next_move_is_secret(&self, _state: &Self::State) -> bool {
        false
    }

    /// Who won a finished game, or `None` for a draw. A winner is paid more than any other seat. By
    /// default that is enough, except that a share must be the whole 1.
    fn winner(&self, state: &Self::State) -> Option<usize> {
        let mut payoffs = (0..self.players()).map(|seat| self.payoff(state, seat));
        if self.payoff_range().is_shares() {
            return payoffs.position(|share| share == 1.0);
        }
        best_paid(payoffs)
    }

    /// A number that stands for the position, for a table of transpositions or of learnt values.
    /// States with one key must offer the same play from here on, except that counters which only
    /// cut long games short may be left out.
    fn position_key(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// These rules as the command line writes them, such as `nim:sticks=21`. Where a game is given
    /// as a value, this is what bots are told and what a run folder keeps.
    fn spec(&self) -> Option<String> {
        None
    }

    /// The length so far in the game's own unit, such as rounds. By default moves are counted.
    fn length(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// A few words on why a finished game ended.
    fn ending(&self, _state: &Self::State) -> &'static str {
        "game over"
    }

    /// A uniformly random legal move. Override it to speed up search; `buffer` is scratch space.
    /// The `random` agent draws the same moves, so a change to it changes that agent's games.
    #[inline]
    fn random_move(
        &self,
        state: &Self::State,
        buffer: &mut Vec<Self::Move>,
        rng: &mut Rng,
    ) -> Self::Move {
        let moves = list_moves(self, state, buffer);
        if moves.is_empty() {
            dead_end();
        }
        rng.pick(moves)
    }

    /// The move that [`random_move`](Self::random_move) would draw, from the mover's view.
    /// Override it where sampling a state is slow.
    #[inline]
    fn random_choice(
        &self,
        view: &Self::View,
        buffer: &mut Vec<Self::Move>,
        rng: &mut Rng,
    ) -> Self::Move {
        // Any state that fits the view has the same moves, so a copy of `rng` finds one.
        self.random_move(&self.sample(view, &mut rng.clone()), buffer, rng)
    }

    /// Estimates each seat's payoff in a running game, so that search can cut playouts short.
    /// Returns `false` where the game has no estimate, and search plays on. A game that has
    /// estimates should have one for its start, which is where search looks for them.
    fn evaluate(&self, _state: &Self::State, _payoffs: &mut [f32]) -> bool {
        false
    }

    /// Raise it when [`evaluate`](Self::evaluate) changes. A stored run then goes on with a notice
    /// that its searches play differently.
    fn evaluation_revision(&self) -> u32 {
        0
    }

    /// A forced win for the mover that needs no search, as from a book of openings or endings.
    /// Hints and `alpha-beta:book=true` follow it, where nothing is hidden.
    fn known_win(&self, _state: &Self::State) -> Option<KnownWin<Self::Move>> {
        None
    }

    /// How the game is shown to people.
    fn presentation(&self) -> &dyn Presentation<Self> {
        &Plain
    }

    /// What the learning agents need, if the game supplies it.
    fn features(&self) -> Option<&dyn Features<Self>> {
        None
    }

    /// The game as arrays, for a [`Batch`](crate::Batch) and for Python's environments.
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        None
    }

    /// The game's own way to its solution, for `perfect`, `cfr`, `solve`, `grade` and hints.
    /// Without one they use general methods, which suit small games.
    fn solver(&self) -> Option<&dyn Solver<Self>> {
        None
    }
}

/// Checks what a game declares of its seats and its payoffs.
///
/// # Errors
/// Why no game can be like that.
pub fn validate(game: &impl Game) -> Result<(), String> {
    let players = game.players();
    if !(2..=MAX_PLAYERS).contains(&players) {
        return Err(format!("a game has 2 to {MAX_PLAYERS} seats, not {players}"));
    }
    game.payoff_range().validate(players)
}

/// The legal moves, in a buffer that is reused.
#[inline(always)]
pub(crate) fn list_moves<'a, G: Game>(
    game: &G,
    state: &G::State,
    buffer: &'a mut Vec<G::Move>,
) -> &'a [G::Move] {
    buffer.clear();
    game.legal_moves(state, buffer);
    buffer
}

/// The game's known win from a view with nothing hidden, if its move is among the `legal` ones.
pub(crate) fn known_legal_win<G: Game>(
    game: &G,
    view: &G::View,
    legal: &[G::Move],
) -> Option<KnownWin<G::Move>> {
    if !game.perfect_information() {
        return None;
    }
    game.known_win(&game.sample(view, &mut Rng::new(0))).filter(|win| legal.contains(&win.mv))
}

/// The legal moves, which are none once the game is over.
pub(crate) fn moves_of<G: Game>(game: &G, state: &G::State) -> Vec<G::Move> {
    let mut moves = Vec::new();
    if game.mover(state).is_some() {
        game.legal_moves(state, &mut moves);
    }
    moves
}

/// Whether `mv` is one of `moves`. Looking at all of them is quicker than stopping at a place that
/// the processor cannot predict, and a short list needs no loop at all.
#[inline(always)]
pub(crate) fn is_among<M: Copy + Eq>(mv: M, moves: &[M]) -> bool {
    let holds = |part: &[M]| part.iter().fold(false, |found, &other| found | (other == mv));
    match moves.len() {
        count @ 1..4 => holds(&[0, count / 2, count - 1, count - 1].map(|place| moves[place])),
        count @ 4..=8 => holds(&moves[..4]) | holds(&moves[count - 4..]),
        _ => holds(moves),
    }
}

/// The move among `legal` that is written `text`, in any letter case if no exact one matches.
pub(crate) fn find_move<M: Copy + Display>(legal: &[M], text: &str) -> Option<M> {
    let find = |same: fn(&str, &str) -> bool| legal.iter().find(|mv| same(&mv.to_string(), text));
    find(str::eq).or_else(|| find(str::eq_ignore_ascii_case)).copied()
}

/// The number of sequences of exactly `depth` moves from `state`.
pub(crate) fn perft<G: Game>(game: &G, state: &G::State, depth: usize) -> u64 {
    fn count<G: Game>(
        game: &G,
        state: &G::State,
        lists: &mut [Vec<G::Move>],
        rng: &mut Rng,
    ) -> u64 {
        let Some((list, deeper)) = lists.split_first_mut() else {
            return 1;
        };
        if game.mover(state).is_none() {
            return 0;
        }
        let moves = list_moves(game, state, list);
        if deeper.is_empty() {
            return moves.len() as u64;
        }
        let after = |&mv| {
            let mut next = state.clone();
            game.play(&mut next, mv, rng);
            count(game, &next, deeper, rng)
        };
        moves.iter().map(after).sum()
    }
    count(game, state, &mut vec![Vec::new(); depth], &mut Rng::new(0))
}
