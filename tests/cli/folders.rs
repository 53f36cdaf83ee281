use std::os::unix::process::ExitStatusExt;

use crate::bots::wait_for;
use crate::{Desk, assert_has, json_lines, send, text};

const FILES: [&str; 4] = ["games.jsonl", "summary.json", "standings.csv", "report.html"];

pub fn four_agents(games: u32) -> String {
    format!(
        "seed = 5
game.type = 'bobail'
match = {{ games = {games}, opening_moves = 1 }}
agents = [
{{ type = 'mcts', playouts = 30 }},
{{ type = 'flat-mc', playouts = 30 }},
{{ type = 'tree' }},
{{ type = 'random' }},
]"
    )
}

fn assert_same(desk: &Desk, a: &str, b: &str) {
    for file in FILES {
        assert!(
            desk.read(&format!("{a}/{file}")) == desk.read(&format!("{b}/{file}")),
            "{file} differs"
        );
    }
}

pub fn stored_bytes(desk: &Desk, folder: &str) -> u64 {
    desk.path(folder).join("games.jsonl").metadata().map_or(0, |file| file.len())
}

#[test]
#[ignore = "slow"]
fn a_run_killed_at_random_moments_resumes_to_the_same_files() {
    let (desk, mut rng) = (Desk::with_config(&four_agents(300)), tournoi::Rng::new(1));
    desk.ok("run config.toml --out whole");
    for _ in 0..6 {
        let target = stored_bytes(&desk, "broken")
            + rng.below(stored_bytes(&desk, "whole") as usize / 12) as u64
            + 2000;
        let mut run = desk.spawn("run config.toml --out broken");
        wait_for(|| stored_bytes(&desk, "broken") >= target.min(stored_bytes(&desk, "whole")));
        run.kill().unwrap();
        run.wait().unwrap();
        let games = desk.read("broken/games.jsonl");
        desk.write("broken/games.jsonl", &games[..games.len() - rng.below(100)]);
    }
    assert_has(&desk.both("run config.toml --out broken --threads 3").1, &["Resuming after"]);
    assert_same(&desk, "whole", "broken");
}

#[test]
fn ctrl_c_keeps_the_games_and_a_second_process_is_refused() {
    let desk = Desk::with_config(&four_agents(10_000_000));
    let run = desk.spawn("run config.toml --out run");
    wait_for(|| stored_bytes(&desk, "run") > 0);
    let refusal = desk.fails("run config.toml --out run");
    send("INT", &run);
    let output = run.wait_with_output().unwrap();
    assert_has(&refusal, &["in use by another process"]);
    assert_eq!(output.status.signal(), Some(2));
    assert_has(&text(&output.stderr), &["run the same command again"]);
    let summary = desk.json("report run");
    assert_eq!(summary["points"][0]["games"], json_lines(&desk.read("run/games.jsonl")).len());
    assert!(summary["unplayed"].as_u64().unwrap() > 0);
}

#[test]
#[ignore = "slow"]
fn a_failed_write_is_an_error_and_the_folder_resumes() {
    let desk = Desk::with_config(&four_agents(100));
    let output = desk.shell("ulimit -f 40; tournoi run config.toml --out full");
    assert_eq!(output.status.code(), Some(1));
    assert_has(&text(&output.stderr), &["cannot write full/games.jsonl"]);
    desk.ok("run config.toml --out full");
    desk.ok("run config.toml --out whole");
    assert_same(&desk, "whole", "full");
}

#[test]
fn extending_a_run_plays_only_what_is_new() {
    let desk = Desk::with_config(
        &four_agents(5).replace("{ type = 'tree' },\n", "").replace("seed = 5", ""),
    );
    let seed = desk.json("run config.toml --out run")["seed"].clone();
    let before = desk.read("run/games.jsonl");
    desk.write("config.toml", four_agents(12).replace("seed = 5", ""));
    let (summary, log) = desk.both("run config.toml --out run --json -v");
    assert!(desk.read("run/games.jsonl").starts_with(&before));
    assert_eq!(log.matches(": result").count(), 6 * 12 - 3 * 5);
    assert_eq!(summary, desk.ok(&format!("run config.toml --json --seed {seed}")));
    assert_eq!(summary, desk.ok("report run --json"));
    for number in [1, 15, 16, 72] {
        assert_has(&desk.ok(&format!("replay run {number}")), &["Verified"]);
    }
}

#[test]
fn any_other_change_is_refused() {
    let config = four_agents(4).replace("'tree'", "'tree', model = 'm.json'");
    let desk = Desk::with_config(&config);
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/datasets/bobail.csv");
    desk.ok(&format!("train '{data}' --model tree --out m.json"));
    desk.ok("run config.toml --out run");
    let stored = desk.read("run/run.json");
    for (from, to, why) in [
        ("seed = 5", "seed = 6", "seed was 5"),
        ("games = 4", "games = 3", "now lower"),
        ("opening_moves = 1", "opening_moves = 2", "`match.opening_moves` was 1"),
        ("playouts = 30", "playouts = 31", "`agents.mcts.playouts` was 30"),
        ("'bobail'", "'bobail'\ngame.max_turns = 9", "`game.max_turns`"),
        ("{ type = 'random' },", "", "`random` is gone"),
    ] {
        desk.write("config.toml", config.replacen(from, to, 1));
        assert_has(&desk.fails("run config.toml --out run"), &[why]);
    }
    desk.write("config.toml", &config);
    desk.ok(&format!("train '{data}' --model tree --out m.json --max-depth 1"));
    assert_has(&desk.fails("run config.toml --out run"), &["model or script of `tree`"]);
    assert_eq!(desk.read("run/run.json"), stored);
}

#[test]
fn joined_shards_equal_one_run_and_strays_are_named() {
    let desk = Desk::with_config(&four_agents(25));
    desk.ok("run config.toml --out whole");
    for shard in 1..=3 {
        desk.ok(&format!("run config.toml --out s{shard} --shard {shard}/3"));
    }
    desk.ok("report s3 s1 s2 --out joined");
    assert_same(&desk, "whole", "joined");

    desk.write("config.toml", four_agents(30));
    for shard in 1..=3 {
        desk.ok(&format!("run config.toml --out s{shard} --shard {shard}/3"));
    }
    assert_eq!(desk.ok("report s1 s2 s3 --out joined"), desk.ok("run config.toml"));
    assert_has(&desk.fails("report whole --out joined"), &["different run"]);
    assert_has(&desk.fails("replay joined 1 --log-file joined/games.jsonl"), &["would overwrite"]);
    assert_has(&desk.fails("generate config.toml --out config.toml"), &["would overwrite"]);

    desk.ok("run config.toml --out alien --shard 3/3 --seed 9");
    assert_has(&desk.fails("report s1 s3"), &["missing shard 2/3"]);
    assert_has(&desk.fails("report s1 s2 s3 s2"), &["shard 2/3 is repeated"]);
    assert_has(&desk.fails("report s1 s2 alien"), &["alien (shard 3/3) is from another run"]);
    assert_has(&desk.fails("report s1 s2 s3 --out s1"), &["different run"]);
    assert_has(&desk.fails("replay s1 3"), &["in shard 2/3"]);
    desk.write("s2/games.jsonl", "");
    assert_has(&desk.fails("report s1 s2 s3"), &["shard 2/3 in s2 is unfinished"]);
    assert_has(&desk.fails("run single --shard 1/2"), &["needs a seed"]);
    assert_has(&desk.fails("run sprt --shard 1/2"), &["SPRT"]);
}

#[test]
fn replay_finds_a_game_that_was_tampered_with() {
    let desk = Desk::with_config(&four_agents(1));
    desk.ok("run config.toml --out run");
    let game = json_lines(&desk.read("run/games.jsonl")).remove(0);
    let shorter = &game["moves"].as_array().unwrap()[..2];
    for (key, value, why) in [
        ("moves", serde_json::json!(["A1-A2"]), "move 1: `A1-A2` is not a legal move"),
        ("moves", shorter.into(), "not over"),
        ("length", 999.into(), "length"),
        ("payoffs", serde_json::json!([0.5, 0.5]), "games.jsonl:1"),
    ] {
        let mut changed = game.clone();
        changed[key] = value;
        desk.write("run/games.jsonl", format!("{changed}\n"));
        assert_has(&desk.fails("replay run 1"), &[why]);
    }
}

#[test]
fn an_sprt_stops_at_the_same_game_on_any_threads_and_on_resuming() {
    let config = "seed = 1\ngame.type = 'three-pebbles'\nmatch.games = 100000\nsprt = { elo0 = 0, elo1 = 5 }\n";
    let desk = Desk::with_config(&format!(
        "{config}agents = [{{ type = 'tree' }}, {{ type = 'random' }}]"
    ));
    let summary = desk.json("run config.toml --threads 1");
    assert_eq!(summary["sprt"]["verdict"], "h1");
    assert!((200..1000).contains(&summary["points"][0]["games"].as_u64().unwrap()), "{summary}");
    assert_eq!(desk.json("run config.toml --threads 5 --out run"), summary);
    assert_eq!(desk.json("run config.toml --out run"), summary);
    desk.write(
        "config.toml",
        format!("{config}agents = [{{ type = 'random' }}, {{ type = 'tree' }}]"),
    );
    assert_has(&desk.ok("run config.toml"), &["H0 accepted"]);
}

#[test]
fn agents_that_repeat_their_games_draw_a_warning() {
    let desk = Desk::with_config(
        "seed = 1
         game = { type = 'bobail', start = '.1111/B..../1..../...../22222 1 b' }
         agents = [{ type = 'tree' }, { type = 'knn' }]",
    );
    assert_has(&desk.both("run config.toml").1, &["repeat the same games"]);
    assert!(!desk.both("run bobail").1.contains("warning"));
}

#[test]
fn hostile_names_stay_text() {
    let desk = Desk::with_config(
        "game.type = 'bobail'
         agents = [{ type = 'random', name = '</script><script>x' }, { type = 'flat-mc', name = '=1+1' }]
         match.games = 4
         sweep.agents.'</script><script>x'.type = ['random', 'tree']",
    );
    desk.ok("run config.toml --out run");
    assert!(!desk.read("run/report.html").contains("<script>x"));
    assert_has(&desk.read("run/standings.csv"), &[",'=1+1,4,"]);
}

#[test]
fn a_move_after_an_opening_that_stopped_short_is_the_agents() {
    let desk = Desk::with_config(
        "seed = 1
         game = { type = 'three-pebbles', pebbles = 1 }
         match = { games = 40, opening_moves = 50 }
         agents = [{ type = 'random', name = 'a' }]",
    );
    desk.ok("run config.toml --out run");
    let games = json_lines(&desk.read("run/games.jsonl"));
    let mut chosen = 0;
    for game in &games {
        let moves = game["moves"].as_array().unwrap().len();
        let opening = desk.ok(&format!("replay run {}", game["game"])).matches("(opening)").count();
        assert_eq!(opening, (moves - 1).min(50));
        chosen += moves - opening;
    }
    desk.ok("generate config.toml --teacher a --out data.csv");
    assert_eq!(desk.read("data.csv").lines().count(), 1 + chosen);
}

#[test]
fn a_run_that_grows_one_game_at_a_time_equals_a_fresh_one() {
    let config = |games| {
        format!(
            "seed = 3
             game = {{ type = 'three-pebbles', players = 3 }}
             match.games = {games}
             agents = [{{ type = 'random' }}, {{ type = 'flat-mc', playouts = 9 }}]"
        )
    };
    let desk = Desk::new();
    for games in [1, 2, 5, 13, 24, 25] {
        desk.write("config.toml", config(games));
        assert_eq!(desk.json("run config.toml --out run"), desk.json("run config.toml"));
        assert_has(&desk.ok(&format!("replay run {games}")), &["Verified"]);
    }
}

#[test]
fn an_unfinished_extension_does_not_shut_out_the_original_config() {
    let original = four_agents(4).replace("{ type = 'tree' },\n", "");
    for extra_games in [0, 3] {
        let desk = Desk::with_config(&original);
        desk.write("larger.toml", four_agents(4));
        let standings = desk.ok("run config.toml --out run");
        desk.ok("run larger.toml --out run");
        let all = desk.read("run/games.jsonl");
        assert_has(&desk.fails("run config.toml --out run"), &["`tree` is gone"]);

        let kept: String = all.split_inclusive('\n').take(12 + extra_games).collect();
        desk.write("run/games.jsonl", &kept);
        assert_eq!(desk.ok("run config.toml --out run"), standings);
        assert_eq!(desk.read("run/games.jsonl"), kept);
        desk.ok("run larger.toml --out run");
        assert_eq!(desk.read("run/games.jsonl"), all);
    }
}
