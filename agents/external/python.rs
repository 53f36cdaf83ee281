//! `python`: a file that defines a `tournoi.Agent`, run as a bot by the Python package.

use std::path::Path;
use std::process::Stdio;

use super::code_watch::CodeWatch;
use super::enter_bot;
use super::keys::bot_spec;
use super::launch::{CHOSEN_INTERPRETER, command_for, interpreter};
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
        let folder = Path::new(".").join(slot.path(""));
        slot.shared(&format!("package of {python}"), || check_package(&python, &folder))?;

        let mut command =
            vec![python, "-c".into(), format!("{IMPORT}; tournoi.bot.main()"), file.clone()];
        command.extend(self.class.clone());
        slot.depend_on_paths("file", file, &[file.into()])?;
        let code = CodeWatch::begin(std::slice::from_ref(file), slot)?;
        enter_bot(command, code, self.bot_keys(), true, slot)
    }

    fn about(&self) -> &'static str {
        "A Python file that defines a tournoi.Agent; needs the Python package"
    }
}

fn check_package(python: &str, folder: &Path) -> Result<(), SpecError> {
    let import = || command_for(python, folder)?.args(["-c", IMPORT]).stdin(Stdio::null()).output();
    let elsewhere =
        format!("set the key `python` or {CHOSEN_INTERPRETER} to an interpreter that has it");
    let message = match import() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => format!(
            "`{python}` cannot import the package `tournoi` ({}). Run `{}` in Tournoi's source folder, or {elsewhere}",
            excerpt(String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default()),
            command_line([python, "-m", "pip", "install", "."]),
        ),
        Err(why) => format!(
            "cannot start `{}`: {why}. Install Python, run `pip install .` in Tournoi's source folder, or {elsewhere}",
            excerpt(python)
        ),
    };
    Err(SpecError::new("python", message))
}
