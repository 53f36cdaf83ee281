//! `python`: a file that defines a `tournoi.Agent`, run as a bot by the Python package.

use std::path::PathBuf;

use super::code_watch::CodeWatch;
use super::keys::bot_spec;
use super::launch::{CHOSEN_INTERPRETER, interpreter};
use super::program::{Program, Started};
use super::sources::Sources;
use super::{enter_bot, shared_program};
use crate::spec::{AgentSpec, Slot};
use crate::util::error::SpecError;
use crate::util::text::{command_line, excerpt};

/// The working folder leaves the search path, or a file there could pass for any module.
const IMPORT: &str = "import sys; sys.path = [*filter(None, sys.path)]; import tournoi.bot";

bot_spec! {
    pub struct Python {
        file: Option<String>,
        class: Option<String>,
        python: Option<String>,
    }
}

#[typetag::serde(name = "tournoi/python")]
impl AgentSpec for Python {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        let Some(file) = &self.file else {
            return Err(SpecError::new("file", "give the file that defines a `tournoi.Agent`"));
        };
        let path = slot.path(file);
        if !path.is_file() {
            return Err(SpecError::new("file", format!("there is no file {}", path.display())));
        }
        let python = self.python.clone().unwrap_or_else(interpreter);
        let main = format!("{IMPORT}; tournoi.bot.main()");
        let mut command = vec![python.clone(), "-c".into(), main, file.clone()];
        command.extend(self.class.clone());
        let keys = self.bot_keys();
        let program = shared_program(command, &keys, game_files(slot), slot)?;
        let interpreter = format!("package of {python}, {}", program.is_confined());
        slot.shared(&interpreter, || check_package(&program))?;
        slot.depend_on_paths("file", file, &[file.into()])?;
        let code = CodeWatch::record(std::slice::from_ref(file), slot)?;
        enter_bot(program, code, keys, true, slot)
    }

    fn about(&self) -> &'static str {
        "A Python file that defines a tournoi.Agent; needs the Python package"
    }
}

/// The file and the helpers of a game in Python, which a bot loads to look ahead.
fn game_files(slot: &Slot) -> Vec<PathBuf> {
    let rules = slot.rules();
    let Some(file) = rules["file"].as_str().filter(|_| rules["type"] == "python") else {
        return Vec::new();
    };
    let folder = slot.absolute_folder();
    let code =
        Sources::find(&[file.into()], &folder, &|path| slot.leads_through_a_hand_in(path)).code;
    code.into_iter().chain([folder.join(file)]).collect()
}

fn check_package(program: &Program) -> Result<(), SpecError> {
    let python = program.command[0].as_str();
    let import = || {
        let Started { child, group: _group, confinement: _confinement } =
            program.with_arguments(&["-c", IMPORT]).start()?;
        child.wait_with_output()
    };
    let elsewhere =
        format!("set the key `python` or {CHOSEN_INTERPRETER} to an interpreter that has it");
    let message = match import() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => format!(
            "`{python}` cannot import the package `tournoi` ({}). Install its wheel, run `{}` in Tournoi's source folder, or {elsewhere}",
            excerpt(String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default()),
            command_line([python, "-m", "pip", "install", "."]),
        ),
        Err(why) => format!(
            "cannot start `{}`: {why}. Install Python and Tournoi's package, or {elsewhere}",
            excerpt(python)
        ),
    };
    Err(SpecError::new("python", message))
}
