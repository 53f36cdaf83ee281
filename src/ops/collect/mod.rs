//! Turns a download of hand-ins into a folder for each student.

mod archive;
mod class_folder;
mod download;
mod entry;
mod submission;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use crate::play::plan::Author;
use crate::setup::class_list::ClassList;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::grid::grid;
use crate::util::observer::{Observer, check_cancelled};
use crate::util::text::{composed, count, excerpt, printable};
use archive::{Archive, Limit};
use class_folder::{ClassFolder, plain_name};
use download::Download;
use submission::Submission;

const LIMIT: Limit = Limit { mib: 1024, files: 200_000 };
const MAX_STUDENTS: usize = 2000;

/// `tournoi collect`: unpacks a download from Moodle, Canvas or GitHub Classroom.
///
/// ```
/// use tournoi::{Quiet, ops::Collect};
///
/// let (download, class) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// std::fs::write(download.path().join("Zoé A_7_assignsubmission_file_Bot.py"), "")?;
/// let collected = Collect::new(download.path(), class.path()).execute(&Quiet)?;
/// assert_eq!(collected.students[0].id.as_deref(), Some("7"));
/// assert!(class.path().join("zoe-a/bot.py").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Collect {
    download: PathBuf,
    folder: PathBuf,
    entry: String,
}

/// Everybody in a download, and in the folder that it was added to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Collected {
    /// The students, in the order of their folders.
    pub students: Vec<Student>,
    /// The files of the download that are nobody's hand-in.
    pub ignored: Vec<String>,
}

/// What became of one student's hand-in.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Student {
    /// The name of the student's folder, which becomes that of their agent.
    pub folder: String,
    /// The student's name in the download.
    pub name: String,
    /// The student's id or login in the download, if it has one.
    pub id: Option<String>,
    /// How the hand-in compares with what the folder held.
    pub status: Status,
    /// What the teacher should look at.
    pub problems: Vec<String>,
}

/// How a hand-in compares with the one that was collected before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// The student had no folder.
    New,
    /// The hand-in has been replaced, and the earlier one set aside.
    Changed,
    /// The folder was left as it was.
    Unchanged,
    /// The student is only in an earlier download, and their folder was left as it was.
    Absent,
}

impl Collect {
    pub(crate) const USUAL_ENTRY: &str = "bot.py";

    /// Collects `download`, which is a zip or a folder, into `folder`.
    pub fn new(download: impl AsRef<Path>, folder: impl AsRef<Path>) -> Self {
        let (download, folder) = (download.as_ref().into(), folder.as_ref().into());
        Self { download, folder, entry: Self::USUAL_ENTRY.into() }
    }

    /// The name of the file that starts a bot, if that is not `bot.py`.
    pub fn entry(self, entry: &str) -> Self {
        Self { entry: entry.into(), ..self }
    }

    /// Writes the students' folders.
    ///
    /// # Errors
    /// When the download cannot be read, is too large or holds no hand-in, or the folder cannot be
    /// written. A problem with one hand-in is not an error.
    pub fn execute(self, observer: &dyn Observer) -> Result<Collected, Error> {
        self.collect(observer).or_kind(ErrorKind::Input)
    }

    fn collect(&self, observer: &dyn Observer) -> Result<Collected> {
        self.check_arguments()?;
        let failure = || format!("cannot collect {}", self.download.display());
        let (mut archive, members) = Archive::open(&self.download, LIMIT).with_context(failure)?;
        let real = self.download.canonicalize()?;
        let title = if real.is_dir() { real.file_name() } else { real.file_stem() };
        let title = composed(&title.unwrap_or_default().to_string_lossy());
        let download = Download::sort(members, title, &self.entry, &ClassList::read(&self.folder)?);
        let authors = download.students.keys().cloned().collect_vec();
        ensure!(
            !authors.is_empty(),
            "{}: it holds no folder, zip or script of a student",
            failure()
        );
        ensure!(
            authors.len() <= MAX_STUDENTS,
            "{}: it has over {MAX_STUDENTS} students",
            failure()
        );

        let mut class = ClassFolder::open(&self.folder)?;
        let mut students = Vec::new();
        for (author, uploads) in download.students {
            check_cancelled(observer)?;
            let folder = class.name_for(&author, &authors);
            let mut submission = Submission::unpack(uploads, &mut archive, &self.entry);
            let status = class.store(&folder, &author, submission.as_mut().ok())?;
            let mut problems = match submission {
                Ok(submission) => submission.problems,
                Err(why) => vec![format!("not collected, since {why}")],
            };
            problems.extend_from_slice(&download.doubts[&author]);
            students.push(Student { problems, ..Student::new(folder, author, status) });
        }
        let namesakes = class.list.students.values().counts_by(|listed| plain_name(&listed.author));
        for (folder, listed) in class.list.students {
            let has_namesake = namesakes[&plain_name(&listed.author)] > 1;
            match students.iter_mut().find(|student| student.folder == folder) {
                Some(student) if has_namesake => student
                    .problems
                    .push("another has this name; if they are one, keep one folder".into()),
                None if self.folder.join(&folder).exists() => {
                    students.push(Student::new(folder, listed.author, Status::Absent));
                }
                _ => {}
            }
        }
        students.sort_by(|a, b| a.folder.cmp(&b.folder));
        Ok(Collected { students, ignored: download.ignored })
    }

    fn check_arguments(&self) -> Result<()> {
        let entry = &self.entry;
        ensure!(
            Path::new(entry).file_name() == Some(entry.as_ref()) && !entry.starts_with('.'),
            "the entry is a file's name, such as `bot.py`, and not `{}`",
            excerpt(entry)
        );
        let real = |path: &Path| {
            let path = std::path::absolute(path).ok()?;
            let existing = path.ancestors().find(|part| part.exists())?;
            Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
        };
        let overlap =
            real(&self.download).zip(real(&self.folder)).is_some_and(|(download, folder)| {
                download.is_dir()
                    && (download.starts_with(&folder) || folder.starts_with(&download))
            });
        ensure!(!overlap, "neither the download nor the folder to write may lie inside the other");
        Ok(())
    }
}

impl Student {
    fn new(folder: String, Author { name, id }: Author, status: Status) -> Self {
        Self { folder, name: name.unwrap_or_default(), id, status, problems: Vec::new() }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Collected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let row = |Student { folder, name, id, status, problems }: &Student| {
            let id = id.as_deref().unwrap_or("-");
            vec![folder.clone(), name.clone(), id.into(), status.to_string(), problems.join("; ")]
        };
        let header = ["folder", "name", "id", "status", "problems"];
        writeln!(f, "{}\n", grid(header, &[0, 1, 2, 3, 4], self.students.iter().map(row)))?;
        if !self.ignored.is_empty() {
            writeln!(f, "Nobody's hand-in: {}", printable(&self.ignored.join(", ")))?;
        }
        let with_status = |status| {
            let number = self.students.iter().filter(|student| student.status == status).count();
            (number > 0).then(|| format!("{number} {status}"))
        };
        let statuses = [Status::New, Status::Changed, Status::Unchanged, Status::Absent];
        write!(
            f,
            "{}: {}; {} to look at.",
            count(self.students.len() as u64, "student"),
            statuses.into_iter().filter_map(with_status).format(", "),
            self.students.iter().filter(|student| !student.problems.is_empty()).count()
        )
    }
}
