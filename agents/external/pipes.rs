//! A bot's three pipes, each served by a thread, since any of them can block for ever.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{Child, ChildStdout};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

use itertools::Itertools;

use super::witness::{Sighting, Witness};
use crate::util::parallel::lock;
use crate::util::text::printable;

pub const MAX_REPLY_BYTES: usize = 64 << 10;
const STDERR_BYTES: usize = 2000;
const STDERR_LINES: usize = 12;

/// What a bot did, all at about the same time.
#[derive(Default)]
pub struct News {
    pub output: Vec<u8>,
    pub has_read: bool,
    /// Whether the output seems to have come before the reading.
    pub wrote_first: bool,
}

pub struct Pipes {
    /// Dropping it closes the bot's input.
    pub input: Option<Sender<String>>,
    /// It disconnects when the bot's output closes. The lock only makes it `Sync`.
    pub news: Mutex<Receiver<News>>,
    /// Whether there will be news of the bot's reading.
    pub is_witnessed: bool,
    stderr: Arc<Mutex<VecDeque<u8>>>,
}

impl Pipes {
    pub fn take_from(child: &mut Child) -> io::Result<Self> {
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let witness = Witness::new(&stdin, &stdout);
        let is_witnessed = witness.is_some();
        let (input, lines) = channel::<String>();
        let (reporter, news) = sync_channel(4);
        let stderr = Arc::<Mutex<_>>::default();
        let tail = stderr.clone();
        // What the bot wrote before it went away says more than a broken pipe does.
        thread::Builder::new()
            .spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || report(stdout, witness.as_ref(), &reporter))?;
        thread::Builder::new().spawn(move || keep_tail(errors, &tail))?;
        Ok(Self { input: Some(input), news: Mutex::new(news), is_witnessed, stderr })
    }

    pub fn is_stderr_closed(&self) -> bool {
        Arc::strong_count(&self.stderr) == 1
    }

    pub fn end_of_stderr(&self) -> String {
        let tail = String::from_utf8_lossy(lock(&self.stderr).make_contiguous()).into_owned();
        printable(&tail.lines().tail(STDERR_LINES).join("\n"))
    }
}

fn report(mut stdout: ChildStdout, witness: Option<&Witness>, reporter: &SyncSender<News>) {
    let mut buffer = vec![0; MAX_REPLY_BYTES + 1];
    let mut is_open = true;
    let mut is_closing = false;
    while is_open {
        let mut news = News::default();
        let witness = witness.filter(|_| !is_closing);
        let mut sightings = witness.map_or(vec![Sighting::Output], |witness| witness.look(true));
        // Looking until nothing is left keeps an old event from being ranked among new ones.
        while !sightings.is_empty() {
            for sighting in sightings {
                if let Sighting::InputTaken = sighting {
                    news.wrote_first |= !news.has_read && !news.output.is_empty();
                    news.has_read = true;
                    continue;
                }
                is_closing |= matches!(sighting, Sighting::OutputClosed);
                let read = stdout.read(&mut buffer).unwrap_or(0);
                news.output.extend(&buffer[..read]);
                is_open = read > 0;
            }
            let may_go_on = news.output.len() <= MAX_REPLY_BYTES;
            sightings =
                witness.filter(|_| may_go_on).map_or(Vec::new(), |witness| witness.look(false));
        }
        is_open &= reporter.send(news).is_ok();
    }
}

/// Drains standard error, so that the bot never blocks on it.
fn keep_tail(mut errors: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; 1 << 16];
    while let Ok(read @ 1..) = errors.read(&mut buffer) {
        tracing::trace!(text = ?String::from_utf8_lossy(&buffer[..read]), "a bot's standard error");
        let mut tail = lock(tail);
        tail.extend(&buffer[read.saturating_sub(STDERR_BYTES)..read]);
        let surplus = tail.len().saturating_sub(STDERR_BYTES);
        tail.drain(..surplus);
    }
}
