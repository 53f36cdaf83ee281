//! Turns one student's uploads into the files of a folder that has the entry at its top.

use std::collections::BTreeSet;
use std::io::Cursor;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::archive::{Archive, Kind, Limit, Member, total_size};
use super::download::{Upload, is_of_several_students};
use super::entry::{copy_number, extension, is_archive, is_script, is_version_of};
use crate::util::files::checksum;
use crate::util::text::{count, excerpt};

const LIMIT: Limit = Limit { mib: 100, files: 10_000 };
const MAX_NESTED_ZIPS: usize = 3;
/// Files that are this close in time may have been copied together, in any order.
const SAME_TIME_SECONDS: u64 = 60;
const MAX_NAMES_LISTED: usize = 5;
/// The folder for what was handed in, but is no part of the bot.
const OTHER: &str = ".other";

pub struct File {
    pub member: Member,
    pub bytes: Vec<u8>,
    upload_number: u64,
    /// The folders that the zips around this file have become.
    zips: Vec<String>,
}

impl File {
    fn name(&self) -> &str {
        self.member.path.last().map_or("", String::as_str)
    }

    fn folder(&self) -> &[String] {
        &self.member.path[..self.member.path.len() - 1]
    }

    fn shown(&self) -> String {
        shown(&self.member)
    }

    fn seems_to_be_a_bot(&self) -> bool {
        let text = String::from_utf8_lossy(&self.bytes);
        (text.contains("stdin") || text.contains("Agent)")) && !self.name().contains("test")
    }

    fn is_below(&self, other: &Self) -> bool {
        self.zips == other.zips
            && self.folder().len() > other.folder().len()
            && self.folder().starts_with(other.folder())
    }
}

fn shown(member: &Member) -> String {
    excerpt(&member.path.join("/"))
}

fn listed(names: &[String]) -> String {
    let more = if names.len() > MAX_NAMES_LISTED { ", …" } else { "" };
    names.iter().take(MAX_NAMES_LISTED).join(", ") + more
}

pub struct Submission<'a> {
    entry: &'a str,
    pub files: Vec<File>,
    pub problems: Vec<String>,
    /// The files and bytes that have been unpacked, which count towards the limit.
    unpacked: (usize, u64),
    skipped: Vec<String>,
}

impl<'a> Submission<'a> {
    /// Fails if the uploads are past the limit.
    pub fn unpack(uploads: Vec<Upload>, download: &mut Archive, entry: &'a str) -> Result<Self> {
        let mut submission = Self {
            entry,
            files: Vec::new(),
            problems: Vec::new(),
            unpacked: (0, 0),
            skipped: Vec::new(),
        };
        submission.reserve(&uploads.iter().map(|upload| &upload.member).collect_vec())?;
        for Upload { member, number } in uploads {
            submission.add(download, member, number, Vec::new());
        }
        for _ in 0..MAX_NESTED_ZIPS {
            submission.open_zips();
        }
        if !submission.skipped.is_empty() {
            submission.problems.push(format!("left out {}", listed(&submission.skipped)));
        }
        submission.arrange();
        Ok(submission)
    }

    pub fn checksum(&self) -> String {
        let line =
            |file: &File| format!("{} {}", checksum(&file.bytes), file.member.path.join("/"));
        checksum(self.files.iter().map(line).sorted().join("\n").as_bytes())
    }

    fn reserve(&mut self, members: &[&Member]) -> Result<()> {
        let (files, bytes) = self.unpacked;
        let more = (files + members.len(), bytes.saturating_add(total_size(members.to_vec())));
        LIMIT.check(more.0, more.1)?;
        self.unpacked = more;
        Ok(())
    }

    fn add(&mut self, from: &mut Archive, member: Member, upload_number: u64, zips: Vec<String>) {
        match member.kind {
            Kind::Folder => {}
            Kind::Unsafe => {
                self.skipped.push(format!("{} (a link, or outside its folder)", shown(&member)));
            }
            Kind::File => match from.read(&member) {
                Ok(bytes) => self.files.push(File { member, bytes, upload_number, zips }),
                Err(why) => self.skipped.push(format!("{} ({why})", shown(&member))),
            },
        }
    }

    fn is_script(&self, file: &File) -> bool {
        is_script(file.name(), self.entry) && !file.name().starts_with('.')
    }

    fn open_zips(&mut self) {
        let has_script = self.files.iter().any(|file| self.is_script(file));
        let zips = self.files.extract_if(.., |file| extension(file.name()) == "zip").collect_vec();
        for zip in zips {
            match self.open_zip(&zip, has_script) {
                Ok(true) => continue,
                Ok(false) => {}
                Err(why) => self.problems.push(format!("cannot unpack {}: {why}", zip.shown())),
            }
            self.files.push(zip);
        }
    }

    /// Returns false for a zip that is data of a script beside it, such as saved weights.
    fn open_zip(&mut self, zip: &File, has_script: bool) -> Result<bool> {
        let (mut archive, members) = Archive::of_zip(Cursor::new(&zip.bytes), LIMIT)?;
        ensure!(
            !is_of_several_students(&members, self.entry),
            "it is a download of its own; collect it by itself"
        );
        let mut names = members.iter().filter_map(|member| member.path.last());
        if has_script && !names.any(|name| is_version_of(self.entry, name)) {
            return Ok(false);
        }
        self.reserve(&members.iter().collect_vec())?;
        let label = format!("{} {}", zip.upload_number, zip.shown());
        for mut member in members {
            member.path.splice(..0, zip.member.path.iter().cloned());
            let zips = zip.zips.iter().chain([&label]).cloned().collect();
            self.add(&mut archive, member, zip.upload_number, zips);
        }
        Ok(true)
    }

    /// Gives each file its path in the student's folder.
    fn arrange(&mut self) {
        // Of two uploads with one name, the later gets the name.
        self.files.sort_by_key(|file| std::cmp::Reverse(file.upload_number));
        let chosen = self.choose_entry();
        let root = chosen.map_or(Vec::new(), |place| self.files[place].folder().to_vec());
        let zips = chosen.map(|place| self.files[place].zips.clone()).unwrap_or_default();
        let mut taken = BTreeSet::new();
        for (place, file) in self.files.iter_mut().enumerate() {
            let is_other_version =
                chosen.is_some() && file.folder() == root && is_version_of(self.entry, file.name());
            let is_inside =
                file.folder().starts_with(&root) && (chosen.is_none() || file.zips == zips);
            let path = &mut file.member.path;
            if chosen == Some(place) {
                *path = vec![self.entry.into()];
                // Most platforms forget that a file is a program.
                file.member.is_executable |= extension(self.entry).is_empty();
            } else if is_inside && !is_other_version && taken.insert(path.clone()) {
                path.drain(..root.len());
            } else {
                let upload = (file.upload_number > 0).then(|| file.upload_number.to_string());
                path.splice(..0, std::iter::once(OTHER.into()).chain(upload));
            }
        }
        let others = self.files.iter().filter(|file| file.member.path[0] == OTHER).count();
        if others > 0 {
            self.problems.push(format!("{} set aside in {OTHER}", count(others as u64, "file")));
        }
        self.problems = std::mem::take(&mut self.problems).into_iter().unique().collect();
    }

    fn choose_entry(&mut self) -> Option<usize> {
        let (entry, files) = (self.entry, &self.files);
        let mut versions =
            files.iter().positions(|file| is_version_of(entry, file.name())).collect_vec();
        let all = versions.clone();
        versions.retain(|&one| !all.iter().any(|&other| files[one].is_below(&files[other])));
        if versions.is_empty() {
            versions = files.iter().positions(|file| self.is_script(file)).collect();
            if versions.iter().any(|&place| files[place].seems_to_be_a_bot()) {
                versions.retain(|&place| files[place].seems_to_be_a_bot());
            }
            let names = versions.iter().map(|&place| copy_number(files[place].name()).0);
            if names.unique().count() != 1 {
                self.problems.push(self.lack_of_entry());
                return None;
            }
        }
        let chosen = latest(files, &versions)?;
        let different = versions.iter().unique_by(|&&place| &files[place].bytes).count();
        let name = files[chosen].shown();
        if different > 1 {
            self.problems.push(format!("{different} versions; took the latest, {name}"));
        } else if !is_version_of(entry, files[chosen].name()) {
            self.problems.push(format!("no {entry}; took {name}"));
        }
        Some(chosen)
    }

    fn lack_of_entry(&self) -> String {
        let names = self.files.iter().map(File::shown).collect_vec();
        let is_other_archive =
            |file: &File| is_archive(file.name()) && extension(file.name()) != "zip";
        let hint = if self.files.iter().any(is_other_archive) {
            "; only zips are unpacked"
        } else {
            "; rename the bot in its folder"
        };
        match names.len() {
            0 => format!("no {}, and no other file", self.entry),
            _ => format!("no {} among {}{hint}", self.entry, listed(&names)),
        }
    }
}

/// The latest of the `versions`: by upload, then by time, and then by the numbers of copies.
fn latest(files: &[File], versions: &[usize]) -> Option<usize> {
    let of_last_upload =
        versions.iter().copied().max_set_by_key(|&place| files[place].upload_number);
    let modified = |place: &usize| files[*place].member.modified;
    let newest = of_last_upload.iter().map(modified).max()?;
    let recent =
        of_last_upload.into_iter().filter(|place| modified(place) + SAME_TIME_SECONDS >= newest);
    recent.max_by_key(|&place| {
        let path = &files[place].member.path;
        (path.iter().map(|part| u64::from(copy_number(part).1)).sum::<u64>(), path)
    })
}
