//! Carries over to a new plan what a stored one says of its agents, where the two may differ.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::play::plan::{Edition, Entrant, Plan};

/// Copies the stored checksums of trained models into `new`, and returns the agents whose checksums
/// differed. In format 1, an SVM that was trained at the start of a run depended on the processor,
/// so it cannot be made again. Such runs continue with the stored checksums.
pub fn keep_derived_checksums(old: &Plan, new: &mut Plan) -> BTreeSet<String> {
    if old.edition != Edition::First {
        return BTreeSet::new();
    }
    update_common_agents(old, new, |_, before, after| {
        let mut kept = after.checksums.clone();
        for (checksum, stored) in kept.iter_mut().zip(&before.checksums) {
            if after.derived.contains(checksum) {
                checksum.clone_from(stored);
            }
        }
        (kept != after.checksums).then(|| Entrant { checksums: kept, ..after.clone() })
    })
}

/// Leaves out of `new` the files that did not exist at first, where the bot can have written them.
pub fn leave_out_new_data(old: &Plan, new: &mut Plan) {
    update_common_agents(old, new, |_, before, after| {
        let now = after.evidence.as_ref().filter(|_| before.spec == after.spec)?;
        let stored = before.evidence.as_ref();
        let mut kept = now.clone();
        kept.data.retain(|name, _| stored.is_some_and(|stored| stored.data.contains_key(name)));
        if let Some(stored) = stored.filter(|_| !now.is_confined) {
            kept.hand_in.retain(|name, _| stored.hand_in.contains_key(name));
        }
        (kept != *now).then(|| Entrant { evidence: Some(kept), ..after.clone() })
    });
}

/// Copies the stored revision of the game's evaluation into `new`, and returns the agents whose
/// revision differed. The stored revision stays in the plan until the agent's games are redone.
pub fn keep_evaluations(old: &Plan, new: &mut Plan, redo: &[String]) -> BTreeSet<String> {
    update_common_agents(old, new, |name, before, after| {
        let differs = !redo.contains(name) && before.evaluation != after.evaluation;
        differs.then(|| Entrant { evaluation: before.evaluation, ..after.clone() })
    })
}

/// Returns the agents whose revision of the game's evaluation differs between the two plans.
pub fn differ_in_evaluation(one: &Plan, other: &Plan) -> BTreeSet<String> {
    keep_evaluations(one, &mut other.clone(), &[])
}

/// Calls `update` for each agent that both plans have at a point. Returns the agents for which it
/// gave a replacement.
fn update_common_agents(
    old: &Plan,
    new: &mut Plan,
    update: impl Fn(&String, &Entrant, &Entrant) -> Option<Entrant>,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let by_identity: BTreeMap<_, _> =
        old.points.iter().map(|point| (point.identity(), point)).collect();
    for after in &mut new.points {
        let Some(before) = by_identity.get(&after.identity()) else { continue };
        for (name, entrant) in new.agents.iter().zip(&mut after.agents) {
            let Some(place) = old.agents.iter().position(|other| other == name) else { continue };
            if let Some(updated) = update(name, &before.agents[place], entrant) {
                *entrant = Arc::new(updated);
                names.insert(name.clone());
            }
        }
    }
    names
}
