//! The processor time and memory of a bot and of every process that it has started.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// The processor time since the bot started.
    pub cpu: Duration,
    /// The resident memory of the living processes. It is exact only where that decides a forfeit.
    pub memory_kb: u64,
}

#[cfg(target_os = "linux")]
pub use linux::{ProcessTree, proportional_kb};

#[cfg(not(target_os = "linux"))]
pub struct ProcessTree;

/// On other systems, the keys that need this are refused.
#[cfg(not(target_os = "linux"))]
impl ProcessTree {
    pub fn new(
        _bot: &std::process::Child,
        _group: &super::process_group::ProcessGroup,
        _init: Option<i32>,
    ) -> Self {
        Self
    }

    pub fn measure(&mut self, _limit_mb: Option<u64>) -> Usage {
        Usage::default()
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::{BTreeMap, BTreeSet};
    use std::ffi::OsStr;
    use std::process::Child;
    use std::time::Duration;

    use nix::time::ClockId;
    use nix::unistd::Pid;
    use procfs::process::Process;

    use super::super::process_group::{ProcessGroup, TOKEN_VARIABLE};
    use super::Usage;

    pub struct ProcessTree {
        bot: i32,
        /// The id of the process group, which is also that of the shell that leads it.
        group: i32,
        token: String,
        /// The two processes that keep a sandbox are copies of Tournoi, so their memory does not count.
        sandbox_helpers: Vec<i32>,
        members: BTreeMap<i32, Member>,
        /// Each other process of the machine is looked at only once.
        unrelated: BTreeSet<i32>,
        /// The time of the processes that have ended with no member to inherit it.
        ended_cpu: Duration,
        cpu: Duration,
    }

    struct Member {
        parent: i32,
        /// The time of the process, and of the children that it has waited for.
        cpu: Duration,
        peak_kb: u64,
    }

    impl ProcessTree {
        /// `init` is the first process of the bot's sandbox.
        pub fn new(bot: &Child, group: &ProcessGroup, init: Option<i32>) -> Self {
            let bot = bot.id().cast_signed();
            Self {
                bot,
                sandbox_helpers: init.map_or(Vec::new(), |init| vec![bot, init]),
                group: group.id(),
                token: group.token.clone(),
                members: BTreeMap::new(),
                unrelated: BTreeSet::new(),
                ended_cpu: Duration::ZERO,
                cpu: Duration::ZERO,
            }
        }

        pub fn measure(&mut self, limit_mb: Option<u64>) -> Usage {
            let living = living_ids();
            self.unrelated.retain(|id| living.contains(id));
            let mut members = BTreeMap::new();
            for id in living {
                if self.unrelated.contains(&id) {
                    continue;
                }
                if self.members.contains_key(&id) || self.is_new_member(id, &members) == Some(true)
                {
                    members.extend(Member::read(id).map(|member| (id, member)));
                } else {
                    self.unrelated.insert(id);
                }
            }
            for (id, old) in &self.members {
                if !members.contains_key(id) && !self.members.contains_key(&old.parent) {
                    self.ended_cpu += old.cpu;
                }
            }
            self.members = members;
            // A child's time is rounded down as its parent inherits it.
            let cpu: Duration = self.members.values().map(|member| member.cpu).sum();
            self.cpu = self.cpu.max(cpu + self.ended_cpu);
            Usage { cpu: self.cpu, memory_kb: self.memory_kb(limit_mb) }
        }

        /// The highest peak of one process, or what all hold now if that is more.
        fn memory_kb(&self, limit_mb: Option<u64>) -> u64 {
            let counted =
                || self.members.iter().filter(|(id, _)| !self.sandbox_helpers.contains(id));
            let peaks = || counted().map(|(_, member)| member.peak_kb);
            // The sum counts shared pages again for each process, but is far quicker to find.
            let at_most = peaks().sum();
            if limit_mb.is_none_or(|mb| at_most <= mb << 10) {
                return at_most;
            }
            let together =
                counted().filter_map(|(&id, _)| proportional_kb(&Process::new(id).ok()?)).sum();
            peaks().fold(together, u64::max)
        }

        fn is_new_member(&self, id: i32, members: &BTreeMap<i32, Member>) -> Option<bool> {
            let process = Process::new(id).ok()?;
            let stat = process.stat().ok()?;
            // Ids begin again at some point, so a parent may come later in the list.
            let is_child =
                [members, &self.members].iter().any(|known| known.contains_key(&stat.ppid));
            if id == self.bot || stat.pgrp == self.group || is_child {
                return Some(id != self.group);
            }
            // A process that has left both the group and its parent still has the token.
            Some(**process.environ().ok()?.get(OsStr::new(TOKEN_VARIABLE))? == *self.token)
        }
    }

    impl Member {
        fn read(id: i32) -> Option<Self> {
            let process = Process::new(id).ok()?;
            let stat = process.stat().ok()?;
            // The clock of a process counts nanoseconds, where /proc has hundredths.
            let own = ClockId::pid_cpu_clock_id(Pid::from_raw(id)).and_then(ClockId::now).ok()?;
            let inherited = (stat.cutime + stat.cstime) as f64 / procfs::ticks_per_second() as f64;
            Some(Self {
                parent: stat.ppid,
                cpu: Duration::from(own) + Duration::from_secs_f64(inherited),
                peak_kb: process.status().ok()?.vmhwm.unwrap_or(0),
            })
        }
    }

    /// The proportional set size, in which each page is divided among the processes that share it.
    pub fn proportional_kb(process: &Process) -> Option<u64> {
        // A process can hide its pages, and all of them then count.
        let Ok(rollup) = process.smaps_rollup() else { return process.status().ok()?.vmrss };
        Some(rollup.memory_map_rollup.iter().next()?.extension.map.get("Pss")? >> 10)
    }

    fn living_ids() -> BTreeSet<i32> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
    }
}
