//! Three Pebbles: hide some pebbles, then guess the total in all hands.

mod beliefs;
mod bit_lists;
mod encoding;
mod features;
mod keys;
mod original_data;
mod picture;
mod presentation;
mod solver;
mod view;

use itertools::Itertools;
use siphasher::sip::SipHasher13;

pub(crate) use beliefs::add_hand;
pub(crate) use keys::Keys;
pub(crate) use original_data::ORIGINAL_LAYOUT;
pub use view::{Phase, Reveal, View};

use crate::core::encoding::Encoding;
use crate::core::features::Features;
use crate::core::game::{Game, MAX_PLAYERS};
use crate::core::presentation::Presentation;
use crate::core::rng::Rng;
use crate::core::solution::Solver;
use crate::util::error::SpecError;

const MAX_PEBBLES: usize = 100;

/// The rules of Three Pebbles. A move is a number: the size of a hand, or a guess.
///
/// ```
/// use tournoi::games::{ThreePebbles, three_pebbles::Phase};
/// use tournoi::{Game, Rng};
///
/// let game = ThreePebbles::new(&[3, 2])?.with_starter(0)?;
/// let mut chance = Rng::new(1);
/// let mut state = game.start(&mut chance);
/// game.play(&mut state, 3, &mut chance);
/// game.play(&mut state, 1, &mut chance);
/// let view = game.view(&state, 0);
/// assert_eq!((view.phase(), view.hand()), (Phase::Guess, Some(3)));
/// # Ok::<(), tournoi::SpecError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ThreePebbles {
    pebbles: Vec<u8>,
    starter: Option<u8>,
    max_stalled_rounds: u32,
}

/// A game in progress, with every hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The mover's view, which is kept up to date so that no move has to copy it.
    view: View,
    hands: [u8; MAX_PLAYERS],
}

/// What every seat knows. Arrays are indexed by seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(16))]
struct Public {
    pebbles: [u8; MAX_PLAYERS],
    /// The guess of each seat that has guessed in this round, and 0 for the other seats.
    guesses: [u16; MAX_PLAYERS],
    /// The guesses of this round that are below 64, as a set of bits.
    small_guesses: u64,
    rounds: u64,
    stalled: u32,
    in_play: u16,
    players: u8,
    starter: u8,
    mover: u8,
    guessing: bool,
    over: bool,
}

/// The hands and guesses of the previous round. They are kept apart from [`Public`] so that each
/// struct is small enough to be copied inline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(16))]
struct LastRound {
    hands: [u8; MAX_PLAYERS],
    guesses: [u16; MAX_PLAYERS],
}

impl Public {
    fn players(&self) -> usize {
        self.players.into()
    }

    /// The remainder changes nothing, but spares each use as an index its bounds check.
    #[inline(always)]
    fn mover(&self) -> usize {
        usize::from(self.mover) % MAX_PLAYERS
    }

    #[inline]
    fn after(&self, seat: u8) -> u8 {
        if seat + 1 == self.players { 0 } else { seat + 1 }
    }

    /// How many seats act before `seat` in this round.
    #[inline]
    fn position(&self, seat: usize) -> usize {
        let starter = usize::from(self.starter);
        if seat >= starter { seat - starter } else { seat + self.players() - starter }
    }

    /// The seats that have acted in the current phase, in order.
    #[inline]
    fn acted(&self) -> impl Iterator<Item = usize> {
        let seats = std::iter::successors(Some(self.starter), |&seat| Some(self.after(seat)));
        seats.take_while(|&seat| seat != self.mover).map(usize::from)
    }

    #[inline]
    fn has_hand(&self, seat: usize) -> bool {
        self.guessing || self.position(seat) < self.position(self.mover.into())
    }

    #[inline(always)]
    fn is_taken(&self, guess: u16) -> bool {
        match self.small_guesses.checked_shr(guess.into()) {
            Some(bits) => bits & 1 == 1,
            None => self.guessing && self.acted().any(|seat| self.guesses[seat] == guess),
        }
    }

    #[inline(always)]
    fn set_guess(&mut self, seat: usize, guess: u16) {
        self.guesses[seat] = guess;
        self.small_guesses |= 1_u64.unbounded_shl(guess.into());
    }

    #[inline]
    fn highest_move(&self) -> u16 {
        if self.guessing { self.in_play } else { self.pebbles[self.mover()].into() }
    }

    /// The latest guess of this round, if there is one.
    #[inline]
    fn last_guess(&self) -> Option<u16> {
        let before = self.mover.checked_sub(1).unwrap_or(self.players - 1);
        (self.guessing && self.mover != self.starter).then(|| self.guesses[usize::from(before)])
    }

    fn list_many_moves(&self, moves: &mut Vec<u16>) {
        let mut taken = [0; MAX_PLAYERS];
        let mut count = 0;
        for seat in self.acted().filter(|_| self.guessing) {
            taken[count] = self.guesses[seat];
            count += 1;
        }
        taken[..count].sort_unstable();
        let mut from = 0;
        for &guess in &taken[..count] {
            moves.extend(from..guess);
            from = guess + 1;
        }
        moves.extend(from..self.highest_move() + 1);
    }

    #[inline(always)]
    fn random_move(&self, rng: &mut Rng) -> u16 {
        loop {
            let mv = rng.below(usize::from(self.highest_move()) + 1) as u16;
            if !self.is_taken(mv) {
                return mv;
            }
        }
    }

    fn is_start_of_round(&self) -> bool {
        !self.over && !self.guessing && self.mover == self.starter
    }

    fn winner(&self) -> Option<usize> {
        self.pebbles[..self.players()].iter().position(|&pebbles| pebbles == 0)
    }
}

/// The default limit of stalled rounds. A round of random guesses has a winner with probability
/// players / totals, so random play stalls this long less than once in e^64 tries.
fn default_stalled_rounds(pebbles: &[u8]) -> u32 {
    let totals = pebbles.iter().copied().map(u32::from).sum::<u32>() + 1;
    64 * totals / pebbles.len() as u32
}

impl ThreePebbles {
    /// A game with the given number of pebbles at each seat, and a starter chosen at random.
    ///
    /// # Errors
    /// Fails unless there are 2 to 32 seats with 1 to 100 pebbles each.
    pub fn new(pebbles: &[usize]) -> Result<Self, SpecError> {
        SpecError::check_range("players", pebbles.len(), 2..=MAX_PLAYERS)?;
        for &count in pebbles {
            SpecError::check_range("pebbles", count, 1..=MAX_PEBBLES)?;
        }
        let pebbles: Vec<_> = pebbles.iter().map(|&count| count as u8).collect();
        Ok(Self { max_stalled_rounds: default_stalled_rounds(&pebbles), pebbles, starter: None })
    }

    /// The same game, with `seat` (from 0) starting the first round.
    ///
    /// # Errors
    /// Fails if there is no such seat.
    pub fn with_starter(self, seat: usize) -> Result<Self, SpecError> {
        SpecError::check_range("starter", seat.wrapping_add(1), 1..=self.players())?;
        Ok(Self { starter: Some(seat as u8), ..self })
    }

    /// The same game, but it ends in a draw after this many rounds in a row with no right guess.
    ///
    /// # Errors
    /// Fails unless `rounds` is from 1 to 1,000,000.
    pub fn with_max_stalled_rounds(self, rounds: u32) -> Result<Self, SpecError> {
        SpecError::check_range("max_stalled_rounds", rounds, 1..=1_000_000)?;
        Ok(Self { max_stalled_rounds: rounds, ..self })
    }

    fn has_own_stall_limit(&self) -> bool {
        self.max_stalled_rounds != default_stalled_rounds(&self.pebbles)
    }

    /// Whether stalls end games often enough to matter.
    fn has_low_stall_limit(&self) -> bool {
        self.max_stalled_rounds < default_stalled_rounds(&self.pebbles)
    }

    /// The seats that may start the first round.
    fn starters(&self) -> std::ops::Range<usize> {
        self.starter.map_or(0..self.players(), |seat| seat.into()..usize::from(seat) + 1)
    }

    fn reveal(&self, state: &mut State) {
        let public = &mut state.view.public;
        let players = public.players();
        let total: u16 = state.hands[..players].iter().map(|&hand| u16::from(hand)).sum();
        public.stalled += 1;
        if let Some(right) = public.guesses[..players].iter().position(|&guess| guess == total) {
            public.pebbles[right] -= 1;
            public.in_play -= 1;
            public.stalled = 0;
            public.over = public.pebbles[right] == 0;
        }
        public.over |= public.stalled >= self.max_stalled_rounds;
        public.rounds += 1;
        public.small_guesses = 0;
        state.view.last.hands = std::mem::take(&mut state.hands);
        state.view.last.guesses = std::mem::take(&mut public.guesses);
        public.starter = public.after(public.starter);
        public.mover = public.starter;
        public.guessing = false;
        (state.view.seat, state.view.hand) = (public.starter, 0);
    }
}

impl Game for ThreePebbles {
    type State = State;
    type View = View;
    type Move = u16;

    #[inline]
    fn players(&self) -> usize {
        self.pebbles.len()
    }

    fn start(&self, chance: &mut Rng) -> State {
        let starter = self.starter.unwrap_or_else(|| chance.below(self.players()) as u8);
        let mut public = Public {
            players: self.players() as u8,
            in_play: self.pebbles.iter().map(|&count| u16::from(count)).sum(),
            starter,
            mover: starter,
            ..Public::default()
        };
        public.pebbles[..self.players()].copy_from_slice(&self.pebbles);
        let view = View { public, last: LastRound::default(), seat: starter, hand: 0 };
        State { view, hands: [0; MAX_PLAYERS] }
    }

    #[inline]
    fn mover(&self, state: &State) -> Option<usize> {
        (!state.view.public.over).then_some(state.view.public.mover.into())
    }

    #[inline(always)]
    fn legal_moves(&self, state: &State, moves: &mut Vec<u16>) {
        let public = &state.view.public;
        let options = public.highest_move() + 1;
        if options > 64 {
            return public.list_many_moves(moves);
        }
        bit_lists::push_members(u64::MAX >> (64 - options) & !public.small_guesses, moves);
    }

    #[inline(always)]
    fn play(&self, state: &mut State, mv: u16, _chance: &mut Rng) {
        let State { view: View { public, seat, hand, .. }, hands } = state;
        let mover = public.mover();
        let next = public.after(public.mover);
        let ends_phase = next == public.starter;
        (public.mover, *seat) = (next, next);
        if !public.guessing {
            hands[mover] = mv as u8;
            if ends_phase {
                public.guessing = true;
                *hand = hands[public.mover()];
            }
            return;
        }
        public.set_guess(mover, mv);
        if ends_phase {
            self.reveal(state);
        } else {
            *hand = hands[public.mover()];
        }
    }

    fn payoff(&self, state: &State, seat: usize) -> f64 {
        state
            .view
            .public
            .winner()
            .map_or(1.0 / self.players() as f64, |winner| f64::from(winner == seat))
    }

    #[inline]
    fn view(&self, state: &State, seat: usize) -> View {
        View { seat: seat as u8, hand: state.hands[seat], ..state.view }
    }

    #[inline(always)]
    fn borrow_view<'a>(&self, state: &'a State) -> Option<&'a View> {
        Some(&state.view)
    }

    #[inline]
    fn sample(&self, view: &View, rng: &mut Rng) -> State {
        let public = &view.public;
        let mut state = State { view: *view, hands: [0; MAX_PLAYERS] };
        for seat in (0..self.players()).filter(|&seat| public.has_hand(seat)) {
            state.hands[seat] = rng.below(usize::from(public.pebbles[seat]) + 1) as u8;
        }
        state.hands[view.seat()] = view.hand;
        (state.view.seat, state.view.hand) = (public.mover, state.hands[public.mover()]);
        state
    }

    fn sample_likely(&self, view: &View, rng: &mut Rng) -> State {
        let mut state = self.sample(view, rng);
        beliefs::redraw_guessers_hands(view, &mut state.hands, rng);
        state
    }

    #[inline]
    fn next_move_is_secret(&self, state: &State) -> bool {
        !state.view.public.guessing
    }

    /// Earlier rounds are left out: they change nothing but what the players remember.
    fn position_key(&self, state: &State) -> Option<u64> {
        let public = &state.view.public;
        let mut bytes =
            vec![public.starter, public.mover, public.guessing.into(), public.over.into()];
        for seat in 0..self.players() {
            bytes.extend([public.pebbles[seat], state.hands[seat]]);
            bytes.extend(public.guesses[seat].to_le_bytes());
        }
        Some(SipHasher13::new().hash(&bytes))
    }

    fn spec(&self) -> Option<String> {
        let pebbles = match self.pebbles.iter().all_equal_value() {
            Ok(each) => each.to_string(),
            Err(_) => format!("[{}]", self.pebbles.iter().format(",")),
        };
        let mut text =
            format!("tournoi/three-pebbles:players={},pebbles={pebbles}", self.players());
        if let Some(seat) = self.starter {
            text += &format!(",starter={}", seat + 1);
        }
        if self.has_own_stall_limit() {
            text += &format!(",max_stalled_rounds={}", self.max_stalled_rounds);
        }
        Some(text)
    }

    fn length(&self, state: &State) -> Option<u64> {
        Some(state.view.public.rounds)
    }

    fn ending(&self, state: &State) -> &'static str {
        if state.view.public.winner().is_some() {
            "no pebbles left"
        } else {
            "too many stalled rounds"
        }
    }

    #[inline(always)]
    fn random_move(&self, state: &State, _buffer: &mut Vec<u16>, rng: &mut Rng) -> u16 {
        state.view.public.random_move(rng)
    }

    #[inline(always)]
    fn random_choice(&self, view: &View, _buffer: &mut Vec<u16>, rng: &mut Rng) -> u16 {
        view.public.random_move(rng)
    }

    /// Between rounds, a seat's chances grow by a fixed factor for each standard deviation of
    /// its lead in the race to zero.
    fn evaluate(&self, state: &State, payoffs: &mut [f32]) -> bool {
        let public = &state.view.public;
        if public.guessing || public.mover != public.starter {
            return false;
        }
        for (payoff, &pebbles) in payoffs.iter_mut().zip(&public.pebbles) {
            *payoff = libm::expf(-2.4 * f32::from(pebbles).sqrt());
        }
        let sum: f32 = payoffs.iter().sum();
        payoffs.iter_mut().for_each(|payoff| *payoff /= sum);
        true
    }

    fn presentation(&self) -> &dyn Presentation<Self> {
        self
    }

    #[inline]
    fn features(&self) -> Option<&dyn Features<Self>> {
        Some(self)
    }

    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn solver(&self) -> Option<&dyn Solver<Self>> {
        Some(self)
    }
}
