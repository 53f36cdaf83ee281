//! Shows Three Pebbles as text, and reads typed moves.

use anstyle::Style;
use itertools::Itertools;

use super::{Phase, State, ThreePebbles, View};
use crate::core::presentation::Presentation;
use crate::util::text::count;

const BOLD: Style = Style::new().bold();

impl Presentation<Self> for ThreePebbles {
    fn help(&self) -> String {
        "Each round, everyone hides some of their pebbles in a hand, then guesses the total in\n\
         all hands. No two guesses may be the same, and you may bluff. A right guess puts one\n\
         pebble aside; the first player with none left wins. Type a number to move."
            .into()
    }

    fn draw(&self, state: &State, _recent: &[u16], names: &[&str]) -> Option<String> {
        let public = &state.view.public;
        if !public.is_start_of_round() {
            return None;
        }
        let pile = |(name, &pebbles): (&&str, &u8)| match pebbles {
            ..=10 => format!("{name} {} {pebbles}", "●".repeat(pebbles.into())),
            _ => format!("{name} ● {pebbles}"),
        };
        Some(format!(
            "{BOLD}Round {}{BOLD:#}   {}   ({} guesses first)",
            public.rounds + 1,
            names.iter().zip(&public.pebbles).map(pile).join("   "),
            names[usize::from(public.starter)],
        ))
    }

    fn picture(
        &self,
        state: &State,
        viewer: Option<usize>,
        _recent: &[u16],
        names: &[&str],
    ) -> Option<String> {
        Some(super::picture::table(state, viewer, names))
    }

    fn rules_in_brief(&self) -> String {
        "Each round, everyone hides some of their pebbles in a hand, and then guesses the total in \
         all hands. No two guesses may be the same, and you may bluff.\n\
         A right guess puts one pebble aside. The first player with none left wins."
            .into()
    }

    fn picture_style(&self) -> &'static str {
        include_str!("picture.css")
    }

    fn length_unit(&self) -> Option<&'static str> {
        Some("rounds")
    }

    fn write_position(&self, state: &State) -> Option<String> {
        let public = &state.view.public;
        let piles = public.pebbles[..public.players()].iter().join("/");
        public.is_start_of_round().then(|| format!("{piles} {}", public.starter + 1))
    }

    fn read_view(&self, json: &serde_json::Value) -> Option<View> {
        View::read(json, self.pebbles.len())
    }

    fn round(&self, state: &State) -> Option<u64> {
        Some(state.view.public.rounds + 1)
    }

    fn narrate(&self, before: &State, mv: u16, after: &State, names: &[&str]) -> Option<String> {
        let (before, last, after) = (&before.view.public, &after.view.last, &after.view.public);
        let name = names[usize::from(before.mover)];
        if !before.guessing {
            return Some(format!("{name} hides a hand."));
        }
        if after.guessing {
            return Some(format!("{name} guesses {mv}."));
        }
        let shown = names.iter().zip(last.hands).map(|(name, hand)| format!("{name} held {hand}"));
        let total: u16 = last.hands.into_iter().map(u16::from).sum();
        let verdict = match (0..names.len()).find(|&seat| last.guesses[seat] == total) {
            Some(seat) => {
                let left = count(after.pebbles[seat].into(), "pebble");
                format!("{BOLD}{} is right{BOLD:#} and has {left} left.", names[seat])
            }
            None => "Nobody is right.".into(),
        };
        Some(format!("{name} guesses {mv}.\n{}. Total {total}. {verdict}", shown.format(", ")))
    }

    fn prompt(&self, view: &View) -> String {
        let highest = view.public.highest_move();
        match (view.phase(), view.guesses().join(", ")) {
            (Phase::Hand, _) => format!("pebbles in your hand (0-{highest})"),
            (Phase::Guess, taken) if taken.is_empty() => format!("guess the total (0-{highest})"),
            (Phase::Guess, taken) => format!("guess the total (0-{highest}, not {taken})"),
        }
    }

    fn reminder(&self, view: &View) -> Option<String> {
        view.hand().map(|hand| format!("You hold {hand}."))
    }

    // The error messages never repeat the typed text, which may be a secret hand.
    fn interpret(&self, view: &View, text: &str) -> Result<u16, String> {
        let highest = view.public.highest_move();
        let pebbles = count(highest.into(), "pebble");
        match text.trim().parse::<u16>() {
            Err(_) => Err(format!("Type a whole number from 0 to {highest}.")),
            Ok(mv) if mv > highest => Err(match view.phase() {
                Phase::Hand => format!("You have only {pebbles}."),
                Phase::Guess => format!("There are only {pebbles} in play."),
            }),
            Ok(mv) if view.public.is_taken(mv) => {
                Err("That total has already been guessed.".into())
            }
            Ok(mv) => Ok(mv),
        }
    }
}
