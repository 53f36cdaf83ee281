//! The result of one game.

use std::fmt::Display;

use itertools::Itertools;

use super::agent::Fault;
use super::game::Game;
use super::payoffs::PayoffRange;
use super::referee::PerSeat;

/// Who was paid what, and who won.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub payoffs: PerSeat<f64>,
    pub winner: Option<usize>,
}

impl Outcome {
    /// What the rules say of a finished game, provided that it makes sense.
    pub fn of<G: Game>(game: &G, state: &G::State) -> Result<Self, Fault> {
        let range = game.payoff_range();
        let payoffs = (0..game.players()).map(|seat| game.payoff(state, seat)).collect();
        let outcome = Self { payoffs, winner: game.winner(state) };
        range.check(&outcome.payoffs).map_err(Fault::BrokenGame)?;
        if !outcome.winner_fits(range) {
            let Self { payoffs, winner } = outcome;
            return Err(Fault::BrokenGame(format!(
                "the winner {winner:?} does not fit the payoffs {payoffs:?}: a winner is paid \
                 more than any other seat, and a seat with a share of 1 wins"
            )));
        }
        Ok(outcome)
    }

    /// The result when `offender` forfeits. It gets the least payoff, and so do its agent's other
    /// seats, as far as the range allows. Its rivals share the rest of a constant sum. Without
    /// one, every seat gets the least, and the statistics leave the rivals out.
    pub fn of_forfeit(
        range: PayoffRange,
        players: usize,
        offender: usize,
        is_rival: impl Fn(usize) -> bool,
    ) -> Self {
        let PayoffRange { low, high, sum } = range;
        let mut payoffs = PerSeat::from_elem(low, players);
        if let Some(sum) = sum {
            let rivals = (0..players).filter(|&seat| is_rival(seat)).count() as f64;
            let own_seats = players as f64 - rivals;
            let share = (sum - own_seats * low) / rivals;
            let excess = (share - high).max(0.0) * rivals;
            for (seat, payoff) in payoffs.iter_mut().enumerate() {
                if is_rival(seat) {
                    *payoff = share.min(high);
                } else if seat != offender {
                    *payoff += excess / (own_seats - 1.0);
                }
            }
        }
        Self { winner: best_paid(payoffs.iter().copied()), payoffs }
    }

    pub fn winner_fits(&self, range: PayoffRange) -> bool {
        match self.winner {
            Some(_) => self.winner == best_paid(self.payoffs.iter().copied()),
            None => !(range.is_shares() && self.payoffs.contains(&1.0)),
        }
    }

    /// Whether nobody won, and this seat got a share, or in other units as much as any.
    pub fn is_draw_for(&self, seat: usize, range: PayoffRange) -> bool {
        let paid = self.payoffs[seat];
        let is_level = || self.payoffs.iter().all(|&other| other <= paid);
        self.winner.is_none() && if range.is_shares() { paid > 0.0 } else { is_level() }
    }

    /// The result in a few words, such as "tree wins".
    pub fn describe(&self, range: PayoffRange, names: &[impl Display]) -> String {
        if range.is_shares() {
            return self.winner.map_or("A draw".into(), |seat| format!("{} wins", names[seat]));
        }
        // Further decimals would be rounding noise.
        let rounded = self.payoffs.iter().map(|paid| (paid * 1e9).round() / 1e9 + 0.0);
        names.iter().zip(rounded).map(|(name, paid)| format!("{name} gets {paid}")).join(", ")
    }
}

/// The checked payoffs of a finished game, on the solvers' scale from 0 to 1.
pub(crate) fn normalised_payoffs<G: Game>(
    game: &G,
    state: &G::State,
) -> Result<PerSeat<f64>, Fault> {
    let range = PayoffRange::of(game);
    Ok(Outcome::of(game, state)?.payoffs.iter().map(|&payoff| range.normalise(payoff)).collect())
}

/// The seat that is paid more than any other, if there is one.
pub fn best_paid(payoffs: impl Iterator<Item = f64>) -> Option<usize> {
    let mut most = f64::NEG_INFINITY;
    let mut best = None;
    for (seat, payoff) in payoffs.enumerate() {
        if payoff >= most {
            best = (payoff > most).then_some(seat);
            most = payoff;
        }
    }
    best
}
