//! `external`: a bot in any language, spoken to in lines of JSON.

mod broken_rules;
mod code_watch;
mod failure;
mod import_guard;
mod keys;
mod launch;
mod limits;
mod move_timer;
mod params;
mod pipes;
mod player;
mod pool;
mod process;
mod process_group;
mod program;
mod protocol;
mod python;
mod python_imports;
mod quoted_names;
mod reply;
mod sandbox;
mod sources;
mod system;
mod usage;
mod wall_timer;
mod working_folder;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::core::erased::AnyGame;
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;
use crate::util::files::checksum_of;
use code_watch::CodeWatch;
use keys::{BotKeys, bot_spec};
use player::{Bot, BotPlayer};
use pool::Pool;
use program::Program;
use sources::SCRIPT_EXTENSIONS;

/// A larger program has its checksum only in the evidence.
const MAX_CHECKSUMMED: u64 = 64 << 20;

bot_spec! {
    pub struct External {
        command: Vec<String>,
    }
}

#[typetag::serde(name = "tournoi/external")]
impl AgentSpec for External {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        if self.command.is_empty() {
            return Err(blame(
                r#"give the program and its arguments, as in `command = ["python3", "bot.py"]`"#
                    .into(),
            ));
        }
        let keys = self.bot_keys();
        let command = keys.params.fill_in(&self.command);
        // Any argument may be one of the bot's files, which no output is to replace.
        for argument in &command {
            slot.path(argument);
        }
        let folder = Path::new(".").join(slot.path(""));
        let checksums =
            slot.shared(&format!("files of {command:?}"), || checksums(&command, &folder));
        for (file, checksum) in checksums.map_err(blame)?.iter().cloned() {
            slot.depend_on_file(file, checksum);
        }
        let code = CodeWatch::record(&command, slot)?;
        let program = shared_program(command, &keys, Vec::new(), slot)?;
        enter_bot(program, code, keys, false, slot)
    }

    fn about(&self) -> &'static str {
        "A program of your own, in any language"
    }
}

/// The points of a sweep share a program, unless they start it differently.
fn shared_program(
    command: Vec<String>,
    keys: &BotKeys,
    paths: Vec<PathBuf>,
    slot: &Slot,
) -> Result<Arc<Program>, SpecError> {
    let BotKeys { limits, files, sandbox, bundled_agents, .. } = keys;
    limits.check()?;
    let differences =
        (&command, slot.entry(), &paths, files, limits.memory_mb, sandbox, bundled_agents);
    slot.shared(&format!("{differences:?}"), || Program::new(command, keys, paths, slot))
}

/// Fills the slot with the bot that `program` starts.
fn enter_bot(
    program: Arc<Program>,
    code: Arc<CodeWatch>,
    keys: BotKeys,
    uses_package: bool,
    slot: &mut Slot,
) -> Result<(), SpecError> {
    let BotKeys { params, limits, retire_after, files, .. } = keys;
    for pattern in files {
        slot.depend_on_files("files", pattern)?;
    }
    slot.request_trial();
    slot.info.is_bot = true;
    if let Some(forfeits) = retire_after {
        SpecError::check_range("retire_after", forfeits, 1..=u32::MAX)?;
        slot.retire_after(forfeits);
    }

    let pool = slot.shared("bots", || Ok::<_, SpecError>(Pool::default()))?;
    let name = format!("{:p}", Arc::as_ptr(&program));
    slot.info.evidence.is_confined = program.is_confined();
    if program.is_confined() {
        let program = program.clone();
        slot.info.sandboxes.push(Arc::new(move |path| program.sandbox_shows(path)));
    }
    let bot = Arc::new(Bot {
        id: pool.new_id(),
        program: program.in_own_folder(slot).map_or_else(|| program.clone(), Arc::new),
        program_in_config_folder: program,
        code,
        limits,
        params,
        rules: without_nulls(slot.rules()),
        uses_package,
        pool,
        first_exit: OnceLock::new(),
    });
    // Starting the bot now shows that it can be started, and its first game uses that process.
    let start = || bot.start(&bot.program).map(|process| bot.pool.put(bot.id, process));
    slot.shared(&format!("start of {name}"), start).map_err(blame)?;
    slot.fill::<AnyGame>(BotPlayer::new(bot));
    Ok(())
}

/// The program or scripts that the command names, each with its checksum. Run folders of every
/// format have these. An interpreter starts happily without its script, so that must exist.
fn checksums(command: &[String], folder: &Path) -> Result<Vec<(String, String)>, String> {
    let mut checksums = Vec::new();
    let first_operand = (1..command.len()).find(|&index| !command[index].starts_with('-'));
    for (index, argument) in command.iter().enumerate() {
        let path = folder.join(argument);
        let is_script = path
            .extension()
            .is_some_and(|ending| SCRIPT_EXTENSIONS.iter().any(|known| ending == *known));
        // Other arguments may be the bot's own output, and an interpreter may be upgraded.
        let is_code =
            is_script || index == 0 && (command.len() == 1 || Path::new(argument).is_relative());
        // The last argument of `sh -c "cd bot && python3 main.py"` is no file.
        let is_shell_line = index > 1 && argument.contains(' ');
        match path.metadata() {
            Ok(file) if is_code && file.is_file() && file.len() <= MAX_CHECKSUMMED => {
                checksums
                    .extend(checksum_of(&path).ok().map(|checksum| (argument.clone(), checksum)));
            }
            Err(why) if is_script && Some(index) == first_operand && !is_shell_line => {
                return Err(format!("cannot start the script {}: {why}", path.display()));
            }
            _ => {}
        }
    }
    Ok(checksums)
}

fn blame(why: String) -> SpecError {
    SpecError::new("command", why)
}

fn without_nulls(table: &Value) -> Value {
    let keys = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    keys.map(|(key, value)| (key.clone(), value.clone())).collect()
}
