//! The processor time and memory of a bot and of every process that it has started.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Since the bot started.
    pub cpu: Duration,
    /// The sum of the living processes' peaks of resident memory.
    pub memory_kb: u64,
}

#[cfg(target_os = "linux")]
pub use linux::Family;

#[cfg(not(target_os = "linux"))]
pub struct Family;

/// Elsewhere the keys that need this are refused.
#[cfg(not(target_os = "linux"))]
impl Family {
    pub fn new(_bot: &std::process::Child, _warden: &super::warden::Warden) -> Self {
        Self
    }

    pub fn measure(&mut self) -> Usage {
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

    use super::super::warden::{MARK, Warden};
    use super::Usage;

    pub struct Family {
        bot: i32,
        /// The warden's id, which is also that of the process group.
        group: i32,
        token: String,
        members: BTreeMap<i32, Member>,
        /// Each other process of the machine is looked at only once.
        strangers: BTreeSet<i32>,
        /// The time of those that have ended with no member to inherit it.
        departed: Duration,
        cpu: Duration,
    }

    struct Member {
        parent: i32,
        /// With that of the children that it has waited for.
        cpu: Duration,
        memory_kb: u64,
    }

    impl Family {
        pub fn new(bot: &Child, warden: &Warden) -> Self {
            Self {
                bot: bot.id().cast_signed(),
                group: warden.group(),
                token: warden.token.clone(),
                members: BTreeMap::new(),
                strangers: BTreeSet::new(),
                departed: Duration::ZERO,
                cpu: Duration::ZERO,
            }
        }

        pub fn measure(&mut self) -> Usage {
            let living = living_ids();
            self.strangers.retain(|id| living.contains(id));
            let mut members = BTreeMap::new();
            for id in living {
                if self.strangers.contains(&id) {
                    continue;
                }
                if self.members.contains_key(&id) || self.is_new_member(id, &members) == Some(true)
                {
                    members.extend(Member::read(id).map(|member| (id, member)));
                } else {
                    self.strangers.insert(id);
                }
            }
            for (id, old) in &self.members {
                if !members.contains_key(id) && !self.members.contains_key(&old.parent) {
                    self.departed += old.cpu;
                }
            }
            self.members = members;
            // A child's time is rounded down as its parent inherits it.
            let cpu: Duration = self.members.values().map(|member| member.cpu).sum();
            self.cpu = self.cpu.max(cpu + self.departed);
            Usage {
                cpu: self.cpu,
                memory_kb: self.members.values().map(|member| member.memory_kb).sum(),
            }
        }

        fn is_new_member(&self, id: i32, members: &BTreeMap<i32, Member>) -> Option<bool> {
            let process = Process::new(id).ok()?;
            let stat = process.stat().ok()?;
            if id == self.bot || stat.pgrp == self.group || members.contains_key(&stat.ppid) {
                return Some(id != self.group);
            }
            // One that has left both the group and its parent still bears the mark.
            Some(**process.environ().ok()?.get(OsStr::new(MARK))? == *self.token)
        }
    }

    impl Member {
        fn read(id: i32) -> Option<Self> {
            let process = Process::new(id).ok()?;
            let stat = process.stat().ok()?;
            // Its own clock counts nanoseconds, where /proc has hundredths.
            let own = ClockId::pid_cpu_clock_id(Pid::from_raw(id)).and_then(ClockId::now).ok()?;
            let inherited = (stat.cutime + stat.cstime) as f64 / procfs::ticks_per_second() as f64;
            Some(Self {
                parent: stat.ppid,
                cpu: Duration::from(own) + Duration::from_secs_f64(inherited),
                memory_kb: process.status().ok()?.vmhwm.unwrap_or(0),
            })
        }
    }

    fn living_ids() -> BTreeSet<i32> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
    }
}
