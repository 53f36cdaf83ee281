//! The real binary, end to end.

mod analyze;
mod bots;
mod cfr;
mod changed_bots;
mod class;
mod clocks;
mod coaching;
mod collect;
mod damage;
mod docs;
mod feedback;
mod files;
mod fixtures;
mod folders;
mod learning;
mod logging;
mod marks;
mod mistakes;
mod overrides;
mod pinned_moves;
mod play;
mod rate;
mod redo;
mod results;
mod retirement;
mod run;
mod sampled;
#[cfg(target_os = "linux")]
mod sandbox;
mod series;
#[cfg(feature = "web")]
mod serve;
mod signals;
mod sitting_out;
mod solving;
mod stored_files;
mod tune;
mod tutorials;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// The program's folder comes first, and then Python's own: a version manager's stand-in for it can
/// take a tenth of a second to start each bot.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let binaries = Path::new(env!("CARGO_BIN_EXE_tournoi")).parent().unwrap().display();
    let script = "import os, sys; print(os.path.dirname(sys.executable))";
    let python =
        Command::new("python3").args(["-c", script]).output().expect("the tests need `python3`");
    format!("{binaries}:{}:{}", text(&python.stdout).trim(), std::env::var("PATH").unwrap())
});

/// An empty folder to run `tournoi` in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("with space ").tempdir().unwrap())
    }

    /// A desk that holds `config.toml`.
    fn with_config(config: &str) -> Self {
        let desk = Self::new();
        desk.write("config.toml", config);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `args` are split as a shell would.
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tournoi"));
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path());
        command.env_remove("RUST_LOG").env("TOURNOI_DATA", self.path("data")).env("PATH", &*PATH);
        command
    }

    fn spawn(&self, args: &str) -> Child {
        self.command(args)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn typed(&self, args: &str, input: &str) -> Output {
        assert_cmd::Command::from_std(self.command(args)).write_stdin(input).output().unwrap()
    }

    /// Standard output and error of a command that must succeed.
    fn both(&self, args: &str) -> (String, String) {
        let output = self.typed(args, "");
        assert!(output.status.success(), "{args}: {}", text(&output.stderr));
        (text(&output.stdout), text(&output.stderr))
    }

    fn ok(&self, args: &str) -> String {
        self.both(args).0
    }

    fn json(&self, args: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{args} --json"))).unwrap()
    }

    /// Standard error of a command that must fail without a panic.
    fn fails(&self, args: &str) -> String {
        let output = self.typed(args, "");
        assert!(matches!(output.status.code(), Some(1 | 2)), "{args}: {output:?}");
        text(&output.stderr)
    }

    /// Runs a shell script in which `tournoi` is the program.
    fn shell(&self, script: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.path("")).stdin(Stdio::null());
        shell.env("PATH", &*PATH);
        shell.env("TOURNOI_DATA", self.path("data")).output().unwrap()
    }

    /// The names in one of the desk's folders, in order.
    fn names(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

fn send(signal: &str, process: &Child) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -s {signal} {}", process.id())])
            .status()
            .unwrap()
            .success()
    );
}
