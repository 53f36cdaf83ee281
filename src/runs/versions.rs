//! Tells whether the agents of two runs are the same.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::StoredRun;
use super::changes::check_same_agent;
use crate::play::plan::Entrant;
use crate::setup::registry::{bundled_name, is_known, plain_name};
use crate::spec::DynAgentSpec;
use crate::util::error::{Error, ErrorKind, OrKind};

/// An agent as it played at one point of a run.
pub(crate) struct Version {
    entrant: Arc<Entrant>,
    /// What is compared beyond its keys and files.
    play: Play,
}

#[derive(PartialEq)]
enum Play {
    /// Its keys and files, or the version that it states, say all.
    Described,
    /// This covers its keys too, with their defaults filled in.
    Fingerprint(String),
    Trials(String),
    /// Nothing is known of its code, so it is the same only where it has played the same games.
    AllGames(u64),
}

impl Version {
    /// `game_hashes` keeps the hash of each agent's games from one point of the run to the next.
    pub fn of(
        run: &StoredRun,
        point: usize,
        agent: usize,
        game_hashes: &mut BTreeMap<usize, u64>,
    ) -> Result<Self, Error> {
        let points = &run.plan().points;
        let entrant = points[point].agents[agent].clone();
        let evidence = entrant.evidence.clone().unwrap_or_default();
        let kind = plain_name(entrant.spec["type"].as_str().unwrap_or_default());
        let is_described = evidence.version.is_some()
            || is_known::<DynAgentSpec>(&bundled_name(kind))
            || entrant.evidence.is_none() && !entrant.checksums.is_empty();
        let of_trials =
            points[0].agents[agent].evidence.as_ref().and_then(|first| first.play.clone());
        let play = match (evidence.fingerprint, of_trials) {
            (Some(fingerprint), _) => Play::Fingerprint(fingerprint),
            _ if is_described => Play::Described,
            (_, Some(checksum)) => Play::Trials(checksum),
            _ => Play::AllGames(match game_hashes.entry(agent) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(place) => *place.insert(hash_of_games(run, agent)?),
            }),
        };
        Ok(Self { entrant, play })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.play == other.play && self.is_described_alike(other)
    }

    /// Whether nothing that a user would think of differs, and the two may be the same after all.
    pub fn may_be_same(&self, other: &Self) -> bool {
        self.entrant.spec == other.entrant.spec && self.is_described_alike(other)
    }

    fn is_described_alike(&self, other: &Self) -> bool {
        // The trial games depend on the seed, so two runs of one version may differ in them.
        let comparable = |version: &Self| {
            let mut entrant = Entrant::clone(&version.entrant);
            entrant.evidence.iter_mut().for_each(|evidence| evidence.play = None);
            if let Play::Fingerprint(_) = version.play {
                entrant.spec = serde_json::json!({ "type": entrant.spec["type"] });
            }
            entrant
        };
        let (own, others) = (comparable(self), comparable(other));
        own.evaluation == others.evaluation
            && check_same_agent("", &own, &others).is_ok()
            && check_same_agent("", &others, &own).is_ok()
    }
}

fn hash_of_games(run: &StoredRun, agent: usize) -> Result<u64, Error> {
    let records = run.records(|id| run.schedule.tables[id.table].agents.contains(&agent));
    let mut hasher = DefaultHasher::new();
    for record in records.or_kind(ErrorKind::Data)? {
        let record = record?;
        (&record.fixture.seat_seeds, Vec::from_iter(record.moves.iter())).hash(&mut hasher);
    }
    Ok(hasher.finish())
}
