//! What the standings and verdicts say.

use crate::{Desk, assert_has};

#[test]
fn an_sprt_says_what_it_has_shown_and_at_what_risk() {
    for (new, old, bounds, claim) in [
        ("tree", "random", "elo0 = 0, elo1 = 10", "H1 accepted: new is stronger than old.\n"),
        (
            "tree",
            "random",
            "elo0 = 20, elo1 = 40",
            "new is stronger than old by more than 20 logistic Elo",
        ),
        (
            "tree",
            "random",
            "elo0 = -10, elo1 = 0",
            "new is not 10 or more logistic Elo weaker than old",
        ),
        (
            "random",
            "tree",
            "elo0 = 0, elo1 = 10",
            "new is not 10 or more logistic Elo stronger than old.",
        ),
        ("random", "tree", "elo0 = -10, elo1 = 0", "H0 accepted: new is weaker than old.\n"),
    ] {
        let desk = Desk::with_config(&format!(
            "seed = 1
             game.type = 'three-pebbles'
             match.games = 100000
             sprt = {{ {bounds}, alpha = 0.01, beta = 0.07 }}
             agents = [{{ type = '{new}', name = 'new' }}, {{ type = '{old}', name = 'old' }}]"
        ));
        let risk = if new == "tree" { "at most 1%" } else { "at most 7%" };
        assert_has(&desk.ok("run config.toml --out run"), &[claim, risk, "logistic"]);
        assert_has(&desk.read("run/report.html"), &[claim.trim_end(), risk, "logistic"]);
        assert_eq!(desk.json("report run")["sprt"]["scale"], "logistic");
    }
}

#[test]
fn what_has_not_been_played_has_no_score_and_no_rank() {
    let agents = "agents = [{ type = 'random', name = 'a' }, { type = 'tree' }, { type = 'random', name = 'late' }]";
    for sweep in
        ["", "sweep.game.pebbles = [3, 2]", "sweep.game = { pebbles = [3, 2], starter = [1] }"]
    {
        let desk =
            Desk::with_config(&format!("seed = 1\ngame.type = 'three-pebbles'\n{agents}\n{sweep}"));
        desk.ok("run config.toml --out run");
        let games = desk.read("run/games.jsonl");
        desk.write("run/games.jsonl", games.split_inclusive('\n').take(60).collect::<String>());

        let summary = desk.json("report run");
        let first = &summary["points"][0];
        assert!(
            first["standings"][2]["name"] == "late" && first["standings"][2]["score"].is_null()
        );
        assert_eq!(first["gaps"].as_array().unwrap().len(), 1);
        assert_has(summary["warnings"][0].as_str().unwrap(), &["these results lack"]);
        assert!(serde_json::from_value::<tournoi::Summary>(summary).is_ok());
        assert_has(&desk.read("run/standings.csv"), &["late,0,0,0,0,0,,,,,,,"]);
        for shown in [desk.ok("report run"), desk.read("run/report.html")] {
            assert!(
                !shown.contains("NaN") && !shown.contains(" 0.0%") && !shown.contains(">0.0%"),
                "{shown}"
            );
        }

        desk.write("run/games.jsonl", "");
        assert!(desk.json("report run")["points"][0]["mean_length"].is_null());
    }
}

#[test]
fn a_sweep_over_games_is_titled_with_all_of_them() {
    let desk = Desk::with_config(
        "game.type = 'bobail'\nagents = [{ type = 'random' }]\nsweep.game.type = ['bobail', 'three-pebbles']",
    );
    assert_has(desk.ok("run config.toml").lines().next().unwrap(), &["bobail", "three-pebbles"]);
}

#[test]
fn a_config_takes_every_seed_that_the_option_does() {
    let config = "game.type = 'bobail'\nagents = [{ type = 'random' }]";
    let desk = Desk::with_config(&format!("seed = {}\n{config}", u64::MAX));
    desk.write("bare.toml", config);
    assert_eq!(desk.ok("run config.toml"), desk.ok(&format!("run bare.toml --seed {}", u64::MAX)));
}

#[test]
fn a_name_cannot_turn_the_text_around() {
    let desk = Desk::with_config(
        r#"game.type = 'bobail'
           match.games = 2
           agents = [{ type = 'random', name = "a\u202Eb" }, { type = 'external', command = ['false'], name = "c\u2067" }]"#,
    );
    for command in [
        "run config.toml --out run -vv --log-format json",
        "report run --json",
        "replay run 1",
        "check config.toml",
    ] {
        let output = desk.typed(command, "");
        let shown =
            crate::text(&[output.stdout, output.stderr].concat()) + &desk.read("run/report.html");
        assert!(!shown.contains(['\u{202E}', '\u{2067}']), "{command}");
    }
    assert_eq!(desk.json("report run")["points"][0]["standings"][0]["name"], "a\u{202E}b");
}
