use std::process::Stdio;

use crate::{Desk, assert_has, text};

const SWEEP: &str = "game.type = 'three-pebbles'
match = { games = 301, opening_moves = 2 }
agents = [{ type = 'mcts', playouts = 10 }, { type = 'flat-mc', playouts = 10 }, { type = 'random' }]
sweep.game.players = [2, 4, 7]";

#[test]
#[ignore = "slow"]
fn one_seed_gives_the_same_bytes_at_any_thread_count() {
    let desk = Desk::with_config(SWEEP);
    for format in ["", "--json"] {
        let run = |seed, threads| {
            desk.ok(&format!("run config.toml --seed {seed} --threads {threads} {format}"))
        };
        let alone = run(5, 1);
        assert!(alone == run(5, 2) && alone == run(5, 7) && alone != run(6, 1));
    }
}

#[test]
#[ignore = "slow"]
fn a_drawn_seed_is_printed_and_repeats_the_run() {
    let desk = Desk::with_config(SWEEP);
    let (summary, notes) = desk.both("run config.toml --json");
    let flag = notes.split('`').nth(1).unwrap();
    assert_eq!(desk.ok(&format!("run config.toml --json {flag}")), summary);
}

#[test]
#[ignore = "slow"]
fn tables_label_their_columns() {
    let labels = ["wins", "draws", "losses", "score", "ean length", "ins by seat"];
    assert_has(&Desk::with_config(SWEEP).ok("run config.toml"), &labels);
    assert_has(&Desk::new().ok("run single"), &labels);
}

#[test]
fn check_counts_the_games() {
    assert_has(&Desk::with_config(SWEEP).ok("check config.toml"), &["1505 games"]);
}

#[test]
fn every_bundled_config_is_listed_and_valid() {
    let desk = Desk::new();
    let list = desk.ok("list");
    assert_has(&list, &["three-pebbles", "max_turns = 200", "flat-mc", "playouts = 1000"]);
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/configs")).unwrap() {
        if let Some(name) = file.unwrap().file_name().to_str().unwrap().strip_suffix(".toml") {
            assert_has(&list, &[name]);
            if name == "game" {
                assert_has(&desk.fails("check game"), &["need the Python package"]);
            } else {
                assert_has(&desk.ok(&format!("check {name}")), &["is valid"]);
            }
        }
    }
}

#[test]
fn errors_name_the_file() {
    let desk = Desk::with_config(&SWEEP.replace("games", "gmes"));
    assert_has(&desk.fails("run config.toml"), &["config.toml:2: match.gmes", "`games`"]);
    assert_has(&desk.fails("run round-robn"), &["did you mean `round-robin`?"]);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    for args in ["list", "run single", "run single --json", "play bobail random random"] {
        let desk = Desk::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(args).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert!(output.status.success(), "{args}: {}", text(&output.stderr));
    }
}

#[test]
fn a_run_of_a_python_game_opens_without_the_wheel() {
    let desk = Desk::new();
    assert_has(&desk.fails("run open-spiel:name=kuhn_poker"), &["need the Python package"]);
    desk.ok("run three-pebbles --set match.games=2 --out run");
    let mut manifest: serde_json::Value = serde_json::from_str(&desk.read("run/run.json")).unwrap();
    manifest["plan"]["points"][0]["game"] = serde_json::json!({ "type": "python", "file": "x.py" });
    desk.write("run/run.json", manifest.to_string());
    assert_has(&desk.ok("report run"), &["2 games"]);
    let (moves, warning) = desk.both("replay run 1");
    assert_has(&moves, &["Game 1", "1. "]);
    assert_has(&warning, &["not verified", "need the Python package"]);
}
