//! The styles in which a player may guess, and how likely each makes a guess.

use crate::games::three_pebbles::View;

/// A player aims at some total, and guesses one of the free totals near it.
pub struct Style {
    /// How common the style is thought to be, before anything has been seen.
    pub prior: f64,
    /// After how many guesses the aim allows for the player's own hand.
    honest_from: usize,
    /// Whether it allows for those guesses.
    listens: bool,
    /// How many free totals the guess strays from the aim, in standard deviations of the true total.
    straying: f64,
}

const NEVER: usize = usize::MAX;

pub const HONEST: usize = 0;
pub const BLUFFERS: [usize; 2] = [4, 5];
pub const RANDOM: usize = 6;

pub const STYLES: [Style; 7] = [
    // The honest guessers come first: exact or careless, and deaf or listening.
    Style { prior: 0.30, honest_from: 0, listens: false, straying: 0.0 },
    Style { prior: 0.08, honest_from: 0, listens: false, straying: 0.7 },
    Style { prior: 0.07, honest_from: 0, listens: true, straying: 0.0 },
    Style { prior: 0.05, honest_from: 0, listens: true, straying: 0.7 },
    // The bluffers hide their hands when they guess first, or always.
    Style { prior: 0.30, honest_from: 1, listens: false, straying: 0.4 },
    Style { prior: 0.10, honest_from: NEVER, listens: false, straying: 0.7 },
    // The last one guesses at random.
    Style { prior: 0.10, honest_from: NEVER, listens: false, straying: 1000.0 },
];

/// Even a careful player strays by so many free totals, as it does at a tie.
const LEAST_STRAYING: f64 = 0.5;

/// What everybody knows when one player guesses.
pub struct Guesser {
    pub pile: usize,
    seat: usize,
    in_play: usize,
    /// The standard deviation of the total, if hands are drawn evenly.
    deviation: f64,
    /// The earlier guesses, in rising order.
    taken: Vec<usize>,
    /// How far above the middle those put the total, if they were honest.
    suggested: f64,
}

impl Guesser {
    pub fn first(view: &View) -> Self {
        let piles = || view.pebbles().iter().map(|&pile| usize::from(pile));
        let variance = piles().map(|pile| pile * (pile + 2)).sum::<usize>() as f64 / 12.0;
        Self {
            pile: view.pebbles()[view.starter()].into(),
            seat: view.starter(),
            in_play: piles().sum(),
            deviation: variance.sqrt(),
            taken: Vec::new(),
            suggested: 0.0,
        }
    }

    /// Goes on to the next player, after this one's guess.
    pub fn pass_on(&mut self, view: &View, guess: usize) {
        let half = self.pile as f64 / 2.0;
        self.suggested += (guess as f64 - self.in_play as f64 / 2.0).clamp(-half, half);
        self.taken.insert(self.taken.partition_point(|&earlier| earlier < guess), guess);
        self.seat = (self.seat + 1) % view.pebbles().len();
        self.pile = view.pebbles()[self.seat].into();
    }

    pub fn aim(&self, style: &Style, hand: usize) -> f64 {
        let own = f64::from(self.taken.len() >= style.honest_from)
            * (hand as f64 - self.pile as f64 / 2.0);
        self.in_play as f64 / 2.0 + own + f64::from(style.listens) * self.suggested
    }

    /// The probability of a guess. It falls by a fixed factor for each free total that is nearer the aim.
    pub fn chance(&self, style: &Style, hand: usize, guess: usize) -> f64 {
        let aim = self.aim(style, hand);
        let decay = 1.0 / (LEAST_STRAYING + style.straying * self.deviation);
        let free = self.free_below(self.in_play as f64 + 1.0);
        // The total on the other side of the aim, at the same distance, comes first if it is the lower.
        let (guess, mirror) = (guess as f64, 2.0 * aim - guess as f64);
        let nearer = if guess > mirror {
            self.free_below(guess) - self.free_below(mirror)
        } else {
            (self.free_below(mirror) - self.free_below(guess + 1.0)).max(0.0)
        };
        libm::exp(-decay * nearer) * libm::expm1(-decay) / libm::expm1(-decay * free)
    }

    fn free_below(&self, bound: f64) -> f64 {
        let bound = bound.ceil().clamp(0.0, self.in_play as f64 + 1.0) as usize;
        (bound - self.taken.partition_point(|&guess| guess < bound)) as f64
    }
}
