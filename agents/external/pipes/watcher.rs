//! Learns which came first: a bot's reading of a question, or its writing of a line.
//!
//! A pipe that holds one page is full after any write, so epoll reports the moment that the bot
//! empties it. epoll also lists events in the order in which they happened.

use std::process::{ChildStdin, ChildStdout};

use smallvec::SmallVec;

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has epoll"))]
pub enum PipeEvent {
    InputTaken,
    InputClosed,
    /// There is output to read, or the output has closed.
    Output,
}

#[cfg(target_os = "linux")]
pub struct PipeWatcher(std::os::fd::OwnedFd);

#[cfg(target_os = "linux")]
impl PipeWatcher {
    const INPUT: u64 = 0;
    const OUTPUT: u64 = 1;

    pub fn new(input: &ChildStdin, output: &ChildStdout) -> Option<Self> {
        use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};

        rustix::pipe::fcntl_setpipe_size(input, 1).ok()?;
        let watcher = Self(epoll::create(CreateFlags::CLOEXEC).ok()?);
        let once_emptied = EventFlags::OUT | EventFlags::ET;
        epoll::add(&watcher.0, input, EventData::new_u64(Self::INPUT), once_emptied).ok()?;
        // The pipe starts out empty, which is not the bot's doing.
        watcher.events();
        epoll::add(&watcher.0, output, EventData::new_u64(Self::OUTPUT), EventFlags::IN).ok()?;
        Some(watcher)
    }

    /// What has happened since the last call, in order.
    pub fn events(&self) -> SmallVec<[PipeEvent; 2]> {
        use std::mem::MaybeUninit;

        use rustix::event::Timespec;
        use rustix::event::epoll::{self, Event, EventFlags};

        let mut room = [MaybeUninit::<Event>::uninit(); 2];
        let Ok((ready, _)) = epoll::wait(&self.0, &mut room, Some(&Timespec::default())) else {
            return SmallVec::new();
        };
        let mut events = SmallVec::new();
        for &Event { flags, data, .. } in &*ready {
            if data.u64() == Self::OUTPUT {
                events.push(PipeEvent::Output);
                continue;
            }
            if flags.contains(EventFlags::OUT) {
                events.push(PipeEvent::InputTaken);
            }
            if flags.contains(EventFlags::ERR) {
                events.push(PipeEvent::InputClosed);
            }
        }
        events
    }
}

/// On other systems, a question counts as read once it is sent.
#[cfg(not(target_os = "linux"))]
pub enum PipeWatcher {}

#[cfg(not(target_os = "linux"))]
impl PipeWatcher {
    pub fn new(_input: &ChildStdin, _output: &ChildStdout) -> Option<Self> {
        None
    }

    pub fn events(&self) -> SmallVec<[PipeEvent; 2]> {
        match *self {}
    }
}
