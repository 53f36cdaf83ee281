//! Decides what a bot may read. Only the config and the environment have a say, and never a hand-in.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::super::{Needs, SCRATCH_FOLDER};
use super::environment::Environment;
use super::file_view::{Access, FileView};
use super::interpreters::Interpreters;
use crate::agents::external::sources::names_in;
use crate::spec::Slot;
use crate::util::{files, wildcards};

const SYSTEM_FOLDERS: [&str; 10] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/nix/store",
    "/sys/devices/system/cpu",
    "/sys/devices/system/node",
];

pub fn system_view() -> FileView {
    let mut view = FileView::default();
    for folder in [SCRATCH_FOLDER, "/dev/shm"] {
        view.set(folder.into(), Access::Scratch);
    }
    SYSTEM_FOLDERS.iter().for_each(|folder| view.show(Path::new(folder)));
    // The bot reads with the user's rights, which may reach the system's keys and passwords.
    let mut settings = WalkDir::new("/etc").into_iter();
    while let Some(entry) = settings.next() {
        let Ok(entry) = entry else { continue };
        let is_private = entry
            .path()
            .symlink_metadata()
            .is_ok_and(|file| file.permissions().mode() & 0o004 == 0);
        if is_private {
            view.hide(entry.path());
            if entry.file_type().is_dir() {
                settings.skip_current_dir();
            }
        }
    }
    view
}

/// Adds one bot's rules to the `view` of the system.
pub fn view_for(
    needs: &Needs,
    interpreters: &Interpreters,
    environment: &Environment,
    mut view: FileView,
    slot: &Slot,
) -> FileView {
    let folder = slot.absolute_folder();
    let private = private_folders(slot);
    for path in private.iter().chain(&*slot.context.hand_ins.borrow()) {
        // Some accounts have a folder of the system for their home.
        if !view.rules.contains_key(path) {
            view.set(path.clone(), Access::Hidden);
        }
    }

    let mut names = names_in(needs.command, &folder);
    names.retain(|name| !slot.hand_in.iter().any(|hand_in| hand_in.is_named(name)));
    let named = names.iter().map(|name| folder.join(name));
    let (patterns, literal): (Vec<_>, Vec<_>) = needs
        .files
        .iter()
        .map(|pattern| wildcards::without_contents(pattern))
        .partition(|pattern| wildcards::has_any(pattern));
    let matches = patterns.iter().flat_map(|pattern| wildcards::find(&folder, pattern)).flatten();
    let wanted = named
        .chain(matches.map(|path| folder.join(path)))
        .chain(needs.paths.iter().chain(&interpreters.paths).chain(&environment.folders).cloned());
    for path in wanted.unique() {
        let holds_private = |real: PathBuf| private.iter().any(|folder| folder.starts_with(&real));
        // A hand-in could hold a link to anywhere, so no path is followed through one.
        if !slot.leads_through_a_hand_in(&path) && !path.canonicalize().is_ok_and(holds_private) {
            view.show(&path);
        }
    }

    // What `files` names in full is meant to be shared, even if `each` has matched it too.
    let own = slot.own_hand_in();
    for path in literal.iter().map(|path| folder.join(path)) {
        let holds_own = |real: PathBuf| own.as_ref().is_some_and(|own| own.starts_with(real));
        let is_in_own =
            path.ancestors().any(|part| own.is_some() && part.canonicalize().ok() == own);
        if !is_in_own && !path.canonicalize().is_ok_and(holds_own) {
            view.show(&path);
        }
    }
    if let Some(hand_in) = &slot.hand_in {
        view.show(&folder.join(&hand_in.path));
    }
    if let Some(config) = &slot.context.file {
        view.hide(config);
    }
    // The command's paths start from there.
    view.empty_folders.push(folder);
    view
}

/// The canonical folders that are never shown whole, unless `files` names them.
fn private_folders(slot: &Slot) -> Vec<PathBuf> {
    let hand_ins = slot.context.hand_ins.borrow();
    let classes = hand_ins.iter().filter_map(|hand_in| hand_in.parent()).dedup().map(Into::into);
    let others = [Some(slot.absolute_folder()), dirs::home_dir(), files::data_folder().ok()];
    others
        .into_iter()
        .flatten()
        .filter_map(|path| path.canonicalize().ok())
        .chain(classes)
        .collect()
}
