//! The folder that holds a folder for each student.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::Status;
use super::submission::Submission;
use crate::play::plan::Author;
use crate::setup::class_list::{ClassList, Listed};
use crate::util::files::Lock;
use crate::util::personal_names::{have_a_word_in_common, plain_words};
use crate::util::temporary::Temporary;
use crate::util::text::excerpt;

/// A hand-in that is replaced goes to `.earlier/NAME/1`, and so on.
const EARLIER: &str = ".earlier";
const NAMELESS: &str = "student";
const MAX_NAME_LETTERS: usize = 50;

pub struct ClassFolder<'a> {
    path: &'a Path,
    pub list: ClassList,
    _lock: Lock,
}

/// The name that an author's folder has, unless another student has the same.
pub fn plain_name(author: &Author) -> String {
    let plain = hyphenated(author.login().or(author.name.as_deref()).unwrap_or_default());
    if plain.is_empty() { NAMELESS.into() } else { plain }
}

fn hyphenated(text: &str) -> String {
    plain_words(text).join("-").chars().take(MAX_NAME_LETTERS).collect()
}

impl<'a> ClassFolder<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Ok(Self { path, _lock: Lock::acquire(path)?, list: ClassList::read(path)? })
    }

    /// The name of the author's folder. `download` has everybody in this download.
    pub fn name_for(&self, author: &Author, download: &[Author]) -> String {
        let students = &self.list.students;
        let is_same = |listed: &Listed| listed.author == *author;
        let is_renamed = |listed: &Listed| {
            let names = author.name.as_ref().zip(listed.author.name.as_ref());
            names.is_some_and(|(now, before)| have_a_word_in_common(now, before))
                && author.id.is_some()
                && listed.author.id == author.id
                && !download.contains(&listed.author)
        };
        let known = students.iter().find(|(_, listed)| is_same(listed));
        if let Some((name, _)) = known.or(students.iter().find(|(_, listed)| is_renamed(listed))) {
            return name.clone();
        }
        let plain = plain_name(author);
        let has_namesake =
            download.iter().any(|other| other != author && plain_name(other) == plain);
        // A file that came by mail has a name and no id.
        let same_name = students.iter().filter(|(_, listed)| plain_name(&listed.author) == plain);
        if let Ok((name, _)) = same_name.exactly_one()
            && author.id.is_none()
            && !has_namesake
            && plain != NAMELESS
        {
            return name.clone();
        }
        let with_id = author.id.iter().map(|id| format!("{plain}-{}", hyphenated(id)));
        let numbered =
            (if has_namesake { 1 } else { 2 }..).map(|number| format!("{plain}-{number}"));
        let mut names =
            (!has_namesake).then(|| plain.clone()).into_iter().chain(with_id).chain(numbered);
        let is_free =
            |name: &String| !students.contains_key(name) && !self.path.join(name).is_file();
        names.find(is_free).unwrap_or_default()
    }

    /// Gives the student a folder with this submission. Without one, an earlier hand-in stays.
    pub fn store(
        &mut self,
        name: &str,
        author: &Author,
        submission: Option<&mut Submission>,
    ) -> Result<Status> {
        let folder = self.path.join(name);
        let stored = self.list.students.get(name).map(|listed| listed.checksum.clone());
        let checksum = submission.as_deref().map(Submission::checksum).or(stored.clone());
        let status = match folder.symlink_metadata() {
            Err(_) => Status::New,
            Ok(_) if checksum == stored => Status::Unchanged,
            Ok(_) => Status::Changed,
        };
        if status != Status::Unchanged {
            let failure = || format!("cannot write {}", folder.display());
            self.replace(name, submission).with_context(failure)?;
        }
        let known = self.list.students.get(name).filter(|_| author.id.is_none());
        let author = known.map_or(author, |listed| &listed.author);
        let listed = Listed { author: author.clone(), checksum: checksum.unwrap_or_default() };
        if self.list.students.insert(name.into(), listed.clone()) != Some(listed) {
            self.list.write(self.path)?;
        }
        Ok(status)
    }

    fn replace(&self, name: &str, submission: Option<&mut Submission>) -> io::Result<()> {
        let (draft, ()) = Temporary::new(self.path, ".collecting-", |path| fs::create_dir(path))?;
        if let Some(submission) = submission {
            write_files(draft.path(), submission)?;
        }
        let folder = self.path.join(name);
        if folder.symlink_metadata().is_ok() {
            let earlier = self.path.join(EARLIER).join(name);
            fs::create_dir_all(&earlier)?;
            let mut places = (1..).map(|number| earlier.join(number.to_string()));
            fs::rename(&folder, places.find(|place| !place.exists()).unwrap_or_default())?;
        }
        fs::rename(draft.path(), folder)
    }
}

fn write_files(folder: &Path, submission: &mut Submission) -> io::Result<()> {
    use ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    for file in &submission.files {
        let path = file.member.path.iter().fold(folder.to_owned(), |path, part| path.join(part));
        match write_file(&path, &file.bytes, file.member.is_executable) {
            Err(why)
                if matches!(
                    why.kind(),
                    AlreadyExists | InvalidFilename | IsADirectory | NotADirectory
                ) =>
            {
                let name = excerpt(&file.member.path.iter().join("/"));
                submission.problems.push(format!("left out {name} ({})", why.kind()));
            }
            result => result?,
        }
    }
    Ok(())
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix marks a file as a program"))]
fn write_file(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if is_executable { 0o777 } else { 0o666 },
    );
    options.write(true).create_new(true).open(path)?.write_all(bytes)
}
