//! The game and agent types of this program, by the names that configs use.
//!
//! A user's type wins a name. The bundled one is then `tournoi/NAME`, which works at all times.

use itertools::Itertools;
use serde::Serialize;
use toml::{Table, Value};

use super::keys::{self, Shape};
use super::problem::Problem;
use super::rules::{DynGameSpec, registered_games};
use crate::agents::LEVELS;
use crate::core::erased::AnyGame;
use crate::spec::{DynAgentSpec, ReadSpec, Registration, registered_agents};
use crate::util::text::{excerpt, suggest};

const BUNDLED: &str = "tournoi/";

/// The two spec traits.
pub(crate) trait Registered: Serialize + 'static {
    fn registrations() -> Vec<Registration<Self>>;
    fn is_bundled(&self) -> bool;
    fn description(&self) -> &'static str;
}

impl Registered for DynAgentSpec {
    fn registrations() -> Vec<Registration<Self>> {
        registered_agents()
    }

    fn is_bundled(&self) -> bool {
        crate::agents::is_bundled(self)
    }

    fn description(&self) -> &'static str {
        self.about()
    }
}

impl Registered for DynGameSpec {
    fn registrations() -> Vec<Registration<Self>> {
        registered_games()
    }

    fn is_bundled(&self) -> bool {
        super::games::is_bundled(self)
    }

    fn description(&self) -> &'static str {
        self.about()
    }
}

/// A registered type.
pub(crate) struct SpecType<T: ?Sized> {
    /// The shortest name that reaches it.
    pub name: String,
    read: ReadSpec<T>,
}

impl<T: Registered + ?Sized> SpecType<T> {
    pub fn shape(&self) -> Shape<T> {
        let plain = keys::probe(self.read, None);
        if plain.example.is_some() {
            return plain;
        }
        keys::probe(self.read, Some(crate::agents::BASELINE))
    }

    fn is_bundled(&self) -> bool {
        self.shape().example.is_some_and(|spec| spec.is_bundled())
    }
}

/// Every type, in the order of their names.
pub(crate) fn types<T: Registered + ?Sized>() -> Vec<SpecType<T>> {
    let registrations = T::registrations();
    let plain = |entry: &Registration<T>| plain_name(entry.name);
    let counts = registrations.iter().map(plain).counts();
    let mut types = Vec::new();
    for entry in &registrations {
        let mut kind = SpecType { name: plain(entry).into(), read: entry.read };
        if counts[plain(entry)] > 1 && kind.is_bundled() {
            kind.name = bundled_name(&kind.name);
        }
        types.push(kind);
    }
    types.sort_by(|a, b| a.name.cmp(&b.name));
    types
}

/// The name that reaches a bundled type whatever else is registered.
pub(crate) fn bundled_name(name: &str) -> String {
    format!("{BUNDLED}{name}")
}

/// The agent that a level stands for, unless a type has taken that name. Other text stays as it is.
pub(crate) fn spell_out<'a>(agent: &'a str, game: &AnyGame) -> &'a str {
    let level = LEVELS.iter().find(|level| level.name.eq_ignore_ascii_case(agent));
    let level = level.filter(|_| !is_known::<DynAgentSpec>(agent));
    level.map_or(agent, |level| level.agent(game))
}

/// A name as users know it, whether or not it is spelt as a bundled one.
pub(crate) fn plain_name(name: &str) -> &str {
    name.trim_start_matches(BUNDLED)
}

pub(crate) fn is_known<T: Registered + ?Sized>(name: &str) -> bool {
    find::<T>(name).is_ok()
}

pub(crate) fn has_key<T: Registered + ?Sized>(name: &str, key: &str) -> bool {
    find::<T>(name).is_ok_and(|kind| {
        let shape = kind.shape();
        let values = shape.example.as_deref().map(to_json).unwrap_or_default();
        shape.keys.contains(&key) || values.get(key).is_some()
    })
}

/// Whether a game's key would read a number, whatever else its table lacks.
pub(crate) fn takes_a_number(game: &str, key: &str) -> bool {
    let table = Table::from_iter([("type".into(), game.into()), (key.into(), 1.into())]);
    read::<DynGameSpec>(&table).err().is_none_or(|problem| problem.path != [key])
}

fn find<T: Registered + ?Sized>(name: &str) -> Result<SpecType<T>, Problem> {
    let answers = |kind: &SpecType<T>| {
        kind.name == name || (name.strip_prefix(BUNDLED) == Some(&kind.name) && kind.is_bundled())
    };
    let (mut found, others): (Vec<_>, Vec<_>) = types::<T>().into_iter().partition(answers);
    let shown = excerpt(name);
    if found.len() > 1 {
        let message =
            format!("this program registers {} types named `{shown}`; rename one", found.len());
        return Err(Problem::at("type", message));
    }
    found.pop().ok_or_else(|| {
        let hint = suggest(name, others.iter().map(|kind| kind.name.as_str()));
        Problem::at("type", format!("unknown type `{shown}`; {hint}"))
    })
}

/// A table that its type has read.
pub(crate) struct Read<T: ?Sized> {
    pub spec: Box<T>,
    /// The table with its defaults filled in.
    pub table: serde_json::Value,
}

pub(crate) fn read<T: Registered + ?Sized>(table: &Table) -> Result<Read<T>, Problem> {
    let mut rest = table.clone();
    let kind = match rest.remove("type") {
        Some(Value::String(name)) => find::<T>(&name)?,
        Some(_) => return Err(Problem::at("type", "expected text in quotes")),
        None => return Err(keys::missing("type", table)),
    };
    let spec = keys::read_spec(&rest, kind.read)?;
    let mut table = to_json(&*spec);
    table["type"] = kind.name.into();
    Ok(Read { spec, table })
}

/// Reads a table as a run folder keeps it.
pub(crate) fn read_stored<T: Registered + ?Sized>(
    table: &serde_json::Value,
) -> Result<Read<T>, Problem> {
    match to_toml(table) {
        Some(Value::Table(table)) => read(&table),
        _ => Err(Problem::here("expected a table")),
    }
}

/// TOML has no null: a key is unset by being left out.
fn to_toml(value: &serde_json::Value) -> Option<Value> {
    match value {
        serde_json::Value::Array(list) => {
            list.iter().map(to_toml).collect::<Option<_>>().map(Value::Array)
        }
        serde_json::Value::Object(keys) => {
            let set = keys.iter().filter_map(|(key, value)| Some((key.clone(), to_toml(value)?)));
            Some(Value::Table(set.collect()))
        }
        plain => Value::try_from(plain).ok(),
    }
}

pub(crate) fn to_json(value: &(impl Serialize + ?Sized)) -> serde_json::Value {
    serde_json::to_value(value).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::erased::AnyGame;
    use crate::core::game::Game;
    use crate::core::rng::Rng;
    use crate::setup::rules::Rules;
    use crate::spec::Context;
    use crate::util::observer::Quiet;

    /// A game that only `Rules::new` compiles agents for.
    #[derive(Clone)]
    struct OneMove;

    impl Game for OneMove {
        type State = bool;
        type View = bool;
        type Move = u8;

        fn players(&self) -> usize {
            2
        }
        fn start(&self, _: &mut Rng) -> bool {
            false
        }
        fn mover(&self, is_over: &bool) -> Option<usize> {
            (!is_over).then_some(0)
        }
        fn legal_moves(&self, _: &bool, moves: &mut Vec<u8>) {
            moves.push(0);
        }
        fn play(&self, is_over: &mut bool, _: u8, _: &mut Rng) {
            *is_over = true;
        }
        fn payoff(&self, _: &bool, _: usize) -> f64 {
            0.5
        }
        fn view(&self, is_over: &bool, _: usize) -> bool {
            *is_over
        }
        fn sample(&self, is_over: &bool, _: &mut Rng) -> bool {
            *is_over
        }
    }

    #[test]
    fn every_type_in_this_crate_is_known_as_bundled() {
        for kind in types::<DynAgentSpec>() {
            assert!(kind.is_bundled(), "`{}` is missing from `agents/mod.rs`", kind.name);
        }
        for kind in types::<DynGameSpec>() {
            assert!(kind.is_bundled(), "`{}` is missing from `setup/games.rs`", kind.name);
        }
    }

    #[test]
    fn every_generic_agent_is_compiled_for_a_new_game() {
        let uncompiled = |rules: Rules| {
            let table = rules.table();
            let context = Context::new(&Quiet);
            let mut names = Vec::new();
            for kind in types::<DynAgentSpec>() {
                let mut slot = rules.slot(&table, &context);
                // Whether it can play this game does not matter.
                let _ = kind.shape().example.unwrap().build(&mut slot);
                if slot.traits.is_uncompiled {
                    names.push(kind.name);
                }
            }
            names
        };
        assert_eq!(uncompiled(Rules::new(OneMove)), [""; 0]);
        assert!(uncompiled(Rules::new(AnyGame::new(OneMove))).contains(&"mcts".into()));
    }
}
