//! Learns which came first: a bot's reading of a question, or its writing of a line.
//!
//! A pipe that holds one page is full after any write, so epoll reports the moment that the bot
//! empties it. epoll also lists events in the order in which they happened.

use std::process::{ChildStdin, ChildStdout};

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has a witness"))]
pub enum Sighting {
    InputTaken,
    Output,
    OutputClosed,
}

#[cfg(target_os = "linux")]
pub struct Witness(std::os::fd::OwnedFd);

#[cfg(target_os = "linux")]
impl Witness {
    const INPUT: u64 = 0;
    const OUTPUT: u64 = 1;

    pub fn new(input: &ChildStdin, output: &ChildStdout) -> Option<Self> {
        use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};

        rustix::pipe::fcntl_setpipe_size(input, 1).ok()?;
        let witness = Self(epoll::create(CreateFlags::CLOEXEC).ok()?);
        epoll::add(
            &witness.0,
            input,
            EventData::new_u64(Self::INPUT),
            EventFlags::OUT | EventFlags::ET,
        )
        .ok()?;
        // The pipe starts out empty, which is no news.
        witness.look(false);
        epoll::add(
            &witness.0,
            output,
            EventData::new_u64(Self::OUTPUT),
            EventFlags::IN | EventFlags::ET,
        )
        .ok()?;
        Some(witness)
    }

    /// What has happened since the last look, in order.
    pub fn look(&self, waits: bool) -> Vec<Sighting> {
        use rustix::event::Timespec;
        use rustix::event::epoll::{self, Event, EventFlags};

        let at_once = Timespec::default();
        let timeout = if waits { None } else { Some(&at_once) };
        let mut events = Vec::<Event>::with_capacity(2);
        let _ = rustix::io::retry_on_intr(|| {
            epoll::wait(&self.0, rustix::buffer::spare_capacity(&mut events), timeout)
        });
        let sighting = |Event { flags, data, .. }| match data.u64() {
            Self::INPUT => Sighting::InputTaken,
            _ if flags.contains(EventFlags::HUP) => Sighting::OutputClosed,
            _ => Sighting::Output,
        };
        events.into_iter().map(sighting).collect()
    }
}

/// Elsewhere, a question counts as read once it is sent.
#[cfg(not(target_os = "linux"))]
pub enum Witness {}

#[cfg(not(target_os = "linux"))]
impl Witness {
    pub fn new(_input: &ChildStdin, _output: &ChildStdout) -> Option<Self> {
        None
    }

    pub fn look(&self, _waits: bool) -> Vec<Sighting> {
        match *self {}
    }
}
