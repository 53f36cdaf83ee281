//! An anchor, and one ranking from several sources.

use itertools::Itertools;
use serde_json::Value;

use crate::{Desk, assert_has, json_lines};

fn gauntlet(playouts: u32) -> String {
    format!(
        "seed = 1\ngame.type = 'three-pebbles'\nmatch = {{ games = 200, anchor = 'random' }}
        agents = [{{ type = 'flat-mc', name = 'mine', playouts = {playouts} }}, {{ type = 'tree' }}, {{ type = 'random' }}]"
    )
}

fn standing<'a>(ranking: &'a Value, name: &str) -> &'a Value {
    let mut standings = ranking["standings"].as_array().unwrap().iter();
    standings.find(|agent| agent["name"] == name).unwrap_or_else(|| panic!("{name} in {ranking}"))
}

fn figure(ranking: &Value, name: &str, key: &str) -> f64 {
    standing(ranking, name)[key].as_f64().unwrap()
}

#[track_caller]
fn assert_alike(one: &Value, other: &Value) {
    for agent in one["standings"].as_array().unwrap() {
        let name = agent["name"].as_str().unwrap();
        for key in ["rank", "games", "wins", "draws", "score_low", "score", "elo", "elo_high"] {
            let [a, b] = [one, other].map(|ranking| figure(ranking, name, key));
            assert!((a - b).abs() < 1e-3, "{name}, {key}: {a} and {b}");
        }
    }
}

#[test]
fn an_anchor_keeps_the_zero_and_the_intervals_are_those_of_the_gaps_to_it() {
    let desk = Desk::with_config(&gauntlet(30).replace(", anchor = 'random'", ""));
    let free = &desk.json("run config.toml --out run")["points"][0];
    let games = desk.read("run/games.jsonl");
    let anchored = &desk.json("run config.toml --out run --set match.anchor=random")["points"][0];
    assert!(desk.read("run/games.jsonl") == games);
    assert_eq!(anchored, &desk.json("report run")["points"][0]);
    assert_eq!(["elo_low", "elo", "elo_high"].map(|key| figure(anchored, "random", key)), [0.0; 3]);
    let gap = &free["gaps"][1];
    let next = gap["ahead"].as_str().unwrap();
    let [elo, margin] = ["elo", "margin"].map(|key| gap[key].as_f64().unwrap());
    assert!((figure(anchored, next, "elo") - elo).abs() < 1e-3);
    assert!((figure(anchored, next, "elo_high") - elo - margin).abs() < 1e-3);

    assert_has(&desk.fails("run config.toml --set match.anchor=randm"), &["did you mean"]);
    desk.write("one-sided.csv", "game,agent,payoff\n1,a,1\n1,b,0");
    assert_has(&desk.both("rate one-sided.csv --anchor b").1, &["won nothing"]);
}

#[test]
fn versions_are_told_apart_and_a_game_in_two_folders_counts_once() {
    let desk = Desk::with_config(&gauntlet(1));
    let first = &desk.json("run config.toml --out v1")["points"][0];
    desk.ok("run config.toml --out shorter --set match.games=50");
    desk.ok("run config.toml --out shard --shard 1/2");
    let alone = desk.json("rate shorter v1 ./v1 shard");
    assert_alike(first, &alone);
    assert_eq!([&alone["games"], &alone["duplicates"]], [600, 450]);

    desk.write("config.toml", gauntlet(100));
    desk.ok("run config.toml --out v2");
    let both = desk.json("rate v1 v2");
    assert_eq!([&both["games"], &both["duplicates"]], [1000, 200]);
    assert_eq!(figure(&both, "random", "elo"), 0.0);
    assert!(figure(&both, "mine@v2", "elo") > figure(&both, "mine@v1", "elo"));
    assert_has(&desk.fails("rate v1 v2 --anchor mine"), &["mine@v1, mine@v2"]);

    desk.ok("run config.toml --out swept --seed 2 --set 'sweep.agents.mine.playouts=[1,7]'");
    let swept = desk.json("rate swept");
    assert_eq!(figure(&swept, "mine@playouts=7", "games"), 400.0);
    assert_eq!(figure(&desk.json("rate v1 swept"), "mine@v1", "games"), 800.0);

    desk.ok("run config.toml --out other --set game.pebbles=2");
    assert_has(&desk.fails("rate v1 other"), &["v1 and other", "pebbles"]);
}

/// A stored run as rows of a game, an agent, a payoff and a seat.
fn rows_of(desk: &Desk) -> Vec<String> {
    let mut rows = Vec::new();
    for game in json_lines(&desk.read("run/games.jsonl")) {
        for (seat, agent) in game["seats"].as_array().unwrap().iter().enumerate() {
            rows.push(format!("{},{agent},{},{}", game["game"], game["payoffs"][seat], seat + 1));
        }
    }
    rows
}

#[test]
fn a_csv_file_of_a_runs_games_gets_the_runs_figures() {
    for players in [2, 3] {
        let desk = Desk::with_config(&gauntlet(5));
        let keys = format!("--set game.players={players} --set game.max_stalled_rounds=2");
        let run = &desk.json(&format!("run config.toml --out run {keys} --set match.games=120"));
        let rows = rows_of(&desk);
        let clean = format!("game,agent,payoff,seat\n{}", rows.join("\n"));
        let sorted = rows.iter().sorted_by_key(|row| row.split(',').nth(1)).join("\r\n");
        let saved = format!("\u{feff}Club results\r\n\r\nGame,Agent,Payoff,Seat\r\n{sorted}");
        let saved = saved.replace(',', ";").replace("0.3333333333333333", "0.33").replace('.', ",");
        for text in [clean, saved] {
            desk.write("games.csv", text);
            assert_alike(&run["points"][0], &desk.json("rate games.csv --anchor random"));
        }
        desk.shell("cp games.csv more.csv");
        assert_eq!(desk.json("rate run games.csv more.csv")["games"], 3 * rows.len() / players);
    }
}

#[test]
fn an_agent_with_several_seats_is_rated_for_each() {
    let desk = Desk::new();
    // Two seats of `a` win as often as one of `b`, which is then twice as strong.
    let game =
        |number| format!("{number},a,{}\n{number},a,0\n{number},b,{}", number % 2, 1 - number % 2);
    desk.write("games.csv", format!("game,agent,payoff\n{}", (0..100).map(game).join("\n")));
    let elo = figure(&desk.json("rate games.csv --anchor a"), "b", "elo");
    assert!((elo - 400.0 * 2_f64.log10()).abs() < 1e-3, "{elo}");
}

#[test]
fn groups_that_never_met_are_named_and_not_compared() {
    let desk = Desk::new();
    desk.write("games.csv", "game,agent,payoff\n1,a,1\n1,b,-1\n2,b,0\n2,c,0\n3,x,1\n3,y,-1");
    for (flags, rated, apart) in [("", "a", "x"), ("--anchor y", "x", "a")] {
        let ratings = desk.json(&format!("rate games.csv {flags}"));
        assert!(standing(&ratings, rated)["elo"].is_number());
        assert!(
            standing(&ratings, apart)["elo"].is_null()
                && standing(&ratings, apart)["rank"].is_null()
        );
        assert_eq!(ratings["groups"][1][0], apart);
    }
    assert_has(&desk.ok("rate games.csv"), &["Never met these agents: x, y."]);
}

#[test]
fn a_file_that_is_wrong_or_ambiguous_says_where() {
    let desk = Desk::new();
    for (text, why) in [
        ("game,agent\n1,a", "`payoff` is missing"),
        ("game,agent,payoff", "no row"),
        ("game,agent,payoff\n1,a,1\n1,b,won", "row 3"),
        ("game,agent,payoff\n1,a,nan\n1,b,0", "not a number"),
        ("game,agent,payoff\n1,a,1\n1,b,0\n2,a,1\n2,b,0\n3,a,1", "game 3 has 1 row"),
        ("game,agent,payoff,seat\n1,a,1,1\n1,b,0,1", "seat 1 twice"),
        ("game;agent;payoff\n1;a;1,000\n1;b;0", "thousands"),
        ("game;agent;payoff\n1;a;1.000\n1;b;0,5", "thousands"),
        ("game,agent,payoff\n1,a,1e300\n1,b,0", "payoff_range"),
    ] {
        desk.write("games.csv", text);
        assert_has(&desk.fails("rate games.csv"), &[why]);
    }
    desk.write("games.csv", "game,agent,payoff\n1,a,1/2\n1,b,50%\n2,a,1\n2,b,0\n3,a,1\n3,b,1");
    assert_has(&desk.both("rate games.csv").1, &["no constant sum", "game 3"]);
    assert_has(&desk.fails("rate games.csv --anchor a"), &["game 3"]);
    desk.write("games.csv", "game,agent,payoff\n1,mcts,1\n1,b,0\n2,MCTS,1\n2,b,0");
    assert_has(&desk.both("rate games.csv").1, &["`mcts` and `MCTS`"]);
}
