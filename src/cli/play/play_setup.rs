//! Builds the tournament that `tournoi play` runs.

use std::sync::Arc;

use itertools::Itertools;

use crate::agents::PERSON;
use crate::cli::progress::Progress;
use crate::cli::terminal::Terminal;
use crate::core::game::Game;
use crate::setup::registry::{bundled_name, spell_out};
use crate::setup::rules::Rules;
use crate::setup::tournament::Tournament;
use crate::util::error::Error;

/// The number of games is so large that the user always stops first.
const GAMES: u64 = 1_000_000;

pub struct PlaySetup {
    pub rules: Rules,
    pub terminal: Arc<Terminal>,
    pub seed: Option<u64>,
}

impl PlaySetup {
    /// Builds the tournament. Its first game seats the agents in the order given, and the last
    /// agent takes any seats that are left over.
    pub fn tournament(&self, agents: &[String]) -> Result<Tournament, Error> {
        let left_over = agents.last().into_iter().cycle();
        let agents = agents.iter().chain(left_over).take(self.rules.game().players()).collect_vec();
        let titles = agents.iter().map(|agent| title(agent)).collect_vec();
        let mut builder = Tournament::builder()
            .rules(self.rules.clone())
            .games(GAMES)
            .console(self.terminal.clone());
        for (seat, (agent, title)) in agents.iter().zip(&titles).enumerate() {
            let is_alone = titles.iter().filter(|&other| other == title).count() == 1;
            let name = if is_alone { title.to_string() } else { format!("{title} {}", seat + 1) };
            builder = builder.agent(&name, spell_out(agent, self.rules.game()));
        }
        if let Some(seed) = self.seed {
            builder = builder.seed(seed);
        }
        let mut tournament = builder.prepare(&Progress::default())?;
        tournament.plan.is_open_ended = true;
        Ok(tournament)
    }
}

/// Returns the display name of the agent that is written as `text`.
fn title(text: &str) -> &str {
    let kind = text.split(':').next().unwrap_or_default().trim();
    if kind == PERSON || kind == bundled_name(PERSON) { "Player" } else { kind }
}
