//! The best response to a strategy, by value iteration over the states.
//!
//! The exploiter plans against the strategy that it believes in, and is scored against the real
//! one. Where the two differ, that shows how much of its edge was noise in the samples.

use std::collections::BTreeMap;

use super::strategy::{Round, Strategy, states};
use crate::games::three_pebbles::ThreePebbles;

const PRECISION: f64 = 1e-13;

/// Something as the exploiter believes it to be, and as it is.
#[derive(Clone, Copy, Default)]
struct Twofold<T> {
    believed: T,
    real: T,
}

impl<T> Twofold<T> {
    fn map<U>(&self, convert: impl Fn(&T) -> U) -> Twofold<U> {
        Twofold { believed: convert(&self.believed), real: convert(&self.real) }
    }
}

/// The start of a round, seen by the exploiter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Situation {
    own: usize,
    other: usize,
    leads: bool,
}

/// The chances that the exploiter guesses right in a round, and that the agent does.
#[derive(Clone, Copy, Default)]
struct Odds {
    hit: f64,
    miss: f64,
}

/// The exploiter's chance to win the game after each end of a round.
struct Prospects {
    after_hit: f64,
    after_miss: f64,
    after_stall: f64,
}

impl Prospects {
    fn worth(&self, Odds { hit, miss }: Odds) -> f64 {
        hit * self.after_hit + miss * self.after_miss + (1.0 - hit - miss) * self.after_stall
    }
}

/// The exploiter's chance to win from each situation, as far as it is known yet.
#[derive(Default)]
struct Chances(BTreeMap<Situation, Twofold<f64>>);

impl Chances {
    fn get(&self, situation: Situation) -> Twofold<f64> {
        if situation.own == 0 {
            return Twofold { believed: 1.0, real: 1.0 };
        }
        self.0.get(&situation).copied().unwrap_or_default()
    }

    /// Rates `situation` anew by the best of `plans`, and returns how far the belief moved.
    fn improve(&mut self, situation: Situation, plans: &[Twofold<Odds>]) -> f64 {
        let next = Situation { leads: !situation.leads, ..situation };
        let hit = self.get(Situation { own: next.own - 1, ..next });
        let miss = self.get(Situation { other: next.other - 1, ..next });
        let stall = self.get(next);
        let believed = Prospects {
            after_hit: hit.believed,
            after_miss: miss.believed,
            after_stall: stall.believed,
        };
        let real =
            Prospects { after_hit: hit.real, after_miss: miss.real, after_stall: stall.real };

        let rated = plans.iter().map(|plan| Twofold {
            believed: believed.worth(plan.believed),
            real: real.worth(plan.real),
        });
        let best = rated.max_by(|a, b| a.believed.total_cmp(&b.believed)).unwrap_or_default();
        match self.0.insert(situation, best) {
            Some(before) => (best.believed - before.believed).abs(),
            None => f64::INFINITY,
        }
    }
}

/// How often the best response to `believed` wins against `real`, from either seat of `game`.
pub fn score(game: &ThreePebbles, believed: &Strategy, real: &Strategy) -> f64 {
    let strategy = Twofold { believed, real };
    let mut chances = Chances::default();
    for (own, other) in states(game.largest_pile()) {
        let leading = plans_to_lead(&strategy.map(|rounds| rounds[&(own, other)].normalised()));
        let following = plans_to_follow(&strategy.map(|rounds| rounds[&(other, own)].normalised()));
        // When nobody is right, each of the two leads to the other.
        loop {
            let moved = chances.improve(Situation { own, other, leads: true }, &leading);
            let moved_too = chances.improve(Situation { own, other, leads: false }, &following);
            if moved.max(moved_too) <= PRECISION {
                break;
            }
        }
    }

    let mut total = 0.0;
    for seat in 0..2 {
        let own = game.pebbles[seat].into();
        let other = game.pebbles[1 - seat].into();
        for starter in game.starters() {
            total += chances.get(Situation { own, other, leads: seat == starter }).real;
        }
    }
    total / (2 * game.starters().len()) as f64
}

/// As the first guesser, a plan is a hand and a guess.
fn plans_to_lead(agent: &Twofold<Round>) -> Vec<Twofold<Odds>> {
    let plans = agent.believed.first.indexed_iter().map(|(plan, _)| plan);
    plans.map(|(hand, guess)| agent.map(|round| odds_of_lead(round, hand, guess))).collect()
}

fn odds_of_lead(agent: &Round, hand: usize, guess: usize) -> Odds {
    let mut odds = Odds::default();
    for (held, replies) in agent.second.outer_iter().enumerate() {
        if hand + held == guess {
            odds.hit += replies.row(guess).sum();
        }
        odds.miss += replies[(guess, hand + held)];
    }
    odds
}

/// As the second, a plan is a hand: after each guess, it bets on the likeliest hand still open.
fn plans_to_follow(agent: &Twofold<Round>) -> Vec<Twofold<Odds>> {
    let hands = 0..agent.believed.second.dim().0;
    hands.map(|hand| agent.map(|round| odds_of_following(&agent.believed, round, hand))).collect()
}

fn odds_of_following(believed: &Round, agent: &Round, hand: usize) -> Odds {
    let mut odds = Odds::default();
    for (guess, chances) in believed.first.columns().into_iter().enumerate() {
        let open = (0..chances.len()).filter(|held| held + hand != guess);
        let bet = open.max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(0);
        odds.hit += agent.first[(bet, guess)];
        if let Some(held) = guess.checked_sub(hand) {
            odds.miss += agent.first.get((held, guess)).unwrap_or(&0.0);
        }
    }
    odds
}
