//! `each`: one table that stands for an agent for every file or folder that a pattern matches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml::{Table, Value};

use super::agent_table::{AgentTable, take_name};
use super::hand_ins::{HandInPattern, names};
use super::limits;
use crate::setup::problem::Problem;
use crate::setup::registry;
use crate::spec::{Context, DynAgentSpec, HandIn};
use crate::util::text::{composed, excerpt};
use crate::util::wildcards::fixed_start;

const EACH: &str = "each";
const FILE: &str = "{file}";
const NAME: &str = "{name}";

/// Whether the table has `each`. If the agent's type has a key of that name, the key is the type's.
pub fn is_used_by(keys: &Table) -> bool {
    let kind = keys.get("type").and_then(Value::as_str).unwrap_or_default();
    keys.contains_key(EACH) && !registry::has_key::<DynAgentSpec>(kind, EACH)
}

/// The folders in which a table has found no hand-in, each with the table's patterns.
#[derive(Default)]
pub struct PassedOver(BTreeMap<PathBuf, String>);

impl PassedOver {
    /// Warns of the students that no table has entered.
    pub fn warn(mut self, agents: &[AgentTable], context: &Context) {
        let hand_ins = || agents.iter().flat_map(|agent| &agent.hand_in);
        self.0.retain(|path, _| !hand_ins().any(|hand_in| hand_in.entry.starts_with(path)));
        let groups = self.0.iter().into_group_map_by(|&(_, patterns)| patterns);
        for (patterns, left_out) in groups.into_iter().sorted() {
            let paths = left_out.iter().map(|(path, _)| path.display()).format(", ");
            let warning = format!("not entered, since `{patterns}` finds nothing there: {paths}");
            context.observer.warn(&warning);
        }
    }
}

/// Adds the table's agents, in the order of their paths.
pub fn expand(
    mut keys: Table,
    origin: usize,
    agents: &mut Vec<AgentTable>,
    left_out: &mut PassedOver,
    context: &Context,
) -> Result<(), Problem> {
    let given = keys.remove(EACH).unwrap_or(false.into());
    let listed = given.as_array().map_or(std::slice::from_ref(&given), Vec::as_slice);
    let pattern =
        |text| Some(HandInPattern { folder: &context.folder, text: Value::as_str(text)? });
    let Some(patterns) = listed.iter().map(pattern).collect::<Option<Vec<_>>>() else {
        let message = "expected a pattern in quotes, such as \"class/*.py\", or a list of them";
        return Err(Problem::at(EACH, message));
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
    let hand_ins = find(&patterns, &keys, left_out, context)?;
    let all_names = hand_ins.iter().map(|hand_in| names(hand_in, &context.folder)).collect_vec();
    // A name that several could have goes to none, or a late entry might take it from another.
    let claims = all_names.iter().flat_map(|names| names.iter().unique()).counts();
    for (hand_in, names) in hand_ins.into_iter().zip(&all_names) {
        let stem = &names[0];
        let file = hand_in.argument();
        let filled = |name: &str| {
            let mut keys = keys.clone();
            for (key, value) in &mut keys {
                fill_in(value, &file, &if key == "name" { composed(name) } else { stem.clone() });
            }
            keys
        };
        let is_free =
            |name: &&String| claims[name] == 1 && take_name(&mut filled(name), agents).is_ok();
        let free = names.iter().find(is_free).unwrap_or(stem);
        let mut keys = filled(free);
        let name = take_name(&mut keys, agents)?;
        if free != stem {
            context.observer.note(&format!("{file} is named `{name}`, since `{stem}` is taken."));
        }
        agents.push(AgentTable { name, keys, origin, hand_in: Some(hand_in) });
    }
    Ok(())
}

/// Whether the key `files` names a folder, which then holds what the bots share.
fn is_shared(folder: &Path, keys: &Table) -> bool {
    let patterns = keys.get("files").and_then(Value::as_array).into_iter().flatten();
    patterns.filter_map(Value::as_str).any(|pattern| fixed_start(pattern) == folder)
}

/// Finds the hand-ins, and notes whoever would be left out.
fn find(
    patterns: &[HandInPattern],
    keys: &Table,
    left_out: &mut PassedOver,
    context: &Context,
) -> Result<Vec<HandIn>, Problem> {
    let shown = patterns.iter().map(|pattern| excerpt(pattern.text)).join("` or `");
    let failed = |why| Problem::at(EACH, format!("{why:#}"));
    let found = patterns.iter().map(HandInPattern::find).flatten_ok();
    let found: Vec<_> = found.try_collect().map_err(failed)?;
    let mut hand_ins = found.into_iter().unique_by(|hand_in| hand_in.entry.clone()).collect_vec();
    hand_ins.retain(|own| !(context.folder.join(&own.path).is_dir() && is_shared(&own.path, keys)));
    if hand_ins.is_empty() {
        return Err(Problem::at(EACH, format!("nothing matches `{shown}`")));
    }
    limits::check_agents(hand_ins.len()).map_err(|problem| Problem::at(EACH, problem.message))?;
    let passed_over = patterns.iter().map(|pattern| pattern.passed_over(&hand_ins)).flatten_ok();
    let mut passed_over: BTreeSet<_> = passed_over.try_collect().map_err(failed)?;
    // A folder that another key names holds what the bots share.
    let text = keys.to_string();
    passed_over.retain(|path| {
        ["/", "\""].iter().all(|end| !text.contains(&format!("{}{end}", path.display())))
    });
    left_out.0.extend(passed_over.iter().map(|path| (path.clone(), shown.clone())));
    let paths = hand_ins.iter().map(|hand_in| &hand_in.path);
    for path in paths.clone().duplicates() {
        context.observer.warn(&format!(
            "`{shown}` enters several agents from {}. A folder is one hand-in, so they can read each other",
            path.display()
        ));
    }
    let canonical =
        paths.chain(&passed_over).filter_map(|path| context.folder.join(path).canonicalize().ok());
    context.hand_ins.borrow_mut().extend(canonical);
    Ok(hand_ins)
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
