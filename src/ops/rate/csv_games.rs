//! Makes records of the games in CSV files, whose units have to be worked out from their payoffs.

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::results_csv::{CsvResults, Row};
use crate::core::outcome::{Outcome, best_paid};
use crate::core::payoffs::PayoffRange;
use crate::core::referee::PerSeat;
use crate::play::plan::Edition;
use crate::play::record::{Fixture, GameId, Record};

/// Three thirds may be saved as 0.33 each. So much of the payoffs' range is allowed for each seat.
const ROUNDING: f64 = 0.0051;

fn sum_of(game: &[Row]) -> f64 {
    game.iter().map(|row| row.payoff).sum()
}

/// The range of the files' payoffs, with a warning if their sum is not constant.
pub fn payoff_range(files: &[(&str, &CsvResults)]) -> Result<(PayoffRange, Option<String>)> {
    let games =
        files.iter().flat_map(|&(name, file)| file.games().map(move |game| (name, file, game)));
    let payoffs = games.clone().flat_map(|(.., game)| game).map(|row| row.payoff);
    let (low, high) = payoffs.minmax().into_option().unwrap_or((0.0, 1.0));
    let players = files.first().map_or(2, |(_, file)| file.players);
    let sums = games.clone().map(|(.., game)| sum_of(game)).sorted_by(f64::total_cmp).collect_vec();
    let usual_sum = sums.get(sums.len() / 2).copied().unwrap_or(1.0);
    let odd_game = |sum: f64, width: f64| {
        games
            .clone()
            .find(|(.., game)| (sum_of(game) - sum).abs() > ROUNDING * width * players as f64)
    };
    if 0.0 <= low && high <= 1.0 && odd_game(1.0, 1.0).is_none() {
        return Ok((PayoffRange::SHARES, None));
    }
    let mut range = if low < high {
        PayoffRange::new(low, high)
    } else {
        PayoffRange::new(low - 1.0, high + 1.0)
    };
    let warning = odd_game(usual_sum, range.width()).map(|(name, file, game)| {
        format!(
            "the payoffs have no constant sum, so agents are ranked by score and have no Elo: those of \
             game {} in {name} add up to {}, and not to {usual_sum}",
            file.label(game),
            sum_of(game)
        )
    });
    range.sum = warning.is_none().then_some(usual_sum);
    range.validate(players).map_err(|why| anyhow!(why))?;
    Ok((range, warning))
}

/// The game's record. `seats` has its agents, and `ordinal` counts the earlier games at its `table`.
pub fn record(
    game: &[Row],
    seats: PerSeat<usize>,
    (table, ordinal): (usize, u64),
    range: PayoffRange,
) -> Result<Record, String> {
    let mut payoffs: PerSeat<_> = game.iter().map(|row| row.payoff).collect();
    // The statistics keep each share within its bounds, so a rounded sum does no harm.
    let missing = range.sum.map_or(0.0, |sum| sum - sum_of(game));
    let is_rounded = missing.abs() <= ROUNDING * range.width() * game.len() as f64;
    if !is_rounded || !payoffs.iter().all(|&payoff| range.holds(payoff)) {
        range.check(&payoffs)?;
    }
    if range.is_shares() {
        payoffs.iter_mut().for_each(|share| *share /= sum_of(game));
    }
    let fixture = Fixture {
        id: GameId { table, ordinal, index: ordinal, ..GameId::default() },
        seats,
        seat_seeds: PerSeat::new(),
        chance_seed: 0,
        opening: None,
        opening_moves: 0,
        has_series: false,
        edition: Edition::default(),
        payoff_range: range,
    };
    Ok(Record {
        fixture,
        moves: Default::default(),
        outcome: Outcome { winner: best_paid(payoffs.iter().copied()), payoffs },
        length: 0,
        ending: "".into(),
        forfeit: None,
        times: Vec::new(),
    })
}
