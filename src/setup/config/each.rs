//! `each`: one table that stands for an agent for every file or folder that a pattern matches.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml::{Table, Value};

use super::agent_table::{AgentTable, take_name};
use super::limits;
use crate::core::agent::{Agent, Fault, Turn};
use crate::core::erased::{AnyGame, AnyMove};
use crate::setup::problem::Problem;
use crate::setup::registry;
use crate::spec::{Context, DynAgentSpec, Slot};
use crate::util::text::{composed, excerpt};
use crate::util::wildcards;

const EACH: &str = "each";
const FILE: &str = "{file}";
const NAME: &str = "{name}";

/// Whether the table has `each`. If the agent's type has a key of that name, the key is the type's.
pub fn is_used_by(keys: &Table) -> bool {
    let kind = keys.get("type").and_then(Value::as_str).unwrap_or_default();
    keys.contains_key(EACH) && !registry::has_key::<DynAgentSpec>(kind, EACH)
}

/// Adds the table's agents, in the order of their paths.
pub fn expand(
    mut keys: Table,
    origin: usize,
    agents: &mut Vec<AgentTable>,
    context: &Context,
) -> Result<(), Problem> {
    let Some(Value::String(pattern)) = keys.remove(EACH) else {
        return Err(Problem::at(EACH, "expected a pattern in quotes, such as \"class/*.py\""));
    };
    let kind = keys.get("type").and_then(Value::as_str).unwrap_or_default();
    if registry::has_key::<DynAgentSpec>(kind, "file") {
        keys.entry("file").or_insert(FILE.into());
    }
    let text = keys.to_string();
    if !text.contains(FILE) && !text.contains(NAME) {
        let example = format!("`command = [\"python3\", \"{FILE}\"]`");
        return Err(Problem::at(EACH, format!("no key says `{FILE}`, as {example} does")));
    }
    if !keys.entry("name").or_insert(NAME.into()).to_string().contains(NAME) {
        return Err(Problem::at("name", format!("with `each`, a name must contain `{NAME}`")));
    }
    let mut entries =
        wildcards::find(&context.folder, &pattern).map_err(|why| Problem::at(EACH, why))?;
    if entries.is_empty() {
        return Err(Problem::at(EACH, format!("nothing matches `{}`", excerpt(&pattern))));
    }
    limits::check_agents(entries.len()).map_err(|problem| Problem::at(EACH, problem.message))?;
    let canonical =
        entries.iter().filter_map(|entry| context.folder.join(entry).canonicalize().ok());
    context.entries.borrow_mut().extend(canonical);
    // macOS saves an accent apart from its letter, which must change neither the order nor a name.
    entries.sort_by_cached_key(|entry| PathBuf::from(composed(&entry.to_string_lossy())));
    for entry in entries {
        let names = possible_names(&entry, &pattern, &context.folder);
        let stem = &names[0];
        let file = as_argument(&entry).display().to_string();
        let filled = |name: &str| {
            let mut keys = keys.clone();
            for (key, value) in &mut keys {
                fill_in(value, &file, &if key == "name" { composed(name) } else { stem.clone() });
            }
            keys
        };
        let is_free = |name: &&String| take_name(&mut filled(name), agents).is_ok();
        let free = names.iter().find(is_free).unwrap_or(stem);
        let mut keys = filled(free);
        let name = take_name(&mut keys, agents)?;
        if free != stem {
            context.observer.note(&format!("{file} is named `{name}`, since `{stem}` is taken."));
        }
        agents.push(AgentTable { name, keys, origin, entry: Some(entry) });
    }
    Ok(())
}

/// The names to try: the stem of the part that the last wildcard matched, that part, and the whole
/// path.
fn possible_names(entry: &Path, pattern: &str, folder: &Path) -> [String; 3] {
    let is_fixed = |part: &&std::ffi::OsStr| !wildcards::has_any(&part.to_string_lossy());
    let fixed_parts = Path::new(pattern).iter().rev().take_while(is_fixed).count();
    let part = entry.ancestors().nth(fixed_parts).filter(|_| wildcards::has_any(pattern));
    let part = part.unwrap_or(entry);
    let whole = part.file_name().unwrap_or_default();
    let stem = if folder.join(part).is_dir() { whole } else { part.file_stem().unwrap_or(whole) };
    [stem, whole, entry.as_os_str()].map(|name| excerpt(&name.to_string_lossy()))
}

/// The path as a command's argument. A bare file name could be taken for an option, or for a
/// program on the `PATH`.
fn as_argument(entry: &Path) -> PathBuf {
    if entry.iter().count() == 1 || entry.to_string_lossy().starts_with('-') {
        return Path::new(".").join(entry);
    }
    entry.into()
}

fn fill_in(value: &mut Value, file: &str, name: &str) {
    match value {
        Value::String(text) => {
            *text = text.split(FILE).map(|part| part.replace(NAME, name)).join(file)
        }
        Value::Array(list) => list.iter_mut().for_each(|value| fill_in(value, file, name)),
        Value::Table(keys) => keys.iter_mut().for_each(|(_, value)| fill_in(value, file, name)),
        _ => {}
    }
}

/// Replaces an entry that cannot be built. It forfeits every game, so that the entry is ranked and
/// its author is told why.
#[derive(Clone)]
pub struct BrokenAgent(String);

impl BrokenAgent {
    pub fn fill(slot: &mut Slot, why: &str) {
        slot.factory = None;
        slot.depend_on("broken");
        slot.request_trial();
        slot.fill::<AnyGame>(Self(why.into()));
    }
}

impl Agent<AnyGame> for BrokenAgent {
    fn choose(&mut self, _turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        Err(Fault::Forfeit(format!("could not be entered: {}", self.0)))
    }
}
