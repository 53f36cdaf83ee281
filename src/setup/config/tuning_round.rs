//! A config turned into a round of a tuning: one point for each trial.

use toml::Value;

use super::agent_table::AgentTable;
use super::sections::Sections;
use super::sweep::{Sweep, SweepAxis, SweepTarget};
use super::tune_table::TuneRange;
use crate::play::plan::Format;

#[derive(Clone)]
pub(crate) struct TuningRound {
    /// The place of the tuned agent in the config.
    pub agent: usize,
    pub ranges: Vec<TuneRange>,
    /// For each trial, a value for each range. With none, the agent keeps the config's.
    pub values: Vec<Vec<Value>>,
    /// The number of games at each table.
    pub games: u64,
}

impl TuningRound {
    /// Rewrites the config for this round. An agent with no rival plays an untuned copy of itself.
    pub(super) fn arrange(&self, sections: &mut Sections) {
        if let [alone] = &sections.agents[..] {
            let name = format!("{}, untuned", alone.name);
            sections.names.push(name.clone());
            sections.agents.push(AgentTable { name, ..alone.clone() });
        }
        let format = sections.settings.format;
        if format == Format::Single || format == Format::Gauntlet && self.agent > 0 {
            sections.settings.format = Format::RoundRobin;
        }
        sections.settings.games = self.games;
        sections.settings.sit_out.clear();
        sections.sprt = None;
        let axis = |(index, range): (usize, &TuneRange)| SweepAxis {
            name: range.name.clone(),
            path: range.path.clone(),
            target: SweepTarget::Agent(self.agent),
            key: range.key.clone(),
            values: self.values.iter().map(|values| values[index].clone()).collect(),
        };
        if !self.values.is_empty() {
            sections.sweep = Sweep::listed(self.ranges.iter().enumerate().map(axis).collect());
        }
    }
}
