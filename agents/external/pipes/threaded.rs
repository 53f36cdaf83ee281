//! A bot's input and output where pipes cannot be polled, as on Windows: a thread serves each.

use std::io::{self, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread;
use std::time::Duration;

use super::{MAX_REPLY_BYTES, PipeActivity};
use crate::util::parallel::lock;

pub struct Pipes {
    /// Dropping this closes the bot's input.
    input: Option<Sender<String>>,
    /// This disconnects when the bot's output closes. The lock only makes it `Sync`.
    output: Mutex<Receiver<Vec<u8>>>,
}

impl Pipes {
    pub fn new(mut stdin: ChildStdin, stdout: ChildStdout) -> io::Result<Self> {
        let (input, lines) = channel::<String>();
        let (sender, output) = sync_channel(4);
        thread::Builder::new()
            .spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || forward(stdout, &sender))?;
        Ok(Self { input: Some(input), output: Mutex::new(output) })
    }

    pub fn sees_reading(&self) -> bool {
        false
    }

    pub fn send(&mut self, line: String) {
        // A bot that is gone is noticed when its reply is due.
        let _ = self.input.as_ref().map(|input| input.send(line));
    }

    pub fn wait(&mut self, timeout: Duration, _ends_on_reading: bool) -> PipeActivity {
        match lock(&self.output).recv_timeout(timeout) {
            Ok(output) => PipeActivity { output, ..PipeActivity::default() },
            Err(why) => PipeActivity {
                is_closed: why == RecvTimeoutError::Disconnected,
                ..PipeActivity::default()
            },
        }
    }

    pub fn close_input(&mut self, last_lines: String) {
        self.send(last_lines);
        self.input = None;
    }
}

fn forward(mut stdout: ChildStdout, sender: &SyncSender<Vec<u8>>) {
    let mut buffer = vec![0; MAX_REPLY_BYTES + 1];
    while let Ok(read @ 1..) = stdout.read(&mut buffer) {
        if sender.send(buffer[..read].to_vec()).is_err() {
            return;
        }
    }
}
