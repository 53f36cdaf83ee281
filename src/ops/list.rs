//! Lists the game types, agent types, configs and models that this program has.

use serde::Serialize;
use serde_json::Value;

use crate::learn::Model;
use crate::setup::registry::{self, Registered, SpecType, to_json};
use crate::setup::rules::{DynGameSpec, Rules};
use crate::spec::{Context, DynAgentSpec};
use crate::util::bundle;
use crate::util::observer::Quiet;

/// The registered types and the bundled files, each in the order of their names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Catalogue {
    /// The game types.
    pub games: Vec<TypeInfo>,
    /// The agent types.
    pub agents: Vec<TypeInfo>,
    /// The bundled configs.
    pub configs: Vec<Bundled>,
    /// The bundled models.
    pub models: Vec<Bundled>,
}

/// A registered game or agent type.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TypeInfo {
    /// The name to write as `type` in a config.
    pub name: String,
    /// The type's description of itself.
    pub about: String,
    /// The keys that the type takes.
    pub keys: Vec<Key>,
}

/// One key of a type.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Key {
    /// The key's name, as a config writes it.
    pub name: String,
    /// The value that is used when the key is left out, if any.
    pub default: Option<Value>,
    /// Whether the key must be given.
    pub is_required: bool,
}

/// A file that is built into the program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Bundled {
    /// The name that can be used in place of a path.
    pub name: String,
    /// A description of the file's purpose.
    pub about: String,
}

/// `tournoi list`.
///
/// ```
/// let catalogue = tournoi::ops::list();
/// assert!(catalogue.agents.iter().any(|agent| agent.name == "mcts"));
/// ```
pub fn list() -> Catalogue {
    let config = |(name, text): (&str, &str)| {
        let first_comment = text.lines().next().unwrap_or_default().trim_start_matches("# ");
        Bundled { name: name.into(), about: first_comment.into() }
    };
    let model = |(name, text): (&str, &str)| {
        let trained_for = Model::parse(text).map(|model| model.trained_for.join("; "));
        Bundled { name: name.into(), about: trained_for.unwrap_or_default() }
    };
    Catalogue {
        games: registry::types::<DynGameSpec>().iter().map(TypeInfo::of).collect(),
        agents: registry::types::<DynAgentSpec>().iter().map(TypeInfo::of).collect(),
        configs: bundle::configs().map(config).collect(),
        models: bundle::models().map(model).collect(),
    }
}

/// The agent types that may play a game, as the menu of `tournoi play` offers them. A key counts
/// as required here if the type cannot be built without it.
pub fn agents_for(rules: &Rules) -> Vec<TypeInfo> {
    registry::types::<DynAgentSpec>()
        .iter()
        .filter_map(|kind| info_if_playable(kind, rules))
        .collect()
}

fn info_if_playable(kind: &SpecType<DynAgentSpec>, rules: &Rules) -> Option<TypeInfo> {
    let mut info = TypeInfo::of(kind);
    let Some(spec) = kind.shape().example else { return Some(info) };
    if let Some(plays) = spec.plays(&rules.game) {
        return plays.then_some(info);
    }
    // The example has invented values for the required keys, so building it would show nothing.
    if info.keys.iter().any(|key| key.is_required) {
        return Some(info);
    }
    let table = rules.table();
    let context = Context::new(&Quiet);
    let mut slot = rules.slot(&table, &context);
    match spec.build(&mut slot) {
        Ok(()) => slot.factory.map(|_| info),
        Err(error) => {
            info.keys.iter_mut().find(|key| key.name == error.key)?.is_required = true;
            Some(info)
        }
    }
}

impl TypeInfo {
    fn of<T: Registered + ?Sized>(kind: &SpecType<T>) -> Self {
        let shape = kind.shape();
        let values = shape.example.as_deref().map(to_json).unwrap_or_default();
        let mut names = shape.keys.to_vec();
        // A type that flattens another into itself names no keys, but writes them all.
        if names.is_empty() {
            let written = values.as_object().into_iter().flat_map(|table| table.keys());
            names.extend(written.map(String::as_str).filter(|&name| name != "type"));
        }
        let key = |name: &str| {
            let is_required = shape.required.contains(&name);
            let default =
                Some(values[name].clone()).filter(|value| !is_required && !value.is_null());
            Key { name: name.into(), default, is_required }
        };
        Self {
            name: kind.name.clone(),
            about: shape.example.as_deref().map_or("", T::description).into(),
            keys: names.into_iter().map(key).collect(),
        }
    }
}
