//! Measures scores by playing whole games, for games that are too large to sum over. Payoffs are
//! normalised.

use crate::core::agent::Factory;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::core::solution::{BestResponse, Exam};
use crate::play::session::Session;
use crate::stats::EffectiveBinomial;
use crate::util::error::{Error, ErrorKind};
use crate::util::observer::{Observer, Task, check_cancelled};
use crate::util::parallel::try_for_each;

/// Starts a game in which the agents hold every seat except `free_seat`.
pub fn session_with_agents<G: Game>(
    game: &G,
    agents: &Factory<G>,
    free_seat: Option<usize>,
    seed: u64,
) -> Result<Session<G>, Error> {
    let mut session = Session::new(game.clone(), seed)?;
    for seat in (0..game.players()).filter(|&seat| Some(seat) != free_seat) {
        session.seat(seat, agents.make())?;
    }
    Ok(session)
}

/// The payoff of a seat. A forfeit says nothing about a strategy, so it is an error.
pub fn payoff<G: Game>(session: &Session<G>, seat: usize) -> Result<f64, Error> {
    match session.forfeit() {
        Some(forfeit) => Err(Error::new(ErrorKind::Agent, &forfeit.reason)),
        None => {
            let range = PayoffRange::of(session.game());
            Ok(session.payoffs().map_or(0.0, |payoffs| range.normalise(payoffs[seat])))
        }
    }
}

/// Turns an agent's failure into `None`, for work that a grade can do without.
pub fn unless_it_forfeits<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.kind() == ErrorKind::Agent => Ok(None),
        other => other.map(Some),
    }
}

/// Plays `response` against the exam's agents in new games, from each seat in turn. Its score is a
/// lower bound for that of the best response.
pub fn measure<G: Game>(
    game: &G,
    response: &Factory<G>,
    exam: &Exam<G>,
    rng: &mut Rng,
) -> Result<BestResponse, Error> {
    let games = (exam.samples as usize).next_multiple_of(game.players());
    let task = Task::begin(exam.effort.observer, "games", Some(games as u64));
    let play = |(seat, seed): (usize, u64)| {
        let mut session = session_with_agents(game, &exam.agents, Some(seat), seed)?;
        session.seat(seat, response.make())?;
        session.advance()?;
        payoff(&session, seat)
    };
    let mut total = 0.0;
    let seats_and_seeds = (0..games).map(|number| (number % game.players(), rng.bits()));
    try_for_each(seats_and_seeds, exam.effort.threads, play, |game_payoff| {
        total += game_payoff?;
        task.advance(1)
    })?;
    lower_bound(game, exam, total, games as f64)
}

/// The grade that a response's `total` in so many games shows.
pub fn lower_bound<G: Game>(
    game: &G,
    exam: &Exam<G>,
    total: f64,
    games: f64,
) -> Result<BestResponse, Error> {
    let binomial = EffectiveBinomial { share: total / games, count: games };
    let Some(fair) = PayoffRange::of(game).normalised_fair_share(game.players()) else {
        let self_play_score = Some(self_play_score(game, exam)?);
        let response = BestResponse::at_least(binomial.share, binomial.low());
        return Ok(BestResponse { self_play_score, ..response });
    };
    // A seat that copies the agent gets its fair share.
    Ok(BestResponse::at_least(binomial.share.max(fair), binomial.low().max(fair)))
}

/// A seat's mean payoff when the exam's agents hold them all.
pub fn self_play_score<G: Game>(game: &G, exam: &Exam<G>) -> Result<f64, Error> {
    let means = self_play(game, &exam.agents, exam.samples, exam.effort.observer)?;
    Ok(means.iter().sum::<f64>() / game.players() as f64)
}

/// Each seat's mean payoff when the agents play this many games against themselves.
pub fn self_play<G: Game>(
    game: &G,
    agents: &Factory<G>,
    games: u32,
    observer: &dyn Observer,
) -> Result<Vec<f64>, Error> {
    let mut means = vec![0.0; game.players()];
    for seed in 0..games {
        check_cancelled(observer)?;
        let mut session = session_with_agents(game, agents, None, seed.into())?;
        session.advance()?;
        for (seat, mean) in means.iter_mut().enumerate() {
            *mean += payoff(&session, seat)? / f64::from(games);
        }
    }
    Ok(means)
}
