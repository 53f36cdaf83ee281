//! Finds out whose each file of a download is, from the names that the platforms give them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::archive::{Kind, Member};
use super::entry::{extension, is_archive, is_version_of};
use crate::play::plan::Author;
use crate::setup::class_list::ClassList;

/// A member of the download, with its path inside the student's own files.
pub struct Upload {
    pub member: Member,
    /// Canvas numbers the uploads in the order of time. Elsewhere this is 0.
    pub number: u64,
}

pub struct Download {
    pub students: BTreeMap<Author, Vec<Upload>>,
    /// The paths that belong to nobody.
    pub ignored: Vec<String>,
}

/// What the name of a file or folder at the top of a download says.
struct Label {
    author: Author,
    upload_number: u64,
    /// The file's own name, if the label has that too.
    file: Option<String>,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn author(name: &str, id: Option<&str>) -> Author {
    Author { name: Some(name.trim().into()), id: id.map(String::from) }
}

impl Label {
    /// `Ann Lee_1234_assignsubmission_file_`, and then perhaps a file's name.
    fn of_moodle(text: &str) -> Option<Self> {
        let (student, rest) = text.split_once("_assignsubmission_")?;
        let (name, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let file = rest.split_once('_').map(|(_, file)| file).filter(|file| !file.is_empty());
        Some(Self {
            author: author(name, Some(id)),
            upload_number: 0,
            file: file.map(String::from),
        })
    }

    /// `leeann_1234_56789_bot-1.py`, perhaps with `LATE` after the name. An answer that was typed
    /// in is `leeann_1234_text.html`.
    fn of_canvas(text: &str) -> Option<Self> {
        let words = text.split('_').collect_vec();
        let place = words.iter().position(|word| is_number(word)).filter(|&place| place > 0)?;
        let (upload_number, file) = match &words[place + 1..] {
            [file @ ("text.html" | "link.html")] => (0, file.to_string()),
            [number, file @ ..] if !file.is_empty() => (number.parse().ok()?, file.join("_")),
            _ => return None,
        };
        let mut name = words[..place].iter().filter(|word| !word.eq_ignore_ascii_case("late"));
        let author = author(&name.join(" "), Some(words[place]));
        Some(Self { author, upload_number, file: Some(without_version(&file)) })
    }

    fn of_platform(text: &str) -> Option<Self> {
        Self::of_moodle(text).or_else(|| Self::of_canvas(text))
    }
}

/// Canvas turns a second `bot.py` into `bot-1.py`.
fn without_version(file: &str) -> String {
    let plain = || {
        let (stem, ending) = file.rsplit_once('.')?;
        let (stem, version) = stem.rsplit_once('-')?;
        (is_number(version) && version.len() <= 2).then(|| format!("{stem}.{ending}"))
    };
    plain().unwrap_or(file.into())
}

impl Download {
    /// `title` is the name of the download itself.
    pub fn sort(
        mut members: Vec<Member>,
        mut title: String,
        entry: &str,
        list: &ClassList,
    ) -> Self {
        let mut ignored = Vec::new();
        loop {
            let strays = members.extract_if(.., |member| is_stray(member, entry));
            let strays = strays.filter(|member| member.kind != Kind::Folder);
            ignored.extend(strays.map(|member| member.path.join("/")));
            let Some(wrapper) = wrapper(&members, entry) else { break };
            members.retain(|member| member.path.len() > 1);
            members.iter_mut().for_each(|member| drop(member.path.remove(0)));
            title = wrapper;
        }
        let folders = members.iter().filter(|member| is_in_folder(member));
        let assignment = assignment(&title, folders.map(|member| &*member.path[0]).collect(), list);
        let mut students = BTreeMap::<_, Vec<_>>::new();
        for mut member in members {
            let top = &member.path[0];
            let plain = |author, file| Label { author, upload_number: 0, file };
            let label = match Label::of_platform(top) {
                Some(label) => label,
                None if is_in_folder(&member) => {
                    let login = assignment.as_ref().and_then(|prefix| top.strip_prefix(prefix));
                    plain(author(top, login.filter(|login| !login.is_empty())), None)
                }
                None => {
                    let stem = top.rsplit_once('.').map_or(top.as_str(), |(stem, _)| stem);
                    plain(author(stem, None), None)
                }
            };
            match label.file.filter(|file| !["", ".", ".."].contains(&file.as_str())) {
                Some(file) => member.path[0] = file,
                None if is_in_folder(&member) => drop(member.path.remove(0)),
                None => {}
            }
            let upload = Upload { member, number: label.upload_number };
            students.entry(label.author).or_default().push(upload);
        }
        Self { students, ignored }
    }
}

fn is_in_folder(member: &Member) -> bool {
    member.path.len() > 1 || member.kind == Kind::Folder
}

/// Whether this is hidden, or is a file such as a list of grades that lies among the hand-ins.
fn is_stray(member: &Member, entry: &str) -> bool {
    let top = &member.path[0];
    let may_be_hand_in = is_in_folder(member)
        || is_archive(top)
        || extension(top) == extension(entry)
        || Label::of_platform(top).is_some();
    top.starts_with('.') || !may_be_hand_in
}

/// The name of the one folder that holds everything, unless that is a student's.
fn wrapper(members: &[Member], entry: &str) -> Option<String> {
    let name = members.iter().map(|member| &member.path[0]).all_equal_value().ok()?;
    let inside: BTreeSet<_> = members.iter().filter_map(|member| member.path.get(1)).collect();
    let holds_students = inside.len() > 1
        || name.ends_with("submissions") && !inside.is_empty()
        || inside.iter().any(|name| Label::of_platform(name).is_some());
    let is_hand_in =
        Label::of_moodle(name).is_some() || inside.iter().any(|name| is_version_of(entry, name));
    (holds_students && !is_hand_in).then(|| name.clone())
}

/// GitHub Classroom names each folder `ASSIGNMENT-LOGIN`. This returns `ASSIGNMENT-`.
fn assignment(title: &str, folders: BTreeSet<&str>, list: &ClassList) -> Option<String> {
    let earlier = list
        .students
        .values()
        .filter_map(|listed| listed.author.name.as_ref()?.strip_suffix(listed.author.id.as_ref()?));
    let first = folders.first()?;
    let shared = first.rmatch_indices('-').map(|(place, _)| &first[..=place]);
    let fits = |prefix: &&str| {
        let logins: Option<Vec<_>> = folders.iter().map(|name| name.strip_prefix(prefix)).collect();
        prefix.ends_with('-') && logins.is_some_and(|all| !all.into_iter().all(is_number))
    };
    let candidates = earlier.chain(title.strip_suffix("submissions"));
    candidates.chain(shared.filter(|_| folders.len() > 1)).find(fits).map(String::from)
}
