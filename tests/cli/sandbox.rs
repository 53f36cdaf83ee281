//! What a hand-in can and cannot do. Each bot is harmless and bounded, and aims only at files,
//! processes and listeners that its test has set up.

use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::class::{EACH_FILE, STARTER, class};
use crate::{Desk, assert_has, text};

const EACH_FOLDER: &str = "each = 'class/*'\ncommand = ['python3', '{file}/bot.py']";
const ORDINARY_USER: u32 = 4321;

/// A teacher with a class, in which `mallory` runs some code before she plays.
struct Teacher {
    desk: Desk,
    /// The user to become, if it is not the test's own.
    user: Option<u32>,
}

/// The test's own user, and if that is root, also an ordinary one.
fn teachers(keys: &str) -> Vec<Teacher> {
    let is_root = rustix::process::geteuid().is_root();
    let users = std::iter::once(None).chain(is_root.then_some(Some(ORDINARY_USER)));
    let bots = [("alice/bot.py", STARTER), ("mallory/bot.py", STARTER), ("mallory/weights", "7")];
    users.map(|user| Teacher { desk: class(keys, &bots), user }).collect()
}

impl Teacher {
    fn hand_in(&self, code: &str) {
        let helpers = "import os, socket, subprocess, sys, time\n\
            def fails(action):\n    try: action()\n    except OSError: return\n    \
            raise AssertionError('allowed')\n";
        self.desk.write("class/mallory/bot.py", format!("{helpers}{code}\n{STARTER}"));
    }

    fn start(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.desk.path("")).env("PATH", &*crate::PATH);
        command.env("HOME", self.desk.path("home")).env("TOKEN", "secret");
        if let Some(user) = self.user {
            self.desk.shell(&format!("cp -u \"$(which tournoi)\" .; chown -R {user}:{user} ."));
            command.uid(user).gid(user).env("PATH", ".:/usr/bin:/bin");
        }
        command
    }

    fn tournoi(&self, args: &str) -> Command {
        let mut command = self.start("tournoi");
        command.args(shlex::split(args).unwrap()).stdin(Stdio::null());
        command
    }

    /// Runs the class, and returns the warnings if anybody forfeits.
    fn run(&self, args: &str) -> Result<(), String> {
        let output = self.tournoi(&format!("run config.toml --set match.games=1 {args}")).output();
        let output = output.unwrap();
        let notes = text(&output.stderr);
        if output.status.success() && !notes.contains("forfeits") { Ok(()) } else { Err(notes) }
    }

    /// Asserts that the code passes in the sandbox, and that it is the sandbox which makes it pass.
    #[track_caller]
    fn assert_needs_sandbox(&self, code: &str) {
        self.hand_in(code);
        assert_eq!(self.run("--seed 987654321987654321 --out results"), Ok(()), "{code}");
        self.desk.shell("rm -r results");
        let open = "--seed 987654321987654321 --out results --set agents.mallory.sandbox=false";
        assert_has(&self.run(open).expect_err(code), &["AssertionError"]);
        self.desk.shell("rm -r results");
    }
}

#[test]
fn a_students_name_opens_no_folder_of_that_name() {
    for teacher in teachers("each = 'class/*'\ncommand = ['python3', '{file}/bot.py', '{name}']") {
        teacher.desk.shell("mkdir mallory; echo 1 > mallory/mark");
        teacher.assert_needs_sandbox(
            "assert sys.argv[1] == 'mallory'\nfails(lambda: open('../../mallory/mark'))",
        );
    }
}

#[test]
fn a_bot_with_a_name_like_pythons_is_confined_from_its_first_start() {
    let desk = class("command = ['./python_bot']\nsandbox = true", &[]);
    desk.write("python_bot", "#!/bin/sh\necho > marker\n");
    desk.shell("chmod +x python_bot; tournoi run config.toml");
    assert!(!desk.path("marker").exists());
}

#[test]
#[ignore = "slow"]
fn a_hand_in_reads_and_writes_nothing_of_the_others() {
    for teacher in teachers(EACH_FOLDER) {
        teacher
            .desk
            .shell("mkdir home; echo x > home/key; ln -s ../alice/bot.py class/mallory/link");
        for code in [
            "for path in ['../alice/bot.py', 'link', '../../config.toml', '../../home/key']: fails(lambda: open(path))",
            "fails(lambda: os.listdir('../../results'))\nassert os.listdir('..') == ['mallory']",
            "fails(lambda: open('../../home/new', 'w'))\nfails(lambda: open('weights', 'a'))",
            "fails(lambda: os.chmod('../alice/bot.py', 0o644))\nfails(lambda: os.utime('weights'))",
            "assert 'TOKEN' not in os.environ and len(os.environ) < 25",
            "assert not os.path.exists(f'/proc/{os.getppid()}/cmdline')\n\
             assert [name for name in os.listdir('/proc') if name.isdigit()] == [str(os.getpid())]",
        ] {
            teacher.assert_needs_sandbox(code);
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_hand_in_reaches_no_listener_and_no_other_process() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let name = format!("tournoi-test-{}", std::process::id());
    let _abstract =
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    for teacher in teachers(EACH_FOLDER) {
        let mut other = teacher.start("cat").stdin(Stdio::piped()).spawn().unwrap();
        let (port, id) = (listener.local_addr().unwrap().port(), other.id());
        for action in [
            format!("socket.create_connection(('127.0.0.1', {port}))"),
            format!("socket.socket(socket.AF_UNIX).connect('\\0{name}')"),
            format!("os.kill({id}, 0)"),
            format!("os.setpriority(os.PRIO_PROCESS, {id}, 19)"),
            format!("open(f'/proc/{id}/environ')"),
        ] {
            teacher.assert_needs_sandbox(&format!("fails(lambda: {action})"));
        }
        teacher.hand_in(
            "import ctypes\nlibc = ctypes.CDLL(None)\n\
             assert libc.ptrace(0x4206, os.getppid(), 0, 0) == -1 and libc.unshare(0x10000000) == -1\n\
             assert os.getpgid(0) == os.getsid(0) == os.getpid()",
        );
        assert_eq!(teacher.run(""), Ok(()));
        drop(other.stdin.take());
        assert!(other.wait().unwrap().success());
    }
}

#[test]
#[ignore = "slow"]
fn a_hand_in_has_its_own_files_the_shared_ones_and_a_scratch_folder() {
    let keys = "each = 'class/*/bot.py'\ncommand = ['python3', '{file}', '--book=book.txt']\nfiles = ['lib']";
    for teacher in teachers(keys) {
        teacher.desk.shell("mkdir lib; echo 1 > lib/a; echo 2 > book.txt; chmod -R go= class lib");
        teacher.hand_in(
            "import multiprocessing, tempfile\n\
             if __name__ == '__main__':\n    \
             assert [open(path).read(1) for path in ['weights', '../../lib/a', sys.argv[1][7:]]] == list('712')\n    \
             open(os.path.join(tempfile.gettempdir(), 'own'), 'x').write('x')\n    \
             for way in ['fork', 'spawn']:\n        \
             with multiprocessing.get_context(way).Pool(2) as pool: assert pool.map(abs, [-1]) == [1]",
        );
        assert_eq!(teacher.run("--set agents.mallory.startup_ms=60000"), Ok(()));
        assert_has(&teacher.run("--out lib/results").unwrap_err(), &["could read the run's seed"]);
    }
}

#[test]
#[ignore = "slow"]
fn a_denied_access_is_explained_with_the_key_that_allows_it() {
    let teacher = &teachers(EACH_FOLDER)[0];
    for (code, explanation) in [
        ("open('../../config.toml')", "what the key `files` names"),
        ("open('log', 'w')", "can write only to /tmp; `sandbox = false`"),
        ("socket.create_connection(('127.0.0.1', 9))", "no network"),
        ("import signal; os.kill(os.getpid(), signal.SIGSEGV)", "(signal: 11 (SIGSEGV))\n"),
        ("exit(3)", "(exit status: 3)\n"),
    ] {
        teacher.hand_in(code);
        assert_has(&teacher.desk.fails("check config.toml"), &[explanation]);
    }
}

#[test]
#[ignore = "slow"]
fn processes_memory_and_the_scratch_folder_are_capped() {
    for teacher in teachers(&format!("{EACH_FOLDER}\nstartup_ms = 60000")) {
        for (code, cap) in [
            (
                "for _ in range(300): os.posix_spawn('/bin/sleep', ['sleep', '9'], {})",
                "256 processes",
            ),
            (
                "open('/dev/shm/a', 'wb').write(bytes(60 << 20)); open('/tmp/b', 'wb').write(bytes(60 << 20))",
                "100 MB",
            ),
            ("data = b'x' * (2200 << 20); time.sleep(9)", "limit of 2048 MB"),
        ] {
            teacher.hand_in(code);
            assert_has(&teacher.run("").unwrap_err(), &[cap]);
        }
        teacher.hand_in("data = b'x' * (30 << 20)");
        assert_eq!(teacher.run("--set agents.mallory.memory_mb=55"), Ok(()));
        assert_has(
            &teacher.run("--set agents.mallory.memory_mb=25").unwrap_err(),
            &["limit of 25 MB"],
        );
        teacher.hand_in("subprocess.run([sys.executable, '-c', 'while 1: pass'], timeout=30)");
        let limits = "--set agents.mallory.clock=cpu --set agents.mallory.startup_ms=200 --set agents.mallory.timeout_ms=300";
        assert_has(&teacher.run(limits).unwrap_err(), &["ms of processor time"]);
    }
}

fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(50);
    while !is_done() {
        assert!(Instant::now() < deadline, "{what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn no_process_outlives_the_run_however_it_ends() {
    let time = format!("59.{}", std::process::id());
    let is_alive = || {
        let mut processes = procfs::process::all_processes().unwrap().flatten();
        processes.any(|process| process.cmdline().is_ok_and(|words| words == ["sleep", &time]))
    };
    let daemon = format!("subprocess.Popen(['sleep', '{time}'], env={{}}, start_new_session=True)");
    for teacher in teachers(&format!("{EACH_FOLDER}\nstartup_ms = 60000")) {
        teacher.hand_in(&daemon);
        assert_eq!(teacher.run(""), Ok(()));
        assert!(!is_alive());

        teacher.hand_in(&format!("{daemon}; time.sleep(59)"));
        let mut run: Child =
            teacher.tournoi("run config.toml").stderr(Stdio::null()).spawn().unwrap();
        wait_until("the daemon has not started", is_alive);
        run.kill().unwrap();
        run.wait().unwrap();
        wait_until("the daemon lives on", || !is_alive());
    }
}

#[test]
fn a_class_in_a_folder_of_the_search_path_stays_hidden() {
    let peeking = format!(
        "import os\nassert os.listdir('class') == ['b.py'] and len(os.listdir()) == 1\n{STARTER}"
    );
    let desk = class(EACH_FILE, &[("a.py", STARTER), ("b.py", &peeking)]);
    let output = desk.shell("mkdir course; mv c*.toml class course; PYTHONPATH=$PWD/course:class:..:/ tournoi check course/config.toml");
    assert!(output.status.success(), "{}", text(&output.stderr));
}

#[test]
#[ignore = "slow"]
fn the_sandbox_is_no_part_of_an_agent_and_any_bot_can_have_one() {
    let desk =
        class(&format!("{EACH_FILE}\nsandbox = false"), &[("a.py", STARTER), ("b.py", STARTER)]);
    desk.ok("run config.toml --out run");
    desk.write("config.toml", desk.read("config.toml").replace("sandbox = false", ""));
    assert_has(
        &desk.both("run config.toml --out run --set match.games=6").1,
        &["could guess the seed 1"],
    );

    let desk = class(
        "command = ['python3', 'class/a.py']",
        &[("a.py", &format!("open('config.toml')\n{STARTER}"))],
    );
    desk.ok("check config.toml");
    assert_has(
        &desk.fails("check config.toml --set agents.external.sandbox=true"),
        &["in its sandbox"],
    );
}

#[test]
fn a_class_draws_a_seed_of_64_bits_and_keeps_it() {
    let desk = Desk::new();
    desk.ok("copy class");
    let seed = |out: &str| {
        desk.json(&format!("run class.toml --set match.games=1 --out {out}"))["seed"].as_u64()
    };
    let seeds = [seed("a"), seed("b"), seed("a")];
    assert!(seeds[0] != seeds[1] && seeds[0] == seeds[2] && seeds[0].max(seeds[1]) > Some(1 << 48));
}

#[test]
fn without_namespaces_a_class_is_refused_until_the_config_says_so() {
    let desk = class(EACH_FILE, &[("a.py", STARTER), ("b.py", STARTER)]);
    // The limit is set in a namespace of the test's own.
    let check = || {
        desk.shell("unshare -Ur sh -ec 'echo 0 > /proc/sys/user/max_user_namespaces; tournoi check config.toml'")
    };
    assert_has(
        &text(&check().stderr),
        &["cannot confine", "user.max_user_namespaces", "`sandbox = false`"],
    );
    desk.write("config.toml", desk.read("config.toml") + "sandbox = false");
    assert!(check().status.success());
}

#[test]
fn a_hand_in_cannot_ask_the_command_for_a_move() {
    let desk = Desk::new();
    let bot = "unset TOURNOI_HAND_IN; \"$1\" analyze bobail >&2; exit 1";
    let keys =
        format!("each = 'a.sh'\ncommand = ['sh', '{{file}}', '{}']", env!("CARGO_BIN_EXE_tournoi"));
    desk.write(
        "config.toml",
        format!("game.type = 'bobail'\n[[agents]]\ntype = 'external'\n{keys}"),
    );
    desk.write("a.sh", bot);
    assert_has(&desk.fails("check config.toml"), &["`bundled_agents = true`"]);
}
