//! Finds the user's files that a bot's command leads to, by reading the command and its scripts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::launch::{is_executable, shebang};
use super::python_imports;
use super::quoted_names::{files_read_by, quoted};
use crate::util::files::read_text;
use crate::util::wildcards::is_generated;

pub const SCRIPT_EXTENSIONS: [&str; 9] = ["py", "js", "mjs", "rb", "sh", "pl", "lua", "jar", "jl"];
const OTHER_CODE_EXTENSIONS: [&str; 8] = ["cjs", "ts", "php", "r", "pm", "bash", "java", "class"];

/// A larger file is not read for the names of others.
const MAX_SCRIPT_MIB: u64 = 4;

/// The files of one bot. All paths are canonical.
pub struct Sources<'a> {
    /// Scripts, programs and the modules that they import.
    pub code: BTreeSet<PathBuf>,
    /// The other files that the command names.
    pub data: BTreeSet<PathBuf>,
    /// The other files that the scripts name and do not seem to write.
    pub opened: BTreeSet<PathBuf>,
    /// The folders that a relative name may be in.
    folders: BTreeSet<PathBuf>,
    unread: Vec<PathBuf>,
    is_another_hand_in: &'a dyn Fn(&Path) -> bool,
}

impl<'a> Sources<'a> {
    pub fn find(
        command: &[String],
        folder: &Path,
        is_another_hand_in: &'a dyn Fn(&Path) -> bool,
    ) -> Self {
        let mut sources = Self {
            code: BTreeSet::new(),
            data: BTreeSet::new(),
            opened: BTreeSet::new(),
            folders: BTreeSet::from_iter(folder.canonicalize()),
            unread: Vec::new(),
            is_another_hand_in,
        };
        let python_path = std::env::var_os("PYTHONPATH").unwrap_or_default();
        for path in std::env::split_paths(&python_path) {
            sources.add_folder(&path);
        }
        sources.add_command(&words_of(command, folder));
        // An argument may be a program itself, as after `python3 -c`.
        command.iter().for_each(|argument| sources.add_python_imports(argument, folder));
        while let Some(script) = sources.unread.pop() {
            sources.read_script(&script);
        }
        sources
    }

    fn add_command(&mut self, words: &[String]) {
        let nothing = String::new();
        for (before, previous, word) in [&nothing; 2].into_iter().chain(words).tuple_windows() {
            if previous == "-m" {
                self.add_module(&format!("{word}.__main__"), &self.folders.clone());
            }
            let (option, _) = word.split_once('=').unwrap_or_default();
            let is_appended_to = before == "tee" && previous == "-a";
            let may_be_data =
                !is_appended_to && !introduces_output(previous) && !introduces_output(option);
            for name in names_in_word(word) {
                self.add_folder(Path::new(name));
                self.add_named(name, may_be_data);
                self.add_named(&format!("{name}.class"), false);
                self.add_named(&format!("{name}/__main__.py"), false);
            }
        }
    }

    fn add_folder(&mut self, name: &Path) {
        let found =
            self.resolve(name).filter(|path| path.is_dir() && !holds_packages(path)).collect_vec();
        self.folders.extend(found);
    }

    fn add_named(&mut self, name: &str, may_be_data: bool) {
        for path in self.resolve(Path::new(name)).filter(|path| path.is_file()).collect_vec() {
            // A program with an absolute path is an interpreter, which may be upgraded.
            let is_own_program = is_program(&path) && Path::new(name).is_relative();
            if has_code_extension(&path)
                || is_own_program
                || shebang(&path).is_some() && !is_installed(&path)
            {
                // A script looks for others beside itself.
                self.folders.extend(path.parent().map(Into::into));
                self.add_code(path);
            } else if may_be_data && is_input(&path) && !(self.is_another_hand_in)(&path) {
                self.data.insert(path);
            }
        }
    }

    fn resolve(&self, name: &Path) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().filter_map(move |folder| folder.join(name).canonicalize().ok())
    }

    fn add_code(&mut self, path: PathBuf) {
        if !(self.is_another_hand_in)(&path) && self.code.insert(path.clone()) {
            self.unread.push(path);
        }
    }

    fn read_script(&mut self, path: &Path) {
        let interpreter = shebang(path).unwrap_or_default();
        let extension = extension_of(path);
        let is_compiled = ["jar", "class"].contains(&extension.as_str());
        if is_compiled || interpreter.is_empty() && !has_code_extension(path) {
            return;
        }
        let (Ok(text), Some(folder)) = (read_text(path, MAX_SCRIPT_MIB), path.parent()) else {
            return;
        };
        self.add_opened(&text, folder);
        if extension == "py" || interpreter.contains("python") {
            return self.add_python_imports(&text, folder);
        }
        let is_shell =
            ["sh", "bash"].contains(&extension.as_str()) || interpreter.trim().ends_with("sh");
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            if is_shell {
                self.add_command(&shell_words(line));
            } else if ["require", "import", "include", "from"]
                .iter()
                .any(|word| line.contains(word))
            {
                for name in quoted(line) {
                    self.add_named(name, false);
                    self.add_named(&format!("{name}.{extension}"), false);
                    self.add_named(&format!("{name}/index.{extension}"), false);
                }
            }
        }
    }

    /// Adds the files of data whose names a script in `folder` has in quotes.
    fn add_opened(&mut self, text: &str, folder: &Path) {
        for name in files_read_by(text) {
            let paths = self.resolve(Path::new(name)).chain(folder.join(name).canonicalize());
            let is_data =
                |path: &PathBuf| path.is_file() && !has_code_extension(path) && is_input(path);
            let found = paths.filter(is_data).collect_vec();
            self.opened.extend(found);
        }
    }

    /// `folder` is that of the file whose `text` this is.
    fn add_python_imports(&mut self, text: &str, folder: &Path) {
        let lines = || text.lines().filter(|line| !line.trim_start().starts_with('#'));
        for script in lines().flat_map(quoted).filter(|name| name.ends_with(".py")) {
            self.add_named(script, false);
        }
        // The folder that is added to the path may have been put together on any line.
        let changes_path = text.contains("sys.path");
        for line in lines().filter(|_| changes_path) {
            let added: PathBuf = quoted(line).collect();
            self.add_folder(&added);
            // The line may begin from the file's folder, or from the one above.
            let steps_up = line.matches("parent").count() + line.matches("dirname").count();
            for start in folder.ancestors().take(steps_up.max(1)) {
                self.add_folder(&start.join(&added));
            }
        }
        for module in python_imports::modules(text) {
            let name = module.trim_start_matches('.');
            let folders = match (module.len() - name.len()).checked_sub(1) {
                Some(levels_up) => {
                    BTreeSet::from_iter(folder.ancestors().nth(levels_up).map(Into::into))
                }
                None => self.folders.clone(),
            };
            self.add_module(name, &folders);
        }
    }

    /// Adds a module such as `lib.search`, and the packages that it is in.
    fn add_module(&mut self, name: &str, folders: &BTreeSet<PathBuf>) {
        if name.split('.').next() == Some("tournoi") {
            return;
        }
        for folder in folders {
            let mut path = folder.clone();
            for part in name.split('.').filter(|part| !part.is_empty()) {
                path.push(part);
                for file in [path.with_extension("py"), path.join("__init__.py")] {
                    file.canonicalize()
                        .into_iter()
                        .filter(|file| file.is_file())
                        .for_each(|file| self.add_code(file));
                }
            }
        }
    }
}

/// All that may be the name of a file or a program in a command that starts from `folder`.
#[cfg(target_os = "linux")]
pub fn names_in(command: &[String], folder: &Path) -> Vec<String> {
    words_of(command, folder).iter().flat_map(|word| names_in_word(word)).map(Into::into).collect()
}

fn words_of(command: &[String], folder: &Path) -> Vec<String> {
    let words = command.iter().flat_map(|argument| {
        if folder.join(argument).exists() { vec![argument.clone()] } else { shell_words(argument) }
    });
    words.collect()
}

/// A name may be the value of an option or a variable, or part of a search path.
fn names_in_word(word: &str) -> impl Iterator<Item = &str> {
    std::iter::once(word).chain(word.split(['=', ':'])).filter(|name| !name.is_empty()).unique()
}

/// The words of a shell line. `$(dirname "$0")/bot.py` gives `bot.py` among them.
fn shell_words(line: &str) -> Vec<String> {
    let line = line.replace('>', " > ");
    let plain = || line.split([' ', '\t', '"', '\'']).map(String::from).collect();
    let words: Vec<_> = shlex::split(&line).unwrap_or_else(plain);
    // A quoted word may be a name with any of these in it, or a shell line of its own.
    let separators = [';', '&', '|', '(', '<', '\n', ' '];
    let parts = words.iter().flat_map(|word| {
        let whole = word.contains(separators).then_some(word.trim_end_matches([';', '&']));
        whole.into_iter().chain(word.split(separators))
    });
    let after_variable =
        |part: &'_ str| Some(part[part.rfind(['$', ')'])?..].split_once('/')?.1.to_owned());
    let names =
        parts.map(|part| after_variable(part).unwrap_or_else(|| part.trim_end_matches(')').into()));
    names.filter(|word| !word.is_empty()).collect()
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn has_code_extension(path: &Path) -> bool {
    SCRIPT_EXTENSIONS.iter().chain(&OTHER_CODE_EXTENSIONS).contains(&extension_of(path).as_str())
}

/// Whether a word of a command says that a file which the bot writes comes next.
fn introduces_output(word: &str) -> bool {
    [">", "tee", "-o", "--out", "--output", "--log"].contains(&word.to_lowercase().as_str())
}

/// Some file systems mark every file as executable, so its name must fit too.
fn is_program(path: &Path) -> bool {
    let ending = extension_of(path);
    is_executable(path)
        && (["exe", "out"].contains(&ending.as_str()) || ending.chars().all(|c| c.is_ascii_digit()))
}

/// Whether a named file may be one that the bot reads, and not a program or the bot's own log.
fn is_input(path: &Path) -> bool {
    let is_empty = path.metadata().is_ok_and(|file| file.len() == 0);
    !(is_empty || is_program(path) || path.file_name().is_some_and(is_generated))
}

/// Whether a script lies in a folder of the `PATH`, as a version manager's `python3` does.
fn is_installed(path: &Path) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders)
        .any(|folder| folder.canonicalize().ok().as_deref() == path.parent())
}

/// Whether a folder holds installed packages, which are not the user's own code.
fn holds_packages(folder: &Path) -> bool {
    folder.ends_with("site-packages") || folder.ends_with("dist-packages")
}
