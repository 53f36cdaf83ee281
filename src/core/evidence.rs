//! What shows whether an agent is still the one whose games were stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// The checksum of each script, program and module of a bot, by its path.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
    /// The checksum of each other file that a bot's command names. One that appears only later is
    /// the bot's own output.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, String>,
    /// The checksum of each file in a hand-in's folder.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hand_in: BTreeMap<String, String>,
    /// Whether the bot has a sandbox, so that it cannot have added files to its folder.
    #[serde(skip)]
    pub is_confined: bool,
    /// The checksum of the source of an agent in this process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The version that the agent states, which is trusted instead of playing its games again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// A checksum of the agent's moves in some trial games. Only tunings and shards have one, since
    /// they are compared without games being played again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub play: Option<String>,
    /// A checksum of all that an agent in this process could reach when the run began. It tells
    /// versions apart in several runs, where no game can be played again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// A checksum of the agent's objects. It misses some changes and sees false ones, so it serves
    /// only for a folder that has no evidence.
    #[serde(skip)]
    pub objects: Option<String>,
}

impl Evidence {
    /// Adds the evidence of an agent that this one wraps.
    pub fn include(&mut self, inner: Self) {
        self.code.extend(inner.code);
        self.data.extend(inner.data);
        self.hand_in.extend(inner.hand_in);
        self.is_confined |= inner.is_confined;
        let parts = [
            (&mut self.source, inner.source),
            (&mut self.version, inner.version),
            (&mut self.fingerprint, inner.fingerprint),
            (&mut self.objects, inner.objects),
        ];
        for (own, inner) in parts {
            *own = own.take().into_iter().chain(inner).reduce(|own, inner| own + " " + &inner);
        }
    }

    /// The bot's files that differ from those of `stored`.
    pub fn changed_files<'a>(&'a self, stored: &'a Self) -> impl Iterator<Item = &'a String> {
        let differ = |new: &'a BTreeMap<_, _>, old: &'a BTreeMap<_, _>, counts_new_files: bool| {
            let names = old.keys().chain(new.keys().filter(move |_| counts_new_files));
            names.filter(move |&name| old.get(name) != new.get(name))
        };
        differ(&self.code, &stored.code, true)
            .chain(differ(&self.hand_in, &stored.hand_in, self.is_confined))
            .chain(differ(&self.data, &stored.data, false))
    }
}
