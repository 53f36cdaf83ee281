//! A running bot, which is never waited for without a deadline.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use super::failure::{Clue, Failure};
use super::import_guard::ImportGuard;
use super::limits::Limits;
use super::pipes::{News, Pipes};
use super::python::interpreter;
use super::reply::Reply;
use super::stopwatch::Stopwatch;
use super::system::is_stopped_by_terminal;
use super::usage::{Family, Usage};
use super::warden::Warden;
use crate::core::agent::MoveTime;
use crate::util::parallel::lock;
use crate::util::text::excerpt;

/// The time that a bot has to exit once its input or output has closed.
const GRACE: Duration = Duration::from_secs(1);

/// What all processes of one bot share.
#[derive(Default)]
pub struct Program {
    pub command: Vec<String>,
    pub folder: PathBuf,
    pub import_guard: Option<Arc<ImportGuard>>,
    pub has_overstayed: AtomicBool,
}

pub struct Process {
    program: Arc<Program>,
    child: Child,
    warden: Warden,
    family: Family,
    pipes: Pipes,
    /// Each message is sent once the one before is read, which shows what a line was a reply to.
    unsent: VecDeque<String>,
    has_read_all: bool,
    pub has_answered: bool,
    closed_at: Option<Instant>,
    /// Counts this process among the pool's.
    _place: Arc<()>,
}

impl Process {
    pub fn start(program: Arc<Program>, place: Arc<()>) -> io::Result<Self> {
        let Program { command, folder, .. } = &*program;
        let mut bot = Command::new(locate(&command[0], folder)?);
        bot.args(&command[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(guard) = &program.import_guard {
            guard.protect(&mut bot);
        }
        let warden = Warden::guard(&mut bot)?;
        let mut child = bot.spawn()?;
        let pipes = Pipes::take_from(&mut child)?;
        Ok(Self {
            family: Family::new(&child, &warden),
            program,
            child,
            warden,
            pipes,
            unsent: VecDeque::new(),
            has_read_all: true,
            has_answered: false,
            closed_at: None,
            _place: place,
        })
    }

    pub fn tell(&mut self, line: String) {
        self.unsent.push_back(line);
        self.send_what_is_due();
    }

    fn send_what_is_due(&mut self) {
        while self.has_read_all
            && let Some(line) = self.unsent.pop_front()
        {
            // A bot that is gone is noticed when its reply is due.
            let _ = self.pipes.input.as_ref().map(|input| input.send(line));
            self.has_read_all = !self.pipes.is_witnessed;
        }
    }

    /// The bot's answer to `question`, and what it took. `left` is the rest of the game's clock.
    pub fn ask(
        &mut self,
        question: String,
        limits: Limits,
        left: Option<Duration>,
    ) -> (Result<String, Failure>, MoveTime) {
        let before = self.has_answered.then(|| self.usage(limits));
        let mut watch = Stopwatch::start(limits, left, before);
        let answer = self.hear_what_came_before().and_then(|()| {
            self.tell(question);
            self.await_answer(limits, &mut watch)
        });
        self.has_answered |= answer.is_ok();
        (answer, watch.time())
    }

    fn await_answer(&mut self, limits: Limits, watch: &mut Stopwatch) -> Result<String, Failure> {
        let mut reply = Reply::default();
        loop {
            let news = watch.wall.receive(&lock(&self.pipes.news));
            let is_closed = matches!(news, Err(RecvTimeoutError::Disconnected));
            match news {
                Ok(news) => self.hear(news, &mut reply)?,
                Err(RecvTimeoutError::Timeout) => self.check_alive()?,
                Err(RecvTimeoutError::Disconnected) => {}
            }
            let has_read = self.pipes.is_witnessed && self.has_read_all;
            watch.update(self.usage(limits), has_read);
            let line = reply.line()?;
            let excess = watch.excess();
            let is_over = is_closed || watch.wall.is_spent() || excess.is_some();
            match (line, excess) {
                (Some(line), _) if reply.is_suspect && is_over => return Ok(line),
                (_, Some(excess)) => return Err(Failure::Exceeded(excess, Clue::Nothing)),
                (Some(line), None) if !reply.is_suspect => return Ok(line),
                _ if !is_over => {}
                _ if !is_closed => {
                    return Err(Failure::Exceeded(watch.lateness(), self.clue(&reply)));
                }
                _ if !reply.bytes.is_empty() => {
                    return Ok(String::from_utf8_lossy(&reply.bytes).into());
                }
                _ => {
                    return Err(self
                        .wait_for_exit()
                        .map_or(Failure::ClosedOutput, Failure::Exited));
                }
            }
        }
    }

    fn usage(&mut self, limits: Limits) -> Usage {
        if limits.need_usage() { self.family.measure() } else { Usage::default() }
    }

    fn hear_what_came_before(&mut self) -> Result<(), Failure> {
        loop {
            let Ok(news) = lock(&self.pipes.news).try_recv() else { return Ok(()) };
            if !news.output.is_empty() {
                return Err(unasked(&news.output));
            }
            self.has_read_all |= news.has_read;
            self.send_what_is_due();
        }
    }

    fn hear(&mut self, news: News, reply: &mut Reply) -> Result<(), Failure> {
        let is_asked = self.unsent.is_empty() && (self.has_read_all || news.has_read);
        if !is_asked && !news.output.is_empty() {
            return Err(unasked(&news.output));
        }
        reply.is_suspect |= !self.has_read_all && news.wrote_first;
        reply.bytes.extend(news.output);
        self.has_read_all |= news.has_read;
        self.send_what_is_due();
        Ok(())
    }

    /// A child may keep a dead bot's output open. One that ended well may have left it in charge.
    fn check_alive(&mut self) -> Result<(), Failure> {
        match self.child.try_wait() {
            Ok(Some(status)) if !status.success() => Err(Failure::Exited(status)),
            Ok(None) if is_stopped_by_terminal(&self.child) => Err(Failure::UsedTerminal),
            _ => Ok(()),
        }
    }

    fn clue(&mut self, reply: &Reply) -> Clue {
        if !reply.bytes.is_empty() {
            Clue::UnfinishedLine(String::from_utf8_lossy(&reply.bytes).into())
        } else if matches!(self.child.try_wait(), Ok(Some(_))) {
            Clue::Exited
        } else if !self.has_read_all {
            Clue::NeverRead
        } else if !self.has_answered {
            Clue::NeverAnswered
        } else {
            Clue::Nothing
        }
    }

    /// Tells the bot that no more games will come.
    pub fn close_input(&mut self) {
        if let Some(input) = self.pipes.input.take() {
            let _ = self.unsent.drain(..).try_for_each(|line| input.send(line));
        }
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
        wait_until(Instant::now() + GRACE, || self.pipes.is_stderr_closed());
        self.pipes.end_of_stderr()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let has_overstayed = self.wait_for_exit().is_none() && self.has_answered;
        self.stop();
        if has_overstayed && !self.program.has_overstayed.swap(true, Ordering::Relaxed) {
            tracing::warn!(
                "`{}` was killed, since it was still running a second after its input closed; \
                 if it saves anything at exit, that may be cut short, so save at each `end` instead",
                excerpt(&self.program.command.join(" "))
            );
        }
    }
}

/// Platforms differ on which folder a relative program is looked for in.
pub fn locate(program: &str, folder: &Path) -> io::Result<PathBuf> {
    // There, `python3` is seldom more than an advertisement for Python.
    if cfg!(windows) && program == "python3" {
        return Ok(interpreter().into());
    }
    if program.contains(std::path::is_separator) {
        return std::path::absolute(folder.join(program));
    }
    Ok(program.into())
}

fn unasked(output: &[u8]) -> Failure {
    Failure::Unasked(String::from_utf8_lossy(output).lines().next().unwrap_or_default().into())
}

fn wait_until(deadline: Instant, mut is_done: impl FnMut() -> bool) {
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}
