//! A run folder loses none of the user's files, and holds nothing stale or impossible.

use crate::class::{EACH_FILE, STARTER, class};
use crate::{Desk, assert_has, json_lines, text};

const CONFIG: &str = "seed = 1\ngame.type = 'three-pebbles'\nmatch.games = 6\n\
    [[agents]]\ntype = 'flat-mc'\nplayouts = 1\n[[agents]]\ntype = 'random'\n";

#[test]
fn the_users_files_survive_under_every_name_that_a_run_uses() {
    let desk = Desk::with_config(CONFIG);
    let own = [
        ".lock",
        "notes.txt",
        "redone/notes.txt",
        "redo-0123456789abcdef/a",
        "replaced/1/a",
        "feedback/a.html",
        ".tournoi-a",
    ];
    for name in own {
        std::fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
        desk.write(name, name);
    }
    desk.ok("run config.toml --out redone --seed 2");
    let other_run = desk.read("redone/games.jsonl");
    desk.ok("run config.toml --out .");
    desk.ok("report . --every-agent");
    desk.ok("run config.toml --out . --redo random");
    assert_ne!(desk.read("games.jsonl"), other_run);
    assert_eq!(desk.read("redone/games.jsonl"), other_run);
    assert_eq!(own.map(|name| desk.read(name)), own);

    desk.write("feedback/random.html", "mine");
    assert_has(&desk.fails("report . --agent random"), &["would overwrite"]);
    for name in ["report.html", "summary.json", "standings.csv", "times.json", "forfeits.jsonl"] {
        desk.shell(&format!("rm -rf new; mkdir new; printf mine > new/{name}"));
        assert_has(&desk.fails("run config.toml --out new"), &[name]);
        assert_has(&desk.fails("report . --out new"), &[name]);
        assert_eq!(desk.read(&format!("new/{name}")), "mine");
    }
}

#[test]
fn resuming_removes_half_written_files_but_none_that_is_being_written() {
    let desk = Desk::with_config(CONFIG);
    desk.ok("run config.toml --out run");
    let [left, busy] = ["run/.tournoi-00000000000000aa", "run/.tournoi-00000000000000bb"];
    desk.write(left, "half");
    let file = std::fs::File::create(desk.path(busy)).unwrap();
    file.lock().unwrap();
    desk.ok("run config.toml --out run");
    assert!(!desk.path(left).exists() && desk.path(busy).exists());
}

#[test]
fn a_manifest_holds_once_what_the_points_share() {
    let files: Vec<_> = (0..100).map(|number| format!("lib/{number}.txt")).collect();
    let mut bots: Vec<_> = files.iter().map(|name| (name.as_str(), "1")).collect();
    bots.push(("bot.sh", "exit 1"));
    let sweep = format!(
        "[sweep]\n'agents.external.timeout_ms' = {:?}\n'game.pebbles' = [1, 2]",
        Vec::from_iter(5000..5025)
    );
    let desk = class(
        &format!("command = ['sh', 'class/bot.sh']\nfiles = ['class/lib/*']\n{sweep}"),
        &bots,
    );
    let run = "run config.toml --out run --set match.games=1";
    desk.ok(run);
    assert_eq!(desk.read("run/run.json").matches("class/lib/7.txt").count(), 1);
    assert_has(&desk.both(run).1, &["Resuming after 50 games"]);
    desk.write("class/lib/7.txt", "2");
    assert_has(&desk.fails(run), &["class/lib/7.txt"]);
}

#[test]
fn a_result_that_its_moves_do_not_give_is_refused() {
    let desk = Desk::with_config(CONFIG);
    desk.ok("run config.toml --out run");
    let stored = desk.read("run/games.jsonl");
    let edits: [fn(&mut serde_json::Value); 3] = [
        |game| {
            game["payoffs"].as_array_mut().unwrap().reverse();
            game["winner"] = (3 - game["winner"].as_u64().unwrap()).into();
        },
        |game| game["moves"][0] = "9".into(),
        |game| game["length"] = 1000.into(),
    ];
    for edit in edits {
        let mut games = json_lines(&stored);
        edit(&mut games[3]);
        desk.write(
            "run/games.jsonl",
            games.iter().map(|game| format!("{game}\n")).collect::<String>(),
        );
        for command in [
            "report run",
            "report run --agent random",
            "run config.toml --out run",
            "generate run --out data.csv",
        ] {
            assert_has(
                &desk.fails(command),
                &["games.jsonl:4", "game 4 does not follow the rules"],
            );
        }
    }
}

#[test]
fn feedback_follows_a_late_entry_and_has_a_curve_for_each_point() {
    let sweep = "match.series = 2\nsweep.game.pebbles = [1, 2]\nmatch.games";
    let config = CONFIG.replace("match.games", sweep);
    let desk = Desk::with_config(&config);
    desk.ok("run config.toml --out run");
    let shown = desk.ok("report run --agent random");
    assert_has(&shown, &["game.pebbles = 1\nscore by", "game.pebbles = 2\nscore by"]);
    assert_has(
        &desk.read("run/feedback/random.html"),
        &[" of 2 at ", "Learning curve at game.pebbles = 2"],
    );

    let late = "[[agents]]\ntype = 'external'\ncommand = ['sh', '-c', 'read line && ! [ -e go ] && kill -9 $PPID']";
    desk.write("config.toml", format!("{config}{late}"));
    assert!(!desk.typed("run config.toml --out run", "").status.success());
    assert_has(&desk.read("run/feedback/random.html"), &["out of date"]);
    desk.write("go", "");
    desk.ok("run config.toml --out run");
    assert_has(&desk.read("run/feedback/random.html"), &[" of 3 at "]);
}

#[test]
fn an_accent_gives_the_same_games_however_it_is_saved() {
    let [composed, apart] = ["\u{c9}lo\u{ef}se", "E\u{301}loi\u{308}se"].map(|name| {
        let desk = class(EACH_FILE, &[(&format!("{name}.py"), STARTER), ("bob.py", STARTER)]);
        desk.ok("run config.toml --out run");
        desk.ok(&format!("report run --agent {name}"));
        (desk.read("run/games.jsonl"), desk.names("run/feedback"))
    });
    assert_eq!(composed, apart);
    assert_eq!(composed.1, ["\u{c9}lo\u{ef}se.html"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_name_that_is_not_utf8_stops_nobody() {
    let desk = class(EACH_FILE, &[("a.py", STARTER), ("b.py", STARTER)]);
    let script = r#"e=$(printf '\351'); touch class/r${e}sum.txt; cp class/a.py class/ren$e.py; tournoi run config.toml"#;
    let output = desk.shell(script);
    assert!(output.status.success());
    assert_has(&text(&output.stderr), &["is not UTF-8; rename it"]);
}
