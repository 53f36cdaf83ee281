//! Series and openings.

use crate::bots::{bot, desk_with};
use crate::fixtures::frozen_in;
use crate::{Desk, assert_has, json_lines};

const LEARNER: &str = "seed = 1
game.type = 'three-pebbles'
match = { games = 70, series = 20 }
agents = [{ type = 'adaptive' }, { type = 'tree' }, { type = 'mcts', playouts = 5 }]";

#[test]
fn series_give_the_same_bytes_across_threads_resumes_shards_and_extensions() {
    let desk = Desk::with_config(LEARNER);
    assert_has(
        &desk.ok("run config.toml --out one --threads 1"),
        &["score by game of the series", "11–20"],
    );
    let games = desk.read("one/games.jsonl");
    desk.ok("run config.toml --out many --threads 5");
    assert!(desk.read("many/games.jsonl") == games);

    desk.write("many/games.jsonl", games.split_inclusive('\n').take(105).collect::<String>());
    assert_has(&desk.both("run config.toml --out many").1, &["Resuming after 90 games"]);
    for shard in 1..=3 {
        desk.ok(&format!("run config.toml --shard {shard}/3 --out shard-{shard}"));
    }
    desk.ok("report shard-1 shard-2 shard-3 --out joined");
    desk.ok("run config.toml --out grown --set match.games=30");
    assert_has(&desk.both("run config.toml --out grown").1, &["Keeping 60 games"]);
    for folder in ["many", "joined", "grown"] {
        for file in ["games.jsonl", "summary.json"] {
            assert!(
                desk.read(&format!("{folder}/{file}")) == desk.read(&format!("one/{file}")),
                "{folder}/{file}"
            );
        }
    }
}

#[test]
fn a_bot_has_one_process_for_each_series() {
    let noting = bot(0, "pass").replace(
        "    message =",
        "    open(f'heard/{os.getpid()}', 'a').write(line)\n    message =",
    );
    let desk = desk_with(&noting, 3, 13, "");
    desk.shell("mkdir heard");
    desk.ok("run config.toml --set match.series=4");
    let mut lengths = Vec::new();
    for process in desk.names("heard") {
        let mut starts = json_lines(&desk.read(&format!("heard/{process}")));
        starts.retain(|message| message["type"] == "start");
        let own_id = |start: &serde_json::Value| {
            start["ids"][start["seat"].as_u64().unwrap() as usize - 1].clone()
        };
        for (start, place) in starts.iter().zip(1..) {
            assert_eq!(
                start["series"],
                serde_json::json!({ "game": place, "games": starts.len() })
            );
            assert_eq!(own_id(start), own_id(&starts[0]));
        }
        lengths.push(starts.len());
    }
    lengths.sort();
    assert_eq!(lengths, [1, 4, 4, 4]);
}

#[test]
fn an_sprt_stops_at_the_end_of_a_series() {
    let desk = Desk::with_config(&LEARNER.replace(", { type = 'mcts', playouts = 5 }", ""));
    let summary = desk.json("run config.toml --set match.games=100000 --set sprt.elo1=100");
    assert!(
        summary["sprt"]["verdict"] == "h1"
            && summary["points"][0]["games"].as_u64().unwrap().is_multiple_of(20),
        "{summary}"
    );
}

const POSITION: &str = "11111/...../.B.../...../22222 2 b";

fn with_openings(lines: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::with_config(
        "seed = 1\ngame.type = 'bobail'\nmatch = { games = 4, openings = 'book.txt' }\nagents = [{ type = 'tree' }, { type = 'random' }]",
    );
    desk.write("book.txt", lines);
    desk
}

#[test]
fn both_seatings_play_each_opening_and_the_folder_keeps_the_book() {
    let desk = with_openings(format!("A1-D1 C3-C2\n{POSITION}\n"));
    desk.ok("run config.toml --out run");
    let games = desk.read("run/games.jsonl");
    assert!(games.lines().take(2).all(|line| line.contains(r#"["A1-D1","C3-C2","#)));
    assert!(games.lines().skip(2).all(|line| line.contains(r#""moves":["C2-"#)));

    let untidy =
        with_openings(format!("\u{feff}# Mine\r\n\r\n a1-d1; c3-c2;\r\n\"{POSITION}\",,\r\n"));
    untidy.ok("run config.toml --out run");
    assert_eq!(untidy.read("run/games.jsonl"), games);
    assert_has(&desk.both("run config.toml --set match.games=6").1, &["they come round again"]);

    desk.write("book.txt", "A1-D1");
    assert_has(&desk.fails("run config.toml --out run"), &["openings", "have changed"]);
    assert_has(&desk.ok("replay run 2"), &["2. (opening)", "Verified"]);
    assert_has(&desk.ok("replay run 4"), &[&format!("Position: {POSITION}"), "Verified"]);
}

#[test]
fn a_bad_opening_is_named_with_its_line() {
    for (lines, why) in [
        ("A1-D1\nA1-D1 A2-B2", "book.txt:2"),
        ("My openings\nA1-D1", "a comment starts with `#`"),
        ("1111B/...../..1../...../22222 2 p", "is over"),
        ("\n# none", "holds no opening"),
    ] {
        assert_has(&with_openings(lines).fails("check config.toml"), &["match.openings", why]);
    }
}

#[test]
fn analyze_accepts_every_position_that_replay_prints() {
    for game in ["bobail", "three-pebbles:players=3"] {
        let desk = Desk::new();
        desk.ok(&format!("run {game} --set match.games=1 --out run"));
        let replay = desk.ok("replay run 1");
        let positions: Vec<_> =
            replay.lines().filter_map(|line| line.strip_prefix("Position: ")).collect();
        assert!(positions.len() > 2, "{replay}");
        for position in positions.iter().rev().take(3) {
            assert_eq!(desk.json(&format!("analyze {game} '{position}'"))["position"], *position);
        }
    }
}

/// It has series, openings, a walkover, a sweep that was extended, and games that were set aside.
#[test]
fn a_stored_league_opens_and_resumes() {
    let desk = frozen_in("format-2-league");
    let games = desk.read("run/games.jsonl");
    for number in 1..=games.lines().count() {
        assert_has(&desk.ok(&format!("replay run {number}")), &["Verified"]);
    }
    let review = desk.json("report run --agent dead");
    assert!(
        review["forfeits"][1]["examples"][0]["stderr"] == "oops"
            && review["times"]["moves"].is_u64(),
        "{review}"
    );
    assert_eq!(desk.ok("games run/replaced/1 --json"), desk.read("run/replaced/1/games.jsonl"));
    desk.write("run/games.jsonl", games.split_inclusive('\n').take(3).collect::<String>());
    desk.ok("run config.toml --out run");
    assert_eq!(desk.read("run/games.jsonl"), games);
}
