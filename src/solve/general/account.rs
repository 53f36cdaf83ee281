//! What `tournoi solve` says of a game with secrets or chance.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::learnt_response;
use super::listing::{Label, Listing};
use super::recall::TablePlayer;
use super::strategy::{SAMPLED_MOVES, listed, sampled, sampling_note};
use super::walk::Walk;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::solution::{Account, Effort, Exam};
use crate::solve::cache::{Checkpoint, Learnt, Table, weights};
use crate::solve::cfr::Listed;
use crate::solve::choices::{Choices, worth};
use crate::solve::examine::Strategy;
use crate::solve::measuring::self_play;
use crate::solve::{sampled_cfr, telling};
use crate::util::error::Error;
use crate::util::text::count;

const GAMES: u32 = 4000;

pub(crate) fn account(game: &AnyGame, effort: Effort) -> Result<Account, Error> {
    match Listing::of(game, effort.observer)? {
        Some(listing) => Ok(of_listed(&listing, &listed(&listing, effort)?)),
        None => of_sampled(game, effort),
    }
}

fn of_listed(listing: &Listing, learnt: &Learnt) -> Account {
    let policies = policies(listing, &learnt.table);
    let plans = listing.plans(&policies);
    let values = (0..plans.len())
        .map(|seat| worth(&plans[seat], &listing.values(seat, &plans)))
        .collect_vec();
    let exploitability = listing.exploitability(&plans);
    let situations = listing.situations();
    let text = format!(
        "The game has {}, and was solved by discounted CFR.\n\n{}\n\n{}",
        count(situations as u64, "situation"),
        telling::progress(&learnt.progress),
        telling::result(&values, exploitability),
    );
    Account::new(text)
        .with_fact("method", "listed")
        .with_fact("situations", situations)
        .with_fact("value", values[0])
        .with_fact("seat_values", values)
        .with_fact("exploitability", exploitability)
        .with_fact("progress", &learnt.progress)
        .with_fact("strategy", strategy(listing, &policies))
}

fn policies(listing: &Listing, table: &Table) -> Strategy {
    let policy = |(choices, labels): (_, &Vec<Label>)| {
        let stored = labels
            .iter()
            .flat_map(|label| weights(table.get(&label.key).unwrap_or(&table[&label.view_key])));
        Choices::policy(choices, &std::iter::once(1.0).chain(stored).collect_vec())
    };
    listing.seats().iter().zip(&listing.labels).map(policy).collect()
}

/// Each situation names the seat's own last one, by its place in the list, and the move made there.
fn strategy(listing: &Listing, policies: &Strategy) -> Vec<Value> {
    let mut entries = Vec::new();
    for (seat, (choices, labels)) in listing.seats().iter().zip(&listing.labels).enumerate() {
        let mut origins = vec![Value::Null];
        for (situation, Label { question, .. }) in choices.situations.iter().zip(labels) {
            let moves = question.legal.iter().map(ToString::to_string);
            origins
                .extend(moves.clone().map(|mv| json!({ "situation": entries.len(), "move": mv })));
            let policy: BTreeMap<_, _> =
                moves.zip(&policies[seat][situation.sequences.clone()]).collect();
            entries.push(json!({ "seat": seat + 1, "view": question.view, "after": origins[situation.parent], "policy": policy }));
        }
    }
    entries
}

fn of_sampled(game: &AnyGame, effort: Effort) -> Result<Account, Error> {
    let walk = Walk::survey(game, effort.observer)?;
    let exploitability = |table: Table| {
        let agents = TablePlayer::new(table, walk.remembers).factory();
        let exam = Exam { agents, samples: GAMES, seed: 0, explains: false, effort };
        Ok::<_, Error>(
            learnt_response::grade(game, &walk, &exam)?.score - 1.0 / game.players() as f64,
        )
    };
    let moves = (SAMPLED_MOVES * effort.scale) as u64;
    let mut progress = Vec::new();
    for iterations in [moves / 1000, moves / 30] {
        let early = sampled_cfr::solve(&walk, iterations, effort.observer)?;
        progress.push(Checkpoint { iterations, exploitability: exploitability(early)? });
    }
    let table = sampled(&walk, effort)?.table;
    let last = exploitability(table.clone())?;
    progress.push(Checkpoint { iterations: moves, exploitability: last });

    let agents = TablePlayer::new(table.clone(), walk.remembers).factory();
    let values = self_play(game, &agents, GAMES)?;
    let text = format!(
        "CFR {}. An iteration is one move.\nThe figures come from {} each, against responses that may not be the best.\n\n{}\n\n{}",
        sampling_note(&walk),
        count(GAMES.into(), "game"),
        telling::progress(&progress),
        telling::result(&values, last),
    );
    Ok(Account::new(text)
        .with_fact("method", "sampled")
        .with_fact("situations", table.len())
        .with_fact("value", values[0])
        .with_fact("seat_values", values)
        .with_fact("exploitability", last)
        .with_fact("progress", progress)
        .with_fact("strategy", walk.examples(&table)?))
}
