//! Measures how far agents are from perfect play, by their exploitability (the gain of a best
//! response) and by their blunders.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use itertools::{Itertools, izip};
use serde::Serialize;
use serde_json::Value;

use super::blunders::{self, Blunders};
use super::coaching::{coach_for_grade, for_each_point};
use super::executor::Executor;
use crate::core::solution::{BestResponse, Effort, Exam};
use crate::play::plan::show_value;
use crate::setup::tournament::{PointSetup, Tournament};
use crate::solve::examine::{DEFAULT_SAMPLES, SAMPLES};
use crate::solve::general::Grader;
use crate::solve::summary_text::MULTIPLAYER_CAVEAT;
use crate::stats::at_point;
use crate::util::error::{Error, SpecError};
use crate::util::grid::grid;
use crate::util::observer::{Observer, check_cancelled};
use crate::util::text::{printable, thousands};

const FORMAT: u32 = 1;

/// `tournoi grade`. Each agent meets a player who knows its strategy. Between two players
/// with nothing hidden, the tournament is also played, and each agent's blunders are counted.
///
/// ```
/// use tournoi::{Quiet, Tournament, ops::Grade};
///
/// let tournament = Tournament::builder().game("three-pebbles").agent("a", "perfect").build()?;
/// let grades = Grade::new(&tournament).execute(&Quiet)?;
/// let response = grades.agents[0].best_response.as_ref().unwrap();
/// assert!((response.score - 0.5).abs() < 1e-6);
/// # Ok::<(), tournoi::Error>(())
/// ```
#[must_use]
#[doc(alias = "exploitability")]
#[doc(alias = "best response")]
pub struct Grade<'a> {
    tournament: &'a Tournament,
    samples: u32,
    nodes: u64,
    explains: bool,
}

/// Every agent's grade at every point of a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Grades {
    format: u32,
    /// The tournament's seed.
    pub seed: u64,
    /// The grades, point by point, with the agents in the config's order.
    pub agents: Vec<AgentGrade>,
    #[serde(skip)]
    explains: bool,
    #[serde(skip)]
    has_shares: bool,
}

/// One agent's grade at one point, by whichever measure suits the game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AgentGrade {
    /// The agent's name.
    pub name: String,
    /// The swept keys, with their values at this point.
    pub params: BTreeMap<String, Value>,
    /// The number of seats at this point.
    pub players: usize,
    /// The mean payoff of one seat that knows the agent's strategy, when the agent holds the
    /// other seats.
    // The JSON has this field from `best_response`.
    #[serde(skip)]
    pub best_response_score: Option<f64>,
    /// The best response's score, less a seat's mean payoff when the agent holds them all. With
    /// shares, that is 1 divided by the number of seats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exploitability: Option<f64>,
    /// The details of how the score was found. They are absent only if the game has values and its
    /// tree is too large to list.
    #[serde(flatten)]
    pub best_response: Option<BestResponse>,
    /// The blunder counts, if moves have exact values or search can estimate them.
    #[serde(flatten)]
    pub blunders: Option<Blunders>,
}

impl<'a> Grade<'a> {
    pub(crate) const DEFAULT_NODES: u64 = 20_000;
    pub(crate) const NODES: RangeInclusive<u64> = 100..=1_000_000_000;

    /// Grades for all of a tournament's agents.
    pub fn new(tournament: &'a Tournament) -> Self {
        Self { tournament, samples: DEFAULT_SAMPLES, nodes: Self::DEFAULT_NODES, explains: false }
    }

    /// Sets how often each information set is sampled, for an agent that states no
    /// [policy](crate::Agent::policy).
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Sets how many positions are searched for each move, where search judges the moves.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes, ..self }
    }

    /// Also finds each agent's most costly [habits](BestResponse::habits).
    pub fn explain(self) -> Self {
        Self { explains: true, ..self }
    }

    /// Grades the agents.
    ///
    /// # Errors
    /// When the game is too large, an agent fails, or the work is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Grades, Error> {
        SpecError::check_range("samples", self.samples, SAMPLES)?;
        SpecError::check_range("nodes", self.nodes, Self::NODES)?;
        let Tournament { plan, setups, .. } = self.tournament;
        let executor = Executor::whole(self.tournament, observer);
        executor.announce_seed();
        let coach =
            |point: usize| coach_for_grade(&setups[point].rules, &plan.book, self.nodes, observer);
        let coaches = for_each_point(plan, coach)?;
        let counts = blunders::count(&executor, &coaches)?;
        let mut agents = Vec::new();
        for (point, setup, coach, counts) in izip!(&plan.points, setups, coaches, counts) {
            let game = &setup.rules.game;
            let playing = plan.playing_at(point);
            let responses = self.best_responses(setup, &playing, coach.is_some(), observer)?;
            for (agent, response) in izip!(playing, responses) {
                let score = response.as_ref().map(|response| response.score);
                agents.push(AgentGrade {
                    name: plan.agents[agent].clone(),
                    params: point.params.iter().cloned().collect(),
                    players: point.players,
                    best_response_score: score,
                    exploitability: response.as_ref().and_then(|best| best.exploitability(game)),
                    best_response: response,
                    blunders: coach.is_some().then_some(counts[agent]),
                });
            }
        }
        let caveats =
            agents.iter().filter_map(|grade| grade.best_response.as_ref()?.caveat.as_ref());
        caveats.unique().for_each(|caveat| observer.warn(caveat));
        let has_shares = plan.points.iter().all(|point| point.payoff_range.is_shares());
        Ok(Grades { format: FORMAT, seed: plan.seed, agents, explains: self.explains, has_shares })
    }

    /// Computes the best response to each agent. If blunders are counted and the game's tree cannot
    /// be listed, the blunders are the only grade.
    fn best_responses(
        &self,
        setup: &PointSetup,
        agents: &[usize],
        has_values: bool,
        observer: &dyn Observer,
    ) -> Result<Vec<Option<BestResponse>>, Error> {
        let Tournament { plan, threads, .. } = self.tournament;
        let grader = Grader::new(&setup.rules.game, observer);
        if has_values && !grader.is_listed()? {
            return Ok(vec![None; agents.len()]);
        }
        let mut responses = Vec::new();
        for &agent in agents {
            let (name, entry) = (&plan.agents[agent], &setup.entries[agent]);
            check_cancelled(observer)?;
            let effort = Effort::new(*threads, observer);
            let exam = Exam {
                agents: entry.factory.erased(),
                samples: self.samples,
                seed: plan.seed,
                explains: self.explains,
                effort,
            };
            let response = grader
                .grade(&exam)
                .map_err(|error| error.during(format!("`{name}` cannot be graded")))?;
            // The response's player is dropped, because over a sweep the players' tables would use
            // too much memory.
            responses.push(Some(BestResponse { player: None, ..response }));
        }
        Ok(responses)
    }
}

impl fmt::Display for Grades {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(first) = self.agents.first() else { return Ok(()) };
        let responses = || self.agents.iter().filter(|agent| agent.best_response.is_some());
        let has_responses = responses().next().is_some();
        let mut header = first.params.keys().map(String::as_str).collect_vec();
        header.push("agent");
        if has_responses {
            let score = if self.has_shares { "best response wins" } else { "best response earns" };
            header.extend([score, "exploitability", "method"]);
        }
        if self.agents.iter().any(|agent| agent.blunders.is_some()) {
            header.extend(["blunders", "moves where one was possible", "rate"]);
        }
        let is_searched = self.agents.iter().any(|agent| agent.proven_blunders().is_some());
        if is_searched {
            header.push("proven");
        }
        let has_forfeits = self.agents.iter().any(|agent| agent.forfeits() > 0);
        if has_forfeits {
            header.insert(first.params.len() + 1, "forfeits");
        }
        f.write_str(&grid(
            header,
            &[first.params.len()],
            self.agents.iter().map(|agent| agent.cells(has_responses, has_forfeits)),
        ))?;
        for agent in responses() {
            if let Some(doubt) = agent.best_response.as_ref().and_then(|best| best.doubt.as_ref()) {
                let sentence =
                    format!("{} has only a lower bound, because {doubt}.", agent.label());
                write!(f, "\n\n{}", printable(&sentence))?;
            }
        }
        if has_forfeits {
            f.write_str(
                "\n\nA forfeit loses the game, but is no move, so the blunders leave it out.",
            )?;
        }
        if is_searched {
            f.write_str("\n\nSearch judged the moves. Beyond the proven blunders, these counts are estimates.")?;
        }
        if responses()
            .flat_map(|agent| &agent.best_response)
            .any(|best| best.self_play_score.is_some())
        {
            f.write_str(
                "\n\nIn a general-sum game, exploitability is the gain over a seat that plays as the agent does.\n\
                 An agent that nobody can exploit may still earn little.",
            )?;
        }
        if responses().any(|agent| agent.players > 2) {
            write!(f, "\n\n{MULTIPLAYER_CAVEAT}")?;
        }
        responses()
            .filter(|_| self.explains)
            .try_for_each(|agent| write!(f, "\n\n{}", agent.explanation()))
    }
}

impl AgentGrade {
    fn proven_blunders(&self) -> Option<u64> {
        self.blunders?.proven_blunders
    }

    fn forfeits(&self) -> u64 {
        self.blunders.map_or(0, |counts| counts.forfeits)
    }

    fn cells(&self, has_responses: bool, has_forfeits: bool) -> Vec<String> {
        let mut cells = self.params.values().map(show_value).collect_vec();
        cells.push(self.name.clone());
        cells.extend(has_forfeits.then(|| thousands(self.forfeits())));
        match self.best_response.as_ref().zip(self.exploitability) {
            Some((response, gain)) => cells.extend([
                format!("{:.4}", response.score),
                format!("{gain:.4}"),
                method(response),
            ]),
            None if has_responses => cells.extend(["-"; 3].map(String::from)),
            None => {}
        }
        if let Some(counts) = self.blunders {
            cells.extend([thousands(counts.blunders), thousands(counts.moves), counts.rate()]);
        }
        cells.extend(self.proven_blunders().map(thousands));
        cells
    }

    fn label(&self) -> String {
        at_point(&self.name, &self.params)
    }

    fn explanation(&self) -> String {
        let agent = self.label();
        let habits = self.best_response.iter().flat_map(|response| &response.habits).join("\n  - ");
        if habits.is_empty() {
            return printable(&format!("{agent}: no habit stands out."));
        }
        printable(&format!(
            "{agent} is beaten by these habits, the most costly first:\n  - {habits}"
        ))
    }
}

fn method(&BestResponse { exact, is_lower_bound, low, high, .. }: &BestResponse) -> String {
    if exact {
        "exact".into()
    } else if is_lower_bound {
        format!("sampled, at least {low:.3}")
    } else {
        format!("sampled, {low:.3} to {high:.3}")
    }
}
