//! The strategy of `cfr` for any number of players and pebbles, and the output of `tournoi solve`
//! for it.

use itertools::Itertools;

use super::abstraction::{AbstractPolicy, Abstraction};
use super::rounds::{RoundPolicy, Rounds};
use super::strategy_json::{first_guesses, strategy_json};
use super::{grading, round_cfr};
use crate::core::game::Game;
use crate::core::rng::Rng;
use crate::core::solution::{Account, Effort, Exam, Solution};
use crate::games::three_pebbles::ThreePebbles;
use crate::solve::cache::{Checkpoint, Learnt, PolicyTable, load_or_learn};
use crate::solve::examine::{EnumeratedGame, Observation};
use crate::solve::{SolutionPlayer, measuring, sampled_cfr, summary_text};
use crate::util::error::Error;
use crate::util::text::count;

/// The most sequences in all rounds together. With more, the budget would allow too few iterations.
const MAX_SEQUENCES: f64 = 1.6e6;
/// The budget of listed rounds, in sequences times players times iterations.
const WORK: f64 = 3e9;
const MAX_ITERATIONS: f64 = 10_000.0;
/// The budget for abstract rounds, in moves.
const SAMPLED_MOVES: f64 = 1.5e8;
/// `solve` also shows the exploitability after the budget divided by each of these numbers.
const EARLY_SHARES: [u64; 3] = [1000, 100, 10];
const GAMES: u32 = 4000;
const ABSTRACTION_NOTE: &str =
    "its rounds are too many to list, so it learns from sampled rounds in outline";

/// How a game is solved: by CFR on all its rounds, or by Monte Carlo CFR on an abstraction.
enum Method<'a> {
    Listed(Rounds<'a>),
    Abstracted(&'a ThreePebbles),
}

impl<'a> Method<'a> {
    fn of(game: &'a ThreePebbles) -> Self {
        Rounds::of(game, MAX_SEQUENCES).map_or(Self::Abstracted(game), Self::Listed)
    }

    fn budget(&self, effort: Effort) -> u64 {
        let usual = match self {
            Self::Listed(rounds) => {
                (WORK / rounds.sequences() / rounds.players as f64).min(MAX_ITERATIONS)
            }
            Self::Abstracted(_) => SAMPLED_MOVES,
        };
        (usual * effort.scale).ceil() as u64
    }

    fn learn(&self, iterations: u64, effort: Effort) -> Result<PolicyTable, Error> {
        match self {
            Self::Listed(rounds) => round_cfr::solve(rounds, iterations, effort),
            Self::Abstracted(game) => {
                sampled_cfr::solve(&Abstraction(game), iterations, effort.observer)
            }
        }
    }

    fn load_or_learn_table(
        &self,
        game: &ThreePebbles,
        effort: Effort,
    ) -> Result<PolicyTable, Error> {
        let learn =
            || Ok(Learnt { table: self.learn(self.budget(effort), effort)?, ..Learnt::default() });
        Ok(load_or_learn(&format!("three-pebbles {:?}", game.pebbles), effort, learn)?.table)
    }
}

pub fn solution(
    game: &ThreePebbles,
    effort: Effort,
) -> Result<Box<dyn Solution<ThreePebbles>>, Error> {
    let method = Method::of(game);
    if let Method::Listed(_) = method {
        return Ok(Box::new(RoundPolicy(method.load_or_learn_table(game, effort)?)));
    }
    effort.observer.note(&format!(
        "`cfr` at {} players and {} pebbles: {ABSTRACTION_NOTE}.",
        game.players(),
        game.largest_pile()
    ));
    Ok(Box::new(AbstractPolicy(method.load_or_learn_table(game, effort)?)))
}

pub fn account(game: &ThreePebbles, effort: Effort) -> Result<Account, Error> {
    let method = Method::of(game);
    if let Method::Abstracted(_) = method {
        grading::check_length(game, GAMES)?;
    }
    let budget = method.budget(effort);
    let mut progress = Vec::new();
    for iterations in
        EARLY_SHARES.map(|share| budget / share).into_iter().filter(|&iterations| iterations > 0)
    {
        let exploitability = exploitability(&method, method.learn(iterations, effort)?, effort)?;
        progress.push(Checkpoint { iterations, exploitability });
    }
    let table = method.load_or_learn_table(game, effort)?;
    let last = exploitability(&method, table.clone(), effort)?;
    progress.push(Checkpoint { iterations: budget, exploitability: last });

    let (name, how, values, strategy) = match &method {
        Method::Listed(rounds) => {
            let policies = rounds.policies(&table);
            let chances = rounds.evaluate(&policies, |place| {
                rounds.sequence_form(place).realization_plan(&policies[place])
            });
            let how = format!(
                "It has {}, each solved by discounted CFR.",
                count(rounds.trees.len() as u64, "round")
            );
            ("listed", how, rounds.by_seat(&chances), strategy_json(rounds, &policies))
        }
        Method::Abstracted(_) => {
            let how = format!(
                "CFR cannot be exact here: {ABSTRACTION_NOTE}.\nAn iteration is one move. The figures come from {} each, against responses that may not be the best.",
                count(GAMES.into(), "game")
            );
            let abstract_policy = AbstractPolicy(table);
            let strategy = first_guesses(game, &abstract_policy);
            (
                "sampled",
                how,
                measuring::self_play(
                    game,
                    &SolutionPlayer::factory(Box::new(abstract_policy)),
                    GAMES,
                    effort.observer,
                )?,
                strategy,
            )
        }
    };
    let text = format!(
        "{how}\n\n{}\n\n{}",
        summary_text::progress(&progress),
        summary_text::result(&values, last, game.payoff_range())
    );
    Ok(Account::new(text)
        .with_fact("method", name)
        .with_fact("value", values[0])
        .with_fact("seat_values", values)
        .with_fact("exploitability", last)
        .with_fact("progress", progress)
        .with_fact("strategy", strategy))
}

fn exploitability(method: &Method, table: PolicyTable, effort: Effort) -> Result<f64, Error> {
    match method {
        Method::Listed(rounds) => {
            let policies = rounds.policies(&table);
            Ok(rounds.score(&policies, &policies) - 1.0 / rounds.players as f64)
        }
        Method::Abstracted(game) => {
            let agents = SolutionPlayer::factory(Box::new(AbstractPolicy(table)));
            let exam = Exam { agents, samples: GAMES, seed: 0, explains: false, effort };
            Ok(grading::by_hand_inference(game, &exam, &mut Rng::new(0))?.score
                - 1.0 / game.players() as f64)
        }
    }
}

/// Adds to the report of an exact solution the facts that an approximate one has too.
pub fn add_facts(
    account: Account,
    game: &ThreePebbles,
    solution: &dyn Solution<ThreePebbles>,
) -> Account {
    let Some(rounds) = Rounds::of(game, MAX_SEQUENCES) else { return account };
    let policy = |place| {
        let form = rounds.sequence_form(place);
        let weights = (0..form.info_sets.len()).flat_map(|info_set| {
            let Observation { view, legal, .. } = rounds.observation(place, info_set);
            solution.policy(&view, &legal).unwrap_or_else(|| vec![1.0; legal.len()])
        });
        form.policy(&std::iter::once(1.0).chain(weights).collect_vec())
    };
    let policies = (0..rounds.places()).map(policy).collect_vec();
    let values = rounds.by_seat(&rounds.evaluate(&policies, |place| {
        rounds.sequence_form(place).realization_plan(&policies[place])
    }));
    account
        .with_fact("method", "exact")
        .with_fact("value", values[0])
        .with_fact("seat_values", values)
        .with_fact("exploitability", (rounds.score(&policies, &policies) - 0.5).max(0.0))
        .with_fact("strategy", strategy_json(&rounds, &policies))
}
