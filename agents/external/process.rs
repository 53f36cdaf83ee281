//! A running bot, which is never waited for without a deadline.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::warden::Warden;
use crate::util::parallel::lock;
use crate::util::text::printable;

const MAX_REPLY_BYTES: usize = 64 << 10;
const STDERR_BYTES: usize = 2000;
const STDERR_LINES: usize = 12;
/// The time that a bot has to exit once its input or output has closed.
const GRACE: Duration = Duration::from_secs(1);

struct Request {
    lines: String,
    wants_reply: bool,
}

pub struct Process {
    child: Child,
    warden: Warden,
    requests: Option<Sender<Request>>,
    replies: Mutex<Receiver<Vec<u8>>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    has_answered: bool,
    closed_at: Option<Instant>,
}

impl Process {
    pub fn start(command: &[String], folder: &Path) -> io::Result<Self> {
        // Platforms differ on which folder a relative program is looked for in.
        let has_folder = command[0].contains(std::path::is_separator);
        let program = if has_folder {
            std::path::absolute(folder.join(&command[0]))?
        } else {
            command[0].clone().into()
        };
        let mut bot = Command::new(program);
        bot.args(&command[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let warden = Warden::guard(&mut bot)?;
        let mut child = bot.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

        let ((requests, inbox), (outbox, replies)) = (channel(), channel());
        let stderr = Arc::<Mutex<_>>::default();
        let tail = stderr.clone();
        let replies = Mutex::new(replies);
        let process = Self {
            child,
            warden,
            requests: Some(requests),
            replies,
            stderr,
            has_answered: false,
            closed_at: None,
        };
        thread::Builder::new().spawn(move || converse(input, output, &inbox, &outbox))?;
        thread::Builder::new().spawn(move || keep_tail(errors, &tail))?;
        Ok(process)
    }

    fn send(&self, lines: String, wants_reply: bool) {
        // A bot that is gone is noticed when its reply is due.
        let _ =
            self.requests.as_ref().map(|requests| requests.send(Request { lines, wants_reply }));
    }

    pub fn tell(&self, lines: String) {
        self.send(lines, false);
    }

    /// The bot's next line, or what it did instead. Its first answer may take `startup` longer.
    pub fn ask(
        &mut self,
        lines: String,
        timeout: Duration,
        startup: Duration,
    ) -> Result<String, String> {
        self.send(lines, true);
        let extra =
            if std::mem::replace(&mut self.has_answered, true) { Duration::ZERO } else { startup };
        let reply = lock(&self.replies).recv_timeout(timeout + extra);
        match reply {
            Ok(line) if line.len() > MAX_REPLY_BYTES => {
                Err("wrote a line of more than 64 KiB".into())
            }
            Ok(line) if !line.is_empty() => Ok(String::from_utf8_lossy(&line).into()),
            Err(RecvTimeoutError::Timeout) => {
                let allowance = if extra.is_zero() {
                    String::new()
                } else {
                    format!(" and {} ms to start", extra.as_millis())
                };
                Err(format!("timed out after {} ms{allowance}", timeout.as_millis()))
            }
            _ => Err(match self.wait_for_exit() {
                Some(status) => format!("exited without answering ({status})"),
                None => "closed its output".into(),
            }),
        }
    }

    /// Tells the bot that no more games will come.
    pub fn close_input(&mut self) {
        self.requests = None;
        self.closed_at.get_or_insert_with(Instant::now);
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        self.close_input();
        let deadline = self.closed_at? + GRACE;
        wait_until(deadline, || !matches!(self.child.try_wait(), Ok(None)));
        self.child.try_wait().ok().flatten()
    }

    fn stop(&mut self) {
        self.warden.strike();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Stops the bot at once, and returns the end of its standard error.
    pub fn kill(mut self) -> String {
        self.stop();
        wait_until(Instant::now() + GRACE, || Arc::strong_count(&self.stderr) == 1);
        let tail = String::from_utf8_lossy(lock(&self.stderr).make_contiguous()).into_owned();
        printable(&tail.lines().tail(STDERR_LINES).join("\n"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.wait_for_exit();
        self.stop();
    }
}

fn wait_until(deadline: Instant, mut is_done: impl FnMut() -> bool) {
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}

/// Writing can block as well as reading, so one thread does both. An empty reply is the end.
fn converse(
    mut input: impl Write,
    output: impl Read,
    requests: &Receiver<Request>,
    replies: &Sender<Vec<u8>>,
) {
    let mut output = BufReader::new(output);
    for request in requests {
        // What the bot wrote before it went away says more than a broken pipe does.
        let _ = input.write_all(request.lines.as_bytes());
        if request.wants_reply {
            let mut line = Vec::new();
            let _ = output.by_ref().take(MAX_REPLY_BYTES as u64 + 1).read_until(b'\n', &mut line);
            let _ = replies.send(line);
        }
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
