//! A bot's three pipes. Any of them can block for ever, so none is waited for without a deadline.

#[cfg(unix)]
mod polled;
mod stderr;
#[cfg(any(not(unix), test))]
mod threaded;
#[cfg(unix)]
mod watcher;

#[cfg(unix)]
pub use polled::Pipes;
pub use stderr::StderrTail;
#[cfg(not(unix))]
pub use threaded::Pipes;

pub const MAX_REPLY_BYTES: usize = 64 << 10;

/// What a bot has done with its input and output since the last look.
#[derive(Debug, Default)]
pub struct PipeActivity {
    pub output: Vec<u8>,
    /// Whether the bot has read the whole of the last line that was sent.
    pub has_read: bool,
    /// Whether the output seems to have come before that reading.
    pub wrote_first: bool,
    /// Whether the bot has closed its output.
    pub is_closed: bool,
}

impl PipeActivity {
    pub fn is_empty(&self) -> bool {
        self.output.is_empty() && !self.has_read && !self.is_closed
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    /// Both kinds of pipes must carry lines of any length, in order, and notice the end.
    macro_rules! check_echo {
        ($name:ident, $pipes:ty, $sees_reading:expr) => {
            #[test]
            fn $name() {
                let mut cat = Command::new("cat");
                let mut cat = cat.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
                let (input, output) = (cat.stdin.take().unwrap(), cat.stdout.take().unwrap());
                let mut pipes = <$pipes>::new(input, output).unwrap();
                assert_eq!(pipes.sees_reading(), $sees_reading);
                let lines = ["short\n".into(), "long".repeat(10_000) + "\n", "last\n".into()];
                pipes.send(lines[0].clone());
                let mut echo = Vec::new();
                while echo.len() < lines[0].len() {
                    echo.extend(pipes.wait(Duration::from_secs(60), true).output);
                }
                pipes.send(lines[1].clone());
                pipes.close_input(lines[2].clone());
                loop {
                    let activity = pipes.wait(Duration::from_secs(60), false);
                    echo.extend(activity.output);
                    if activity.is_closed {
                        break;
                    }
                }
                assert_eq!(String::from_utf8(echo).unwrap(), lines.concat());
                assert!(cat.wait().unwrap().success());
            }
        };
    }

    check_echo!(polled_pipes_echo, super::polled::Pipes, cfg!(target_os = "linux"));
    check_echo!(threaded_pipes_echo, super::threaded::Pipes, false);
}
