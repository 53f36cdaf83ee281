//! Finds games in a stored run.

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::play::game_record::GameRecord;
use crate::play::record::Record;
use crate::play::schedule::ScheduledTable;
use crate::runs::{GamesReader, StoredRun};
use crate::setup::problem::no_such_agent;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::text::composed;

/// How a game ended for one agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GameResult {
    /// One of the agent's seats won.
    Win,
    /// Nobody won, and the agent got a share, or in a game's own units as much as any.
    Draw,
    /// The agent neither won nor drew. As a filter, this includes forfeits.
    Loss,
    /// The agent failed to move.
    Forfeit,
}

impl GameResult {
    /// Returns the agent's result, or `None` if the game does not count for it.
    pub(super) fn of(record: &Record, agent: usize) -> Option<Self> {
        let Record { fixture, outcome, forfeit, .. } = record;
        let is_own = |seat: usize| fixture.seats[seat] == agent;
        let own_seats = || (0..fixture.seats.len()).filter(|&seat| is_own(seat));
        own_seats().find_map(|seat| record.payoff(seat))?;
        if forfeit.as_ref().is_some_and(|forfeit| is_own(forfeit.seat)) {
            return Some(Self::Forfeit);
        }
        Some(match outcome.winner {
            Some(winner) if is_own(winner) => Self::Win,
            None if own_seats().any(|seat| record.is_draw_for(seat)) => Self::Draw,
            _ => Self::Loss,
        })
    }

    pub(super) fn counts_as(self, wanted: Self) -> bool {
        self == wanted || (self, wanted) == (Self::Forfeit, Self::Loss)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Draw => "draw",
            Self::Loss => "loss",
            Self::Forfeit => "forfeit",
        })
    }
}

/// A game that was found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FoundGame {
    /// The game.
    #[serde(flatten)]
    pub record: GameRecord,
    /// The result for the agent that was asked about, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<GameResult>,
    /// The result, in a sentence.
    #[serde(skip)]
    pub verdict: String,
}

/// Some of the games that pass the filters.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GamePage {
    /// The games, in the order of their numbers.
    pub games: Vec<FoundGame>,
    /// The game number at which the next page begins, unless all stored games have been read.
    pub next: Option<u64>,
}

/// `tournoi games`: the stored games that pass some filters.
///
/// ```
/// use tournoi::ops::{GameResult, Games, Run};
/// use tournoi::{Quiet, StoredRun, Tournament};
///
/// let folder = tempfile::tempdir()?;
/// let tournament = Tournament::builder().game("bobail").agent("a", "tree").agent("b", "random");
/// let summary = Run::new(&tournament.build()?).folder(folder.path()).execute(&Quiet)?;
///
/// let stored = StoredRun::open(folder.path())?;
/// let losses = Games::new(&stored).agent("b").result(GameResult::Loss).find()?;
/// assert_eq!(losses.count() as u64, summary.points[0].standing("b").unwrap().losses);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Games<'a> {
    run: &'a StoredRun,
    agent: Option<String>,
    opponent: Option<String>,
    result: Option<GameResult>,
    point: Option<usize>,
}

impl<'a> Games<'a> {
    /// A search with no filter, which finds all of a run's games.
    pub fn new(run: &'a StoredRun) -> Self {
        Self { run, agent: None, opponent: None, result: None, point: None }
    }

    /// Keeps only the games of this agent.
    pub fn agent(self, name: &str) -> Self {
        Self { agent: Some(name.into()), ..self }
    }

    /// Keeps only the games in which this agent also plays.
    pub fn opponent(self, name: &str) -> Self {
        Self { opponent: Some(name.into()), ..self }
    }

    /// Keeps only the games with this result for the agent. If no agent is set, a draw or a forfeit
    /// of any agent passes.
    pub fn result(self, result: GameResult) -> Self {
        Self { result: Some(result), ..self }
    }

    /// Keeps only the games at this point of the sweep, from 0.
    pub fn point(self, point: usize) -> Self {
        Self { point: Some(point), ..self }
    }

    /// The games in order, read one at a time. An error is the last item.
    ///
    /// # Errors
    /// When a filter makes no sense for this run, or the games cannot be opened.
    pub fn find(self) -> Result<impl Iterator<Item = Result<FoundGame, Error>> + 'a, Error> {
        let run = self.run;
        let filter = self.filter()?;
        let records = run
            .records(move |id| filter.accepts_table(&run.schedule.tables[id.table]))
            .or_kind(ErrorKind::Data)?;
        let passing = records
            .filter(move |record| record.as_ref().map_or(true, |record| filter.passes(record)));
        Ok(passing.map(move |record| Ok(filter.found(record?, run))))
    }

    /// Returns up to `games` games, starting at the number `from`, without their moves. The run
    /// must have one folder. Reading stops after `time`, so that a page never waits for a large
    /// run.
    ///
    /// # Errors
    /// When a filter makes no sense for this run, or a line is damaged.
    pub fn page(self, from: u64, games: usize, time: Duration) -> Result<GamePage, Error> {
        self.read_page(self.filter()?, from, games, Instant::now() + time).or_kind(ErrorKind::Data)
    }

    fn read_page(
        &self,
        filter: Filter,
        from: u64,
        games: usize,
        deadline: Instant,
    ) -> anyhow::Result<GamePage> {
        let run = self.run;
        let mut page = GamePage { games: Vec::new(), next: None };
        let mut reader = GamesReader::open(&run.folders[0])?;
        let mut number = from.max(1);
        let mut last = None;
        while let Some(wanted) = run.schedule.next_at(number, |table| filter.accepts_table(table)) {
            let is_there = if last == Some(wanted - 1) {
                reader.advance()?
            } else {
                reader.skip_to(wanted)?
            };
            if !is_there {
                break;
            }
            let stored = reader.number()?.max(wanted);
            if page.games.len() == games || stored > from && Instant::now() > deadline {
                page.next = Some(stored);
                break;
            }
            let id = run
                .schedule
                .find(stored)
                .filter(|id| filter.accepts_table(&run.schedule.tables[id.table]));
            if let Some(id) = id.filter(|_| filter.may_pass(&reader.line)) {
                let record = reader.record(id, run.plan(), &run.schedule, false)?;
                if filter.passes(&record) {
                    page.games.push(filter.found(record, run));
                }
            }
            last = Some(stored);
            number = stored.saturating_add(1);
        }
        Ok(page)
    }

    fn filter(&self) -> Result<Filter, Error> {
        let agent = self.agent_index(self.agent.as_deref())?;
        let opponent = self.agent_index(self.opponent.as_deref())?;
        self.check()?;
        Ok(Filter { agent, opponent, result: self.result, point: self.point })
    }

    fn agent_index(&self, name: Option<&str>) -> Result<Option<usize>, Error> {
        let Some(name) = name else { return Ok(None) };
        Ok(Some(find_agent(self.run.agents(), name)?))
    }

    fn check(&self) -> Result<(), Error> {
        let points = self.run.plan().points.len();
        if self.point.is_some_and(|point| point >= points) {
            return Err(Error::input(format!(
                "there is no such point: the run has points 1 to {points}"
            )));
        }
        match self.result {
            Some(result @ (GameResult::Win | GameResult::Loss)) if self.agent.is_none() => {
                Err(Error::input(format!("a {result} is some agent's; name it with `--agent`")))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy)]
struct Filter {
    agent: Option<usize>,
    opponent: Option<usize>,
    result: Option<GameResult>,
    point: Option<usize>,
}

impl Filter {
    fn accepts_table(self, table: &ScheduledTable) -> bool {
        self.point.is_none_or(|point| point == table.point)
            && self.agent.iter().chain(&self.opponent).all(|agent| table.agents.contains(agent))
    }

    /// Tests a line quickly, before it is parsed. Forfeits and draws may be rare, and searching a
    /// line is much faster than parsing it.
    fn may_pass(self, line: &[u8]) -> bool {
        let has = |text| str::from_utf8(line).map_or(true, |line| line.contains(text));
        match self.result {
            Some(GameResult::Forfeit) => has("forfeit"),
            Some(GameResult::Draw) => has("null"),
            _ => true,
        }
    }

    fn passes(self, record: &Record) -> bool {
        let Some(wanted) = self.result else { return true };
        let mut asked = record
            .fixture
            .seats
            .iter()
            .filter(|&&seated| self.agent.is_none_or(|agent| agent == seated));
        asked.any(|&agent| GameResult::of(record, agent).is_some_and(|own| own.counts_as(wanted)))
    }

    fn found(self, record: Record, run: &StoredRun) -> FoundGame {
        FoundGame {
            result: self.agent.and_then(|agent| GameResult::of(&record, agent)),
            verdict: record.verdict(&record.fixture.names(run.agents())),
            record: GameRecord::new(record, run.plan(), &run.schedule),
        }
    }
}

pub(super) fn find_agent(agents: &[String], name: &str) -> Result<usize, Error> {
    let place = agents.iter().position(|agent| composed(agent) == composed(name));
    place.ok_or_else(|| Error::input(no_such_agent(name, agents)))
}
