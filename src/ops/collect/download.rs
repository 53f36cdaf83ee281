//! Finds out whose each file of a download is, from the names that the platforms give them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::archive::{Kind, Member};
use super::entry::{is_archive, is_script, is_version_of};
use crate::play::plan::Author;
use crate::setup::class_list::ClassList;
use crate::util::text::excerpt;

/// No student has one of these names.
const PROJECT_FOLDERS: [&str; 3] = ["src", "tests", "lib"];
/// In a folder's name, a smaller number is part of a date or an exercise, and no upload on Canvas.
const LEAST_UPLOAD_NUMBER: u64 = 10_000;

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
    /// What had to be guessed of a student's uploads.
    pub doubts: BTreeMap<Author, Vec<String>>,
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
        Some(Self { author, upload_number, file: Some(file) })
    }

    fn of_platform(text: &str) -> Option<Self> {
        Self::of_moodle(text).or_else(|| Self::of_canvas(text))
    }

    /// Canvas names only files, so a folder has such a name only if it was unpacked from one.
    fn of_folder(text: &str) -> Option<Self> {
        let is_upload = |label: &Self| label.upload_number >= LEAST_UPLOAD_NUMBER;
        Self::of_moodle(text).or_else(|| Self::of_canvas(text).filter(is_upload))
    }

    fn of_top(member: &Member) -> Option<Self> {
        let top = &member.path[0];
        if is_in_folder(member) { Self::of_folder(top) } else { Self::of_platform(top) }
    }
}

/// Whether these paths have the names that a platform gives to the files of several students.
pub fn is_of_several_students(members: &[Member], entry: &str) -> bool {
    // Beside a bot, names such as `weights_3_100_final.npy` are the student's own.
    let is_own_entry = |member: &Member| {
        member.path.last().is_some_and(|name| is_version_of(entry, name))
            && member.path.iter().all(|part| Label::of_platform(part).is_none())
    };
    let names = members.iter().flat_map(|member| member.path.iter().take(2));
    let authors = names.filter_map(|name| Label::of_platform(name)).map(|label| label.author);
    authors.dedup().count() > 1 && !members.iter().any(is_own_entry)
}

/// Undoes Canvas's renaming. A number may be the student's own, as in `layer-1.npy`, so a file of data
/// keeps its name, and is copied to the plain one if no other could have that. Returns the doubts.
fn restore_names(uploads: &mut Vec<Upload>, entry: &str) -> Vec<String> {
    let is_renamed = |upload: &Upload| upload.number > 0 && upload.member.path.len() == 1;
    let plain_name = |upload: &Upload| without_version(&upload.member.path[0]);
    let claims = uploads.iter().filter(|upload| is_renamed(upload)).counts_by(plain_name);
    let mut copies = Vec::new();
    let mut doubts = Vec::new();
    for upload in uploads.iter_mut().filter(|upload| is_renamed(upload)) {
        let plain = plain_name(upload);
        if is_archive(&plain) || is_script(&plain, entry) {
            upload.member.path[0] = plain;
        } else if claims[&plain] == 1 && upload.member.path[0] != plain {
            let mut member = upload.member.clone();
            member.path[0] = plain;
            copies.push(Upload { member, number: upload.number });
        } else if claims[&plain] > 1 && upload.member.path[0] == plain {
            doubts.push(format!("{} may have a later version beside it", excerpt(&plain)));
        }
    }
    uploads.extend(copies);
    doubts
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
        if is_one_hand_in(&title, &members, entry, list) {
            members.iter_mut().for_each(|member| member.path.insert(0, title.clone()));
        }
        loop {
            let strays = members.extract_if(.., |member| is_stray(member, entry));
            let strays = strays.filter(|member| member.kind != Kind::Folder);
            ignored.extend(strays.map(|member| member.path.join("/")));
            let Some(wrapper) = wrapper(&members, entry, list) else { break };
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
            let label = match Label::of_top(&member) {
                Some(label) => label,
                None if is_in_folder(&member) => {
                    let login = assignment.as_ref().and_then(|prefix| top.strip_prefix(prefix));
                    let new = || author(top, login.filter(|login| !login.is_empty()));
                    plain(known_as(top, list).cloned().unwrap_or_else(new), None)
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
        let mut doubts = BTreeMap::new();
        let is_alone = students.len() == 1;
        for (author, uploads) in &mut students {
            let mut own = restore_names(uploads, entry);
            let is_known =
                author.id.is_some() || list.students.values().any(|own| own.author == *author);
            if is_alone && !is_known && may_be_several(uploads, entry) {
                own.push("the whole download was taken as one hand-in".into());
            }
            doubts.insert(author.clone(), own);
        }
        Self { students, ignored, doubts }
    }
}

/// Whether several scripts or folders lie side by side, as those of a class do.
fn may_be_several(uploads: &[Upload], entry: &str) -> bool {
    let members = uploads.iter().map(|upload| &upload.member).filter(|own| !own.path.is_empty());
    let is_hand_in = |member: &&Member| is_in_folder(member) || is_script(&member.path[0], entry);
    members.filter(is_hand_in).unique_by(|member| &member.path[0]).count() > 1
}

fn is_in_folder(member: &Member) -> bool {
    member.path.len() > 1 || member.kind == Kind::Folder
}

/// Whether this is hidden, or is a file such as a list of grades that lies among the hand-ins.
fn is_stray(member: &Member, entry: &str) -> bool {
    let top = &member.path[0];
    let may_be_hand_in = is_in_folder(member)
        || is_archive(top)
        || is_script(top, entry)
        || Label::of_platform(top).is_some();
    top.starts_with('.') || !may_be_hand_in
}

/// The student whose folder had this name in an earlier download, where it had no label.
fn known_as<'a>(folder: &str, list: &'a ClassList) -> Option<&'a Author> {
    let mut authors = list.students.values().map(|listed| &listed.author);
    authors.find(|author| {
        author.name.as_deref() == Some(folder) && (author.id.is_none() || author.login().is_some())
    })
}

/// Whether a folder of this name, with these `members` in it, is one student's and not a class's.
fn is_one_hand_in(name: &str, members: &[Member], entry: &str, list: &ClassList) -> bool {
    let tops = members.iter().map(|member| &member.path[0]).unique().collect_vec();
    let has_labels = members.iter().any(|member| Label::of_top(member).is_some());
    let is_entry = |name: &String| is_version_of(entry, name);
    let with_entry = members
        .iter()
        .filter(|member| member.path[1..].iter().any(is_entry) || is_archive(&member.path[0]));
    let holds_students = with_entry.map(|member| &member.path[0]).unique().count() > 1;
    let is_project =
        tops.iter().any(|top| is_entry(top) || PROJECT_FOLDERS.contains(&top.as_str()));
    Label::of_moodle(name).is_some()
        || !has_labels && (known_as(name, list).is_some() || is_project && !holds_students)
}

/// The name of the one folder that holds everything, unless that is a student's.
fn wrapper(members: &[Member], entry: &str, list: &ClassList) -> Option<String> {
    let name = members.iter().map(|member| &member.path[0]).all_equal_value().ok()?;
    let mut inside = members.iter().filter(|member| member.path.len() > 1).cloned().collect_vec();
    inside.iter_mut().for_each(|member| drop(member.path.remove(0)));
    let tops: BTreeSet<_> = inside.iter().map(|member| &member.path[0]).collect();
    let is_code = |member: &&Member| {
        let is_code = |name: &String| is_script(name, entry) || is_archive(name);
        member.kind != Kind::Folder && member.path.last().is_some_and(is_code)
    };
    // One student's code often has a report or a folder of data beside it.
    let tops_with_code = inside.iter().filter(is_code).unique_by(|member| &member.path[0]).count();
    let may_be_class = tops.len() > 1 && tops_with_code != 1
        || name.ends_with("submissions") && !tops.is_empty()
        || inside.iter().any(|member| Label::of_top(member).is_some())
        || tops.iter().any(|top| known_as(top, list).is_some());
    (may_be_class && !is_one_hand_in(name, &inside, entry, list)).then(|| name.clone())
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
