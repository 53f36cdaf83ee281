//! Whether one plan only adds to another.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use crate::play::plan::{Edition, Format, Match, Plan};
use crate::setup::registry::{self, Registered};
use crate::setup::rules::DynGameSpec;
use crate::spec::DynAgentSpec;

/// Fails with the first change other than more games or more agents.
pub fn check_extends(old: &Plan, new: &Plan) -> Result<()> {
    ensure!(old.seed == new.seed, "the seed was {}, and is now {}", old.seed, new.seed);
    ensure!(
        old.settings.games <= new.settings.games,
        "`match.games` was {}, and is now lower",
        old.settings.games
    );
    let settings = Match { games: old.settings.games, ..new.settings.clone() };
    check_same("match", &json!(old.settings), &json!(settings))?;
    check_same("sprt", &json!(old.sprt), &json!(new.sprt))?;
    let sweep =
        |plan: &Plan| json!(plan.points.iter().map(|point| &point.params).collect::<Vec<_>>());
    ensure!(sweep(old) == sweep(new), "the sweep has changed");

    let mut places = Vec::new();
    for name in &old.agents {
        let Some(place) = new.agents.iter().position(|other| other == name) else {
            bail!("the agent `{name}` is gone")
        };
        places.push(place);
    }
    ensure!(places.is_sorted(), "the agents are in another order");
    ensure!(
        old.settings.format != Format::Gauntlet || places[0] == 0,
        "another agent runs the gauntlet"
    );

    for (before, after) in old.points.iter().zip(&new.points) {
        check_same(
            "game",
            &refill::<DynGameSpec>(&before.game),
            &refill::<DynGameSpec>(&after.game),
        )?;
        let same_tables =
            old.agents.len() >= before.players || old.agents.len() == new.agents.len();
        ensure!(
            same_tables,
            "with fewer agents than seats, a new agent would change the only table"
        );
        for ((name, before), &place) in old.agents.iter().zip(&before.agents).zip(&places) {
            let after = &after.agents[place];
            let [old_spec, new_spec] =
                [before, after].map(|entrant| refill::<DynAgentSpec>(&entrant.spec));
            check_same(&format!("agents.{name}"), &old_spec, &new_spec)?;
            ensure!(
                before.checksums == after.checksums,
                "the model or script of `{name}` has changed"
            );
        }
    }
    Ok(())
}

/// The SVMs that format 1 trained on the spot differed between processors, so none can be made
/// again. Its runs go on under the stored checksums. Returns the agents that this concerns.
pub fn keep_derived_checksums(old: &Plan, new: &mut Plan) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    if old.edition != Edition::First {
        return names;
    }
    for (before, after) in old.points.iter().zip(&mut new.points) {
        for (name, entrant) in new.agents.iter().zip(&mut after.agents) {
            let Some(place) = old.agents.iter().position(|other| other == name) else { continue };
            for (checksum, stored) in
                entrant.checksums.iter_mut().zip(&before.agents[place].checksums)
            {
                if checksum != stored && entrant.derived.contains(checksum) {
                    checksum.clone_from(stored);
                    names.insert(name.clone());
                }
            }
        }
    }
    names
}

/// Adds the defaults of keys that the type has gained since the table was stored.
fn refill<T: Registered + ?Sized>(table: &Value) -> Value {
    registry::read_stored::<T>(table).map_or_else(|_| table.clone(), |spec| spec.table)
}

fn check_same(section: &str, old: &Value, new: &Value) -> Result<()> {
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(serde_json::Map::keys);
    let show = |value: &Value| if value.is_null() { "unset".into() } else { value.to_string() };
    for key in std::iter::once("type").chain(keys.map(String::as_str)) {
        ensure!(
            old[key] == new[key],
            "`{section}.{key}` was {}, and is now {}",
            show(&old[key]),
            show(&new[key])
        );
    }
    Ok(())
}
