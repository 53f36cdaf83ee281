//! How a bot's processes are started: in which folder, with which variables, and whether confined.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::import_guard::{ImportGuard, Imports};
use super::keys::BotKeys;
use super::launch::command_for;
use super::process_group::ProcessGroup;
use super::sandbox::{Confinement, Needs, Sandbox};
use super::working_folder;
use crate::spec::Slot;
use crate::util::error::SpecError;
use crate::util::hand_in::MARKER_VARIABLE;

/// The Python package finds a game's file from here.
const CONFIG_FOLDER_VARIABLE: &str = "TOURNOI_CONFIG_FOLDER";

/// What all processes of one bot share.
pub struct Program {
    pub command: Vec<String>,
    folder: PathBuf,
    surroundings: Arc<Surroundings>,
    /// Whether a process has exited late, or has survived being killed. Each is warned of once.
    pub exited_late: AtomicBool,
    pub survived: AtomicBool,
}

struct Surroundings {
    config_folder: PathBuf,
    import_guard: Option<(Arc<ImportGuard>, Imports)>,
    sandbox: Option<Sandbox>,
    may_use_bundled_agents: bool,
}

/// A process whose three streams are pipes.
pub struct Started {
    pub child: Child,
    pub group: ProcessGroup,
    pub confinement: Option<Confinement>,
}

impl Program {
    /// A program that runs in the config's folder. It may read `paths` even in a sandbox.
    pub fn new(
        command: Vec<String>,
        keys: &BotKeys,
        mut paths: Vec<PathBuf>,
        slot: &Slot,
    ) -> Result<Self, SpecError> {
        let is_hand_in = slot.entry().is_some();
        let is_confined = keys.sandbox.unwrap_or(is_hand_in);
        let may_use_bundled_agents = keys.bundled_agents.unwrap_or(!is_hand_in && !is_confined);
        let import_guard = import_guard(keys, slot)?;
        paths.extend(import_guard.iter().map(|(guard, _)| guard.folder().to_owned()));
        let needs = Needs {
            command: &command,
            files: keys.files,
            paths,
            memory_mb: keys.limits.memory_mb,
            may_use_bundled_agents,
        };
        let sandbox = if is_confined { Some(Sandbox::new(&needs, slot)?) } else { None };
        let folder = slot.absolute_folder();
        let surroundings = Surroundings {
            config_folder: folder.clone(),
            import_guard,
            sandbox,
            may_use_bundled_agents,
        };
        Ok(Self::of(command, folder, Arc::new(surroundings)))
    }

    fn of(command: Vec<String>, folder: PathBuf, surroundings: Arc<Surroundings>) -> Self {
        Self { command, folder, surroundings, exited_late: false.into(), survived: false.into() }
    }

    /// The same program with other arguments.
    pub fn with_arguments(&self, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|&argument| argument.into());
        let command = self.command[..1].iter().cloned().chain(arguments).collect();
        Self::of(command, self.folder.clone(), self.surroundings.clone())
    }

    /// The same program in its hand-in, if that is a folder.
    pub fn in_own_folder(&self, slot: &Slot) -> Option<Self> {
        let (command, own) = working_folder::in_own_folder(&self.command, slot)?;
        Some(Self::of(command, own, self.surroundings.clone()))
    }

    pub fn is_confined(&self) -> bool {
        self.surroundings.sandbox.is_some()
    }

    /// Whether the bot has a sandbox, and can still read the canonical `path`.
    pub fn sandbox_shows(&self, path: &Path) -> bool {
        self.surroundings.sandbox.as_ref().is_some_and(|sandbox| sandbox.shows(path))
    }

    pub fn start(&self) -> io::Result<Started> {
        let Surroundings { config_folder, import_guard, sandbox, .. } = &*self.surroundings;
        let named = self.command[0].as_str();
        let program = sandbox.as_ref().map_or(named, |sandbox| sandbox.program(named));
        let mut bot = command_for(program, &self.folder)?;
        bot.args(&self.command[1..]);
        bot.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(sandbox) = sandbox {
            sandbox.set_environment(&mut bot);
        }
        if let Some((guard, imports)) = import_guard {
            guard.protect(&mut bot, imports);
        }
        if !self.surroundings.may_use_bundled_agents {
            bot.env(MARKER_VARIABLE, "1");
        }
        bot.env(CONFIG_FOLDER_VARIABLE, config_folder);
        let group = ProcessGroup::create_for(&mut bot)?;
        let Some(sandbox) = sandbox else {
            return Ok(Started { child: bot.spawn()?, group, confinement: None });
        };
        let (child, confinement) = sandbox.spawn(&mut bot)?;
        Ok(Started { child, group, confinement: Some(confinement) })
    }
}

fn import_guard(
    keys: &BotKeys,
    slot: &Slot,
) -> Result<Option<(Arc<ImportGuard>, Imports)>, SpecError> {
    let Some(entry) = slot.entry() else { return Ok(None) };
    let imports = Imports::new(entry, keys.files, &slot.absolute_folder());
    if !imports.entry_is_file && imports.shared_folders.is_empty() {
        return Ok(None);
    }
    let guard = slot.shared("import guard", ImportGuard::new);
    guard
        .map(|guard| Some((guard, imports)))
        .map_err(|why| SpecError::new("each", format!("cannot write a temporary file: {why}")))
}
