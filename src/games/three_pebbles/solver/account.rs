//! Describes the equilibrium in words.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::equilibrium::Equilibrium;
use super::strategy::RoundStrategy;
use crate::core::solution::Account;
use crate::util::grid::grid;
use crate::util::text::count;

pub fn of(Equilibrium { values, strategy }: &Equilibrium, most: usize) -> Account {
    let mut header = vec!["first \\ second".to_owned()];
    header.extend((1..=most).map(|second| second.to_string()));
    let row = |first: usize| {
        let mut cells = vec![first.to_string()];
        cells.extend((1..=most).map(|second| format!("{:.7}", values[&(first, second)])));
        cells
    };
    let mut text = format!(
        "The chance that a round's first guesser wins the game, by pebbles left:\n{}",
        grid(header, &[], (1..=most).map(row))
    );
    for (&(first, second), round) in strategy.iter().rev() {
        let first = count(first as u64, "pebble");
        text +=
            &format!("\n\nFirst guesser with {first}, second with {second}\n{}", describe(round));
    }
    let by_name: BTreeMap<_, _> = values
        .iter()
        .map(|((first, second), value)| (format!("{first},{second}"), value))
        .collect();
    Account::new(text).with_fact("values", by_name)
}

/// Lists the options with their shares of `weights`. A single option is shown without a share.
fn mix<'a>(weights: impl IntoIterator<Item = &'a f64>) -> String {
    let options =
        weights.into_iter().enumerate().filter(|(_, weight)| **weight > 0.0).collect_vec();
    let total: f64 = options.iter().map(|(_, weight)| *weight).sum();
    match options[..] {
        [(only, _)] => only.to_string(),
        _ => options
            .iter()
            .map(|(option, weight)| format!("{option} ({:.1}%)", 100.0 * *weight / total))
            .join(", "),
    }
}

fn describe(round: &RoundStrategy) -> String {
    let hands: Vec<_> = round.first.rows().into_iter().map(|guesses| guesses.sum()).collect();
    let mut lines = vec![format!("  The first holds {}", mix(&hands))];
    for (hand, guesses) in
        round.first.rows().into_iter().enumerate().filter(|(hand, _)| hands[*hand] > 0.0)
    {
        lines.push(format!("    with {hand}, guesses {}", mix(guesses)));
    }
    lines.push(format!("  The second holds {}", mix(&round.second_hands())));
    for (hand, by_guess) in
        round.second.outer_iter().enumerate().filter(|(_, by_guess)| by_guess.sum() > 0.0)
    {
        for (replies, guesses) in
            &by_guess.rows().into_iter().enumerate().chunk_by(|(_, replies)| mix(replies))
        {
            lines.push(format!(
                "    with {hand}, after {}, guesses {replies}",
                guesses.map(|(guess, _)| guess).format(" or ")
            ));
        }
    }
    lines.join("\n")
}
