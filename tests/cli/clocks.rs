//! A bot's limits.

use serde_json::json;

use crate::bots::{bot, desk_with};
use crate::{Desk, assert_has, json_lines};

const SPIN: &str =
    "sum(iter(lambda end=time.process_time() + SECONDS: time.process_time() < end, False))";

/// The reason for the forfeit in a bot's one game, if any.
fn forfeit(mischief: &str, keys: &str) -> Option<String> {
    let desk = desk_with(&bot(2, mischief), 2, 1, keys);
    desk.ok("run config.toml --out run");
    json_lines(&desk.read("run/games.jsonl"))[0]["forfeit"]["reason"].as_str().map(String::from)
}

#[test]
#[ignore = "slow"]
fn the_processor_clock_counts_work_and_not_waiting() {
    let keys = "clock = 'cpu', timeout_ms = 300";
    assert_eq!(forfeit("time.sleep(0.9)", keys), None);
    assert_has(
        &forfeit(&SPIN.replace("SECONDS", "0.6"), keys).unwrap(),
        &["300 ms of processor time"],
    );
    assert_has(&forfeit("time.sleep(600)", "clock = 'cpu', timeout_ms = 50").unwrap(), &["asleep"]);
}

#[test]
#[ignore = "slow"]
fn work_done_by_children_and_orphans_counts() {
    let spin = SPIN.replace("SECONDS", "0.1");
    let children = format!("[os.wait() if os.fork() else ({spin}, os._exit(0)) for _ in range(8)]");
    let spin = SPIN.replace("SECONDS", "5");
    let orphan = format!(
        "time.sleep(600) if os.fork() else (os.setsid(), os.fork() and os._exit(0), {spin}, os._exit(0))"
    );
    for mischief in [children, orphan] {
        assert_has(
            &forfeit(&mischief, "clock = 'cpu', timeout_ms = 500").unwrap(),
            &["500 ms of processor time"],
        );
    }
}

#[test]
#[ignore = "slow"]
fn the_game_clock_adds_up_moves_but_not_the_start_up() {
    let slow_start = format!("import time; time.sleep(2.5)\n{}", bot(0, "pass"));
    let desk = desk_with(&slow_start, 2, 2, "clock_ms = 2000, startup_ms = 60000");
    desk.ok("run config.toml --out run --threads 1");
    assert!(!desk.read("run/games.jsonl").contains("forfeit"));
    let times = &desk.json("report run --agent external")["times"];
    assert!(
        times["startup_ms"].as_f64().unwrap() > times["slowest"][0]["ms"].as_f64().unwrap(),
        "{times}"
    );

    assert_has(
        &forfeit("moves = 1; time.sleep(0.2)", "clock_ms = 500").unwrap(),
        &["clock of 500 ms for the game"],
    );
}

#[test]
fn a_memory_limit_holds_even_for_a_moment() {
    let hog = "len(b'x' * 200_000_000)";
    assert_has(&forfeit(hog, "memory_mb = 100").unwrap(), &["its limit of 100 MB"]);
    assert_eq!(forfeit(hog, "memory_mb = 400"), None);
}

#[test]
fn a_bot_is_told_its_limits_and_the_time_left() {
    let noting = bot(0, "pass")
        .replace("    message =", "    open('heard', 'a').write(line)\n    message =");
    let desk = desk_with(&noting, 2, 1, "timeout_ms = 4000, clock_ms = 60000, memory_mb = 500");
    desk.ok("run config.toml");
    let heard = json_lines(&desk.read("heard"));
    for (field, value) in [
        ("timeout_ms", json!(4000)),
        ("clock_ms", json!(60000)),
        ("clock", json!("wall")),
        ("memory_mb", json!(500)),
    ] {
        assert_eq!(heard[0][field], value);
    }
    let [first, .., last, end] = &heard[1..] else { panic!("{heard:?}") };
    assert!(first["time_left_ms"] == 60000 && last["time_left_ms"].as_u64().unwrap() < 60000);
    assert!(
        end["view"]["last_round"]["hands"].is_array()
            && end["view"]["round"].as_u64().unwrap() > last["view"]["round"].as_u64().unwrap()
    );
}

#[test]
#[ignore = "slow"]
fn a_retired_bot_loses_the_same_games_however_they_are_run() {
    let flaky = "import json, sys\nfor line in sys.stdin:\n    message = json.loads(line)\n    if message.get('seed', 0) % 3: sys.exit(1)\n    if 'legal' in message: print(json.dumps({'move': message['legal'][0]}), flush=True)";
    let desk = desk_with(flaky, 2, 200, "retire_after = 4");
    assert_has(
        &desk.both("run config.toml --out one --threads 1").1,
        &["retired after 4 forfeits in a row"],
    );
    let games = desk.read("one/games.jsonl");
    let endings: Vec<_> = json_lines(&games).iter().map(|game| game["ending"].clone()).collect();
    let played = endings.iter().position(|ending| ending == "walkover").unwrap();
    assert!(endings[played - 4..played].iter().all(|ending| ending == "forfeit"));
    assert!(endings[played..].iter().all(|ending| ending == "walkover") && endings.len() == 200);

    desk.ok("run config.toml --out many --threads 4");
    assert_eq!(desk.read("many/games.jsonl"), games);
    desk.write(
        "many/games.jsonl",
        games.split_inclusive('\n').take(played - 1).collect::<String>(),
    );
    desk.ok("run config.toml --out many");
    assert_eq!(desk.read("many/games.jsonl"), games);
    assert_has(&desk.ok("replay many 200"), &["Verified"]);
}

#[test]
fn check_shows_the_slowest_move_against_the_limit() {
    let desk = desk_with(&bot(2, "time.sleep(0.3)"), 2, 1, "timeout_ms = 9000, clock_ms = 20000");
    let shown = desk.ok("check config.toml --games 7");
    assert_has(&shown, &["In 7 games", " ms of 9000 ms (", " ms of 20000 ms (", "start-up"]);
    assert!(!shown.contains("(0%)"), "{shown}");
    assert_has(&Desk::new().fails("check bot --games 0"), &["--games"]);
}

#[test]
#[ignore = "slow"]
fn check_shows_a_whole_start_up_though_bots_are_started_ahead() {
    let desk = Desk::new();
    desk.ok("copy bot");
    let slow =
        "type = 'external', command = ['sh', '-c', 'sleep 0.4; python3 bots/starter.py', '$NAME']";
    let [one, two] =
        ["a", "b"].map(|name| format!("name = '{name}', {}", slow.replace("$NAME", name)));
    desk.write("config.toml", format!("game.type = 'bobail'\nagents = [{{ {one} }}, {{ {two} }}]"));
    let shown = desk.ok("check config.toml");
    let last = shown.rsplit_once("start-up ").unwrap().1.split_once(" ms").unwrap().0;
    assert!(last.parse::<f64>().unwrap() > 200.0, "{shown}");
}
