//! The checks for games.

use std::cell::RefCell;
use std::collections::HashMap;

use itertools::Itertools;

use crate::core::game::{Game, find_move, moves_of, validate};
use crate::core::outcome::Outcome;
use crate::core::referee::guard_rules;
use crate::core::rng::Rng;
use crate::learn::dataset::{LABEL, LEADING};
use crate::setup::rules::{DynGameSpec, Rules};
use crate::setup::{inline, registry};
use crate::util::error::{Error, ErrorKind};

/// Games are played until this many positions have been checked.
const POSITIONS: usize = 3000;
const MAX_MOVES: usize = 100_000_000;

type CheckResult = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

/// Checks a game against the contracts of [`Game`]: games end, a running game has a legal move,
/// notation reads back as the same move, payoffs fit their range and the winner, samples agree
/// with their view, one key stands for one position, and no view shows another seat's secret move.
///
/// # Errors
/// The first broken rule that was found, with the view in which it happened.
pub fn check_game<G: Game>(game: &G) -> Result<(), Error> {
    check_spec(game).map_err(|why| Error::new(ErrorKind::Game, why))?;
    let keys = RefCell::new(HashMap::new());
    check_positions(game, |state, rng| {
        check_key(game, state, &mut keys.borrow_mut())?;
        let Some(mover) = game.mover(state) else {
            return Outcome::of(game, state).map(drop).map_err(|fault| fault.to_string());
        };
        let legal = moves_of(game, state);
        check_borrowed_view(game, state, mover)?;
        check_notation(game, &game.view(state, mover), &legal)?;
        check_samples(game, state, &legal, rng)?;
        check_optional_methods(game, state, &legal, rng)?;
        check_features(game, &game.view(state, mover))?;
        check_view_reads_back(game, &game.view(state, mover))?;
        check_encoding(game, &game.view(state, mover), mover, &legal)?;
        check_move(game, state, mover, &legal, rng)
    })
}

/// Checks that views keep the secrets that no move makes, such as dealt cards.
///
/// `redeal` must return a state that differs from the given one only in what the given seat may
/// not know. That seat's view must then be the same.
///
/// # Errors
/// The first view that shows a secret.
pub fn check_secrets<G: Game>(
    game: &G,
    redeal: impl Fn(&G::State, usize, &mut Rng) -> G::State,
) -> Result<(), Error> {
    check_positions(game, |state, rng| {
        (0..game.players())
            .try_for_each(|seat| same_view(game, state, &redeal(state, seat, rng), seat))
    })
}

/// Calls `check` on positions of random games, each game's last one included.
fn check_positions<G: Game>(
    game: &G,
    check: impl Fn(&G::State, &mut Rng) -> CheckResult,
) -> Result<(), Error> {
    let mut rng = Rng::new(0);
    let mut positions = 0;
    let mut buffer = Vec::new();
    validate(game).map_err(|why| Error::new(ErrorKind::Game, why))?;
    while positions < POSITIONS {
        let mut state = game.start(&mut rng);
        for played in 0.. {
            let mover = game.mover(&state);
            if positions < POSITIONS || mover.is_none() || played == MAX_MOVES {
                positions += 1;
                check_progress(game, &state, played)
                    .and_then(|()| check(&state, &mut rng))
                    .map_err(|why| {
                        let seat = mover.filter(|&seat| seat < game.players()).unwrap_or(0);
                        Error::new(
                            ErrorKind::Game,
                            format!(
                                "after {played} moves: {why}; seat {} sees {:?}",
                                seat + 1,
                                game.view(&state, seat)
                            ),
                        )
                    })?;
            }
            if mover.is_none() {
                break;
            }
            let mv = guard_rules(|| game.random_move(&state, &mut buffer, &mut rng))?;
            game.play(&mut state, mv, &mut rng);
        }
    }
    Ok(())
}

fn check_progress<G: Game>(game: &G, state: &G::State, played: usize) -> CheckResult {
    let Some(mover) = game.mover(state) else { return Ok(()) };
    require!(mover < game.players(), "the mover {mover} is not a seat");
    require!(played < MAX_MOVES, "the game does not end");
    require!(!moves_of(game, state).is_empty(), "the game is running but has no legal move");
    Ok(())
}

/// If the game's type is registered, the text from `spec` must build the same game again.
fn check_spec<G: Game>(game: &G) -> CheckResult {
    let Some(text) = game.spec() else { return Ok(()) };
    let table = inline::table(&text).map_err(|why| format!("`spec`: {why}"))?;
    if !registry::is_known::<DynGameSpec>(table["type"].as_str().unwrap_or_default()) {
        return Ok(());
    }
    let rebuilt = Rules::parse(&text).map_err(|why| format!("`spec`: {why}"))?.game;
    let same = rebuilt.players() == game.players() && rebuilt.spec().as_ref() == Some(&text);
    require!(same, "`spec` gives `{text}`, which builds another game");
    Ok(())
}

fn check_borrowed_view<G: Game>(game: &G, state: &G::State, mover: usize) -> CheckResult {
    let Some(lent) = game.borrow_view(state) else { return Ok(()) };
    require!(
        *lent == game.view(state, mover),
        "`borrow_view` gives {lent:?}, not the mover's view"
    );
    Ok(())
}

fn check_view_reads_back<G: Game>(game: &G, view: &G::View) -> CheckResult {
    let Ok(json) = serde_json::to_value(view) else { return Ok(()) };
    let read = game.presentation().read_view(&json);
    require!(read.as_ref().is_none_or(|read| read == view), "`read_view` gives {read:?}");
    Ok(())
}

fn check_encoding<G: Game>(
    game: &G,
    view: &G::View,
    mover: usize,
    legal: &[G::Move],
) -> CheckResult {
    let Some(encoding) = game.encoding() else { return Ok(()) };
    let mut actions = legal.iter().map(|&mv| encoding.action(view, mv));
    require!(
        actions.clone().all(|action| action < encoding.actions()),
        "an action is out of range"
    );
    require!(actions.all_unique(), "two moves have one action");
    let mut cells = vec![0; encoding.shape().iter().product()];
    encoding.observe(view, mover, &mut cells);
    require!(
        cells.iter().all(|&cell| cell <= 1),
        "an observation has a cell that is neither 0 nor 1"
    );
    Ok(())
}

/// The mover and the legal moves of a running position.
type MoverAndMoves<G> = (usize, Vec<<G as Game>::Move>);

fn check_key<G: Game>(
    game: &G,
    state: &G::State,
    seen: &mut HashMap<u64, MoverAndMoves<G>>,
) -> CheckResult {
    let Some((key, mover)) = game.position_key(state).zip(game.mover(state)) else { return Ok(()) };
    let legal = moves_of(game, state);
    let (first_mover, first_legal) = seen.entry(key).or_insert_with(|| (mover, legal.clone()));
    let same = *first_mover == mover
        && first_legal.len() == legal.len()
        && legal.iter().all(|mv| first_legal.contains(mv));
    require!(same, "`position_key` gives {key} for positions with different movers or moves");
    Ok(())
}

fn check_notation<G: Game>(game: &G, view: &G::View, legal: &[G::Move]) -> CheckResult {
    require!(legal.iter().all_unique(), "a legal move is listed twice");
    for &mv in legal {
        let text = mv.to_string();
        let is_plain = !text.is_empty() && text.trim() == text && !text.contains(char::is_control);
        require!(is_plain, "the notation {text:?} is not one plain line");
        let typed = game.presentation().interpret(view, &text).ok();
        for read in [find_move(legal, &text), typed].into_iter().flatten() {
            require!(read == mv, "the notation `{text}` of {mv:?} reads back as {read:?}");
        }
    }
    serde_json::to_string(view).map(drop).map_err(|why| format!("the view is not JSON: {why}"))
}

fn check_samples<G: Game>(
    game: &G,
    state: &G::State,
    legal: &[G::Move],
    rng: &mut Rng,
) -> CheckResult {
    for seat in 0..game.players() {
        let view = game.view(state, seat);
        let sample = game.sample(&view, rng);
        require!(
            game.view(&sample, seat) == view,
            "a sample of seat {}'s view gives another view",
            seat + 1
        );
        if game.mover(state) == Some(seat) || game.hides_nothing() {
            let same = game.mover(&sample) == game.mover(state) && moves_of(game, &sample) == legal;
            require!(same, "a sample has another mover or other legal moves");
        }
        if game.perfect_information() || game.hides_nothing() {
            require!(
                same_views(game, state, &sample),
                "`perfect_information` or `hides_nothing` is claimed, but views hide something"
            );
        }
    }
    Ok(())
}

fn check_optional_methods<G: Game>(
    game: &G,
    state: &G::State,
    legal: &[G::Move],
    rng: &mut Rng,
) -> CheckResult {
    let view = game.view(state, game.mover(state).unwrap_or_default());
    let chosen = game.random_choice(&view, &mut Vec::new(), &mut rng.clone());
    let mv = game.random_move(state, &mut Vec::new(), rng);
    require!(legal.contains(&mv), "`random_move` gave the illegal move `{mv}`");
    // In a game with secrets, the order of the random choices may depend on what the mover cannot
    // see.
    let agrees = if game.perfect_information() { chosen == mv } else { legal.contains(&chosen) };
    require!(agrees, "`random_choice` gave `{chosen}`, where `random_move` gave `{mv}`");
    if let Some(win) = game.known_win(state) {
        require!(legal.contains(&win.mv), "`known_win` gave the illegal move `{}`", win.mv);
    }
    let mut estimate = vec![0.0; game.players()];
    if game.evaluate(state, &mut estimate) {
        game.payoff_range()
            .check(&estimate.into_iter().map(f64::from).collect_vec())
            .map_err(|why| format!("`evaluate`: {why}"))?;
    }
    Ok(())
}

fn check_features<G: Game>(game: &G, view: &G::View) -> CheckResult {
    let Some(features) = game.features() else { return Ok(()) };
    require!(
        features.decision(view) < features.decisions().len(),
        "`decision` is not among the `decisions`"
    );
    let is_plain =
        |name: &str| name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    let columns =
        features.names().iter().chain(features.extra_names()).chain(&LEADING).chain([&LABEL]);
    require!(
        columns.clone().all_unique(),
        "a feature's name is taken by another column of the data set"
    );
    let names = columns.chain(features.decisions().iter().map(|decision| &decision.name));
    require!(names.copied().all(is_plain), "features and decisions are named with a-z, 0-9 and _");
    Ok(())
}

fn check_move<G: Game>(
    game: &G,
    state: &G::State,
    mover: usize,
    legal: &[G::Move],
    rng: &mut Rng,
) -> CheckResult {
    let after = |mv, seed| {
        let mut next = state.clone();
        game.play(&mut next, mv, &mut Rng::new(seed));
        next
    };
    let (mv, seed) = (rng.pick(legal), rng.bits());
    let next = after(mv, seed);
    require!(
        same_views(game, &next, &after(mv, seed)),
        "`{mv}` takes randomness from outside `chance`"
    );
    if game.perfect_information() {
        require!(
            same_views(game, &next, &after(mv, !seed)),
            "`perfect_information` is claimed, but `{mv}` involves chance"
        );
    }
    if game.next_move_is_secret(state) && game.mover(&next).is_some() {
        let alternative = after(rng.pick(legal), seed);
        (0..game.players())
            .filter(|&seat| seat != mover)
            .try_for_each(|seat| same_view(game, &next, &alternative, seat))?;
    }
    Ok(())
}

fn same_views<G: Game>(game: &G, a: &G::State, b: &G::State) -> bool {
    (0..game.players()).all(|seat| game.view(a, seat) == game.view(b, seat))
}

/// Bots read the JSON, Rust agents can print the rest and people see the picture, so all must
/// agree.
fn same_view<G: Game>(game: &G, a: &G::State, b: &G::State, seat: usize) -> CheckResult {
    let names = vec!["name"; game.players()];
    let pictures = |state| {
        [Some(seat), None].map(|viewer| game.presentation().picture(state, viewer, &[], &names))
    };
    let has_one_picture = pictures(a) == pictures(b);
    let [a, b] = [a, b].map(|state| game.view(state, seat));
    let forms = |view: &G::View| (serde_json::to_value(view).ok(), format!("{view:?}"));
    require!(
        a == b && forms(&a) == forms(&b),
        "seat {}'s view shows a secret: it is {a:?} or {b:?}",
        seat + 1
    );
    require!(has_one_picture, "a picture shows what seat {} may not know", seat + 1);
    Ok(())
}
