//! The Nash equilibrium for two players, by linear programming. The game is a zero-sum stochastic
//! game (Shapley, 1953), with a stage for each round.
//!
//! A *state* is the pebbles of a round's first guesser and of its second. Its value is the chance
//! that this first guesser wins the game.
//!
//! In a round, the first guesser gains something by being right, and loses something if the second
//! is right. Both amounts are relative to a round that nobody wins. Such a round leads to the state
//! with the roles swapped, so the values of the two states are found together, as a fixed point.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use itertools::{Itertools, iproduct};
use microlp::{ComparisonOp, OptimizationDirection, Problem};
use ndarray::{Array2, s};

use super::move_values::MoveValues;
use super::strategy::{RoundStrategy, TwoPlayerStrategy, states};
use crate::core::solution::Solution;
use crate::games::three_pebbles::{ThreePebbles, View};
use crate::util::observer::{Observer, Task};

const PRECISION: f64 = 1e-10;
/// Smaller probabilities are the solver's rounding errors.
const NEGLIGIBLE: f64 = 1e-9;
const NON_NEGATIVE: (f64, f64) = (0.0, f64::INFINITY);

pub struct Equilibrium {
    pub values: BTreeMap<(usize, usize), f64>,
    pub strategy: TwoPlayerStrategy,
}

impl Equilibrium {
    pub fn solve(most: usize, observer: &dyn Observer) -> Result<Self> {
        let task = Task::begin(observer, "states", Some((most * most) as u64));
        let mut solved = Self { values: BTreeMap::new(), strategy: TwoPlayerStrategy::new() };
        for (a, b) in states(most) {
            if b <= a {
                let value = solved.fixed_point(a, b)?;
                solved.values.insert((a, b), value);
                let swapped = solved.zero_sum_round(b, a, value).value()?;
                solved.values.entry((b, a)).or_insert(swapped);
            }
            let zero_sum_round = solved.zero_sum_round(a, b, solved.values[&(b, a)]);
            solved.strategy.insert(
                (a, b),
                RoundStrategy {
                    first: zero_sum_round.first_strategy()?.1,
                    ..zero_sum_round.second_strategy()?
                },
            );
            task.advance(1)?;
        }
        Ok(solved)
    }

    /// The round at `a, b`, if the state with the roles swapped has the value `swapped`.
    fn zero_sum_round(&self, a: usize, b: usize, swapped: f64) -> ZeroSumRound {
        let (after_own, after_other) = self.after_right_guess(a, b);
        let stall = 1.0 - swapped;
        ZeroSumRound {
            a,
            b,
            stall,
            gain: (after_own - stall).max(0.0),
            loss: (stall - after_other).max(0.0),
        }
    }

    /// The first guesser's chance to win after being right, and after the second guesser is right.
    fn after_right_guess(&self, a: usize, b: usize) -> (f64, f64) {
        (
            if a == 1 { 1.0 } else { 1.0 - self.values[&(b, a - 1)] },
            if b == 1 { 0.0 } else { 1.0 - self.values[&(b - 1, a)] },
        )
    }

    /// Finds the value of a state by the secant method. This works because the map is piecewise
    /// smooth and is a contraction.
    fn fixed_point(&self, a: usize, b: usize) -> Result<f64> {
        let excess = |value: f64| {
            anyhow::Ok(
                self.zero_sum_round(a, b, self.zero_sum_round(b, a, value).value()?).value()?
                    - value,
            )
        };
        let (high, low) = self.after_right_guess(a, b);
        let mut value = f64::midpoint(low, high);
        let (mut error, mut slope) = (excess(value)?, -0.5);
        for _ in 0..100 {
            if error.abs() < PRECISION {
                break;
            }
            let next = (value - error / slope).clamp(low, high);
            let next_error = excess(next)?;
            slope = ((next_error - error) / (next - value)).clamp(-1.0, -0.01);
            (value, error) = (next, next_error);
        }
        ensure!(error.abs() < 1e-8, "the value at {a},{b} did not settle");
        Ok(value)
    }
}

impl Solution<ThreePebbles> for Equilibrium {
    fn regrets(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        let pile = |seat: usize| usize::from(view.pebbles()[seat]);
        let (a, b) = (pile(view.starter()), pile(1 - view.starter()));
        let ZeroSumRound { gain, loss, .. } = self.zero_sum_round(a, b, *self.values.get(&(b, a))?);
        let round = MoveValues { strategy: self.strategy.get(&(a, b))?, gain, loss };
        let values = legal.iter().map(|&mv| round.of(view, mv.into())).collect_vec();
        let best = values.iter().copied().reduce(f64::max)?;
        Some(values.iter().map(|value| best - value).collect())
    }

    fn policy(&self, view: &View, legal: &[u16]) -> Option<Vec<f64>> {
        let pile = |seat: usize| usize::from(view.pebbles()[seat]);
        let round = self.strategy.get(&(pile(view.starter()), pile(1 - view.starter())))?;
        let weight = |mv: usize| {
            let Some(hand) = view.hand().map(usize::from) else {
                return if view.seat() == view.starter() {
                    round.first.row(mv).sum()
                } else {
                    round.second.slice(s![mv, 0, ..]).sum()
                };
            };
            match view.guesses().next() {
                None => round.first[(hand, mv)],
                Some(guess) => round.second[(hand, guess.into(), mv)],
            }
        };
        let weights = legal.iter().map(|&mv| weight(mv.into())).collect_vec();
        // A random opening may have given the player a hand that the equilibrium never holds.
        Some(if weights.iter().sum::<f64>() > 0.0 { weights } else { vec![1.0; legal.len()] })
    }
}

/// One round as a zero-sum game. Its payoffs are the first guesser's chances to win the whole game.
struct ZeroSumRound {
    a: usize,
    b: usize,
    stall: f64,
    gain: f64,
    loss: f64,
}

impl ZeroSumRound {
    fn value(&self) -> Result<f64> {
        Ok(self.first_strategy()?.0)
    }

    /// Only the ratio of gain to loss affects play, and the solver is most accurate with numbers
    /// near 1.
    fn scale(&self) -> f64 {
        (self.gain + self.loss).max(f64::MIN_POSITIVE)
    }

    /// Returns the value, and the first guesser's mixed strategy over hands and guesses. With any
    /// hand, the second guesser hears the guess, and then bets on the most likely hand that it
    /// leaves open.
    fn first_strategy(&self) -> Result<(f64, Array2<f64>)> {
        let Self { a, b, .. } = *self;
        let (gain, loss) = (self.gain / self.scale(), self.loss / self.scale());
        let mut program = Problem::new(OptimizationDirection::Maximize);
        let advantage = program.add_var(1.0, (-1.0, 1.0));
        let plays =
            Array2::from_shape_simple_fn((a + 1, a + b + 1), || program.add_var(0.0, NON_NEGATIVE));
        program.add_constraint(plays.iter().map(|&play| (play, 1.0)), ComparisonOp::Eq, 1.0);
        let mut bets = BTreeMap::new();
        for held in 0..=b {
            let mut terms = vec![(advantage, -1.0)];
            for guess in 0..=a + b {
                let right_with = guess.checked_sub(held).filter(|&hand| hand <= a);
                let bet = *bets.entry((guess, right_with)).or_insert_with(|| {
                    let bet = program.add_var(0.0, NON_NEGATIVE);
                    for hand in (0..=a).filter(|&hand| Some(hand) != right_with) {
                        program.add_constraint(
                            [(plays[(hand, guess)], 1.0), (bet, -1.0)],
                            ComparisonOp::Le,
                            0.0,
                        );
                    }
                    bet
                });
                terms.push((bet, -loss));
                terms.extend(right_with.map(|hand| (plays[(hand, guess)], gain)));
            }
            program.add_constraint(terms, ComparisonOp::Ge, 0.0);
        }
        let solution = program.solve()?;
        Ok((
            self.stall + self.scale() * solution.objective(),
            plays.map(|&play| significant(solution[play])),
        ))
    }

    /// The second guesser's mixed strategy over hands and over replies to each guess. Against it,
    /// no hand and guess of the first guesser earns more than the value.
    fn second_strategy(&self) -> Result<RoundStrategy> {
        let Self { a, b, .. } = *self;
        let (gain, loss) = (self.gain / self.scale(), self.loss / self.scale());
        let mut program = Problem::new(OptimizationDirection::Minimize);
        let advantage = program.add_var(1.0, (-1.0, 1.0));
        let hands = (0..=b).map(|_| program.add_var(0.0, NON_NEGATIVE)).collect_vec();
        program.add_constraint(hands.iter().map(|&hand| (hand, 1.0)), ComparisonOp::Eq, 1.0);
        let mut replies = BTreeMap::new();
        for (held, guess) in iproduct!(0..=b, 0..=a + b) {
            let mut terms = vec![(hands[held], -1.0)];
            for reply in (held..=held + a).filter(|&reply| reply != guess) {
                terms.push((
                    *replies
                        .entry((held, guess, reply))
                        .or_insert(program.add_var(0.0, NON_NEGATIVE)),
                    1.0,
                ));
            }
            program.add_constraint(terms, ComparisonOp::Eq, 0.0);
        }
        for (hand, guess) in iproduct!(0..=a, 0..=a + b) {
            let against = |held: usize| {
                replies
                    .get(&(held, guess, hand + held))
                    .map_or((hands[held], gain), |&reply| (reply, -loss))
            };
            program.add_constraint(
                (0..=b).map(against).chain([(advantage, -1.0)]),
                ComparisonOp::Le,
                0.0,
            );
        }
        let (solution, mut round) = (program.solve()?, RoundStrategy::zeros(a, b));
        replies
            .into_iter()
            .for_each(|(place, reply)| round.second[place] = significant(solution[reply]));
        Ok(round)
    }
}

fn significant(probability: f64) -> f64 {
    if probability < NEGLIGIBLE { 0.0 } else { probability }
}
