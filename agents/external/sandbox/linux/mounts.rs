//! Builds a sandbox's file system: an empty root, with the files of its view mounted read-only.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FileType, Mode, mkdir, mknodat, rmdir, symlink};
use rustix::io::Errno;
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};
use rustix::process::{chdir, pivot_root};

use super::super::{SCRATCH_FOLDER, SCRATCH_MB};
use super::file_view::{Access, FileView};
use crate::util::hand_in::MARKER_FILE;

/// The real files are here while the new root is being filled.
const OLD_ROOT: &str = "/.old";
const MAX_SCRATCH_FILES: u32 = 10_000;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const STREAMS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

/// What is done at one path.
enum Action {
    /// Makes an empty folder the root, and moves the old one to the path.
    ChangeRoot,
    MakeFolder,
    MakeFile,
    LinkTo(CString),
    Bind(CString),
    /// Mounts a new file system of this kind, with these options.
    Mount(&'static CStr, CString),
    DropOldRoot,
    /// Sets and clears attributes of the mount there, or of all mounts if the path is the root.
    SetAttributes {
        set: u64,
        clear: u64,
    },
}

/// All steps are worked out beforehand, since a forked process may not allocate.
#[derive(Default)]
pub struct Mounts {
    steps: Vec<(CString, Action)>,
    folders: BTreeSet<PathBuf>,
}

impl Mounts {
    pub fn plan(view: &FileView, may_use_bundled_agents: bool) -> io::Result<Self> {
        let mut plan = Self::default();
        plan.add(OLD_ROOT, Action::ChangeRoot)?;
        // With this option, the bot does not see the init, whose command line may hold the seed.
        plan.add_mount("/proc", c"proc", "hidepid=ptraceable")?;
        let limits = format!("size={SCRATCH_MB}m,nr_inodes={MAX_SCRATCH_FILES}");
        plan.add_mount(SCRATCH_FOLDER, c"tmpfs", &limits)?;
        plan.add_folder(Path::new("/dev/shm"))?;
        plan.add("/dev/shm", Action::Bind(text(SCRATCH_FOLDER)?))?;
        for device in DEVICES {
            plan.add_real(Path::new(device))?;
        }
        for (path, target) in STREAMS {
            plan.add(path, Action::LinkTo(text(target)?))?;
        }
        if !may_use_bundled_agents {
            plan.add(MARKER_FILE, Action::MakeFile)?;
        }
        plan.add_view(view)?;
        plan.add(OLD_ROOT, Action::DropOldRoot)?;

        let (read_only, no_devices) = (libc::MOUNT_ATTR_RDONLY, libc::MOUNT_ATTR_NODEV);
        let set = read_only | no_devices | libc::MOUNT_ATTR_NOSUID;
        plan.add("/", Action::SetAttributes { set, clear: 0 })?;
        for folder in [SCRATCH_FOLDER, "/dev/shm"] {
            plan.add(folder, Action::SetAttributes { set: 0, clear: read_only })?;
        }
        for device in DEVICES {
            plan.add(device, Action::SetAttributes { set: 0, clear: no_devices })?;
        }
        Ok(plan)
    }

    /// A folder's rule comes before those of the paths in it.
    fn add_view(&mut self, view: &FileView) -> io::Result<()> {
        let around = |path: &Path| view.access_to(path.parent().unwrap_or(path));
        for (path, &access) in &view.rules {
            match access {
                Access::Shown if around(path) != Access::Shown => self.add_real(path)?,
                Access::Hidden if around(path) == Access::Shown && !path.is_dir() => {
                    self.add(path, Action::Bind(text("/dev/null")?))?;
                }
                Access::Hidden if around(path) == Access::Shown => {
                    self.folders.extend(path.ancestors().map(Into::into));
                    self.add_mount(path, c"tmpfs", "")?;
                }
                Access::Hidden if around(path) == Access::Scratch && path.is_dir() => {
                    self.add_mount(path, c"tmpfs", "")?;
                }
                _ => {}
            }
        }
        for (path, target) in view.links.iter().filter(|(path, _)| around(path) != Access::Shown) {
            self.add_folder(path.parent().unwrap_or(path))?;
            self.add(path, Action::LinkTo(text(target)?))?;
        }
        view.empty_folders.iter().try_for_each(|folder| self.add_folder(folder))
    }

    /// Puts the real file or folder at its own path.
    fn add_real(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            self.add_folder(path)?;
        } else {
            self.add_folder(path.parent().unwrap_or(path))?;
            self.add(path, Action::MakeFile)?;
        }
        let real = [OLD_ROOT.as_bytes(), path.as_os_str().as_bytes()].concat();
        self.add(path, Action::Bind(CString::new(real)?))
    }

    fn add_mount(
        &mut self,
        path: impl AsRef<Path>,
        kind: &'static CStr,
        options: &str,
    ) -> io::Result<()> {
        self.add_folder(path.as_ref())?;
        self.add(path, Action::Mount(kind, text(options)?))
    }

    fn add_folder(&mut self, path: &Path) -> io::Result<()> {
        let Some(parent) = path.parent().filter(|_| self.folders.insert(path.into())) else {
            return Ok(());
        };
        self.add_folder(parent)?;
        self.add(path, Action::MakeFolder)
    }

    fn add(&mut self, path: impl AsRef<Path>, action: Action) -> io::Result<()> {
        self.steps.push((text(path)?, action));
        Ok(())
    }

    /// Takes the steps, in a process that has a mount namespace of its own. An error has its path.
    pub fn apply(&self) -> Result<(), (&CStr, Errno)> {
        for (path, action) in &self.steps {
            match action.apply(path) {
                Ok(()) | Err(Errno::EXIST) => {}
                Err(why) => return Err((path, why)),
            }
        }
        Ok(())
    }
}

impl Action {
    fn apply(&self, path: &CStr) -> Result<(), Errno> {
        let flags = MountFlags::NOSUID | MountFlags::NODEV;
        let mode = Mode::from(0o755);
        match self {
            Self::ChangeRoot => {
                mount_change(c"/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
                // Any folder would do, and it is uncovered again when the root changes.
                mount(c"tmpfs", c"/dev", c"tmpfs", flags, c"")?;
                chdir(c"/dev")?;
                mkdir(&path[1..], mode)?;
                pivot_root(c".", &path[1..])
            }
            Self::MakeFolder => mkdir(path, mode),
            Self::MakeFile => mknodat(CWD, path, FileType::RegularFile, mode, 0),
            Self::LinkTo(target) => symlink(target, path),
            Self::Bind(source) => mount_bind_recursive(source, path),
            Self::Mount(kind, options) => mount(*kind, path, *kind, flags, options.as_c_str()),
            Self::DropOldRoot => unmount(path, UnmountFlags::DETACH).and_then(|()| rmdir(path)),
            Self::SetAttributes { set, clear } => set_attributes(path, *set, *clear),
        }
    }
}

fn set_attributes(path: &CStr, set: u64, clear: u64) -> Result<(), Errno> {
    let attributes =
        libc::mount_attr { attr_set: set, attr_clr: clear, propagation: 0, userns_fd: 0 };
    let flags = if path == c"/" { libc::AT_RECURSIVE } else { 0 };
    let size = size_of_val(&attributes);
    // SAFETY: Both pointers are valid during the call, which only reads them.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            &raw const attributes,
            size,
        )
    };
    super::namespaces::checked(result).map(drop)
}

fn text(path: impl AsRef<Path>) -> io::Result<CString> {
    Ok(CString::new(path.as_ref().as_os_str().as_bytes())?)
}
