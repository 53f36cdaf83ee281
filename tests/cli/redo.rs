//! Resubmitting, withdrawing and joining late.

use crate::bots::wait_for;
use crate::class::{EACH_FILE, STARTER, class};
use crate::{Desk, assert_has, json_lines};

fn config(keys: &str, agents: &[&str]) -> String {
    let table = |agent: &&str| {
        format!("{{ type = 'flat-mc', name = '{}', playouts = {} }}", &agent[..1], &agent[1..])
    };
    let agents = agents.iter().map(table).collect::<Vec<_>>().join(", ");
    format!("seed = 1\ngame.type = 'three-pebbles'\nagents = [{agents}]\n{keys}")
}

#[track_caller]
fn assert_like_fresh(desk: &Desk, flags: &str, files: &[&str]) {
    let _ = std::fs::remove_dir_all(desk.path("fresh"));
    desk.ok(&format!("run config.toml --out fresh {flags}"));
    for file in files {
        assert!(desk.read(&format!("run/{file}")) == desk.read(&format!("fresh/{file}")), "{file}");
    }
}

const ALL: [&str; 5] = ["run.json", "games.jsonl", "summary.json", "standings.csv", "report.html"];

#[test]
#[ignore = "slow"]
fn every_redo_leaves_the_files_of_a_fresh_run() {
    for (keys, flags) in [
        ("match.games = 6", ""),
        ("match.games = 5\nsweep.game.players = [2, 3, 5]", ""),
        ("match = { games = 11, series = 4, opening_moves = 2 }\ngame.players = 3", ""),
        ("match = { games = 6, format = 'gauntlet' }", "--shard 2/3"),
    ] {
        let desk = Desk::new();
        for (agents, redo) in [
            (&["a1", "b1", "c1", "d1"][..], ""),
            (&["a1", "b9", "c1", "d1"], "--redo b"),
            (&["a1", "c1", "d1"], "--redo b"),
            (&["a1", "c1", "d1"], "--redo b"),
            (&["a5", "e1", "c1", "d1"], "--redo a --redo e"),
        ] {
            desk.write("config.toml", config(keys, agents));
            desk.ok(&format!("run config.toml --out run {flags} {redo}"));
            assert_like_fresh(&desk, flags, &ALL);
        }
    }
}

#[test]
#[ignore = "slow"]
fn only_that_bots_games_are_played_and_the_old_ones_still_open() {
    let noting =
        STARTER.replace("rng.seed(", "open(sys.argv[0] + '.log', 'a').write('x'); rng.seed(");
    let desk = class(
        &format!("{EACH_FILE}\nsandbox = false"),
        &[("a.py", &noting), ("b.py", "oops"), ("c.py", &noting), ("d.py", "raise OSError")],
    );
    desk.ok("run config.toml --out run");
    let before = desk.read("run/games.jsonl");
    desk.write("class/b.py", STARTER);
    desk.write("class/a.py.log", "");
    let refusal = desk.fails("run config.toml --threads 1 --out run");
    assert_has(
        &refusal,
        &["`b` has changed (class/b.py)", "run config.toml --threads 1 --out run --redo b"],
    );
    assert_has(&desk.fails("run config.toml --out run --redo bb"), &["did you mean `b`?"]);

    assert_has(
        &desk.both("run config.toml --out run --redo b").1,
        &["Keeping 12 games", "Set aside 12 games"],
    );
    assert_eq!(desk.read("class/a.py.log"), "xxxx");
    let of_b: String = before.split_inclusive('\n').filter(|line| line.contains("\"b\"")).collect();
    assert_eq!(desk.read("run/replaced/1/games.jsonl"), of_b);
    assert_has(&desk.ok("replay run/replaced/1 13"), &["Verified"]);
    assert_has(&desk.ok("report run/replaced/1 --agent b"), &["NameError"]);
    assert_has(&desk.fails("run config.toml --out run/replaced/1"), &["set aside"]);
    assert_has(&desk.ok("report run --agent d"), &["12 forfeits", "OSError"]);
    assert!(!desk.ok("report run --agent b").contains("forfeit"));
}

#[test]
#[ignore = "slow"]
fn a_redo_that_is_killed_leaves_the_old_run_and_goes_on() {
    let desk = class(
        &format!("{EACH_FILE}\ntimeout_ms = 600000\nsandbox = false"),
        &[("a.py", STARTER), ("b.py", STARTER), ("c.py", STARTER)],
    );
    desk.ok("run config.toml --out run");
    let before = desk.read("run/games.jsonl");
    let stall =
        "import os, time; os.path.exists('go') or (open('stalled', 'w'), time.sleep(600))\n";
    desk.write(
        "class/c.py",
        STARTER
            .replace("    return rng.choice(legal)", &format!("    {stall}    return legal[-1]")),
    );
    for redo in ["--redo c --redo b", "--redo c"] {
        let mut run = desk.spawn(&format!("run config.toml --out run {redo}"));
        wait_for(|| desk.path("stalled").exists());
        run.kill().unwrap();
        run.wait().unwrap();
        desk.shell("sleep 0.2; rm stalled");
        assert_eq!(desk.read("run/games.jsonl"), before);
        assert!(desk.json("report run")["unplayed"].is_null());
    }
    desk.write("go", "");
    desk.ok("run config.toml --out run --redo c");
    assert_like_fresh(&desk, "", &ALL);
    assert_eq!(desk.names("run/replaced"), ["1", "2"]);
}

#[test]
#[ignore = "slow"]
fn a_kill_in_the_middle_of_the_swap_loses_nothing() {
    // Run folders of format 2 had no marker in the draft.
    for (draft, marker) in [("run/.redone", ".tournoi-draft"), ("run/redone", "")] {
        let desk = Desk::with_config(&config("", &["a1", "b1", "c1"]));
        desk.shell("tournoi run config.toml --out run; tournoi report run --every-agent");
        desk.write("config.toml", config("", &["a1", "c1"]));
        desk.shell(&format!(
            "cp -r run done; rm -r done/feedback; tournoi run config.toml --out done --redo b
             mkdir {draft}; touch {draft}/{marker}
             mv done/run.json run; mv done/games.jsonl {draft}; mv done/replaced/1 {draft}/replaced",
        ));
        assert_eq!(desk.json("report run")["points"][0]["games"], 100);
        desk.ok("run config.toml --out run");
        assert_like_fresh(&desk, "", &ALL);
        assert_eq!(json_lines(&desk.ok("games run/replaced/1 --json")).len(), 200);
        assert!(!desk.path("run/feedback").exists() && !desk.path(draft).exists());
    }
}

#[test]
fn new_swept_values_extend_a_run_and_old_games_keep_their_numbers() {
    let sweep = |pebbles: &str| {
        config(
            &format!("match.games = 6\nsweep.game = {{ players = [2, 3], pebbles = {pebbles} }}"),
            &["a1", "b1"],
        )
    };
    let desk = Desk::with_config(&sweep("[1, 3]"));
    desk.ok("run config.toml --out run");
    let before = json_lines(&desk.read("run/games.jsonl"));
    desk.write("config.toml", sweep("[1, 2, 3]"));
    assert_has(&desk.both("run config.toml --out run").1, &["Resuming after 24 games"]);
    assert_like_fresh(&desk, "", &["summary.json", "standings.csv"]);
    let after = json_lines(&desk.read("run/games.jsonl"));
    assert!(before.iter().zip(&after).all(|(old, new)| old["moves"] == new["moves"]));
    assert_eq!(
        after.iter().step_by(6).map(|game| game["point"].as_u64().unwrap()).collect::<Vec<_>>(),
        [1, 3, 4, 6, 2, 5]
    );

    desk.write("config.toml", sweep("[1, 2]"));
    assert_has(
        &desk.fails("run config.toml --out run"),
        &["no longer has", "game.pebbles = 3", "run config.toml --out run-2"],
    );
}
