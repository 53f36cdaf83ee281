use crate::{Desk, assert_has};

const START: &str = "analyze bobail '11111/...../..B../...../22222 1 p'";

#[test]
#[ignore = "slow"]
fn perft_matches_the_reference_counts() {
    let counts = include_str!("../data/bobail-perft.txt").split_whitespace();
    for (count, depth) in counts.zip(1..) {
        assert_eq!(
            Desk::new().json(&format!("{START} --perft {depth}"))["perft"].to_string(),
            count
        );
    }
}

#[test]
fn a_finished_position_has_a_winner_and_no_moves() {
    let findings = Desk::new().json("analyze bobail '11111/...../2..../...../B2222 1 p'");
    assert_eq!((&findings["winner"], &findings["legal"]), (&2.into(), &serde_json::json!([])));
    assert!(Desk::new().json(START)["winner"].is_null());
}

#[test]
fn a_bad_position_is_explained() {
    for (position, why) in [
        ("11111/...../..B../22222 1 p", "5 rows"),
        ("11111/...../...../...../22222 1 p", "one bobail"),
        ("11111/..../..B../...../22222 1 p", "row B has 4"),
        ("1111./...../..B../...../22222 1 p", "4 and 5 pawns"),
        ("11111/...../..B../...../22222 3 p", "mover"),
    ] {
        assert_has(&Desk::new().fails(&format!("analyze bobail '{position}'")), &[why]);
    }
}

#[test]
fn any_game_is_analyzed_after_some_moves() {
    let desk = Desk::new();
    let found =
        desk.json("analyze three-pebbles:pebbles=1,starter=1 --moves 1,0,2 --agent perfect");
    assert_eq!((&found["legal"], &found["move"]), (&serde_json::json!(["0", "1"]), &"1".into()));
    assert_has(&desk.fails("analyze three-pebbles --moves 1,9"), &["move 2: cannot play `9`"]);
    assert_has(&desk.fails("analyze three-pebbles 3-3"), &["as in `3/2 1`"]);
}

#[test]
fn a_search_may_be_asked_about_a_finished_game() {
    for agent in ["mcts", "alpha-beta", "hard"] {
        let command = format!("analyze bobail '11B11/..1../...../...../22222 1 b' --agent {agent}");
        crate::assert_has(&Desk::new().ok(&command), &["Player 1 has won"]);
    }
}
