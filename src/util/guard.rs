//! Recognises what a file holds, so that no write replaces work of another kind.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::{Error, ErrorKind};
use super::files::{decode, destination};

pub(crate) const MANIFEST: &str = "run.json";
pub(crate) const GAMES: &str = "games.jsonl";
pub(crate) const FORFEITS: &str = "forfeits.jsonl";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const TUNING: &str = "tune.json";
pub(crate) const TIMES: &str = "times.json";
pub(crate) const MARKS: &str = "marks.csv";
pub(crate) const STANDINGS: &str = "standings.csv";
pub(crate) const PAGE: &str = "report.html";
pub(crate) const LOCK: &str = ".lock";
pub(crate) const RUN_FILES: [&str; 7] =
    [MANIFEST, GAMES, FORFEITS, TIMES, SUMMARY, STANDINGS, PAGE];

/// Every kind of content can be recognised from this many bytes at the start of a file.
const HEAD_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Config,
    Run,
    Feedback,
    ClassList,
    Roster,
    Results,
    Marks,
    Tuning,
    DataSet,
    Model,
    SolvedTable,
    Log,
    Workbook,
}

impl FileKind {
    /// What `path` holds or is reserved for, if that is something that Tournoi knows.
    pub fn of(path: &Path) -> Option<Self> {
        let path = destination(path);
        let head = head(&path);
        if let Some(content) = Self::recognise(&head) {
            return Some(content);
        }
        if RUN_FILES.iter().chain([&LOCK]).any(|name| path.ends_with(name))
            && path.with_file_name(MANIFEST).exists()
        {
            return Some(Self::Run);
        }

        match path.extension()?.to_ascii_lowercase().to_str()? {
            "values" | "json" | "long" if path.with_extension("values").exists() => {
                Some(Self::SolvedTable)
            }
            "toml" if !head.is_empty() => Some(Self::Config),
            "csv" if path.ends_with(MARKS) => Some(Self::Marks),
            "csv" if !head.is_empty() => Some(Self::DataSet),
            _ => None,
        }
    }

    fn recognise(head: &[u8]) -> Option<Self> {
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"\xD0\xCF\x11\xE0") {
            return Some(Self::Workbook);
        }
        let text = decode(head).to_lowercase();
        let json: String = text.split_whitespace().collect();
        let has_keys = |keys: &[&str]| {
            json.starts_with('{') && keys.iter().all(|key| json.contains(&format!("\"{key}\":")))
        };
        let is_header = |line: &str| {
            ["format", "game_number", "decision", "label"]
                .iter()
                .all(|column| line.contains(column))
        };
        let is_timestamp =
            |word: &str| word.starts_with("20") && word.len() > 19 && word.ends_with('z');
        if json.starts_with("{\"timestamp\":") || text.split(' ').next().is_some_and(is_timestamp) {
            Some(Self::Log)
        } else if json.starts_with("<!doctypehtml>") && json.contains("<title>tournoi:feedbackfor")
        {
            Some(Self::Feedback)
        } else if has_keys(&["format", "ranges", "is_logarithmic"]) {
            Some(Self::Tuning)
        } else if has_keys(&["format", "config"]) || has_keys(&["game", "point", "seats"]) {
            Some(Self::Run)
        } else if has_keys(&["trained_for"]) || has_keys(&["checksum", "decisions"]) {
            Some(Self::Model)
        } else if !json.starts_with(['{', '<']) && text.lines().any(is_header) {
            Some(Self::DataSet)
        } else {
            None
        }
    }

    /// Refuses to write this kind of content over another. A log is opened before a command's
    /// inputs are known, so it replaces nothing but a log.
    pub fn check_may_replace(self, path: &Path) -> Result<(), Error> {
        let is_named_log = path.extension().is_some_and(|ending| ending == "log");
        let held = match Self::of(path) {
            Some(held) if held != self => held.to_string(),
            None if self == Self::Log && !is_named_log && !head(path).is_empty() => {
                "a file that is not a log".into()
            }
            // Tournoi chooses this name, so the user has not asked for anything to be replaced.
            None if self == Self::Feedback && !head(path).is_empty() => {
                "a file that is not one".into()
            }
            _ => return Ok(()),
        };
        let message = format!(
            "writing {self} to {} would overwrite {held}; choose another name",
            path.display()
        );
        Err(Error::new(ErrorKind::Conflict, message))
    }

    /// Like [`explain`](Self::explain), for a kind that cannot be told from other CSV files.
    pub fn explain_unless_csv(self, path: &Path, error: Error) -> Error {
        let is_csv = matches!(Self::of(path), Some(Self::DataSet | Self::Marks));
        if is_csv { error } else { self.explain(path, error) }
    }

    /// Replaces `error` by a clearer one if `path` holds another kind of content.
    pub fn explain(self, path: &Path, error: Error) -> Error {
        let Some(held) = Self::of(path).filter(|&held| held != self && path.is_file()) else {
            return error;
        };
        let advice = match held {
            Self::Model => {
                "to play or grade it, name it in a config: `type = \"model\"` with `model = \"FILE\"`"
            }
            Self::Workbook => "save the sheet as CSV",
            Self::DataSet => "`tournoi train` makes a model of it",
            Self::Config => {
                "`tournoi run` plays it, and `tournoi generate` makes a data set from it"
            }
            Self::Run => "`tournoi report` reads its folder",
            Self::Tuning => "`tournoi tune CONFIG --out` resumes its folder",
            _ => return error,
        };
        Error::input(format!("{} is {held}, not {self}; {advice}", path.display()))
    }
}

/// The first bytes of a file. They are empty unless `path` is a regular file that can be read.
pub(crate) fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    }
    head
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Config => "a config",
            Self::Run => "a file of a stored run",
            Self::Feedback => "a page of feedback",
            Self::ClassList => "a list of collected hand-ins",
            Self::Roster => "a roster",
            Self::Results => "a CSV file of results",
            Self::Marks => "a file of marks",
            Self::DataSet => "a data set",
            Self::Tuning => "a tuning",
            Self::Model => "a model",
            Self::SolvedTable => "a file of a solved table",
            Self::Log => "a log",
            Self::Workbook => "a spreadsheet's workbook or another archive",
        })
    }
}
