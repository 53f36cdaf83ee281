//! The game and agent types of this program, by the names that configs use.
//!
//! A user's type wins a name. The bundled one is then `tournoi/NAME`, which works at all times.

use itertools::Itertools;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use toml::{Table, Value};

use super::keys::{self, SpecKeys};
use super::problem::Problem;
use crate::agents::LEVELS;
use crate::core::erased::AnyGame;
use crate::spec::{AgentSpec, DynAgentSpec, ReadSpec, Registration};
use crate::util::text::{excerpt, suggest};

/// Every bundled type is registered under a name that begins with this.
const BUNDLED: &str = "tournoi/";

/// One of the two spec traits.
pub(crate) trait Registered: Serialize + 'static {
    fn registrations() -> impl Iterator<Item = &'static Registration<Self>>;
    fn description(&self) -> &'static str;
}

/// Lets the types of a spec trait be found by name, also where a spec's key holds another spec.
macro_rules! look_up_by_name {
    ($spec:ident) => {
        impl $crate::setup::registry::Registered for dyn $spec + Send + Sync {
            fn registrations() -> impl Iterator<Item = &'static $crate::spec::Registration<Self>> {
                inventory::iter::<$crate::spec::Registration<Self>>.into_iter()
            }

            fn description(&self) -> &'static str {
                self.about()
            }
        }

        look_up_by_name!($spec as dyn $spec, dyn $spec + Send, dyn $spec + Sync, dyn $spec + Send + Sync);
    };
    ($spec:ident as $($object:ty),*) => {$(
        impl<'de> serde::Deserialize<'de> for Box<$object> {
            fn deserialize<D: serde::Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
                let spec = $crate::setup::registry::deserialize::<dyn $spec + Send + Sync, D>(table)?;
                Ok(spec)
            }
        }
    )*};
}

pub(super) use look_up_by_name;

look_up_by_name!(AgentSpec);

/// A registered type.
pub(crate) struct SpecType<T: ?Sized> {
    /// The shortest name that reaches the type.
    pub name: String,
    registered_name: &'static str,
    read: ReadSpec<T>,
}

impl<T: Registered + ?Sized> SpecType<T> {
    pub fn shape(&self) -> SpecKeys<T> {
        let plain = keys::probe(self.read, None);
        if plain.example.is_some() {
            return plain;
        }
        keys::probe(self.read, Some(&bundled_name(crate::agents::BASELINE)))
    }
}

/// Every type, in the order of their names.
pub(crate) fn types<T: Registered + ?Sized>() -> Vec<SpecType<T>> {
    let spec_type = |&Registration { name, read }: &Registration<T>| {
        let is_taken = T::registrations().any(|other| other.name == plain_name(name));
        let shortest = if is_taken { name } else { plain_name(name) };
        SpecType { name: shortest.into(), registered_name: name, read }
    };
    T::registrations().map(spec_type).sorted_by(|a, b| a.name.cmp(&b.name)).collect()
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

/// Whether a type's key would read a number, whatever else its table lacks.
pub(crate) fn takes_a_number<T: Registered + ?Sized>(name: &str, key: &str) -> bool {
    let table = Table::from_iter([("type".into(), name.into()), (key.into(), 1.into())]);
    read::<T>(&table).err().is_none_or(|problem| problem.path != [key])
}

fn find<T: Registered + ?Sized>(name: &str) -> Result<SpecType<T>, Problem> {
    let answers = |kind: &SpecType<T>| kind.name == name || kind.registered_name == name;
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

pub(super) fn deserialize<'de, T: Registered + ?Sized, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Box<T>, D::Error> {
    let table = serde_json::Map::deserialize(deserializer)?;
    match read_stored(&table.into()) {
        Ok(read) => Ok(read.spec),
        Err(problem) => Err(D::Error::custom(problem.with_keys())),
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
    use crate::setup::rules::{DynGameSpec, Rules};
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
    fn every_type_in_this_crate_is_registered_as_bundled() {
        let agents = DynAgentSpec::registrations().map(|entry| entry.name);
        for name in agents.chain(DynGameSpec::registrations().map(|entry| entry.name)) {
            assert!(name.starts_with(BUNDLED), "register `{name}` as `{BUNDLED}{name}`");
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
                if slot.info.is_uncompiled {
                    names.push(kind.name);
                }
            }
            names
        };
        assert_eq!(uncompiled(Rules::new(OneMove)), [""; 0]);
        assert!(uncompiled(Rules::new(AnyGame::new(OneMove))).contains(&"mcts".into()));
    }
}
