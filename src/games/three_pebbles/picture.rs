//! Draws the table as HTML: each seat's pile, hand and guess.

use itertools::Itertools;

use super::State;
use crate::util::text::count;

/// A larger pile is shown by its number alone.
const MAX_DRAWN: u8 = 8;

pub fn table(state: &State, viewer: Option<usize>, names: &[&str]) -> String {
    let public = &state.view.public;
    let round = public.rounds + u64::from(!public.over);
    let seats =
        names.iter().enumerate().map(|(seat, name)| card(state, seat, viewer, name)).join("");
    let in_play = format!(", with {} in play", count(public.in_play.into(), "pebble"));
    format!(
        "<div class=pebbles><p class=round>Round {round}{}</p><div class=seats>{seats}</div>{}</div>",
        if public.over { "" } else { &in_play },
        reveal(state, names),
    )
}

fn total(state: &State) -> u16 {
    state.view.last.hands.into_iter().map(u16::from).sum()
}

/// The last round is shown until the guesses of the next round begin.
fn shows_last_round(state: &State) -> bool {
    let public = &state.view.public;
    public.rounds > 0 && !public.guessing
}

fn reveal(state: &State, names: &[&str]) -> String {
    if !shows_last_round(state) {
        return "<p class=reveal></p>".into();
    }
    let total = total(state);
    let right = names.iter().zip(state.view.last.guesses).find(|&(_, guess)| guess == total);
    let who = right.map_or("Nobody", |(name, _)| name);
    format!(
        "<p class=reveal>The hands of round {} held <b>{total}</b>. {who} was right.</p>",
        state.view.public.rounds
    )
}

fn card(state: &State, seat: usize, viewer: Option<usize>, name: &str) -> String {
    let public = &state.view.public;
    let pile = public.pebbles[seat];
    let drawn = if pile <= MAX_DRAWN { "<i></i>".repeat(pile.into()) } else { "<i></i>×".into() };
    let is_next = !public.over && usize::from(public.mover) == seat;
    let is_first = !public.over && usize::from(public.starter) == seat;
    format!(
        "<div class='seat{}'><p class=who>{name}</p><p class=pile>{drawn} {pile}</p>{}<p class=said>{}</p><small>{}</small></div>",
        if is_next { " next" } else { "" },
        hand(state, seat, viewer),
        guess(state, seat),
        if is_first { "guesses first" } else { "" },
    )
}

fn hand(state: &State, seat: usize, viewer: Option<usize>) -> String {
    let has_hand = !state.view.public.over && state.view.public.has_hand(seat);
    if has_hand && viewer == Some(seat) {
        format!("<p class='hand own' title='Only this seat sees it'>{}</p>", state.hands[seat])
    } else if has_hand {
        "<p class='hand closed' title='A closed hand'>?</p>".into()
    } else if shows_last_round(state) {
        format!(
            "<p class='hand open' title='Its hand in the last round'>{}</p>",
            state.view.last.hands[seat]
        )
    } else {
        "<p class=hand></p>".into()
    }
}

fn guess(state: &State, seat: usize) -> String {
    let public = &state.view.public;
    if public.guessing && public.acted().contains(&seat) {
        return format!("guesses <b>{}</b>", public.guesses[seat]);
    }
    if !shows_last_round(state) {
        return String::new();
    }
    let guess = state.view.last.guesses[seat];
    let verdict = if guess == total(state) { " class=right" } else { "" };
    // The next round has begun, so the numbers could be taken for a hand that is hidden now.
    let when = if public.over { "" } else { "last: " };
    format!("<span{verdict}>{when}held {}, said {guess}</span>", state.view.last.hands[seat])
}
