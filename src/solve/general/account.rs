//! The output of `tournoi solve` for a game with hidden information or chance.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::game_tree::{GameTree, InfoSetLabel};
use super::info_set_key::TablePlayer;
use super::large_game::LargeGame;
use super::learnt_response;
use super::strategy::{SAMPLED_MOVES, sampling_note, solve_listed, solve_sampled};
use crate::core::erased::AnyGame;
use crate::core::payoffs::PayoffRange;
use crate::core::solution::{Account, Effort, Exam};
use crate::solve::cache::{Checkpoint, Learnt, PolicyTable, weights};
use crate::solve::cfr::SequenceFormGame;
use crate::solve::examine::Strategy;
use crate::solve::measuring::self_play;
use crate::solve::sequence_form::SequenceForm;
use crate::solve::{sampled_cfr, summary_text};
use crate::util::error::Error;
use crate::util::text::count;

const GAMES: u32 = 4000;

pub(crate) fn account(game: &AnyGame, effort: Effort) -> Result<Account, Error> {
    if let Some(solved) = super::SolvedPositions::of(game, effort.observer)? {
        return Ok(solved.account());
    }
    let range = PayoffRange::of(game);
    let effort = Effort { target: effort.target.map(|target| target / range.width()), ..effort };
    match GameTree::of(game, effort.observer)? {
        Some(tree) => Ok(of_listed(&tree, solve_listed(&tree, effort)?, range)),
        None => of_sampled(game, effort, range),
    }
}

/// What CFR has reached, in normalised payoffs.
struct Figures {
    values: Vec<f64>,
    exploitability: f64,
    progress: Vec<Checkpoint>,
}

impl Figures {
    /// An account in the game's units, which begins with a few words on the `method`.
    fn account(mut self, method: &str, range: PayoffRange) -> Account {
        let values = self.values.iter().map(|&value| range.in_units(value)).collect_vec();
        let exploitability = self.exploitability * range.width();
        self.progress.iter_mut().for_each(|step| step.exploitability *= range.width());
        let progress = summary_text::progress(&self.progress);
        let result = summary_text::result(&values, exploitability, range);
        Account::new(format!("{method}\n\n{progress}\n\n{result}"))
            .with_fact("value", values[0])
            .with_fact("seat_values", values)
            .with_fact("exploitability", exploitability)
            .with_fact("progress", self.progress)
    }
}

fn of_listed(tree: &GameTree, Learnt { table, progress }: Learnt, range: PayoffRange) -> Account {
    let policies = policies(tree, &table);
    let exploitability = tree.exploitability(&tree.realization_plans(&policies));
    let situations = count(tree.info_sets() as u64, "situation");
    Figures { values: tree.seat_values(&policies), exploitability, progress }
        .account(&format!("The game has {situations}, and was solved by discounted CFR."), range)
        .with_fact("method", "listed")
        .with_fact("situations", tree.info_sets())
        .with_fact("strategy", strategy(tree, &policies))
}

fn policies(tree: &GameTree, table: &PolicyTable) -> Strategy {
    let policy = |(form, labels): (_, &Vec<InfoSetLabel>)| {
        let stored = labels
            .iter()
            .flat_map(|label| weights(table.get(&label.key).unwrap_or(&table[&label.view_key])));
        SequenceForm::policy(form, &std::iter::once(1.0).chain(stored).collect_vec())
    };
    tree.seats().iter().zip(&tree.labels).map(policy).collect()
}

/// The strategy as JSON. Each information set names the seat's previous one, by its index in the
/// list, and the move that was made there.
fn strategy(tree: &GameTree, policies: &Strategy) -> Vec<Value> {
    let mut entries = Vec::new();
    for (seat, (form, labels)) in tree.seats().iter().zip(&tree.labels).enumerate() {
        let mut origins = vec![Value::Null];
        for (info_set, InfoSetLabel { observation, .. }) in form.info_sets.iter().zip(labels) {
            let moves = observation.legal.iter().map(ToString::to_string);
            origins
                .extend(moves.clone().map(|mv| json!({ "situation": entries.len(), "move": mv })));
            let policy: BTreeMap<_, _> =
                moves.zip(&policies[seat][info_set.sequences.clone()]).collect();
            entries.push(json!({ "seat": seat + 1, "view": observation.view, "after": origins[info_set.parent], "policy": policy }));
        }
    }
    entries
}

fn of_sampled(game: &AnyGame, effort: Effort, range: PayoffRange) -> Result<Account, Error> {
    let large_game = LargeGame::survey(game, effort.observer)?;
    let exploitability = |table: PolicyTable| {
        let agents = TablePlayer::new(table, large_game.remembers).factory();
        let exam = Exam { agents, samples: GAMES, seed: 0, explains: false, effort };
        let response = learnt_response::grade(game, large_game.remembers, &exam)?.in_units(range);
        Ok::<_, Error>(response.exploitability(game).unwrap_or_default() / range.width())
    };
    let moves = (SAMPLED_MOVES * effort.scale) as u64;
    let mut progress = Vec::new();
    for iterations in [moves / 1000, moves / 30] {
        let early = sampled_cfr::solve(&large_game, iterations, effort.observer)?;
        progress.push(Checkpoint { iterations, exploitability: exploitability(early)? });
    }
    let table = solve_sampled(&large_game, effort)?.table;
    let last = exploitability(table.clone())?;
    progress.push(Checkpoint { iterations: moves, exploitability: last });

    let agents = TablePlayer::new(table.clone(), large_game.remembers).factory();
    let values = self_play(game, &agents, GAMES, effort.observer)?;
    let method = format!(
        "CFR {}. An iteration is one move.\nThe figures come from {} each, against responses that may not be the best.",
        sampling_note(&large_game),
        count(GAMES.into(), "game"),
    );
    Ok(Figures { values, exploitability: last, progress }
        .account(&method, range)
        .with_fact("method", "sampled")
        .with_fact("situations", table.len())
        .with_fact("strategy", large_game.examples(&table)?))
}
