//! Moves a new process into its sandbox, between `fork` and `exec`.
//!
//! That takes three processes:
//!
//! - The *stand-in* is the child that Tournoi has started. It stays outside, starts the init, and
//!   exits as the bot does.
//! - The *init* is the first process in the new namespaces. It builds the file system, starts the
//!   bot, and waits for all processes there. It is Tournoi's child too.
//! - The *bot* gives up its rights, and becomes the program.
//!
//! They are forks of a process with threads, so nothing that they run may allocate or take a lock.

use std::ffi::{CStr, CString};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use rustix::fs::{Mode, OFlags, open};
use rustix::io::{Errno, read, write};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{self, Gid, Pid, Resource, Rlimit, Uid, WaitOptions};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use seccompiler::BpfProgram;

use super::super::MAX_PROCESSES;
use super::file_view::FileView;
use super::mounts::Mounts;
use super::system_calls;

const NAMESPACES: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC;

/// The id of the bot's user and group.
const NOBODY: u32 = 65534;

/// All that the three processes need.
pub struct Setup {
    mounts: Mounts,
    filter: BpfProgram,
    /// Root is free of the limit on processes, so its bots must really be another user. Those of
    /// other users only seem to be.
    is_root: bool,
    user_map: String,
    group_map: String,
}

impl Setup {
    pub fn new(view: &FileView, may_use_bundled_agents: bool) -> io::Result<Self> {
        let users = std::fs::read_to_string("/proc/self/uid_map")?;
        // In a container, root may be an ordinary user of the machine.
        let is_root =
            process::geteuid().is_root() && users.split_whitespace().take(2).eq(["0", "0"]);
        let [user_map, group_map] = if is_root {
            [users, std::fs::read_to_string("/proc/self/gid_map")?].map(|map| unchanged_ids(&map))
        } else {
            [process::geteuid().as_raw(), process::getegid().as_raw()]
                .map(|id| format!("{NOBODY} {id} 1"))
        };
        Ok(Self {
            mounts: Mounts::plan(view, may_use_bundled_agents)?,
            filter: system_calls::filter().map_err(io::Error::other)?,
            is_root,
            user_map,
            group_map,
        })
    }
}

/// A map in which all ids of the `outer` one stay as they are.
fn unchanged_ids(outer: &str) -> String {
    let ranges = outer.lines().filter_map(|line| {
        let mut numbers = line.split_whitespace();
        let (first, count) = (numbers.next()?, numbers.nth(1)?);
        Some(format!("{first} {first} {count}\n"))
    });
    ranges.collect()
}

/// Has `bot` start in a sandbox. The init's id goes to `report`, and then any step that fails.
pub fn enter_at_start(bot: &mut Command, setup: Arc<Setup>, report: OwnedFd) -> io::Result<()> {
    let folder = bot.get_current_dir().unwrap_or(Path::new(".")).canonicalize()?;
    let start = Start { setup, report, folder: CString::new(folder.into_os_string().into_vec())? };
    // SAFETY: `enter` makes only system calls, with data that has been prepared.
    unsafe { bot.pre_exec(move || Ok(start.enter()?)) };
    Ok(())
}

struct Start {
    setup: Arc<Setup>,
    report: OwnedFd,
    folder: CString,
}

impl Start {
    /// Only the bot returns from this, unless a step fails.
    fn enter(&self) -> Result<(), Errno> {
        // Tournoi's handlers must not run in its copies.
        set_signal_mask(libc::sigfillset);
        let (maps_ready, announce_maps) = pipe_with(PipeFlags::CLOEXEC)?;
        let (bots_status, announce_status) = pipe_with(PipeFlags::CLOEXEC)?;
        let init = fork(NAMESPACES | libc::CLONE_PARENT);
        if init != Ok(None) {
            write(&self.report, &Pid::as_raw(init.unwrap_or(None)).to_ne_bytes())?;
        }
        if let Some(init) = self.step("make namespaces", init)? {
            self.step("map the user's id", self.map_ids(init))?;
            write(announce_maps, &[0])?;
            stand_in(&bots_status);
        }

        drop(announce_maps);
        if read(maps_ready, &mut [0])? == 0 {
            exit(1);
        }
        self.prepare_sandbox()?;
        if let Some(bot) = self.step("start a process", fork(0))? {
            wait_for_all(bot, &announce_status);
        }

        self.step("give up its rights", self.give_up_rights())?;
        let filtered = seccompiler::apply_filter(&self.setup.filter).map_err(|_| Errno::NOSYS);
        self.step("filter system calls with seccomp", filtered)?;
        set_signal_mask(libc::sigemptyset);
        Ok(())
    }

    fn step<T>(&self, name: &str, result: Result<T, Errno>) -> Result<T, Errno> {
        result.inspect_err(|_| _ = write(&self.report, name.as_bytes()))
    }

    fn map_ids(&self, init: Pid) -> Result<(), Errno> {
        let set = |name: &str, text: &str| {
            let mut path = [0; 40];
            let _ = write!(&mut path[..], "/proc/{init}/{name}");
            write_file(CStr::from_bytes_until_nul(&path).unwrap_or_default(), text)
        };
        if !self.setup.is_root {
            set("setgroups", "deny")?;
        }
        set("uid_map", &self.setup.user_map)?;
        set("gid_map", &self.setup.group_map)
    }

    fn prepare_sandbox(&self) -> Result<(), Errno> {
        // In namespaces of its own making, the bot could mount what it likes.
        self.step(
            "forbid inner namespaces",
            write_file(c"/proc/sys/user/max_user_namespaces", "0"),
        )?;
        // If the machine runs out of memory, a bot is the first to be killed.
        let _ = write_file(c"/proc/self/oom_score_adj", "1000");
        if let Err((path, why)) = self.setup.mounts.apply() {
            write(&self.report, b"mount ")?;
            write(&self.report, path.to_bytes())?;
            return Err(why);
        }
        self.step("enter its folder", process::chdir(&self.folder))
    }

    fn give_up_rights(&self) -> Result<(), Errno> {
        // A process group reaches out of the sandbox, and a session has the user's terminal.
        process::setsid()?;
        close_files(3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC)?;
        let allowed = process::getrlimit(Resource::Nproc).maximum.unwrap_or(u64::MAX);
        set_limit(Resource::Nproc, MAX_PROCESSES.min(allowed))?;
        set_limit(Resource::Core, 0)?;
        // The other capabilities end at `exec`, since the user is not root.
        if self.setup.is_root { become_nobody() } else { Ok(()) }
    }
}

/// Leaves root, but can still read the files that root has chosen to show.
fn become_nobody() -> Result<(), Errno> {
    thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
    let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
    thread::set_thread_groups(&[])?;
    thread::set_thread_res_gid(group, group, group)?;
    thread::set_thread_res_uid(user, user, user)?;
    let kept = CapabilitySet::DAC_OVERRIDE;
    thread::set_capabilities(
        None,
        CapabilitySets { effective: kept, permitted: kept, inheritable: kept },
    )?;
    thread::configure_capability_in_ambient_set(kept, true)
}

/// Waits for the bot's status, and exits with it. If none comes, the init has been killed.
fn stand_in(bots_status: &OwnedFd) -> ! {
    close_all_but(bots_status);
    let mut status = libc::SIGKILL.to_ne_bytes();
    let _ = read(bots_status, &mut status);
    let status = i32::from_ne_bytes(status);
    if libc::WIFSIGNALED(status) {
        // This process is a copy of Tournoi, whose memory must not be dumped.
        let _ = process::set_dumpable_behavior(process::DumpableBehavior::NotDumpable);
        // SAFETY: Neither call takes a pointer.
        unsafe {
            libc::signal(libc::WTERMSIG(status), libc::SIG_DFL);
            libc::kill(process::getpid().as_raw_pid(), libc::WTERMSIG(status));
        }
        set_signal_mask(libc::sigemptyset);
    }
    exit(libc::WEXITSTATUS(status))
}

fn wait_for_all(bot: Pid, announce_status: &OwnedFd) -> ! {
    close_all_but(announce_status);
    while let Ok(Some((process, status))) = process::wait(WaitOptions::empty()) {
        if process == bot {
            let _ = write(announce_status, &status.as_raw().to_ne_bytes());
        }
    }
    exit(0)
}

/// Returns the child's id in the parent, and `None` in the child.
fn fork(flags: i32) -> Result<Option<Pid>, Errno> {
    // SAFETY: With no stack given, the child goes on with a copy of this one's memory.
    let id = unsafe {
        libc::syscall(libc::SYS_clone, flags | libc::SIGCHLD, 0_usize, 0_usize, 0_usize, 0_usize)
    };
    Ok(Pid::from_raw(checked(id)? as i32))
}

fn exit(code: i32) -> ! {
    // SAFETY: This ends the process, and runs none of its code.
    unsafe { libc::_exit(code) }
}

fn set_signal_mask(fill: unsafe extern "C" fn(*mut libc::sigset_t) -> i32) {
    // SAFETY: A set of signals is plain data, and outlives both calls.
    unsafe {
        let mut signals = std::mem::zeroed();
        fill(&raw mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &raw const signals, std::ptr::null_mut());
    }
}

/// A copy of a pipe would keep its other end waiting.
fn close_all_but(kept: &OwnedFd) {
    let kept = kept.as_raw_fd().cast_unsigned();
    let _ = close_files(0, kept - 1, 0).and(close_files(kept + 1, u32::MAX, 0));
}

fn close_files(first: u32, last: u32, flags: u32) -> Result<(), Errno> {
    // SAFETY: No caller uses a closed file again.
    checked(unsafe { libc::syscall(libc::SYS_close_range, first, last, flags) }).map(drop)
}

fn set_limit(resource: Resource, limit: u64) -> Result<(), Errno> {
    process::setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })
}

fn write_file(path: &CStr, text: &str) -> Result<(), Errno> {
    write(open(path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?, text.as_bytes()).map(drop)
}

/// The result of a raw system call.
pub fn checked(result: libc::c_long) -> Result<libc::c_long, Errno> {
    if result >= 0 {
        return Ok(result);
    }
    Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO))
}
