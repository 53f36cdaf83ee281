use std::time::Duration;

use crate::{Desk, assert_has, json_lines, text};

/// A bot that runs `mischief` at its process's `nth` move, and otherwise plays the first one.
pub fn bot(nth: u32, mischief: &str) -> String {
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

pub fn desk_with(bot: &str, players: usize, games: u32, keys: &str) -> Desk {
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
#[ignore = "slow"]
fn a_misbehaving_bot_forfeits_that_game_only() {
    for (mischief, why) in [
        ("raise ValueError('oops')", "ValueError: oops"),
        ("print('last words', file=sys.stderr); time.sleep(60)", "timed out after 1000 ms\n"),
        ("print('\\x1b[2Jhello')", "answered `\\u{1b}[2Jhello`"),
        ("[sys.stdout.write('x' * 4096) for _ in iter(int, 1)]", "64 KiB"),
        ("message['legal'] = ['99']", "illegal move `99`"),
        ("message['legal'] = [0]", "}: a move is a string in quotes"),
        ("print('{', end='', flush=True); time.sleep(60)", "wrote `{`, but no newline"),
        (
            "subprocess.Popen(['sleep', '600']); sys.exit(3)",
            "exited without answering (exit status: 3)",
        ),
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
fn crashing_pays_nothing_however_many_seats_a_bot_holds() {
    let desk = Desk::with_config(
        "game = { type = 'three-pebbles', players = 6 }
         match.games = 12
         agents = [{ type = 'random' }, { type = 'external', command = ['false'] }]",
    );
    let ([bot, _], _) = run(&desk);
    assert_eq!((&bot["losses"], &bot["score"]), (&36.into(), &0.0.into()));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn a_stray_line_is_never_played() {
    // The bot always means its first legal move, and its stray line names the legal hand 1.
    let stray = "print('{\"move\": \"1\"}', flush=FLUSH)";
    for (kind, before, flush) in [
        ("move", "pass", "True"),
        ("move", "time.sleep(0.02)", "True"),
        ("start", "pass", "True"),
        ("end", "pass", "True"),
        ("end", "time.sleep(0.02)", "True"),
        ("end", "pass", "False"),
    ] {
        let script = format!(
            "{}    if message['type'] == '{kind}': {before}; {}\n",
            bot(0, "pass"),
            stray.replace("FLUSH", flush)
        );
        let desk = desk_with(&script, 2, 10, "name = 'external'");
        desk.write(
            "config.toml",
            desk.read("config.toml").replace("players = 2", "pebbles = 1, starter = 1").replace(
                "{ type = 'random' }",
                "{ type = 'external', name = 'random', command = ['python3', 'last.py'] }",
            ),
        );
        desk.write(
            "last.py",
            bot(0, "pass").replace("[0]", "[-1 if message['view']['phase'] == 'guess' else 0]"),
        );
        assert_has(&desk.both("run config.toml --out run --threads 1").1, &["stray line"]);
        for game in json_lines(&desk.read("run/games.jsonl")) {
            assert!(
                game["moves"].as_array().unwrap().iter().all(|mv| mv != "1"),
                "{script}: {game}"
            );
        }
        assert_has(&desk.fails("check config.toml"), &["stray line"]);
    }
}

#[test]
#[ignore = "slow"]
fn bots_that_write_or_read_in_pieces_are_not_taken_for_strays() {
    let desk = desk_with(&bot(0, "pass"), 4, 200, "name = 'external'");
    desk.write("pieces.sh", r#"while read -r line; do case $line in *'"legal":["'*) line=${line#*'"legal":["'}; printf '{"move":'; echo "\"${line%%'"'*}\"}" ;; esac; done"#);
    let config = desk.read("config.toml");
    for command in ["'python3', '-u', 'my bot.py'", "'sh', 'pieces.sh'"] {
        desk.write("config.toml", config.replace("'python3', 'my bot.py'", command));
        let notes = desk.both("run config.toml --threads 8").1;
        assert!(!notes.contains("forfeits"), "{notes}");
    }
}

#[test]
#[ignore = "slow"]
fn a_bot_that_never_flushes_or_saves_too_slowly_is_told_so() {
    let desk = desk_with(
        &bot(0, "pass")
            .replace("flush=True", "file=kept")
            .replace("moves = 0", "moves = 0; kept = open(1, 'w')"),
        2,
        1,
        "timeout_ms = 1, startup_ms = 2000",
    );
    assert_has(&run(&desk).1, &["timed out", "flush"]);
    let desk = desk_with(&(bot(0, "pass") + "time.sleep(600)\n"), 2, 1, "name = 'external'");
    assert_has(&run(&desk).1, &["`python3 my bot.py` was killed", "saves"]);
}

#[test]
fn a_bot_that_prompts_on_the_terminal_forfeits() {
    let desk = desk_with(&bot(1, "import getpass; getpass.getpass()"), 2, 2, "timeout_ms = 600000");
    let output =
        desk.shell("python3 -c 'import pty; pty.spawn([\"tournoi\", \"run\", \"config.toml\"])'");
    assert_has(&text(&output.stdout), &["game 2: external forfeits: tried to use the terminal"]);
}

#[test]
fn many_bots_fit_a_low_limit_on_open_files() {
    let agents: String = (0..70)
        .map(|n| {
            format!("{{ type = 'external', name = 'b{n}', command = ['sh', 'bot.sh', '{n}'] }},")
        })
        .collect();
    let desk = Desk::with_config(&format!(
        "game = {{ type = 'bobail', max_turns = 1 }}\nmatch = {{ games = 2, format = 'gauntlet' }}\nagents = [{agents}]"
    ));
    desk.write(
        "bot.sh",
        r#"while read -r line; do case $line in *legal*) echo '{"move": "A1-D1"}' ;; esac; done"#,
    );
    let output = desk.shell("ulimit -n 256; tournoi run config.toml --threads 4");
    assert!(output.status.success() && !text(&output.stderr).contains("forfeit"), "{output:?}");
}

#[test]
#[ignore = "slow"]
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
fn a_shell_line_that_ends_like_a_script_is_not_taken_for_a_missing_file() {
    let desk = desk_with("", 2, 2, "name = 'x'");
    desk.write("main.py", bot(0, "pass"));
    let config = desk.read("config.toml");
    let line = "'sh', '-c', 'cd . && python3 main.py'";
    desk.write("config.toml", config.replace("'python3', 'my bot.py'", line));
    assert_has(&desk.ok("check config.toml"), &["x finished a trial game"]);
}

#[test]
#[ignore = "slow"]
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
