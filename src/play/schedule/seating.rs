//! Who sits where in each game of a table.
//!
//! A table's games go through its *deals* fastest (who gets the spare seats), then through the
//! shifts of a circle of players, then through the circles. So even part of a cycle is fair.

use crate::core::referee::PerSeat;
use crate::core::rng::Rng;

/// Up to this many seats, a cycle holds every order.
const MAX_EXHAUSTIVE: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seating {
    pub players: usize,
    /// The number of agents at the table, at most `players`.
    pub members: usize,
    /// The member who takes all the spare seats.
    pub filler: Option<usize>,
    pub rotates: bool,
}

impl Seating {
    /// The number of ways in which the seats are shared out.
    pub fn deals(&self) -> usize {
        let even = self.members == self.players || self.players.is_multiple_of(self.members);
        if even || self.filler.is_some() { 1 } else { self.members }
    }

    pub fn deal(&self, index: u64) -> usize {
        (index % self.deals() as u64) as usize
    }

    /// The member who is dealt the `turn`-th seat.
    fn dealt(&self, deal: usize, turn: usize) -> usize {
        if turn < self.members {
            return turn;
        }
        let is_spare = turn >= self.players - self.players % self.members;
        self.filler.unwrap_or((turn + if is_spare { deal } else { 0 }) % self.members)
    }

    /// How many seats each member holds in a deal.
    pub fn seats_held(&self, deal: usize) -> Vec<f64> {
        let mut held = vec![0.0; self.members];
        (0..self.players).for_each(|turn| held[self.dealt(deal, turn)] += 1.0);
        held
    }

    /// The most seats that any member holds in a game.
    pub fn most_seats(&self) -> usize {
        match self.filler {
            Some(_) => self.players - self.members + 1,
            None => self.players.div_ceil(self.members),
        }
    }

    /// How many seats a member holds in a game, on average over the deals.
    pub fn mean_seats(&self, member: usize) -> f64 {
        if self.deals() == 1 {
            self.seats_held(0)[member]
        } else {
            self.players as f64 / self.members as f64
        }
    }

    /// The games in which every member sits in every seat equally often.
    pub fn round(&self) -> u64 {
        (self.deals() * if self.rotates { self.players } else { 1 }) as u64
    }

    /// The games after which the seatings start again. They share one opening.
    pub fn cycle(&self) -> u64 {
        self.round() * self.circles()
    }

    /// The index of a table's `ordinal`-th game, if each cycle begins at the seating that `start`
    /// picks. Starts that follow each other differ in who has which seat.
    pub fn index_from(&self, start: u64, ordinal: u64) -> u64 {
        if !self.rotates {
            return ordinal;
        }
        let deals = self.deals() as u64;
        let shifts = self.players as u64;
        // Both change with every game, so that even a few games are spread over the seats.
        let shift = (ordinal + start) % shifts;
        let deal = (ordinal % shifts + ordinal / shifts + start / shifts) % deals;
        let circle = (ordinal / self.round() + start / self.round()) % self.circles();
        ordinal - ordinal % self.cycle() + circle * self.round() + shift * deals + deal
    }

    fn circles(&self) -> u64 {
        match self.players {
            _ if !self.rotates => 1,
            ..=MAX_EXHAUSTIVE => (1..self.players as u64).product(),
            _ => 2,
        }
    }

    /// The member at each seat of a game. The first game has the order listed. In each later
    /// cycle, a large table draws a circle from the cycle's seed and plays it in both directions.
    pub fn members(&self, index: u64, cycle_seed: impl FnOnce() -> u64) -> PerSeat<usize> {
        let deal = self.deal(index);
        let mut seats: PerSeat<_> = (0..self.players).map(|turn| self.dealt(deal, turn)).collect();
        if !self.rotates {
            return seats;
        }
        let mut circle = (index / self.round() % self.circles()) as usize;
        if self.players <= MAX_EXHAUSTIVE {
            for seat in 1..self.players - 1 {
                let choices = self.players - seat;
                seats.swap(seat, seat + circle % choices);
                circle /= choices;
            }
        } else {
            if index >= self.cycle() {
                Rng::new(cycle_seed()).shuffle(&mut seats);
            }
            if circle == 1 {
                seats.reverse();
            }
        }
        seats.rotate_left((index % self.round()) as usize / self.deals());
        seats
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn rotating(players: usize, members: usize) -> Seating {
        Seating { players, members, filler: None, rotates: true }
    }

    #[test]
    fn a_small_table_goes_through_every_order() {
        for (players, orders) in [(2, 2), (3, 6), (4, 24), (5, 120)] {
            let seating = rotating(players, players);
            assert_eq!(seating.cycle(), orders);
            assert!((0..orders).map(|game| seating.members(game, || 0)).all_unique());
        }
    }

    #[test]
    fn every_member_holds_every_seat_equally_often_in_a_round() {
        for players in 2..=9 {
            for members in 1..=players {
                let seating = rotating(players, members);
                let games = (0..seating.round()).map(|game| seating.members(game, || 7));
                let held = games.flat_map(|seats| seats.into_iter().enumerate()).counts();
                assert_eq!(held.len(), players * members);
                assert!(held.values().all_equal(), "{members} agents at {players} seats");
            }
        }
    }

    #[test]
    fn a_large_table_has_each_agent_follow_another_as_often_as_lead_it() {
        let seating = rotating(7, 7);
        let neighbours = |game| {
            seating
                .members(game, || 3)
                .into_iter()
                .collect_vec()
                .into_iter()
                .circular_tuple_windows()
        };
        let follows: std::collections::HashMap<(usize, usize), _> =
            (0..3 * seating.cycle()).flat_map(neighbours).counts();
        assert!(follows.iter().all(|(&(a, b), count)| follows[&(b, a)] == *count));
    }

    #[test]
    fn a_cycle_holds_the_same_games_from_any_start_and_each_can_be_its_first() {
        for (players, members) in [(2, 2), (3, 2), (4, 4), (5, 3), (7, 4)] {
            let seating = rotating(players, members);
            let cycle = seating.cycle();
            for start in 0..cycle {
                let second = (cycle..2 * cycle).map(|ordinal| seating.index_from(start, ordinal));
                assert!(second.sorted().eq(cycle..2 * cycle));
            }
            assert!((0..cycle).map(|start| seating.index_from(start, 0)).all_unique());
        }
    }

    #[test]
    fn fixed_seats_keep_the_order_but_share_the_spare_ones() {
        let seating = Seating { rotates: false, ..rotating(3, 2) };
        assert_eq!(seating.members(0, || 0)[..], [0, 1, 0]);
        assert_eq!(seating.members(1, || 0)[..], [0, 1, 1]);
        let filled = Seating { players: 5, filler: Some(1), ..seating };
        assert_eq!(filled.members(1, || 0)[..], [0, 1, 1, 1, 1]);
    }
}
