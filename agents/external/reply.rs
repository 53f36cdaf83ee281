//! A bot's output, until it makes a line.

use super::failure::Failure;
use super::pipes::MAX_REPLY_BYTES;

/// What has come back since a question was asked.
#[derive(Default)]
pub struct Reply {
    pub bytes: Vec<u8>,
    /// Whether the reply began just as the question was read. It is then a stray line if more follows.
    pub may_be_stray: bool,
}

impl Reply {
    /// The answer, once its line is whole.
    pub fn line(&self) -> Result<Option<String>, Failure> {
        let text = String::from_utf8_lossy(&self.bytes);
        match text.split_once('\n') {
            Some((first, _)) if first.len() >= MAX_REPLY_BYTES => Err(Failure::LongLine),
            Some((first, "")) => Ok(Some(first.into())),
            Some((first, _)) if self.may_be_stray => Err(Failure::Unasked(first.into())),
            Some((first, more)) => {
                Err(Failure::SeveralLines { first: first.into(), more: more.into() })
            }
            None if self.bytes.len() > MAX_REPLY_BYTES => Err(Failure::LongLine),
            None => Ok(None),
        }
    }
}
