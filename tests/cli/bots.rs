use std::time::Duration;

use crate::{Desk, assert_has, json_lines};

/// A bot that runs `mischief` at its process's `nth` move, and otherwise plays the first one.
fn bot(nth: u32, mischief: &str) -> String {
    format!(
        "import json, os, subprocess, sys, time
moves = 0
for line in sys.stdin:
    message = json.loads(line)
    if message['type'] == 'move':
        moves += 1
        if moves == {nth}:
            {mischief}
        print(json.dumps({{'move': message['legal'][0]}}), flush=True)
"
    )
}

fn desk_with(bot: &str, players: usize, games: u32, keys: &str) -> Desk {
    let desk = Desk::with_config(&format!(
        "seed = 987654321
         game = {{ type = 'three-pebbles', players = {players} }}
         match = {{ games = {games}, fill = 'random' }}
         agents = [{{ type = 'random' }}, {{ type = 'external', command = ['python3', 'my bot.py'], {keys} }}]"
    ));
    desk.write("my bot.py", bot);
    desk
}

fn run(desk: &Desk) -> ([serde_json::Value; 2], String) {
    let (summary, notes) = desk.both("run config.toml --json --threads 1");
    let summary: serde_json::Value = serde_json::from_str(&summary).unwrap();
    let standings = summary["points"][0]["standings"].as_array().unwrap();
    (
        ["external", "random"]
            .map(|name| standings.iter().find(|agent| agent["name"] == name).unwrap().clone()),
        notes,
    )
}

#[test]
fn a_misbehaving_bot_forfeits_that_game_only() {
    for (mischief, why) in [
        ("raise ValueError('oops')", "ValueError: oops"),
        ("print('last words', file=sys.stderr); time.sleep(60)", "timed out after 1000 ms\n"),
        ("print('\\x1b[2Jhello')", "answered `\\u{1b}[2Jhello`"),
        ("[sys.stdout.write('x' * 4096) for _ in iter(int, 1)]", "64 KiB"),
        ("message['legal'] = ['99']", "illegal move `99`"),
        ("message['legal'] = [0]", "not of the form"),
        ("os.close(1); time.sleep(60)", "closed its output"),
    ] {
        let once = format!("if not os.path.exists('done'): open('done', 'w'); {mischief}");
        let ([bot, _], notes) = run(&desk_with(&bot(2, &once), 2, 4, "timeout_ms = 1000"));
        assert_eq!((&bot["forfeits"], &bot["games"]), (&1.into(), &4.into()), "{notes}");
        assert_has(&notes, &["game 1: external forfeits", why]);
    }
}

#[test]
fn at_a_larger_table_the_others_share_the_forfeited_game() {
    let ([bot, random], _) = run(&desk_with(&bot(1, "sys.exit(3)"), 3, 6, "name = 'external'"));
    assert_eq!((&bot["losses"], &bot["score"]), (&6.into(), &0.0.into()));
    assert_eq!((&random["draws"], &random["score"]), (&12.into(), &0.5.into()));
}

#[test]
fn a_slow_start_and_a_flood_on_standard_error_are_forgiven() {
    let slow = bot(1, "time.sleep(1.5); sys.stderr.write('noise' * 4_000_000)");
    assert_eq!(
        run(&desk_with(&slow, 2, 2, "timeout_ms = 1000, startup_ms = 60000")).0[0]["forfeits"],
        0
    );
    assert_eq!(
        run(&desk_with(&slow, 2, 2, "timeout_ms = 500, startup_ms = 0")).0[0]["forfeits"],
        2
    );
}

#[test]
fn a_command_that_cannot_start_is_a_config_error() {
    let desk = desk_with("", 2, 2, "name = 'x'");
    let config = desk.read("config.toml");
    for (from, to) in
        [("python3", "no-such-program"), ("my bot.py", "typo.py"), ("my bot.py", "-u', 'typo.py")]
    {
        desk.write("config.toml", config.replace(from, to));
        assert_has(
            &desk.fails("run config.toml"),
            &["config.toml:4: agents.command", "cannot start"],
        );
    }
}

#[test]
fn check_plays_each_bot_a_trial_game() {
    assert_has(&Desk::new().ok("check bot"), &["starter finished a trial game"]);
    let broken = desk_with(&bot(2, "1 / 0"), 2, 2, "name = 'sloppy'");
    assert_has(&broken.fails("check config.toml"), &["sloppy forfeits", "ZeroDivisionError"]);
    broken.write("my bot.py", bot(0, "pass") + "    elif message['type'] == 'end': break\n");
    assert_has(&broken.fails("check config.toml"), &["exited without answering"]);
}

#[test]
fn a_bot_is_told_only_its_own_side() {
    let spy = bot(0, "pass")
        .replace("    message =", "    open('heard', 'a').write(line)\n    message =");
    let desk = desk_with(&spy, 3, 6, "name = 'external'");
    run(&desk);
    let heard = desk.read("heard");
    assert!(!heard.contains("987654321"));
    let messages = json_lines(&heard);
    let of_type =
        |kind: &'static str| messages.iter().filter(move |message| message["type"] == kind);
    assert_eq!((of_type("start").count(), of_type("end").count()), (6, 6));
    assert_eq!(
        (&messages[0]["protocol"], &messages[0]["game"]["type"]),
        (&1.into(), &"three-pebbles".into())
    );
    for view in of_type("move").map(|message| &message["view"]) {
        let fields = [
            "guesses",
            "hand",
            "last_round",
            "pebbles",
            "phase",
            "round",
            "seat",
            "stalled_rounds",
            "starter",
        ];
        assert!(view.as_object().unwrap().keys().eq(fields));
        assert_eq!(
            view["hand"],
            if view["phase"] == "hand" { serde_json::Value::Null } else { 0.into() }
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_bot_or_child_outlives_the_run() {
    let spawn = "child = subprocess.Popen(['sleep', '600']); stray = subprocess.Popen(['sleep', '600'], start_new_session=True); open('tmp', 'w').write(f'{os.getpid()} {child.pid} {stray.pid}'); os.rename('tmp', 'pids')";
    for signal in [None, Some("INT"), Some("KILL")] {
        let hang = if signal.is_some() { "; time.sleep(600)" } else { "" };
        let desk = desk_with(&bot(1, &format!("{spawn}{hang}")), 2, 1, "timeout_ms = 600000");
        let mut run = desk.spawn("run config.toml");
        wait_for(|| desk.path("pids").exists());
        signal.inspect(|signal| crate::send(signal, &run));
        run.wait().unwrap();
        for pid in desk.read("pids").split(' ') {
            // An orphan stays a zombie where nothing reaps it.
            wait_for(|| {
                std::fs::read_to_string(format!("/proc/{pid}/stat"))
                    .map_or(true, |stat| stat.contains(") Z"))
            });
        }
    }
}

pub fn wait_for(condition: impl Fn() -> bool) {
    for _ in 0..60_000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("gave up waiting");
}
