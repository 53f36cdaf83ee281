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
        &screen("play", "bobail\n3\nmtcs\nmcts:playouts=10\nrandom\n"),
        &["did you mean `mcts`?", "mcts slides", " wins"],
    );
    assert_has(
        &screen("play", "9\n1\n\n\na1 d1\nquit\n"),
        &["Type a number", "Player slides A1-D1", "mcts moves the bobail"],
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
