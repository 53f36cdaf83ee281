//! Finds the interpreters that a bot may start, with their packages, wherever they are installed.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::agents::external::launch::{is_executable, shebang};
use crate::agents::external::sources::names_in;
use crate::spec::Slot;

/// A script or a `#!` line may start these, though the command does not name them.
const USUAL_PROGRAMS: [&str; 4] = ["python3", "python", "java", "node"];
/// An installation keeps these beside its `bin`.
const INSTALLED_PARTS: [&str; 7] =
    ["lib", "lib64", "libexec", "share", "conf", "jre", "pyvenv.cfg"];

#[derive(Default)]
pub struct Interpreters {
    /// The files and folders that they need.
    pub paths: Vec<PathBuf>,
    /// The folders of the bot's `PATH`.
    pub search_path: Vec<PathBuf>,
    /// Where `pip install --user` puts packages.
    pub user_base: Option<PathBuf>,
    /// The real program, if the command's is a shim, as pyenv's `python3` is.
    pub real_program: Option<String>,
}

impl Interpreters {
    pub fn find(command: &[String], slot: &Slot) -> Self {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let search_path = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute());
        let mut found = Self { search_path: search_path.collect(), ..Self::default() };
        if let Some(real) = found.add_python("python3", slot) {
            found.search_path.splice(..0, real.parent().map(Into::into));
        }
        let program = Path::new(&command[0]).file_name().unwrap_or_default().to_string_lossy();
        // A bot with a name such as `python_bot` must not be run here, outside its sandbox.
        let family = program.trim_end_matches(|letter| "0123456789.t".contains(letter));
        if ["python", "pypy"].contains(&family) {
            let real = found.add_python(&command[0], slot);
            found.real_program = real.map(|real| real.display().to_string());
        }
        let names = names_in(command, &slot.absolute_folder());
        // A relative path leads to a file of the course, and not to an installation.
        let names = names.iter().filter(|name| name.starts_with('/') || !name.contains('/'));
        for name in names.map(String::as_str).chain(USUAL_PROGRAMS) {
            if let Some(program) = found.locate(name, slot) {
                found.add_program(program);
            }
        }
        found
    }

    /// A program in a hand-in is never looked at, since it must not run outside its sandbox.
    fn locate(&self, name: &str, slot: &Slot) -> Option<PathBuf> {
        let own_folder = [slot.absolute_folder()];
        let folders = if name.contains('/') { &own_folder[..] } else { &self.search_path };
        let path = folders.iter().map(|folder| folder.join(name)).find(|path| is_executable(path));
        path.filter(|path| !slot.leads_through_a_hand_in(path))
    }

    /// Adds a Python with its packages. If `name` is a shim, returns the program that it stands for.
    fn add_python(&mut self, name: &str, slot: &Slot) -> Option<PathBuf> {
        let program = self.locate(name, slot)?;
        let ask = || Ok::<_, Infallible>(Python::ask(&program, &slot.absolute_folder()));
        let Ok(python) = slot.shared(&program.to_string_lossy(), ask);
        let python = python.as_ref().as_ref()?;
        self.add_program(python.program.clone());
        self.add_installation(&python.base_prefix);
        self.paths.extend_from_slice(&python.module_folders);
        self.user_base = Some(python.user_base.clone());
        shebang(&program).map(|_| python.program.clone())
    }

    fn add_program(&mut self, program: PathBuf) {
        for path in std::iter::once(program.clone()).chain(program.canonicalize()) {
            let bin = path.parent().filter(|folder| folder.ends_with("bin"));
            bin.and_then(Path::parent).into_iter().for_each(|prefix| self.add_installation(prefix));
        }
        self.paths.push(program);
    }

    fn add_installation(&mut self, prefix: &Path) {
        let home = dirs::home_dir().unwrap_or_default();
        // These two hold the user's own data beside any programs.
        if prefix == home.join(".local") {
            self.paths.push(prefix.join("lib"));
        } else if prefix != home {
            self.paths.extend(INSTALLED_PARTS.map(|part| prefix.join(part)));
        }
    }
}

/// What a Python says of itself.
struct Python {
    program: PathBuf,
    base_prefix: PathBuf,
    user_base: PathBuf,
    module_folders: Vec<PathBuf>,
}

impl Python {
    fn ask(program: &Path, folder: &Path) -> Option<Self> {
        // Both modules are loaded already, so no file in the folder can pass for them.
        const SCRIPT: &str = "import site, sys
print(sys.executable, sys.base_prefix, site.getuserbase(), *filter(None, sys.path), sep='\\n')";
        let mut python = Command::new(program);
        python.args(["-c", SCRIPT]).current_dir(folder).stdin(Stdio::null());
        // The search path might lead to a student's `sitecustomize`.
        let output = python.env_remove("PYTHONPATH").output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let mut paths = text.lines().filter(|line| line.starts_with('/')).map(PathBuf::from);
        Some(Self {
            program: paths.next()?,
            base_prefix: paths.next()?,
            user_base: paths.next()?,
            module_folders: paths.collect(),
        })
    }
}
