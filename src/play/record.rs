//! A game before it is played, and after.

use std::borrow::Cow;
use std::time::Duration;

use smallvec::SmallVec;

/// One value for each seat. Small tables need no allocation.
pub(crate) type PerSeat<T> = SmallVec<[T; 4]>;

/// A game's place in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameId {
    /// Among all games of the run, from 1.
    pub number: u64,
    pub table: usize,
    /// Among the games of its table, from 0.
    pub index: u64,
}

/// All that decides how a game goes, apart from the agents themselves.
#[derive(Clone, Debug)]
pub(crate) struct Fixture {
    pub id: GameId,
    /// The agent at each seat, as its place in the config.
    pub seats: PerSeat<usize>,
    pub seat_seeds: PerSeat<u64>,
    pub chance_seed: u64,
    pub opening_moves: u32,
}

impl Fixture {
    pub fn names<'a>(&self, agents: &'a [String]) -> Vec<&'a str> {
        self.seats.iter().map(|&agent| agents[agent].as_str()).collect()
    }
}

/// How a game went.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub fixture: Fixture,
    /// As many of the first moves as were asked for.
    pub moves: Vec<String>,
    pub payoffs: PerSeat<f64>,
    pub length: u64,
    pub ending: Cow<'static, str>,
    pub forfeit: Option<Box<Forfeit>>,
    /// For each seat; empty if the game was not timed.
    pub clocks: Vec<Clock>,
}

impl Record {
    pub fn winner(&self) -> Option<usize> {
        self.payoffs.iter().position(|&payoff| payoff == 1.0)
    }

    /// The result, in a sentence.
    pub fn verdict(&self, names: &[&str]) -> String {
        let result = self.winner().map_or("A draw".into(), |seat| format!("{} wins", names[seat]));
        match &self.forfeit {
            Some(forfeit) => {
                format!("{result}: {} forfeits ({}).", names[forfeit.seat], forfeit.reason)
            }
            None => format!("{result}: {}.", self.ending),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Forfeit {
    pub seat: usize,
    pub reason: String,
    pub details: String,
}

impl Forfeit {
    pub const ENDING: &str = "forfeit";

    pub fn payoffs(&self, players: usize) -> PerSeat<f64> {
        let share = 1.0 / (players - 1) as f64;
        (0..players).map(|seat| if seat == self.seat { 0.0 } else { share }).collect()
    }
}

/// The time spent on some moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    pub time: Duration,
    pub moves: u64,
}

impl Clock {
    pub fn add(&mut self, other: Self) {
        self.time += other.time;
        self.moves += other.moves;
    }

    pub fn per_move(&self) -> Option<Duration> {
        (self.moves > 0).then(|| self.time.div_f64(self.moves as f64))
    }
}
