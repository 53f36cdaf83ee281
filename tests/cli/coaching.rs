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
    assert_has(&hint("bobail"), &["Search suggests", "an estimated"]);
    let short_win = "bobail:start=.1..1/12.../2B..1/...1./2..22 2 b";
    assert_has(&hint(short_win), &["Search proves a win within 3 turns"]);
}

#[test]
fn proven_blunders_are_the_tables_and_estimates_come_close() {
    let desk = Desk::with_config(SMALL);
    desk.ok("run config.toml --out run");
    let searched = desk.json("grade config.toml --nodes 2000");
    assert_has(&desk.ok("grade config.toml --nodes 100"), &["proven", "estimates"]);
    let reviews =
        (1..=6).map(|game| desk.ok(&format!("replay run {game} --review"))).collect::<Vec<_>>();
    assert_has(
        &reviews.concat(),
        &["?? A proven blunder", "?? Probably a mistake", "Mistakes: ", "estimates by search"],
    );

    desk.ok("solve bobail pawns=3");
    let exact = desk.json("grade config.toml");
    let count =
        |grades: &serde_json::Value, field: &str| grades["agents"][1][field].as_f64().unwrap();
    assert!(exact["agents"][1]["proven_blunders"].is_null());
    assert!(
        (count(&searched, "blunders") / count(&exact, "blunders") - 1.0).abs() < 0.3,
        "{searched} {exact}"
    );
    for (review, game) in reviews.iter().zip(1..) {
        let truth = desk.ok(&format!("replay run {game} --review"));
        assert_has(&truth, &["are exact"]);
        let lines: Vec<_> = review.lines().collect();
        for pair in
            lines.windows(2).filter(|pair| pair[1].contains("A proven blunder: this is a loss"))
        {
            assert_has(&truth, &[&format!("{}\n   ?? A blunder", pair[0])]);
        }
    }
}

#[test]
fn a_game_with_secrets_is_reviewed_by_a_sound_strategy() {
    let desk = Desk::new();
    desk.ok("run three-pebbles --set match.games=1 --out run");
    assert_has(&desk.ok("replay run 1 --review"), &["?? A sound strategy", "Mistakes: "]);
}
