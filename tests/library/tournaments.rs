use tournoi::Tournament;

use crate::{PEBBLES, RANDOM, run, run_config, standing};

const FOUR: &str = "agents = [{ type = 'random', name = 'a' }, { type = 'random', name = 'b' },
    { type = 'random', name = 'c' }, { type = 'random', name = 'd' }]";

#[test]
#[ignore = "slow"]
fn identical_agents_score_alike_wherever_they_stand_in_the_config() {
    // With cyclic shifts alone, the second would always guess right after the first.
    let smart = |name| format!("type = 'flat-mc', playouts = 40, name = '{name}'");
    let agents = [&smart("first"), &smart("second"), RANDOM, "type = 'random', name = 'other'"];
    let point = run(&format!("{PEBBLES}, players = 4, pebbles = 1"), 72_000, &agents);
    let gap = standing(&point, "first").score - standing(&point, "second").score;
    assert!(gap.abs() < 0.009, "{gap}");
}

#[test]
fn formats_make_the_right_tables() {
    let games_of = |keys: &str| {
        let point =
            run_config(&format!("game.type = 'three-pebbles'\nmatch.games = 7\n{keys}\n{FOUR}"));
        (point.games, ["a", "b", "c", "d"].map(|name| standing(&point, name).games))
    };
    assert_eq!(games_of(""), (42, [21; 4]));
    assert_eq!(games_of("game.players = 3"), (28, [21; 4]));
    assert_eq!(games_of("match.format = 'gauntlet'"), (21, [21, 7, 7, 7]));
    assert_eq!(games_of("match.format = 'single'\ngame.players = 4"), (1, [1; 4]));
    let (games, mut seats) = games_of("game.players = 5");
    seats.sort();
    assert_eq!((games, seats), (7, [8, 9, 9, 9]));
    assert_eq!(games_of("game.players = 6\nmatch.fill = 'c'"), (7, [7, 7, 21, 7]));
}

#[test]
fn fixed_seats_follow_the_config() {
    let point = run_config(
        "game = { type = 'three-pebbles', pebbles = [1, 30] }
         match = { games = 50, seats = 'fixed' }
         agents = [{ type = 'random', name = 'z' }, { type = 'random', name = 'a' }]",
    );
    assert_eq!((standing(&point, "z").wins, &point.seat_wins[..]), (50, &[50, 0][..]));
}

#[test]
fn a_sweep_plays_every_combination_however_its_keys_are_quoted() {
    let json = |sweep: &str| {
        let config = format!(
            "seed = 3\ngame = {{ {PEBBLES} }}\nagents = [{{ type = 'flat-mc', name = 'x.y' }}]\n[sweep]\n{sweep}"
        );
        serde_json::to_value(Tournament::from_toml(&config).unwrap().run().unwrap()).unwrap()
    };
    let quoted = json("'game.players' = [2, 3]\n'agents.x.y.playouts' = [1, 2, 3]");
    assert_eq!(quoted, json("game.players = [2, 3]\nagents.'x.y'.playouts = [1, 2, 3]"));
    assert_eq!(quoted["points"].as_array().unwrap().len(), 6);
    assert_eq!(
        quoted["points"][4]["params"],
        serde_json::json!({"game.players": 3, "agents.x.y.playouts": 2})
    );
    assert_eq!(quoted["points"][4]["seat_wins"].as_array().unwrap().len(), 3);
}
