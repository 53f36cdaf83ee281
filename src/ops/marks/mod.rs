//! Writes a teacher's roster back with each student's results.

mod matching;
mod roster;
mod sheet;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use crate::play::plan::{Author, Plan};
use crate::runs::StoredRun;
use crate::stats::Summary;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::guard::{FileKind, MARKS};
use crate::util::observer::Observer;
use crate::util::text::{command_line, count, printable};
use matching::{Match, Matcher};
use roster::{Heading, Roster};

/// `tournoi report --roster`: writes `marks.csv`, which is the roster with each student's rank,
/// score, interval and forfeits.
///
/// ```
/// use tournoi::ops::{Marks, Run};
/// use tournoi::{Quiet, StoredRun, Tournament};
///
/// let folder = tempfile::tempdir()?;
/// let tournament = Tournament::builder().game("bobail").agent("s1", "tree").agent("s2", "random");
/// Run::new(&tournament.build()?).folder(folder.path()).execute(&Quiet)?;
///
/// let roster = folder.path().join("roster.csv");
/// std::fs::write(&roster, "id\ns2\ns3\n")?;
/// let marked = Marks::new(&StoredRun::open(folder.path())?, &roster).execute(&Quiet)?;
/// assert_eq!(marked.students[0].agent.as_deref(), Some("s2"));
/// assert_eq!(marked.unmatched_agents, ["s1"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[doc(alias("grades", "gradebook", "roster"))]
pub struct Marks<'a> {
    run: &'a StoredRun,
    roster: PathBuf,
    folder: PathBuf,
}

/// Who in a roster is which agent.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Marked {
    /// The file that was written.
    pub file: PathBuf,
    /// The rows of the roster.
    pub students: Vec<Mark>,
    /// The hand-ins that no row was matched to. In a run without hand-ins, all agents count.
    pub unmatched_agents: Vec<String>,
    /// Reasons to trust the figures less.
    pub warnings: Vec<String>,
}

/// One row of a roster.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// The cells that have the student's name and id.
    pub student: String,
    /// The student's agent, if exactly one fits.
    pub agent: Option<String>,
    /// Why there is no agent, or what is special about its results.
    pub note: Option<String>,
}

impl<'a> Marks<'a> {
    /// Marks for the students in the CSV file `roster`, to be written into the run's folder.
    pub fn new(run: &'a StoredRun, roster: impl AsRef<Path>) -> Self {
        Self { run, roster: roster.as_ref().into(), folder: run.folders[0].clone() }
    }

    /// Writes `marks.csv` into this folder instead.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().into(), ..self }
    }

    /// Reads the games, and writes the file.
    ///
    /// # Errors
    /// When the roster cannot be read, a game is damaged, or the file cannot be written. A student
    /// without a match is not an error.
    pub fn execute(self, observer: &dyn Observer) -> Result<Marked, Error> {
        if self.run.is_joined() && self.run.folders.contains(&self.folder) {
            return Err(Error::input("the marks from several shards need a folder of their own"));
        }
        let roster = Roster::read(&self.roster).or_kind(ErrorKind::Input);
        let roster =
            roster.map_err(|why| FileKind::Roster.explain_unless_csv(&self.roster, why))?;
        let summary = self.run.summary(observer)?;
        mark(roster, self.run.plan(), &summary, &self.folder, observer).or_kind(ErrorKind::Input)
    }
}

/// Brings the marks in a run's folder up to date, if it has any.
pub(super) fn update(
    folder: &Path,
    summary: &Summary,
    observer: &dyn Observer,
) -> Result<(), Error> {
    if !sheet::exists(folder) {
        return Ok(());
    }
    let path = folder.join(MARKS);
    if !sheet::is_as_written(folder) {
        let [folder, path] = [folder, &path].map(Path::to_string_lossy);
        let command = command_line(["tournoi", "report", &folder, "--roster", &path]);
        observer
            .warn(&format!("{path} has been edited, so it is not updated; `{command}` does that"));
        return Ok(());
    }
    let run = StoredRun::open(folder)?;
    let marked =
        Roster::read(&path).and_then(|roster| mark(roster, run.plan(), summary, folder, observer));
    observer.note(&format!("Updated the marks. {}", marked.or_kind(ErrorKind::Io)?));
    Ok(())
}

fn mark(
    mut roster: Roster,
    plan: &Plan,
    summary: &Summary,
    folder: &Path,
    observer: &dyn Observer,
) -> Result<Marked> {
    sheet::remove_marks(&mut roster);
    let mut agents = Vec::from_iter(plan.hand_ins.clone());
    if agents.is_empty() {
        agents = plan.agents.iter().map(|name| (name.clone(), Author::default())).collect();
    }
    let matcher = Matcher::new(&agents);
    let is_heading = |cell: &String| Heading::of(cell) != Heading::Other;
    let header = &roster.header;
    ensure!(
        header.iter().any(is_heading) || !header.iter().any(|cell| matcher.knows(cell)),
        "the roster starts with a student; put a header above it, such as `name,id`"
    );
    let matching = matcher.join(&roster);
    let is_named =
        |column: &usize| matching.columns.contains(column) || is_heading(&header[*column]);
    let mut columns = (0..header.len()).filter(is_named).collect_vec();
    if columns.is_empty() {
        columns.extend(0..header.len());
    }
    let mark = |(row, found): (&Vec<String>, &Match)| {
        let name = |agent: &usize| agents[*agent].0.clone();
        let (agent, note) = match found {
            Match::Agent(agent) => (Some(name(agent)), note_on(&name(agent), summary)),
            Match::Ambiguous(agents) => (
                None,
                Some(format!("{}{}", sheet::AMBIGUOUS, agents.iter().map(name).join(" or "))),
            ),
            Match::Nobody => (None, Some(sheet::UNMATCHED.into())),
        };
        let cells = columns.iter().map(|&column| &row[column]);
        Mark { student: cells.filter(|cell| !cell.is_empty()).join(", "), agent, note }
    };
    let students = roster.rows.iter().zip(&matching.rows).map(mark).collect_vec();
    let matched: BTreeSet<_> = students.iter().flat_map(|student| &student.agent).collect();
    let unmatched = agents.iter().map(|(name, _)| name).filter(|name| !matched.contains(name));
    Ok(Marked {
        file: sheet::write(folder, &sheet::contents(&roster, &students, summary)?, observer)?,
        unmatched_agents: unmatched.cloned().collect(),
        students,
        warnings: summary.warnings.clone(),
    })
}

fn note_on(agent: &str, summary: &Summary) -> Option<String> {
    let mut standings = summary.points.iter().filter_map(|point| point.standing(agent));
    if standings.any(|standing| standing.retired) {
        return Some(sheet::RETIRED.into());
    }
    summary.unplayed.map(|_| sheet::UNFINISHED.into())
}

impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unmatched = self.students.iter().filter(|mark| mark.agent.is_none()).collect_vec();
        let mut lines = vec![format!(
            "{} has the results of {} of {}.",
            self.file.display(),
            self.students.len() - unmatched.len(),
            count(self.students.len() as u64, "student")
        )];
        for Mark { student, note, .. } in unmatched {
            lines.push(format!("  {}: {}", student.replace('\n', " "), note.iter().format("")));
        }
        if !self.unmatched_agents.is_empty() {
            lines.push(format!(
                "Agents that no row was matched to: {}",
                self.unmatched_agents.join(", ")
            ));
        }
        f.write_str(&printable(&lines.join("\n")))
    }
}
