//! A running bot, which is never waited for without a deadline.

use std::collections::VecDeque;
use std::io;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::failure::{Clue, Failure, LimitPassed};
use super::limits::Limits;
use super::move_timer::MoveTimer;
use super::pipes::{PipeActivity, Pipes, StderrTail};
use super::process_group::ProcessGroup;
use super::program::{Program, Started};
use super::reply::Reply;
use super::sandbox::Confinement;
use super::system::{is_stopped_by_terminal, wait_until};
use super::usage::{ProcessTree, Usage};
use crate::core::agent::MoveTime;
use crate::util::observer::Observer;
use crate::util::text::excerpt;

/// The time that a bot has to exit once its input or output has closed.
const EXIT_TIME: Duration = Duration::from_secs(1);

pub struct Process {
    pub program: Arc<Program>,
    child: Child,
    group: ProcessGroup,
    confinement: Option<Confinement>,
    tree: ProcessTree,
    pipes: Pipes,
    stderr: StderrTail,
    /// Each message is sent once the one before is read, which shows what a line was a reply to.
    unsent: VecDeque<String>,
    has_read_all: bool,
    pub has_answered: bool,
    closed_at: Option<Instant>,
    /// Holding this counts the process among the pool's.
    _place: Arc<()>,
}

impl Process {
    pub fn start(program: Arc<Program>, place: Arc<()>) -> io::Result<Self> {
        let Started { mut child, group, confinement } = program.start()?;
        let piped = "all three streams are piped";
        let pipes =
            Pipes::new(child.stdin.take().expect(piped), child.stdout.take().expect(piped))?;
        let stderr = StderrTail::new(child.stderr.take().expect(piped))?;
        Ok(Self {
            tree: ProcessTree::new(&child, &group, confinement.as_ref().map(Confinement::init_id)),
            program,
            child,
            group,
            confinement,
            pipes,
            stderr,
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
            self.pipes.send(line);
            self.has_read_all = !self.pipes.sees_reading();
        }
    }

    /// The bot's answer to `question`, and what it took. `left` is the rest of the game's clock.
    pub fn ask(
        &mut self,
        question: String,
        limits: Limits,
        left: Option<Duration>,
        observer: &dyn Observer,
    ) -> (Result<String, Failure>, MoveTime) {
        let before = self.has_answered.then(|| self.usage(limits));
        let mut timer = MoveTimer::start(limits, left, before);
        let answer = self.check_nothing_was_written().and_then(|()| {
            self.unsent.push_back(question);
            self.await_answer(limits, &mut timer, observer)
        });
        let answer = match self.confinement.as_ref().and_then(Confinement::memory_limit_passed) {
            Some(mb) => Err(Failure::Exceeded(LimitPassed::Memory { mb }, Clue::Nothing)),
            None => answer,
        };
        self.has_answered |= answer.is_ok();
        (answer, timer.time())
    }

    fn await_answer(
        &mut self,
        limits: Limits,
        timer: &mut MoveTimer,
        observer: &dyn Observer,
    ) -> Result<String, Failure> {
        let mut reply = Reply::default();
        loop {
            let is_starting_up = timer.is_starting_up();
            // Sending is timed too, since a bot on the same core may answer before `send` returns.
            let activity = timer.wall.wait(|slice| {
                self.send_what_is_due();
                let awaits_reading = is_starting_up || !self.unsent.is_empty();
                self.pipes.wait(slice, awaits_reading && !self.has_read_all)
            });
            let is_closed = activity.is_closed;
            if activity.is_empty() {
                self.check_alive()?;
            }
            self.add_activity(activity, &mut reply)?;
            let has_read = self.pipes.sees_reading() && self.has_read_all && self.unsent.is_empty();
            timer.update(self.usage(limits), has_read);
            let line = reply.line()?;
            let limit_passed = timer.limit_passed();
            let is_over = is_closed || timer.wall.is_spent() || limit_passed.is_some();
            if let Some(line) = line {
                // A line that may be stray is played only if nothing has followed it by the end.
                let counts = if reply.may_be_stray { is_over } else { limit_passed.is_none() };
                if counts {
                    return Ok(line);
                }
            }
            if let Some(limit) = limit_passed {
                return Err(Failure::Exceeded(limit, Clue::Nothing));
            }
            if is_closed {
                return self.last_output(&reply);
            }
            if is_over {
                return Err(Failure::Exceeded(timer.limit_of_wait(), self.clue(&reply)));
            }
            if observer.is_cancelled() {
                return Err(Failure::Cancelled);
            }
        }
    }

    /// A bot that has closed its output may have left an answer with no newline.
    fn last_output(&mut self, reply: &Reply) -> Result<String, Failure> {
        if reply.bytes.is_empty() {
            return Err(self.wait_for_exit().map_or(Failure::ClosedOutput, Failure::Exited));
        }
        Ok(String::from_utf8_lossy(&reply.bytes).into())
    }

    fn usage(&mut self, limits: Limits) -> Usage {
        if limits.need_usage() { self.tree.measure(limits.memory_mb) } else { Usage::default() }
    }

    fn check_nothing_was_written(&mut self) -> Result<(), Failure> {
        let activity = self.pipes.wait(Duration::ZERO, false);
        if !activity.output.is_empty() {
            return Err(unasked(&activity.output));
        }
        self.has_read_all |= activity.has_read;
        Ok(())
    }

    fn add_activity(&mut self, activity: PipeActivity, reply: &mut Reply) -> Result<(), Failure> {
        let is_asked = self.unsent.is_empty() && (self.has_read_all || activity.has_read);
        if !is_asked && !activity.output.is_empty() {
            return Err(unasked(&activity.output));
        }
        reply.may_be_stray |= !self.has_read_all && activity.wrote_first;
        reply.bytes.extend(activity.output);
        self.has_read_all |= activity.has_read;
        Ok(())
    }

    /// A child may keep a dead bot's output open. A bot that ended well may have left the game to
    /// its child.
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
        self.pipes.close_input(self.unsent.drain(..).collect());
        self.closed_at.get_or_insert_with(Instant::now);
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        self.close_input();
        let deadline = self.closed_at? + EXIT_TIME;
        wait_until(deadline, || !matches!(self.child.try_wait(), Ok(None)));
        self.child.try_wait().ok().flatten()
    }

    fn stop(&mut self) {
        self.group.kill();
        self.confinement = None;
        let _ = self.child.kill();
        // A bot that runs as another user cannot be killed.
        wait_until(Instant::now() + EXIT_TIME, || !matches!(self.child.try_wait(), Ok(None)));
        if matches!(self.child.try_wait(), Ok(None))
            && !self.program.survived.swap(true, Ordering::Relaxed)
        {
            let command = excerpt(&self.program.command.join(" "));
            tracing::warn!("`{command}` cannot be killed, and is left running");
        }
    }

    /// Stops the bot at once, and returns the end of its standard error.
    pub fn kill(mut self) -> String {
        self.stop();
        wait_until(Instant::now() + EXIT_TIME, || self.stderr.is_closed());
        self.stderr.last_lines()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let exited_late = self.wait_for_exit().is_none() && self.has_answered;
        self.stop();
        if exited_late && !self.program.exited_late.swap(true, Ordering::Relaxed) {
            tracing::warn!(
                "`{}` was killed, since it was still running a second after its input closed; \
                 if it saves anything at exit, that may be cut short, so save at each `end` instead",
                excerpt(&self.program.command.join(" "))
            );
        }
    }
}

fn unasked(output: &[u8]) -> Failure {
    Failure::Unasked(String::from_utf8_lossy(output).lines().next().unwrap_or_default().into())
}
