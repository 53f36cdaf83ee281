//! Finds a strategy close to a Nash equilibrium, by the best method that a game allows.

use std::collections::BTreeMap;

use super::game_tree::GameTree;
use super::info_set_key::{TablePlayer, ViewPolicy};
use super::large_game::{LargeGame, too_large};
use super::{Exhaustive, Positions, SolvedPositions};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::{Effort, Solution};
use crate::solve::cache::{Checkpoint, Learnt, PolicyTable, load_or_learn, quantise};
use crate::solve::cfr::{Cfr, SequenceFormGame};
use crate::solve::sequence_form::normalise;
use crate::solve::{SolutionPlayer, sampled_cfr};
use crate::util::error::Error;
use crate::util::observer::{Observer, Task};

/// The budget for a game whose tree is listed, counted in numbers touched.
const WORK: f64 = 2e9;
const MAX_ITERATIONS: f64 = 100_000.0;
/// Learning stops early once the exploitability is this low.
const TARGET: f64 = 1e-6;
/// The budget for a sampled game, in moves.
pub(super) const SAMPLED_MOVES: f64 = 8e6;

/// Builds the agents that the type `cfr` stands for.
pub(crate) fn equilibrium_agents(
    game: &AnyGame,
    effort: Effort,
) -> Result<Factory<AnyGame>, Error> {
    if let Some(solver) = game.solver() {
        if let Some(solution) = solver.approximate(effort)? {
            return Ok(SolutionPlayer::factory(solution));
        }
        if game.perfect_information() && !GameTree::seems_possible(game) {
            return Err(too_large(game, "has a solver of its own, which `perfect` plays by"));
        }
    }
    if game.perfect_information() {
        return Ok(SolutionPlayer::factory(Exhaustive::solve(game, effort.observer)?.boxed()));
    }
    if let Some(solved) = SolvedPositions::of(game, effort.observer)? {
        return Ok(SolutionPlayer::factory(solved.boxed()));
    }
    let player = match GameTree::of(game, effort.observer)? {
        Some(tree) => TablePlayer::new(solve_listed(&tree, effort)?.table, tree.needs_memory()),
        None => {
            let large_game = LargeGame::survey(game, effort.observer)?;
            effort.observer.note(&format!("`cfr` {}.", sampling_note(&large_game)));
            TablePlayer::new(solve_sampled(&large_game, effort)?.table, large_game.remembers)
        }
    };
    Ok(player.factory())
}

/// The solution that `perfect` plays by, at a game with no solver of its own.
pub(crate) fn exact_solution(
    game: &AnyGame,
    observer: &dyn Observer,
) -> Result<Box<dyn Solution<AnyGame>>, Error> {
    if !Positions::suit(game) {
        return Ok(Exhaustive::solve(game, observer)?.boxed());
    }
    let why = "its positions or its chance cannot be listed, or their values do not settle";
    Ok(SolvedPositions::of(game, observer)?.ok_or_else(|| too_large(game, why))?.boxed())
}

/// A solution with a policy for each view, if the game's tree can be listed.
pub(crate) fn game_tree_solution(
    game: &AnyGame,
    effort: Effort,
) -> Result<Option<Box<dyn Solution<AnyGame>>>, Error> {
    let Some(tree) = GameTree::of(game, effort.observer)? else { return Ok(None) };
    Ok(Some(Box::new(ViewPolicy { game: game.clone(), table: solve_listed(&tree, effort)?.table })))
}

pub(super) fn sampling_note(large_game: &LargeGame) -> String {
    let forgetting = if large_game.forgets { ", and forgets all but its view" } else { "" };
    format!("learns from sampled games, since this one cannot be listed{forgetting}")
}

pub(super) fn solve_sampled(large_game: &LargeGame, effort: Effort) -> Result<Learnt, Error> {
    load_or_learn(&format!("sampled game {:016x}", large_game.fingerprint), effort, || {
        let table =
            sampled_cfr::solve(large_game, (SAMPLED_MOVES * effort.scale) as u64, effort.observer)?;
        Ok(Learnt { table, ..Learnt::default() })
    })
}

pub(super) fn solve_listed(tree: &GameTree, effort: Effort) -> Result<Learnt, Error> {
    load_or_learn(&format!("listed game {:016x}", tree.fingerprint()), effort, || {
        minimise_regret(tree, effort)
    })
}

fn minimise_regret(tree: &GameTree, effort: Effort) -> Result<Learnt, Error> {
    let budget = ((WORK / tree.size() as f64).min(MAX_ITERATIONS) * effort.scale).ceil() as u64;
    let task = Task::begin(effort.observer, "iterations", Some(budget));
    let mut cfr = Cfr::new(tree.seats(), 0.0);
    let mut progress: Vec<Checkpoint> = Vec::new();
    let mut best = cfr.average();
    while cfr.iterations < budget {
        // Measuring costs as much as an iteration, so it is done less and less often.
        for _ in 0..(1 + cfr.iterations / 10).min(budget - cfr.iterations) {
            cfr.iterate(tree);
            task.advance(1)?;
        }
        let average = cfr.average();
        let exploitability = tree.exploitability(&average);
        if progress.last().is_none_or(|last| exploitability < last.exploitability) {
            progress.push(Checkpoint { iterations: cfr.iterations, exploitability });
            best = average;
        }
        if exploitability <= effort.target.unwrap_or(TARGET) {
            break;
        }
    }
    Ok(Learnt { table: table_of(tree, &best), progress })
}

/// Turns realization plans into a table of policies. The table has an entry for each view and, if
/// the past matters, for each information set too.
pub(super) fn table_of(tree: &GameTree, realization_plans: &[Vec<f64>]) -> PolicyTable {
    let needs_memory = tree.needs_memory();
    let mut weights: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
    for ((form, labels), realization_plan) in
        tree.seats().iter().zip(&tree.labels).zip(realization_plans)
    {
        for (info_set, label) in form.info_sets.iter().zip(labels) {
            let own = &realization_plan[info_set.sequences.clone()];
            let by_view = weights.entry(label.view_key).or_insert_with(|| vec![0.0; own.len()]);
            by_view.iter_mut().zip(own).for_each(|(sum, weight)| *sum += weight);
            if needs_memory {
                weights.insert(label.key, own.to_vec());
            }
        }
    }
    let policy = |(key, mut weights): (u64, Vec<f64>)| {
        normalise(&mut weights);
        (key, quantise(&weights))
    };
    weights.into_iter().map(policy).collect()
}
