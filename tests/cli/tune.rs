use std::time::Duration;

use crate::fixtures::frozen_in;
use crate::{Desk, assert_has};

const PLAYOUTS: &str = "seed = 1
    game = { type = 'three-pebbles', pebbles = 2 }
    agents = [{ type = 'random' }, { name = 'mine', type = 'flat-mc', playouts = 1 }]
    [tune]
    games = 1500
    agents.mine.playouts = { min = 1, max = 200, log = true }
";

/// It guesses possible totals only, the more often the nearer `care` is to 3.
const BOT: &str = r#"
import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        rng, care = random.Random(message["seed"]), message["params"]["care"]
        assert care == float(sys.argv[1]) and message["params"]["label"] == "kept"
    elif message["type"] == "move":
        view, legal = message["view"], message["legal"]
        if view["phase"] == "guess":
            is_careful = rng.random() > abs(care - 3) / 3
            legal = [mv for mv in legal if (0 <= int(mv) - view["hand"] <= 1) == is_careful] or legal
        print(json.dumps({"move": rng.choice(legal)}), flush=True)
"#;

#[test]
#[ignore = "slow"]
fn it_finds_a_gain_and_its_toml_gives_that_score() {
    let desk = Desk::with_config(PLAYOUTS);
    let tuning = desk.json("tune config.toml --threads 1");
    assert!(
        tuning["elo_low"].as_f64().unwrap() > 30.0
            && tuning["best"]["agents.mine.playouts"].as_u64().unwrap() > 30,
        "{tuning}"
    );
    assert!(
        tuning["search_games"].as_u64().unwrap() + tuning["confirmation_games"].as_u64().unwrap()
            <= 1500
    );
    assert_eq!(desk.json("tune config.toml --threads 3"), tuning);

    let toml = tuning["toml"].as_str().unwrap();
    assert_has(&desk.ok("tune config.toml"), &["The best values gain", toml]);
    desk.write("tuned.toml", PLAYOUTS.replace("playouts = 1 ", toml));
    let score =
        &desk.json("run tuned.toml --set match.games=2000")["points"][0]["standings"][0]["score"];
    assert!((score.as_f64().unwrap() - tuning["score"].as_f64().unwrap()).abs() < 0.08);
}

#[test]
fn a_key_that_does_nothing_gains_nothing() {
    let desk = Desk::with_config(
        "seed = 1
         game.type = 'bobail'
         match.opening_moves = 4
         agents = [{ type = 'alpha-beta', depth = 1 }]
         tune = { games = 200, agents.alpha-beta.memory_mb = { min = 1, max = 9 } }",
    );
    assert_has(&desk.ok("tune config.toml"), &["Nothing was gained", "+0 Elo"]);
}

#[test]
fn games_that_repeat_are_warned_of_on_resuming_too() {
    let desk = Desk::with_config(
        "seed = 1
         game = { type = 'bobail', start = '1111./....1/.B.../...../22222 2 b' }
         agents = [{ type = 'alpha-beta', depth = 1 }]
         tune = { games = 250, agents.alpha-beta.depth = { min = 1, max = 3 } }",
    );
    for _ in 0..2 {
        assert_has(&desk.both("tune config.toml --out kept").1, &["repeat each other"]);
    }
    desk.write(
        "kept/tune.json",
        desk.read("kept/tune.json").replace("\"block_games\":2", "\"block_games\":0"),
    );
    assert_has(&desk.fails("tune config.toml --out kept"), &["damaged"]);
}

#[test]
#[ignore = "slow"]
fn a_bots_own_key_is_tuned() {
    let desk = Desk::with_config(
        "seed = 1
         game = { type = 'three-pebbles', pebbles = 1 }
         [[agents]]
         name = 'bot'
         type = 'external'
         command = ['python3', '-S', 'bot.py', '{care}']
         params = { care = 0.5, label = 'kept' }
         [[agents]]
         type = 'random'
         [tune]
         games = 300
         'agents.bot.params.care' = { min = 0, max = 6 }",
    );
    desk.write("bot.py", BOT);
    let tuning = desk.json("tune config.toml");
    let care = tuning["best"]["agents.bot.params.care"].as_f64().unwrap();
    assert!((care - 3.0).abs() < 1.0, "{tuning}");
    assert_eq!(tuning["toml"], format!("params = {{ care = {care:?}, label = \"kept\" }}"));
}

#[test]
#[ignore = "slow"]
fn a_killed_tuning_resumes_to_the_same_result() {
    let desk = Desk::with_config(&PLAYOUTS.replace("1500", "6000"));
    let mut killed = desk.spawn("tune config.toml --out kept --threads 1");
    while !std::fs::read_to_string(desk.path("kept/tune.json"))
        .is_ok_and(|text| text.contains("place"))
    {
        std::thread::sleep(Duration::from_millis(2));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    let (resumed, notes) = desk.both("tune config.toml --out kept");
    assert_has(&notes, &["Resuming after"]);
    assert_eq!(resumed, desk.ok("tune config.toml"));
    assert_has(
        &desk.fails("tune config.toml --out kept --set game.pebbles=3"),
        &["another tuning", "`game.pebbles` was 2"],
    );
    assert_has(&desk.fails("run config.toml --out kept"), &["holds a tuning"]);
    let narrowed = "tune config.toml --set tune.games=100 --set tune.agents.mine.playouts.max=3";
    assert_has(&desk.ok(narrowed), &["1 to 3, whole numbers"]);
    assert_has(
        &desk.fails("generate config.toml --out kept/tune.json"),
        &["would overwrite a tuning"],
    );
}

#[test]
fn the_frozen_folder_opens_and_takes_a_larger_budget() {
    let desk = frozen_in("tune-1");
    let stored = desk.read("folder/tune.json");
    let printed: serde_json::Value = serde_json::from_str(&desk.read("printed.json")).unwrap();
    let opened = desk.json("tune config.toml --out folder");
    assert_eq!([&opened["best"], &opened["score"]], [&printed["best"], &printed["score"]]);
    assert_eq!(desk.read("folder/tune.json"), stored);
    assert_eq!(
        desk.json("tune config.toml --out folder --set tune.games=400")["search_games"],
        240
    );
}

#[test]
fn mistakes_name_their_line() {
    let range = "agents.mine.playouts = { min = 1, max = 200, log = true }";
    for (line, message) in [
        ("agents.mine.playout = { min = 1, max = 2 }", "playouts"),
        ("agents.mien.playouts = { min = 1, max = 2 }", "mine"),
        ("agents.mine.playouts = { min = 0, max = 2 }", "from 1"),
        ("agents.mine.playouts = { min = 0, max = 2, log = true }", "above 0"),
        ("agents.mine.playouts = { min = 3, max = 2 }", "above `min`"),
        ("agents.mine.playouts = { min = 1.5, max = 2 }", "floating point"),
        ("agents.mine.playouts = [1, 2]", "a range has `min` and `max`"),
        ("game.pebbles = { min = 1, max = 2 }", "only an agent's keys"),
    ] {
        let refusal = Desk::with_config(&PLAYOUTS.replace(range, line)).fails("tune config.toml");
        assert_has(&refusal, &["config.toml:6", message]);
    }
    let bot = "type = 'external', command = ['true'], params = { care = 1, label = 'a' }";
    let config = PLAYOUTS.replace("type = 'flat-mc', playouts = 1", bot);
    for (key, message) in
        [("care", "`params.care`"), ("params.car", "`care`"), ("params.label", "no number")]
    {
        let desk = Desk::with_config(&config.replace("playouts", key));
        assert_has(&desk.fails("tune config.toml"), &[message]);
    }
    assert_has(&Desk::new().fails("tune single"), &["add a `[tune]` table"]);
    assert_has(&Desk::new().fails("tune tuning --set tune.games=10"), &["at least 100"]);
}

#[test]
fn a_sweep_names_its_best_point() {
    let desk = Desk::with_config(PLAYOUTS);
    let sweep = "run config.toml --set sweep.agents.mine.playouts=[1,100,2] --set sweep.game.pebbles=[2,3] --set match.games=300";
    assert_has(
        &desk.ok(sweep),
        &["Best point for mine: agents.mine.playouts = 100,", "ahead of the next"],
    );
    assert_eq!(desk.json(sweep)["best_points"].as_array().unwrap().len(), 1);
}

#[test]
fn a_tuning_says_how_often_and_where_its_agent_forfeited() {
    let bot = r#"while read -r line; do case $line in *'"legal":['*)
        [ "$1" -le 7 ] || exit 1; move=${line#*'"legal":['}; echo "{\"move\": ${move%%[],]*}}";; esac; done"#;
    let desk = Desk::with_config(
        "seed = 1\ngame = { type = 'three-pebbles', pebbles = 1 }\n\
         tune = { games = 100, 'agents.external.params.size' = { min = 0, max = 9 } }\n\
         agents = [{ type = 'external', command = ['sh', 'bot.sh', '{size}'], params.size = 1 }, { type = 'random' }]",
    );
    desk.write("bot.sh", bot);
    let tuning = desk.json("tune config.toml --out tuned");
    let span = &tuning["forfeited_between"]["agents.external.params.size"];
    assert!(tuning["forfeits"].as_u64().unwrap() > 0 && span[0].as_u64().unwrap() > 7, "{tuning}");
    assert_eq!(desk.json("tune config.toml --out tuned"), tuning);
}
