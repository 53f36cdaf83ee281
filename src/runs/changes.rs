//! Compares a run's stored plan with a new plan, to find which stored games are still valid.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::play::plan::{Entrant, Format, Match, Plan, Point};
use crate::setup::registry::{self, Registered};
use crate::setup::rules::DynGameSpec;
use crate::spec::DynAgentSpec;
use crate::util::frozen_json;
use crate::util::text::excerpt;

const MAX_FILES_NAMED: usize = 5;
pub(super) const CHANGED_PLAY: &str = "has changed, or else ignores its seed and needs a `version`";

/// Fails with the first change other than more games, agents, tables or swept values.
pub fn check_extends(old: &Plan, new: &Plan) -> Result<()> {
    if let Some(change) = changed_agents(old, new)?.into_values().next() {
        bail!(change);
    }
    let is_kept = |players: &usize| {
        let kept = old.tables_among(new, *players);
        new.samples.get(players).is_some_and(|sample| sample.starts_with(&kept))
    };
    ensure!(old.samples.keys().all(is_kept), "other tables were drawn for it");
    Ok(())
}

/// A game's file may move, since its version says whether the rules are the same.
fn game_keys(point: &Point) -> Value {
    let mut table = with_new_defaults::<DynGameSpec>(&point.game);
    if let Some(keys) = table.as_object_mut().filter(|_| point.game_version.is_some()) {
        keys.remove("file");
    }
    table
}

pub fn check_same_game(old: &Point, new: &Point) -> Result<()> {
    check_same("game", &game_keys(old), &game_keys(new))?;
    ensure!(old.game_version == new.game_version, "the game's rules have changed");
    ensure!(old.payoff_range == new.payoff_range, "the game's `payoff_range` has changed");
    Ok(())
}

/// Returns the agents whose stored games are no longer valid, each with the reason. A change is an
/// error if playing those agents' games again would not fix it.
pub fn changed_agents(old: &Plan, new: &Plan) -> Result<BTreeMap<String, String>> {
    check_same_settings(old, new)?;
    let places = old.agents.iter().map(|name| new.agents.iter().position(|other| other == name));
    let places = places.collect_vec();
    ensure!(places.iter().flatten().is_sorted(), "the agents are in another order");
    ensure!(
        old.settings.format != Format::Gauntlet || places[0].is_none_or(|place| place == 0),
        "another agent runs the gauntlet"
    );
    let mut changes = BTreeMap::new();
    // Points share their agents, so most pairs have been compared already.
    let mut compared = BTreeSet::new();
    for (before, after) in pair_points(old, new)? {
        check_same_game(before, after)?;
        for ((name, entrant), place) in old.agents.iter().zip(&before.agents).zip(&places) {
            let verdict = match place.map(|place| &after.agents[place]) {
                Some(now) if !compared.insert((Arc::as_ptr(entrant), Arc::as_ptr(now))) => Ok(()),
                Some(now) => check_same_agent(name, entrant, now),
                None => Err(anyhow::anyhow!("the agent `{name}` is gone")),
            };
            if let Err(change) = verdict {
                changes.entry(name.clone()).or_insert(change.to_string());
            }
        }
        if old.playing_at(before).len() < before.players {
            let playing = new.playing_at(after).into_iter().map(|agent| &new.agents[agent]);
            for name in playing.filter(|name| !old.agents.contains(name)) {
                let change = format!(
                    "with fewer agents than seats, the new agent `{name}` would change the only table"
                );
                changes.insert(name.clone(), change);
            }
        }
    }
    Ok(changes)
}

fn check_same_settings(old: &Plan, new: &Plan) -> Result<()> {
    ensure!(old.seed == new.seed, "the seed was {}, and is now {}", old.seed, new.seed);
    let Match { games, openings, tables, anchor, .. } = old.settings.clone();
    ensure!(games <= new.settings.games, "`match.games` was {games}, and is now lower");
    let tables = tables.min(new.settings.tables);
    let settings = Match { games, openings, tables, anchor, ..new.settings.clone() };
    check_same("match", &json!(old.settings), &json!(settings))?;
    ensure!(old.book == new.book, "the openings of `match.openings` have changed");
    ensure!(
        old.is_open_ended == new.is_open_ended,
        "`tournoi play` and `tournoi run` do not share a folder"
    );
    check_same("sprt", &json!(old.sprt), &json!(new.sprt))
}

/// Pairs each point of `old` with the same point of `new`.
fn pair_points<'a>(old: &'a Plan, new: &'a Plan) -> Result<Vec<(&'a Point, &'a Point)>> {
    let keys =
        |plan: &Plan| BTreeSet::from_iter(plan.points[0].params.iter().map(|(key, _)| key.clone()));
    if let Some(key) = keys(old).symmetric_difference(&keys(new)).next() {
        bail!("the sweep has changed: `{key}` is swept in only one of the two");
    }
    let by_identity: BTreeMap<_, _> =
        new.points.iter().map(|point| (point.identity(), point)).collect();
    let pair = |point: &'a Point| match by_identity.get(&point.identity()) {
        Some(&same) => Ok((point, same)),
        None => {
            let values = point
                .params
                .iter()
                .map(|(key, value)| format!("{key} = {}", frozen_json::to_string(value)));
            bail!("the sweep has changed: it no longer has {}", values.format(", "))
        }
    };
    old.points.iter().map(pair).collect()
}

pub(super) fn agent_keys(entrant: &Entrant) -> Value {
    with_new_defaults::<DynAgentSpec>(&entrant.spec)
}

pub(super) fn check_same_agent(name: &str, old: &Entrant, new: &Entrant) -> Result<()> {
    ensure!(old.sits_out == new.sits_out, "`{name}` now sits out other points of the sweep");
    check_same(&format!("agents.{name}"), &agent_keys(old), &agent_keys(new))?;
    let mut changed_files = Vec::new();
    let mut advice = "";
    if let (Some(before), Some(after)) = (&old.evidence, &new.evidence) {
        let show = |version: &Option<String>| version.as_deref().map_or("unset".into(), excerpt);
        let (was, is) = (show(&before.version), show(&after.version));
        ensure!(
            before.version == after.version,
            "the version of `{name}` was {was}, and is now {is}"
        );
        ensure!(before.source == after.source, "the source of `{name}` has changed");
        let plays_alike = before.play.as_ref().zip(after.play.as_ref()).is_none_or(|(a, b)| a == b);
        ensure!(plays_alike, "`{name}` {CHANGED_PLAY}: it plays differently");
        changed_files.extend(after.changed_files(before).cloned());
        let may_be_output = |file| {
            before.data.contains_key(file) || !after.is_confined && !before.code.contains_key(file)
        };
        if !changed_files.is_empty() && changed_files.iter().all(may_be_output) {
            advice = "; if the bot writes that, delete it before the redo";
        }
    }
    // A folder with no evidence has the checksum of an agent's objects among the others.
    let objects =
        new.evidence.iter().filter(|_| old.evidence.is_none()).flat_map(|new| &new.objects);
    if changed_files.is_empty() && old.checksums.iter().eq(new.checksums.iter().chain(objects)) {
        return Ok(());
    }
    let [before, after] = [old, new].map(|entrant| BTreeSet::from_iter(&entrant.checksums));
    let file_of = |version: &&String| match new.sources.get(*version) {
        Some(file) => Some(file.clone()),
        None => Some(
            version.rsplit_once(' ').filter(|(_, checksum)| checksum.len() == 16)?.0.to_owned(),
        ),
    };
    let files = before.symmetric_difference(&after).filter_map(file_of).chain(changed_files);
    let files = files.unique_by(|file| file.trim_start_matches("./").to_owned());
    let files = files.take(MAX_FILES_NAMED).join(", ");
    let detail = if files.is_empty() { files } else { format!(" ({files}{advice})") };
    bail!("the model or script of `{name}` has changed{detail}")
}

/// Adds the defaults of keys that the type has gained since the table was stored.
fn with_new_defaults<T: Registered + ?Sized>(table: &Value) -> Value {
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
