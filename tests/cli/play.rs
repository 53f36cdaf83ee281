use crate::{Desk, assert_has, text};

fn screen(args: &str, input: &str) -> String {
    let output = Desk::new().typed(args, input);
    assert!(output.status.success(), "{output:?}");
    text(&output.stdout)
}

#[test]
fn two_people_play_bobail_to_the_end() {
    let input = "help\nmoves\na1 c1\n\nA 1 D 1\ne3\nb2\ne5b5\nb2-a1\n";
    assert_has(
        &screen("play bobail human human", input),
        &[
            "A turn is two moves",
            "A1-D1 A1-B2",
            "stops on D1",
            "E3 is occupied",
            " D │[●]│",
            " A │ · │",
            "Player 1 wins",
        ],
    );
}

#[test]
fn the_menu_leads_to_each_mode() {
    assert_has(
        &screen("play", "help\nBobail\n3\nmtcs\neazy\nmcts:playouts=10\nrandom\n"),
        &["did you mean `mcts`?", "did you mean `easy`?", "mcts slides", " wins"],
    );
    assert_has(
        &screen("play", "9\n1\n\n\na1 d1\nquit\n"),
        &["Type a number", "Player slides A1-D1", "medium moves the bobail"],
    );
    assert_has(&screen("play three-pebbles", "2\n"), &["Player 1", "Player 2"]);
}

#[test]
fn two_people_never_see_each_others_hand() {
    let until_the_reveal =
        |hands| screen("play three-pebbles:starter=1 human human", &format!("{hands}4\n4\n"));
    assert_eq!(until_the_reveal("0\n1\n"), until_the_reveal("3\n2\n"));
    let round = screen("play three-pebbles:starter=1 human human", "3\n2\n4\n4\n5\n");
    assert_has(
        &round,
        &[
            "Player 1 guesses 4",
            "already been guessed",
            "Player 1 held 3, Player 2 held 2. Total 5. Player 2 is right",
        ],
    );
}

#[test]
fn every_round_shows_the_piles() {
    let game = screen("play three-pebbles random random --seed 1", "");
    assert_eq!(game.matches("Round ").count(), game.matches("Total ").count());
}

#[test]
fn a_person_plays_from_a_config() {
    let desk = Desk::with_config(
        "game = { type = 'bobail', start = '11.11/..B../1..../...../22222 1 b' }
         match = { games = 1, seats = 'fixed' }
         agents = [{ type = 'human' }, { type = 'random' }]",
    );
    let summary: serde_json::Value =
        serde_json::from_slice(&desk.typed("run config.toml --json", "a3\n").stdout).unwrap();
    assert_eq!(summary["points"][0]["seat_wins"], serde_json::json!([1, 0]));
}

#[test]
fn wrong_arguments_are_named() {
    assert_has(
        &Desk::new().fails("play bobail human mcts:playots=5"),
        &["mcts:playots=5", "`playouts`"],
    );
    assert_has(&Desk::new().fails("play bobial"), &["did you mean `bobail`?"]);
    assert_has(&Desk::new().fails("play bobail random random random"), &["2 seats"]);
}

#[test]
fn undo_goes_back_to_the_last_move_of_a_person_and_only_the_final_game_is_kept() {
    let desk = Desk::new();
    let typed = "undo\na2 d2\nundo\na1 d1\nb2\ne5b5\nundo\ne5b5\nb2-a1\n";
    let shown = text(&desk.typed("play bobail human human --out kept", typed).stdout);
    assert_has(&shown, &["no move that can be taken back", "Took back 1 move.", "Player 1 wins"]);
    assert_has(&desk.read("kept/games.jsonl"), &[r#"["A1-D1","C3-B2","E5-B5","B2-A1"]"#]);
    assert_has(&desk.ok("replay kept 1"), &["Verified"]);
    assert_eq!(desk.both("report kept").1.matches("warning").count(), 0);

    assert_has(
        &screen("play bobail human easy --seed 1", "a1 d1\nundo\n"),
        &["easy slides", "Took back 3 moves."],
    );
    assert_has(&text(&desk.typed("run human", "undo\n").stdout), &["No move can be taken back"]);
}

#[test]
fn a_folder_takes_further_games_of_the_same_players() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.ok("play three-pebbles easy hard --out kept");
    }
    assert_eq!(desk.ok("games kept").lines().count(), 2);
    assert_has(&desk.fails("play three-pebbles easy medium --out kept"), &["--out kept-2"]);
}

#[test]
#[ignore = "slow"]
fn each_level_beats_the_one_below() {
    for (weaker, stronger, games) in [("easy", "medium", 4), ("medium", "hard", 2)] {
        for seed in 0..games {
            let shown = screen(&format!("play bobail {weaker} {stronger} --seed {seed}"), "");
            assert!(shown.contains(&format!("{stronger} wins")), "{stronger}, {seed}");
        }
    }
}

#[test]
fn no_undo_crosses_a_reveal() {
    let game = "play three-pebbles:starter=1 human random --seed 1";
    assert_has(&screen(game, "1\nundo\n"), &["Took back"]);
    assert_has(&screen(game, "1\n2\nundo\n"), &["Total", "no move that can be taken back"]);
}
