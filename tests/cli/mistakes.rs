//! The mistakes in stored games.

use serde_json::Value;

use crate::{Desk, assert_has};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn a_stored_run_has_the_mistakes_of_its_grade_and_of_its_reviews() {
    let desk = Desk::with_config(
        "seed = 1\ngame = { type = 'bobail', pawns = 1 }\nmatch = { games = 12, opening_moves = 3 }
        agents = [{ type = 'perfect' }, { type = 'random' }]",
    );
    desk.ok("solve bobail pawns=1");
    desk.ok("run config.toml --out run");
    let (found, graded) = (desk.json("grade run"), desk.json("grade config.toml"));
    assert_eq!(found, desk.json("grade run --threads 1"));
    let [perfect, random] = [0, 1].map(|agent| &found["agents"][agent]);
    for (own, grade) in list(&found["agents"]).iter().zip(list(&graded["agents"])) {
        assert!(["moves", "blunders", "all_moves"].iter().all(|key| own[key] == grade[key]));
    }
    assert_eq!(perfect["blunders"], 0);

    let reviews: Vec<_> =
        (1..=12).map(|game| desk.json(&format!("replay run {game} --review"))).collect();
    let moves = reviews.iter().flat_map(|review| list(&review["moves"]));
    assert_eq!(random["blunders"], moves.filter(|own| own["mistake"] == true).count());

    let worst = &random["positions"][0];
    let position = worst["position"].as_str().unwrap();
    let values = &desk.json(&format!("analyze bobail:pawns=1 '{position}'"))["values"];
    let result = |mv: &Value| values[mv.as_str().unwrap()].as_i64().unwrap().signum();
    assert!(result(&worst["better"][0]) > result(&worst["move"]));
    assert_has(&desk.ok("grade run"), &[position]);
}

#[test]
fn perfect_play_loses_only_what_the_opening_has_lost() {
    let desk = Desk::with_config(
        "seed = 1\ngame = { type = 'bobail', pawns = 1 }\nmatch = { games = 200, opening_moves = 6 }
        agents = [{ type = 'perfect' }, { type = 'random' }]",
    );
    desk.ok("solve bobail pawns=1");
    desk.ok("run config.toml --out run");
    let found = desk.json("grade run");
    let count = |agent: usize, key: &str| found["agents"][agent][key].as_u64().unwrap();
    assert!(count(0, "losses") > 0 && count(0, "proven_opening_losses") == count(0, "losses"));
    assert!((1..count(1, "losses")).contains(&count(1, "opening_losses")));
}

#[test]
#[ignore = "slow"]
fn with_secrets_another_equilibrium_makes_no_mistakes_and_costs_add_up_to_the_losses() {
    let desk = Desk::with_config(
        "seed = 1\ngame.type = 'three-pebbles'\nmatch = { games = 4000, format = 'gauntlet' }
        agents = [{ type = 'perfect' }, { type = 'cfr' }, { type = 'random' }]",
    );
    let summary = desk.json("run config.toml --out run");
    let found = desk.json("grade run");
    let rate = |own: &Value| own["blunders"].as_f64().unwrap() / own["moves"].as_f64().unwrap();
    let rates: Vec<_> = list(&found["agents"]).iter().map(rate).collect();
    assert!(rates[0] == 0.0 && rates[1] < 0.01 && rates[2] > 0.3, "{rates:?}");

    let stored = tournoi::StoredRun::open(desk.path("run")).unwrap();
    let mut cost = 0.0;
    let add = |game: tournoi::ops::GameReview| {
        let own = game.moves.iter().filter(|played| played.agent == "random");
        cost += own.filter_map(|played| played.cost).sum::<f64>();
    };
    tournoi::ops::FindMistakes::new(&stored).on_game(add).execute(&tournoi::Quiet).unwrap();
    let score = summary["points"][0]["standings"][2]["score"].as_f64().unwrap();
    assert!((0.5 - cost / 4000.0 - score).abs() < 0.03, "{cost} and {score}");
}

#[test]
fn with_more_seats_a_mistake_is_a_move_that_a_sound_strategy_avoids() {
    let desk = Desk::new();
    desk.ok("run three-pebbles:players=3,pebbles=1 --seed 1 --set match.games=20 --out run");
    let worst = &desk.json("grade run")["agents"][0]["positions"][0];
    assert!(worst["cost"].is_null() && !list(&worst["better"]).contains(&worst["move"]));
    assert_eq!(desk.json("replay run 3")["game"], 3);
    assert_has(&desk.fails("grade run --seed 2"), &["played already"]);
}

#[test]
fn one_mistake_in_different_rounds_adds_up() {
    let desk = Desk::new();
    desk.ok("run three-pebbles --set match.games=200 --seed 1 --out run");
    let worst = &desk.json("grade run")["agents"][0]["positions"][0];
    assert!(worst["times"].as_u64().unwrap() >= 10, "{worst}");
    assert_has(&desk.fails("grade run --explain"), &["need a config"]);
}
