//! Makes sure that no bot, and no child of one, outlives the run.

use std::io;
use std::process::Command;

/// A bot and its children have this variable, set to a token of their own.
#[cfg(unix)]
pub const TOKEN_VARIABLE: &str = "TOURNOI_BOT";

/// A shell that leads a bot's process group, and kills the whole group at the end of a line or of
/// its input. The kernel closes that however we end, even by SIGKILL. The group also keeps the terminal's
/// Ctrl-C from the bot, whose death would look like a forfeit.
#[cfg(unix)]
pub struct ProcessGroup {
    shell: std::process::Child,
    pub token: String,
}

#[cfg(unix)]
impl ProcessGroup {
    pub fn create_for(bot: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        use crate::util::entropy::fresh_bits;

        // Where there is a /proc, the token also finds those that have left the group.
        const SCRIPT: &str = r#"trap '' HUP INT TERM TTIN TTOU TSTP; read line
            for file in $(grep -lsxz "$1" /proc/[0-9]*/environ); do
                folder=${file%/*}; kill -s KILL "${folder##*/}"
            done
            kill -s KILL 0"#;

        let token = format!("{:016x}", fresh_bits());
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "watchdog", &format!("{TOKEN_VARIABLE}={token}")])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = Self { shell, token };
        bot.process_group(group.id()).env(TOKEN_VARIABLE, &group.token);
        Ok(group)
    }

    pub fn id(&self) -> i32 {
        self.shell.id().cast_signed()
    }

    pub fn kill(&mut self) {
        use std::io::Write;
        use std::time::{Duration, Instant};

        use rustix::process::{Pid, Signal, kill_process, kill_process_group};

        use super::system::wait_until;

        /// The shell looks through all of /proc, which takes long on a busy machine.
        const TIME_TO_KILL: Duration = Duration::from_secs(10);

        let Some(mut input) = self.shell.stdin.take() else { return };
        if !matches!(self.shell.try_wait(), Ok(None)) {
            return;
        }
        let id = Pid::from_child(&self.shell);
        // Whatever stopped the group must not stop this.
        let _ = kill_process(id, Signal::CONT);
        // Closing the input is not enough, since a fork of this process may hold it open.
        let _ = input.write_all(b"\n");
        wait_until(Instant::now() + TIME_TO_KILL, || !matches!(self.shell.try_wait(), Ok(None)));
        if let Ok(None) = self.shell.try_wait() {
            let _ = kill_process_group(id, Signal::KILL);
        }
    }
}

/// On other systems, only the bot itself is stopped.
#[cfg(not(unix))]
pub struct ProcessGroup;

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn create_for(_bot: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn kill(&mut self) {}
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
