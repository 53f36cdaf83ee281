//! A strategy close to an equilibrium, by the best method that a game allows.

use std::collections::BTreeMap;

use super::Exhaustive;
use super::listing::Listing;
use super::recall::{Advice, TablePlayer};
use super::walk::{Walk, too_large};
use crate::core::agent::Factory;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::{Effort, Solution};
use crate::solve::cache::{Checkpoint, Learnt, Table, quantise, recall_or};
use crate::solve::cfr::{Cfr, Listed};
use crate::solve::choices::normalise;
use crate::solve::{SolutionPlayer, sampled_cfr};
use crate::util::error::Error;
use crate::util::observer::Task;

/// The budget of a listed game, in numbers touched, and the exploitability that ends it sooner.
const WORK: f64 = 2e9;
const MAX_ITERATIONS: f64 = 100_000.0;
const TARGET: f64 = 1e-6;
/// The budget of a sampled game.
pub(super) const SAMPLED_MOVES: f64 = 8e6;

/// The agents that `cfr` stands for.
pub(crate) fn sound_agents(game: &AnyGame, effort: Effort) -> Result<Factory<AnyGame>, Error> {
    if let Some(solver) = game.solver() {
        if let Some(solution) = solver.approximate(effort)? {
            return Ok(SolutionPlayer::factory(solution));
        }
        if game.perfect_information() && !Listing::seems_possible(game) {
            return Err(too_large(game, "has a solver of its own, which `perfect` plays by"));
        }
    }
    if game.perfect_information() {
        return Ok(SolutionPlayer::factory(Exhaustive::solve(game, effort.observer)?.boxed()));
    }
    let player = match Listing::of(game, effort.observer)? {
        Some(listing) => TablePlayer::new(listed(&listing, effort)?.table, listing.needs_memory()),
        None => {
            let walk = Walk::survey(game, effort.observer)?;
            effort.observer.note(&format!("`cfr` {}.", sampling_note(&walk)));
            TablePlayer::new(sampled(&walk, effort)?.table, walk.remembers)
        }
    };
    Ok(player.factory())
}

/// Advice for each view, if the game can be listed.
pub(crate) fn listed_solution(
    game: &AnyGame,
    effort: Effort,
) -> Result<Option<Box<dyn Solution<AnyGame>>>, Error> {
    let Some(listing) = Listing::of(game, effort.observer)? else { return Ok(None) };
    Ok(Some(Box::new(Advice { game: game.clone(), table: listed(&listing, effort)?.table })))
}

pub(super) fn sampling_note(walk: &Walk) -> String {
    let forgetting = if walk.forgets { ", and forgets all but its view" } else { "" };
    format!("learns from sampled games, since this one cannot be listed{forgetting}")
}

pub(super) fn sampled(walk: &Walk, effort: Effort) -> Result<Learnt, Error> {
    recall_or(&format!("sampled game {:016x}", walk.fingerprint), effort, || {
        let table =
            sampled_cfr::solve(walk, (SAMPLED_MOVES * effort.scale) as u64, effort.observer)?;
        Ok(Learnt { table, ..Learnt::default() })
    })
}

pub(super) fn listed(listing: &Listing, effort: Effort) -> Result<Learnt, Error> {
    recall_or(&format!("listed game {:016x}", listing.fingerprint()), effort, || {
        minimise_regret(listing, effort)
    })
}

fn minimise_regret(listing: &Listing, effort: Effort) -> Result<Learnt, Error> {
    let budget = ((WORK / listing.size() as f64).min(MAX_ITERATIONS) * effort.scale).ceil() as u64;
    let task = Task::begin(effort.observer, "iterations", Some(budget));
    let mut cfr = Cfr::new(listing.seats(), 0.0);
    let mut progress: Vec<Checkpoint> = Vec::new();
    let mut best = cfr.average();
    while cfr.iterations < budget {
        // Measuring costs as much as an iteration, so it is done ever more rarely.
        for _ in 0..(1 + cfr.iterations / 10).min(budget - cfr.iterations) {
            cfr.iterate(listing);
            task.advance(1)?;
        }
        let average = cfr.average();
        let exploitability = listing.exploitability(&average);
        if progress.last().is_none_or(|last| exploitability < last.exploitability) {
            progress.push(Checkpoint { iterations: cfr.iterations, exploitability });
            best = average;
        }
        if exploitability <= effort.target.unwrap_or(TARGET) {
            break;
        }
    }
    Ok(Learnt { table: table_of(listing, &best), progress })
}

/// The policies that follow from `plans`: for each view, and where the past matters, for each
/// situation too.
pub(super) fn table_of(listing: &Listing, plans: &[Vec<f64>]) -> Table {
    let needs_memory = listing.needs_memory();
    let mut weights: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
    for ((choices, labels), plan) in listing.seats().iter().zip(&listing.labels).zip(plans) {
        for (situation, label) in choices.situations.iter().zip(labels) {
            let own = &plan[situation.sequences.clone()];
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
