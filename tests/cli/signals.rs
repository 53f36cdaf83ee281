//! Interruptions and pauses.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::bots::{bot, desk_with, wait_for};
use crate::{Desk, send};

#[test]
fn a_signal_ends_the_process_and_leaves_nothing_temporary() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        for command in ["generate config.toml --out work/data.csv", "run bot", "check bot"] {
            let desk = Desk::with_config(
                "game.type = 'bobail'\nmatch.games = 1000000000\nagents = [{ type = 'random' }]",
            );
            // The bundled bot's interpreter never answers, so its command is still busy.
            desk.write("python3", "#!/bin/sh\nexec /bin/sleep 600");
            desk.shell("mkdir work; chmod +x python3");
            let mut process = desk.command(command);
            process
                .env("TMPDIR", desk.path("work"))
                .env("PATH", desk.path(""))
                .stderr(Stdio::null())
                .stdout(Stdio::null());
            let mut process = process.spawn().unwrap();
            wait_for(|| !desk.names("work").is_empty());
            send(name, &process);
            assert_eq!(process.wait().unwrap().signal(), Some(number), "{command}");
            assert_eq!(desk.names("work"), [""; 0], "{command}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn time_for_which_tournoi_is_stopped_is_not_the_bots() {
    let pause =
        "os.kill(os.getppid(), 19); time.sleep(2.5); os.kill(os.getppid(), 18); time.sleep(0.05)";
    let desk = desk_with(&bot(2, pause), 2, 1, "timeout_ms = 2000");
    desk.ok("run config.toml --out run");
    assert!(!desk.read("run/games.jsonl").contains("forfeit"));
}

#[test]
fn bots_that_a_scheduler_ends_just_before_tournoi_do_not_forfeit() {
    for handler in ["pass", "import signal; signal.signal(15, lambda *_: os._exit(0))"] {
        let wait = format!(
            "{handler}; open('tmp', 'w').write(str(os.getpid())); os.rename('tmp', 'pid'); time.sleep(600)"
        );
        let desk = desk_with(&bot(2, &wait), 2, 50, "timeout_ms = 600000");
        let mut run = desk.spawn("run config.toml --out run --threads 1");
        wait_for(|| desk.path("pid").exists());
        Command::new("sh").args(["-c", &format!("kill {}", desk.read("pid"))]).status().unwrap();
        std::thread::sleep(Duration::from_millis(200));
        send("TERM", &run);
        run.wait().unwrap();
        assert_eq!(desk.read("run/games.jsonl"), "");
    }
}
