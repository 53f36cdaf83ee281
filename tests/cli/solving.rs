use serde_json::{Value, json};

use crate::{Desk, assert_has, text};

const SMALL: &str = "game = { type = 'bobail', pawns = 3, max_turns = 60 }";

fn near(value: &Value, expected: f64, tolerance: f64) -> bool {
    (value.as_f64().unwrap() - expected).abs() < tolerance
}

fn reference(name: &str) -> serde_json::Map<String, Value> {
    let all: Value = serde_json::from_str(include_str!("../data/three-pebbles.json")).unwrap();
    all[name].as_object().unwrap().clone()
}

#[test]
fn three_pebbles_matches_the_reference_equilibrium() {
    let desk = Desk::new();
    let values = &desk.json("solve three-pebbles pebbles=5")["values"];
    for (state, expected) in reference("equilibrium_first_guesser_wins") {
        assert!(near(&values[&state], expected.as_f64().unwrap(), 1e-6), "{state}");
    }
    assert_has(&desk.ok("solve three-pebbles"), &["0.5027664", "The first holds 0 (25.0%)"]);
    assert_has(
        &desk.fails("play three-pebbles:pebbles=13 perfect random"),
        &["limit of 12", "`cfr`"],
    );
    assert_has(&desk.fails("play three-pebbles:players=3 perfect random"), &["two players only"]);
}

#[test]
#[ignore = "slow"]
fn exact_grades_match_the_reference() {
    let desk = Desk::with_config(
        "game.type = 'three-pebbles'
         agents = [{ type = 'random' }, { type = 'perfect' }, { type = 'tree' }]
         sweep.game.pebbles = [1, 2, 3, 4, 5]",
    );
    let grades = desk.json("grade config.toml");
    for (agents, expected) in grades["agents"]
        .as_array()
        .unwrap()
        .chunks(3)
        .zip(reference("best_response_to_random_wins").values())
    {
        assert!(agents.iter().all(|agent| agent["exact"] == true));
        assert!(
            near(&agents[0]["best_response_score"], expected.as_f64().unwrap(), 1e-6),
            "{agents:?}"
        );
        assert!(near(&agents[1]["best_response_score"], 0.5, 1e-6), "{agents:?}");
        assert!(agents[2]["best_response_score"].as_f64().unwrap() > 0.5);
    }
}

#[test]
#[ignore = "slow"]
fn a_sampled_grade_is_labelled_and_brackets_the_truth() {
    // With one playout, flat Monte Carlo is a random player that cannot say so.
    let desk = Desk::with_config(
        "game.type = 'three-pebbles'\nagents = [{ type = 'flat-mc', playouts = 1 }]",
    );
    for seed in 0..5 {
        let grade = &desk.json(&format!("grade config.toml --seed {seed}"))["agents"][0];
        let [low, high] = ["low", "high"].map(|bound| grade[bound].as_f64().unwrap());
        assert!(
            grade["exact"] == false && low < 0.7559 && 0.7559 < high && high - low < 0.12,
            "{grade}"
        );
    }
    assert_has(&desk.ok("grade config.toml"), &["sampled"]);
}

#[test]
fn perfect_teaches_a_tree_to_be_harder_to_exploit() {
    let desk = Desk::with_config(
        "seed = 1\ngame.type = 'three-pebbles'\nmatch.games = 2000\nagents = [{ type = 'perfect' }, { type = 'random' }]",
    );
    desk.ok("generate config.toml --teacher perfect --out data.csv");
    desk.ok("train data.csv --model tree --out pupil.json");
    desk.write("grade.toml", "game.type = 'three-pebbles'\nagents = [{ type = 'model', model = 'pupil.json' }, { type = 'tree' }]");
    let grades = desk.json("grade grade.toml");
    let [pupil, self_taught] =
        [0, 1].map(|agent| grades["agents"][agent]["best_response_score"].as_f64().unwrap());
    assert!(pupil < self_taught - 0.05, "{grades}");
}

#[test]
fn exact_values_heed_the_turn_limit() {
    let desk = Desk::new();
    desk.ok("solve bobail pawns=2");
    let mut decided = 0;
    let game = "bobail:pawns=2,max_turns=4";
    desk.ok(&format!("run {game} --set match.games=6 --out run"));
    let games = crate::json_lines(&desk.read("run/games.jsonl"));
    let lines = games.iter().flat_map(|game| {
        let moves: Vec<_> =
            game["moves"].as_array().unwrap().iter().flat_map(|mv| mv.as_str()).collect();
        (1..moves.len()).map(move |count| moves[..count].join(","))
    });
    for moves in lines {
        let search = "alpha-beta:depth=14,all_moves=true";
        let analysis = desk.json(&format!("analyze {game} --moves {moves} --agent {search}"));
        for candidate in analysis["candidates"].as_array().unwrap() {
            let exact = analysis["values"][candidate["move"].as_str().unwrap()].as_i64().unwrap();
            assert_eq!(
                candidate["value"],
                (exact.signum() + 1) as f64 / 2.0,
                "{moves}: {candidate}"
            );
            decided += usize::from(exact != 0);
        }
    }
    assert!(decided > 0);
}

#[test]
fn a_grade_counts_forfeits() {
    let desk = Desk::with_config(
        "game = { type = 'bobail', pawns = 1 }\nmatch.games = 4\n\
         agents = [{ type = 'external', command = ['sh', '-c', 'exit 1'] }, { type = 'random' }]",
    );
    let grades = desk.json("grade config.toml --nodes 100");
    assert_eq!([0, 1].map(|agent| grades["agents"][agent]["forfeits"].clone()), [4, 0]);
    assert_has(&desk.ok("grade config.toml --nodes 100"), &["forfeits"]);
}

#[test]
fn without_a_table_each_command_names_the_one_that_builds_it() {
    let desk =
        Desk::with_config("game.type = 'bobail'\nmatch.games = 1\nagents = [{ type = 'random' }]");
    desk.ok("run config.toml --out run");
    for message in [
        desk.fails("play bobail perfect random"),
        desk.both("grade config.toml --nodes 100").1,
        desk.both("analyze bobail").1,
        desk.both("replay run 1").1,
    ] {
        assert_has(&message, &["`tournoi solve bobail`"]);
    }
}

#[test]
#[ignore = "slow"]
fn a_solved_table_plays_grades_and_coaches() {
    let desk = Desk::with_config(&format!(
        "seed = 1\n{SMALL}\nagents = [{{ type = 'perfect' }}, {{ type = 'random' }}]"
    ));
    assert_has(&desk.both("solve bobail pawns=3").1, &["of memory", "of disk"]);
    assert_eq!(desk.json("run config.toml --out run")["points"][0]["standings"][0]["losses"], 0);

    let grades = &desk.json("grade config.toml")["agents"];
    assert!(
        grades[0]["blunders"] == 0
            && grades[0]["moves"].as_u64().unwrap() > 100
            && grades[1]["blunders"].as_u64().unwrap() >= 90,
        "{grades}"
    );
    assert_has(&desk.ok("replay run 1"), &["?? A blunder"]);

    let position = "1.1../B..1./...../...../.222. 1 b";
    let findings = desk.json(&format!("analyze bobail '{position}' --agent perfect"));
    assert_eq!(
        [&findings["value"], &findings["values"]["B1-A2"], &findings["move"]],
        [&json!(1), &json!(1), &json!("B1-A2")]
    );
    let hinted = desk.typed(&format!("play 'bobail:start={position}' human random"), "hint\n");
    assert_has(&text(&hinted.stdout), &["a win in 1 turn: play B1-A2"]);
}

#[test]
fn a_damaged_table_is_noticed_and_rebuilt() {
    let desk = Desk::new();
    let solution = desk.ok("solve bobail pawns=2");
    let values = std::fs::read(desk.path("data/bobail-2.values")).unwrap();
    for damaged in [values.iter().map(|byte| byte ^ 1).collect(), values[1..].to_vec()] {
        desk.write("data/bobail-2.values", damaged);
        assert_has(
            &desk.fails("play bobail:pawns=2 perfect random"),
            &["damaged", "`tournoi solve bobail pawns=2`"],
        );
        assert_eq!(desk.ok("solve bobail pawns=2"), solution);
    }
}

#[test]
#[ignore = "needs the full table in TOURNOI_DATA, or builds it there"]
fn the_full_table_matches_the_reference() {
    let desk = Desk::with_config(
        "game.type = 'bobail'
         match = { format = 'gauntlet', games = 200, seats = 'fixed' }
         agents = [{ type = 'perfect' }, { type = 'mcts' }, { type = 'random' }]",
    );
    let json = |args: &str| -> Value {
        let output = desk
            .command(&format!("{args} --json"))
            .env("TOURNOI_DATA", std::env::var_os("TOURNOI_DATA").unwrap())
            .output();
        serde_json::from_slice(&output.unwrap().stdout).unwrap()
    };
    let solution = json("solve bobail");
    assert_eq!([&solution["value"], &solution["longest"]], [31, 180]);
    for (mv, value) in [
        ("A2-D5", 31),
        ("A1-D1", 32),
        ("A2-D2", 55),
        ("A3-B3", -22),
        ("A3-C1", -18),
        ("A2-B1", -16),
        ("A1-B2", -12),
    ] {
        assert_eq!(solution["values"][mv], value, "{mv}");
    }
    let references =
        [include_str!("../data/bobail-values.tsv"), include_str!("../data/bobail-hard.tsv")];
    for line in references.iter().flat_map(|table| table.lines().skip(1)) {
        let cells: Vec<_> = line.split('\t').collect();
        let findings = json(&format!("analyze bobail '{}'", cells[0]));
        assert_eq!(findings["value"].to_string(), cells[1], "{line}");
        for (mv, value) in findings["values"].as_object().unwrap() {
            let keeps =
                value.as_i64().unwrap().signum() == findings["value"].as_i64().unwrap().signum();
            assert_eq!(keeps, cells[2].contains(mv), "{mv} in {line}");
        }
    }
    assert_eq!(json("run config.toml --out run")["points"][0]["seat_wins"], json!([400, 0]));
    assert!(
        crate::json_lines(&desk.read("run/games.jsonl"))
            .iter()
            .all(|game| game["length"].as_u64().unwrap() <= 31)
    );
}
