//! Hints, reviews and grades with no solved table.

use crate::{Desk, assert_has, text};

const SMALL: &str = "seed = 1
    game = { type = 'bobail', pawns = 3, max_turns = 40 }
    match.games = 30
    agents = [{ type = 'random' }, { type = 'flat-mc', playouts = 30 }]";

#[test]
fn a_hint_says_whether_it_is_proven() {
    let hint = |game: &str| {
        text(&Desk::new().typed(&format!("play '{game}' human human"), "hint\n").stdout)
    };
    assert_has(&hint("bobail"), &["proven to be a win within 31 turns: play A"]);
    assert_has(&hint("bobail:max_turns=30"), &["Search suggests", "an estimated"]);
    let short_win = "bobail:start=.1..1/12.../2B..1/...1./2..22 2 b";
    assert_has(&hint(short_win), &["proven to be a win within 3 turns"]);
    assert_has(&hint("bobail:max_turns=1"), &["proven to be a draw"]);
}

#[test]
fn a_missed_win_in_the_last_turn_is_a_proven_blunder() {
    let desk = Desk::with_config(
        "seed = 1
         game = { type = 'bobail', start = '1.1../B..1./...../...../.222. 1 b', max_turns = 1 }
         match.games = 6
         agents = [{ type = 'random' }]",
    );
    let draws = desk.json("run config.toml --out run")["points"][0]["draws"].clone();
    let grade = &desk.json("grade config.toml")["agents"][0];
    assert_eq!([&grade["blunders"], &grade["proven_blunders"]], [&draws, &draws]);
    let reviews: String =
        (1..=6).map(|game| desk.ok(&format!("replay run {game} --review"))).collect();
    assert_has(
        &reviews,
        &["?? A proven blunder: this is a draw, and B1-A2 was a win within 1 turn."],
    );
}

#[test]
#[ignore = "slow"]
fn estimates_come_close_to_the_table() {
    let desk = Desk::with_config(SMALL);
    desk.ok("run config.toml --out run");
    let searched = desk.json("grade config.toml --nodes 2000");
    assert_has(&desk.ok("grade config.toml --nodes 100"), &["proven", "estimates"]);
    let review = desk.ok("replay run 1 --review");
    assert_has(&review, &["?? Probably a mistake", "Mistakes: ", "estimates by search"]);

    desk.ok("solve bobail pawns=3");
    assert_has(&desk.ok("replay run 1 --review"), &["?? A blunder", "are exact"]);
    let exact = desk.json("grade config.toml");
    assert!(exact["agents"][0]["proven_blunders"].is_null());
    let blunders = |grades: &serde_json::Value| grades["agents"][0]["blunders"].as_f64().unwrap();
    assert!((blunders(&searched) / blunders(&exact) - 1.0).abs() < 0.3, "{searched} {exact}");
}

#[test]
fn an_opening_with_other_pieces_is_not_looked_up_in_the_games_table() {
    let desk = Desk::with_config(
        "seed = 1
         game = { type = 'bobail', pawns = 1, max_turns = 6 }
         match = { games = 2, openings = 'openings.txt' }
         agents = [{ type = 'random' }]",
    );
    desk.write("openings.txt", ".1.1./...../..B../...../.2.2. 1 p");
    desk.ok("run config.toml --out run");
    desk.ok("solve bobail pawns=1");
    let (review, notes) = desk.both("replay run 1 --review");
    assert_has(&review, &["estimates by search"]);
    assert_has(&notes, &["solve bobail pawns=2"]);
    let (grades, notes) = desk.both("grade config.toml --nodes 100");
    assert_has(&grades, &["Search judged the moves"]);
    assert_has(&notes, &["lacks the opening"]);

    desk.ok("solve bobail pawns=2");
    assert_has(&desk.ok("replay run 1 --review"), &["are exact"]);
}

#[test]
fn a_game_with_secrets_is_reviewed_by_a_sound_strategy() {
    let desk = Desk::new();
    desk.ok("run three-pebbles --set match.games=1 --out run");
    assert_has(
        &desk.ok("replay run 1 --review"),
        &["?? A mistake: against sound play", "Mistakes: "],
    );
}
