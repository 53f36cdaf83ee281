//! The sandbox on Linux.

mod access;
mod environment;
mod file_view;
mod interpreters;
mod memory_watch;
mod mounts;
mod namespaces;
mod system_calls;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::{Needs, unavailable};
use crate::spec::Slot;
use crate::util::error::SpecError;
use environment::Environment;
use file_view::FileView;
use interpreters::Interpreters;
use memory_watch::MemoryWatch;
use namespaces::Setup;

const USUAL_MEMORY_MB: u64 = 2048;

pub struct Sandbox {
    view: FileView,
    setup: Arc<Setup>,
    environment: Environment,
    /// The real program, if the command names a version manager's stand-in for it.
    program: Option<String>,
    memory_mb: u64,
}

impl Sandbox {
    pub fn new(needs: &Needs, slot: &Slot) -> Result<Self, SpecError> {
        let system = slot.shared("system", check_system)?;
        let interpreters = Interpreters::find(needs.command, slot);
        let environment = Environment::new(&interpreters, &slot.absolute_folder());
        let view =
            access::view_for(needs, &interpreters, &environment, FileView::clone(&system), slot);
        let setup = Setup::new(&view, needs.may_use_bundled_agents).map_err(unavailable)?;
        Ok(Self {
            view,
            setup: Arc::new(setup),
            environment,
            program: interpreters.real_program,
            memory_mb: needs.memory_mb.unwrap_or(USUAL_MEMORY_MB),
        })
    }

    /// The program to start for the one that the command has `named`.
    pub fn program<'a>(&'a self, named: &'a str) -> &'a str {
        self.program.as_deref().unwrap_or(named)
    }

    pub fn set_environment(&self, bot: &mut Command) {
        bot.env_clear().envs(self.environment.variables());
    }

    /// The child stands for the bot: it exits when the bot does, and with the same status.
    pub fn spawn(&self, bot: &mut Command) -> io::Result<(Child, Confinement)> {
        let (child, init) = spawn(&self.setup, bot)?;
        Ok((child, Confinement { memory: MemoryWatch::begin(init.0, self.memory_mb)?, init }))
    }

    /// Whether the bot can read what lies at the canonical `path`.
    pub fn shows(&self, path: &Path) -> bool {
        self.view.shows(path)
    }
}

/// The sandbox of one running bot. Dropping it kills every process there.
pub struct Confinement {
    // This ends first, while the id that it watches is still the init's.
    memory: MemoryWatch,
    init: InitProcess,
}

impl Confinement {
    /// The limit in MB, if the bot has been killed for passing it.
    pub fn memory_limit_passed(&self) -> Option<u64> {
        self.memory.limit_passed()
    }

    pub fn init_id(&self) -> i32 {
        self.init.0.as_raw_pid()
    }
}

/// The first process of a sandbox. When it dies, the kernel kills all the others.
struct InitProcess(Pid);

impl Drop for InitProcess {
    fn drop(&mut self) {
        let _ = kill_process(self.0, Signal::KILL);
        let _ = rustix::io::retry_on_intr(|| waitpid(Some(self.0), WaitOptions::empty()));
    }
}

fn spawn(setup: &Arc<Setup>, bot: &mut Command) -> io::Result<(Child, InitProcess)> {
    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?;
    namespaces::enter_at_start(bot, setup.clone(), writer)?;
    let child = bot.spawn();
    // The report is the init's id, and then the step that has failed, if any has.
    let mut report = Vec::new();
    let _ = std::fs::File::from(reader).read_to_end(&mut report);
    let (id, step) = report.split_first_chunk().unwrap_or((&[0; 4], &[]));
    let init = Pid::from_raw(i32::from_ne_bytes(*id)).map(InitProcess);
    match child {
        Ok(child) => Ok((child, init.ok_or(io::ErrorKind::NotFound)?)),
        Err(why) if step.is_empty() => Err(why),
        Err(why) => {
            Err(io::Error::other(format!("cannot {}: {why}", String::from_utf8_lossy(step))))
        }
    }
}

/// Tries a sandbox out, and returns the files that every sandbox shows.
fn check_system() -> Result<FileView, SpecError> {
    // Before this version, the limit on processes counted those outside the sandbox too.
    let oldest = procfs::KernelVersion::new(5, 14, 0);
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    if !release.parse().is_ok_and(|version: procfs::KernelVersion| version >= oldest) {
        return Err(unavailable(format!("that needs Linux 5.14 or later, and this is {release}")));
    }
    let view = access::system_view();
    let try_out = || {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", ":"]).current_dir("/").stdin(Stdio::null());
        let (mut child, _init) = spawn(&Arc::new(Setup::new(&view, true)?), &mut shell)?;
        child.wait()
    };
    match try_out() {
        Ok(status) if status.success() => Ok(view),
        Ok(status) => Err(unavailable(format!("a shell fails in the sandbox ({status})"))),
        Err(why) => Err(unavailable(format!("{why}. {}", how_to_allow_namespaces()))),
    }
}

fn how_to_allow_namespaces() -> String {
    let switches = [
        ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
        ("kernel.unprivileged_userns_clone", "0", "1"),
        ("user.max_user_namespaces", "0", "10000"),
    ];
    for (name, forbidding, allowing) in switches {
        let path = PathBuf::from("/proc/sys").join(name.replace('.', "/"));
        if std::fs::read_to_string(path).is_ok_and(|value| value.trim() == forbidding) {
            return format!(
                "It forbids user namespaces; `sudo sysctl {name}={allowing}` allows them"
            );
        }
    }
    "It needs user namespaces, which containers often forbid".into()
}
