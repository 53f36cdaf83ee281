//! A bot's input and output on Unix. Neither blocks, so the game's own thread serves both.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio as set_nonblocking;

use super::watcher::{PipeEvent, PipeWatcher};
use super::{MAX_REPLY_BYTES, PipeActivity};

pub struct Pipes {
    input: Option<ChildStdin>,
    /// The part of the lines sent that the pipe has had no room for yet.
    unwritten: Vec<u8>,
    output: ChildStdout,
    is_output_closed: bool,
    watcher: Option<PipeWatcher>,
}

impl Pipes {
    pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        set_nonblocking(&input, true)?;
        set_nonblocking(&output, true)?;
        let watcher = PipeWatcher::new(&input, &output);
        let input = Some(input);
        Ok(Self { input, unwritten: Vec::new(), output, is_output_closed: false, watcher })
    }

    /// Whether [`PipeActivity::has_read`] is ever set.
    pub fn sees_reading(&self) -> bool {
        self.watcher.is_some()
    }

    pub fn send(&mut self, line: String) {
        self.unwritten.extend(line.into_bytes());
        self.write_what_fits();
    }

    /// Waits until the bot writes, or the time is up. Being woken by its reading costs as much as a
    /// quick move takes, so the wait `ends_on_reading` only on request.
    pub fn wait(&mut self, timeout: Duration, ends_on_reading: bool) -> PipeActivity {
        if !timeout.is_zero() && !self.is_output_closed {
            self.sleep(timeout, ends_on_reading && self.sees_reading());
        }
        let mut activity = PipeActivity::default();
        match &self.watcher {
            Some(_) => self.follow_events(&mut activity),
            None => {
                self.write_what_fits();
                self.read_output(&mut activity);
            }
        }
        activity.is_closed = self.is_output_closed;
        activity
    }

    /// Closes the input after `last_lines`.
    pub fn close_input(&mut self, last_lines: String) {
        self.send(last_lines);
        let rest = std::mem::take(&mut self.unwritten);
        if let Some(mut input) = self.input.take()
            && !rest.is_empty()
        {
            // The bot may never read the rest, so a thread waits for that until the bot is killed.
            let _ = std::thread::Builder::new().spawn(move || {
                set_nonblocking(&input, false)?;
                input.write_all(&rest)
            });
        }
    }

    fn sleep(&self, timeout: Duration, ends_on_reading: bool) {
        let timeout = Timespec::try_from(timeout).unwrap_or_default();
        let output = PollFd::new(&self.output, PollFlags::IN);
        // A signal only ends the wait early.
        let _ = match &self.input {
            Some(input) if ends_on_reading || !self.unwritten.is_empty() => {
                poll(&mut [output, PollFd::new(input, PollFlags::OUT)], Some(&timeout))
            }
            _ => poll(&mut [output], Some(&timeout)),
        };
    }

    /// Looking until nothing is left keeps an old event from being ranked among new ones.
    fn follow_events(&mut self, activity: &mut PipeActivity) {
        while activity.output.len() <= MAX_REPLY_BYTES && !self.is_output_closed {
            let events = self.watcher.as_ref().map(PipeWatcher::events).unwrap_or_default();
            if events.is_empty() {
                return;
            }
            for event in events {
                match event {
                    PipeEvent::Output => self.read_output(activity),
                    PipeEvent::InputTaken if self.unwritten.is_empty() => {
                        activity.wrote_first |= !activity.has_read && !activity.output.is_empty();
                        activity.has_read = true;
                    }
                    PipeEvent::InputTaken => self.write_what_fits(),
                    PipeEvent::InputClosed => self.give_up_input(),
                }
            }
        }
    }

    fn read_output(&mut self, activity: &mut PipeActivity) {
        let mut buffer = [0; 4096];
        match self.output.read(&mut buffer) {
            Ok(0) => self.is_output_closed = true,
            Ok(read) => activity.output.extend(&buffer[..read]),
            Err(why) if matches!(why.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => self.is_output_closed = true,
        }
    }

    fn write_what_fits(&mut self) {
        let Some(input) = &mut self.input else { return self.unwritten.clear() };
        if self.unwritten.is_empty() {
            return;
        }
        match input.write(&self.unwritten) {
            Ok(written) => drop(self.unwritten.drain(..written)),
            Err(why) if matches!(why.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => self.give_up_input(),
        }
    }

    /// What a bot wrote before it went away says more than a broken pipe does, so this is no error.
    fn give_up_input(&mut self) {
        self.input = None;
        self.unwritten.clear();
    }
}
