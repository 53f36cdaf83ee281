//! Goes through a stored run's games, to find out why each agent loses.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::Grade;
use super::blunders::Blunders;
use super::coaching::{coach_for_grade, coach_for_review, for_each_point};
use super::game_review::{GameReview, ReviewedMove};
use crate::play::record::Record;
use crate::runs::StoredRun;
use crate::setup::rules::Rules;
use crate::solve::{Coach, LOST};
use crate::stats::at_point;
use crate::util::error::{Error, ErrorKind, OrKind, SpecError};
use crate::util::grid::grid;
use crate::util::observer::{Observer, Task};
use crate::util::parallel::{all_cores, try_for_each};
use crate::util::text::{count, printable, thousands};

const POSITIONS_KEPT: usize = 10;
const POSITIONS_PRINTED: usize = 3;
const GAMES_NAMED: usize = 10;
/// Beyond so many different mistakes of one agent, the cheaper half is forgotten.
const MAX_POSITIONS: usize = 20_000;
const GAMES_AT_ONCE: usize = 256;

/// `tournoi grade DIR`: judges every move of a stored run.
///
/// ```
/// use tournoi::ops::{FindMistakes, Run};
/// use tournoi::{Quiet, StoredRun, Tournament};
///
/// let folder = tempfile::tempdir()?;
/// let tournament = Tournament::builder().game("bobail").agent("a", "random").games(2).seed(1);
/// Run::new(&tournament.build()?).folder(folder.path()).execute(&Quiet)?;
///
/// let mistakes = FindMistakes::new(&StoredRun::open(folder.path())?).execute(&Quiet)?;
/// assert!(!mistakes.agents[0].positions[0].better.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct FindMistakes<'a> {
    run: &'a StoredRun,
    nodes: u64,
    threads: Option<usize>,
    on_game: Box<dyn FnMut(GameReview) + Send + 'a>,
}

/// The mistakes in a run's games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mistakes {
    /// The number of games that were judged.
    pub games: u64,
    /// What the verdicts rest on, in a sentence or two.
    pub method: String,
    /// Each agent at each point where it has played.
    pub agents: Vec<AgentMistakes>,
}

/// One agent's mistakes at one point.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct AgentMistakes {
    /// The agent's name.
    pub name: String,
    /// The swept keys and their values.
    pub params: BTreeMap<String, serde_json::Value>,
    /// The seats that it held.
    pub games: u64,
    /// The seats that neither won nor drew, forfeits included.
    pub losses: u64,
    /// The counts of its moves and mistakes.
    #[serde(flatten)]
    pub blunders: Blunders,
    /// The losses whose opening had left it a lost position, before it made a move.
    pub opening_losses: u64,
    /// Those of them where that is proven, and not only estimated.
    pub proven_opening_losses: u64,
    /// The numbers of the first few of those games.
    pub opening_loss_games: Vec<u64>,
    /// The mistakes that cost it most in all.
    pub positions: Vec<CostlyPosition>,
}

/// One mistake, however often it was made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CostlyPosition {
    /// The position as `tournoi analyze` reads it, or else the mover's view as JSON.
    pub position: String,
    /// The move that was made.
    #[serde(rename = "move")]
    pub mv: String,
    /// The better moves.
    pub better: Vec<String>,
    /// How often the move was made there.
    pub times: u64,
    /// The payoff that it gave away, all those times together. A game with secrets may not know it.
    pub cost: Option<f64>,
    /// Whether it is a mistake for certain.
    #[serde(rename = "proven")]
    pub is_proven: bool,
    /// The first game in which it was made.
    pub game: u64,
    /// The move's number in that game.
    pub number: u64,
    /// The verdict, in a sentence.
    pub comment: String,
}

impl<'a> FindMistakes<'a> {
    /// A search through all games of the run.
    pub fn new(run: &'a StoredRun) -> Self {
        Self { run, nodes: Grade::DEFAULT_NODES, threads: None, on_game: Box::new(drop) }
    }

    /// Searches this many positions for each move, where the game is not solved.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes, ..self }
    }

    /// Uses this many threads, instead of all cores. No result changes.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Sets a callback that is given the review of each game, in order.
    pub fn on_game(self, take: impl FnMut(GameReview) + Send + 'a) -> Self {
        Self { on_game: Box::new(take), ..self }
    }

    /// Judges the games.
    ///
    /// # Errors
    /// When this program lacks the game or cannot judge its moves, or a game is damaged.
    pub fn execute(mut self, observer: &dyn Observer) -> Result<Mistakes, Error> {
        SpecError::check_range("nodes", self.nodes, Grade::NODES)?;
        let run = self.run;
        let rules: Vec<_> = run.plan().points.iter().map(Rules::stored).try_collect()?;
        let coaches = self.coaches(&rules, observer)?;
        // Threads would only wait for each other in an interpreter.
        let threads =
            self.threads.unwrap_or(if rules[0].loaded.is_some() { 1 } else { all_cores() });
        let review = |record: Record| {
            let point = run.schedule.point_of(record.fixture.id);
            let game = rules[point].game_for(&record.fixture)?;
            Ok::<_, Error>((
                GameReview::of(run, &record, &game, &coaches[point], observer)?,
                record,
            ))
        };
        let task = Task::begin(observer, "games", run.games_played().or_kind(ErrorKind::Data)?);
        let mut totals = BTreeMap::<_, Totals>::new();
        let mut games = 0;
        for records in &run.records(|_| true).or_kind(ErrorKind::Data)?.chunks(GAMES_AT_ONCE) {
            let records: Vec<_> = records.try_collect()?;
            try_for_each(records.into_iter(), threads, review, |reviewed| {
                let (review, record) = reviewed?;
                for (seat, &agent) in record.fixture.seats.iter().enumerate() {
                    totals.entry((review.point, agent)).or_default().add(seat, &review, &record);
                }
                games += 1;
                (self.on_game)(review);
                task.advance(1)
            })?;
        }
        let finish = |((point, agent), totals): ((usize, usize), Totals)| AgentMistakes {
            name: run.agents()[agent].clone(),
            params: run.plan().points[point].params.iter().cloned().collect(),
            positions: most_costly(totals.positions)
                .take(POSITIONS_KEPT)
                .map(|(_, it)| it)
                .collect(),
            ..totals.counts
        };
        let methods = coaches.iter().zip(&rules).map(|(coach, rules)| coach.method(&rules.game));
        let method = methods.unique().join(" ");
        Ok(Mistakes { games, method, agents: totals.into_iter().map(finish).collect() })
    }

    /// The coaches of a grade, and where a grade has none, those of a review.
    fn coaches(&self, rules: &[Rules], observer: &dyn Observer) -> Result<Vec<Coach>, Error> {
        let plan = self.run.plan();
        for_each_point(plan, |point| {
            let rules = &rules[point];
            let of_grade = match coach_for_grade(rules, &plan.book, self.nodes, observer) {
                Err(why) if matches!(why.kind(), ErrorKind::Unsolved | ErrorKind::Unsupported) => {
                    None
                }
                found => found?,
            };
            let coach = match of_grade {
                Some(coach) => coach,
                None => coach_for_review(rules, self.nodes, observer)?,
            };
            if !coach.can_judge(&rules.game) {
                let why =
                    "this game has secrets or chance, and is too large for its moves to be judged";
                return Err(Error::new(ErrorKind::Unsupported, why));
            }
            Ok(coach)
        })
    }
}

/// What tells one mistake from another: its position or else its verdict, and its move.
type MistakeKey = (Option<String>, String);

#[derive(Default)]
struct Totals {
    counts: AgentMistakes,
    positions: HashMap<MistakeKey, CostlyPosition>,
}

impl Totals {
    fn add(&mut self, seat: usize, review: &GameReview, record: &Record) {
        let counts = &mut self.counts;
        let counts_for_seat = record.payoff(seat).is_some();
        let has_lost =
            counts_for_seat && record.outcome.winner != Some(seat) && !record.is_draw_for(seat);
        counts.games += u64::from(counts_for_seat);
        counts.losses += u64::from(has_lost);
        counts.blunders.forfeits += u64::from(record.forfeit.iter().any(|own| own.seat == seat));
        if has_lost
            && record.forfeit.is_none()
            && let Some(is_proven) = lost_by_opening(review, record)
        {
            counts.opening_losses += 1;
            counts.proven_opening_losses += u64::from(is_proven);
            if counts.opening_loss_games.len() < GAMES_NAMED {
                counts.opening_loss_games.push(review.game);
            }
        }
        for played in review.moves.iter().filter(|played| played.seat == seat && !played.is_opening)
        {
            self.counts.blunders.add(played.counts);
            if played.is_mistake {
                self.add_mistake(review.game, played);
            }
        }
    }

    fn add_mistake(&mut self, game: u64, played: &ReviewedMove) {
        if self.positions.len() >= MAX_POSITIONS {
            let all = std::mem::take(&mut self.positions);
            self.positions = most_costly(all).take(MAX_POSITIONS / 2).collect();
        }
        let situation = if played.is_known_by_verdict { &played.comment } else { &played.position };
        let key = (situation.clone(), played.mv.clone());
        let first = CostlyPosition {
            position: played.position.clone().unwrap_or_default(),
            mv: played.mv.clone(),
            better: played.better.clone(),
            times: 0,
            cost: None,
            is_proven: played.is_proven,
            game,
            number: played.number,
            comment: played.comment.clone().unwrap_or_default(),
        };
        let mistake = self.positions.entry(key).or_insert(first);
        mistake.times += 1;
        mistake.cost = played.cost.map(|cost| cost + mistake.cost.unwrap_or(0.0));
    }
}

/// If the loser of a duel had a lost position when the opening ended: whether that is proven.
fn lost_by_opening(review: &GameReview, record: &Record) -> Option<bool> {
    let Record { fixture, outcome, .. } = record;
    let range = fixture.payoff_range;
    let has_opening = fixture.opening.is_some() || fixture.opening_moves > 0;
    let first = review.moves.iter().find(|played| !played.is_opening)?;
    if !has_opening || fixture.seats.len() != 2 {
        return None;
    }
    let value =
        if outcome.winner? == first.seat { range.sum? - first.value? } else { first.value? };
    let share = range.normalise(value);
    (if first.is_value_proven { share < 0.5 } else { share < LOST })
        .then_some(first.is_value_proven)
}

fn most_costly(
    mistakes: HashMap<MistakeKey, CostlyPosition>,
) -> impl Iterator<Item = (MistakeKey, CostlyPosition)> {
    let cost = |mistake: &CostlyPosition| mistake.cost.unwrap_or(mistake.times as f64);
    mistakes.into_iter().sorted_by(|(_, a), (_, b)| {
        cost(b).total_cmp(&cost(a)).then((a.game, a.number).cmp(&(b.game, b.number)))
    })
}

impl AgentMistakes {
    fn title(&self) -> String {
        at_point(&self.name, &self.params)
    }

    fn row(&self) -> Vec<String> {
        let Blunders { moves, blunders, proven_blunders, .. } = self.blunders;
        let with_proven = |all: u64, proven: u64| {
            let note = (proven < all).then(|| format!(" ({} proven)", thousands(proven)));
            thousands(all) + &note.unwrap_or_default()
        };
        vec![
            self.title(),
            thousands(self.games),
            thousands(self.losses),
            with_proven(self.opening_losses, self.proven_opening_losses),
            with_proven(blunders, proven_blunders.unwrap_or(blunders)),
            thousands(moves),
            self.blunders.rate(),
        ]
    }
}

impl fmt::Display for CostlyPosition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { position, mv, game, number, comment, .. } = self;
        let cost = self.cost.map(|cost| format!(", for a cost of {cost:.2}")).unwrap_or_default();
        let times = count(self.times, "time");
        writeln!(f, "  {position}")?;
        write!(f, "    Played `{mv}` {times}{cost}; see game {game}, move {number}.\n    {comment}")
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let header = [
            "agent",
            "games",
            "losses",
            "lost by the opening",
            "mistakes",
            "moves where one was possible",
            "rate",
        ];
        write!(f, "{}. {}\n\n", count(self.games, "game"), self.method)?;
        f.write_str(&grid(header, &[0], self.agents.iter().map(AgentMistakes::row)))?;
        for agent in &self.agents {
            let mut lines = Vec::new();
            if !agent.positions.is_empty() {
                lines.push(format!("The most costly mistakes of {}:", agent.title()));
                lines.extend(
                    agent.positions.iter().take(POSITIONS_PRINTED).map(ToString::to_string),
                );
            }
            if agent.opening_losses > 0 {
                let more = if agent.opening_losses > GAMES_NAMED as u64 { ", …" } else { "." };
                let games = agent.opening_loss_games.iter().format(", ");
                lines.push(format!(
                    "The opening left {} a lost position in games {games}{more}",
                    agent.title()
                ));
            }
            if !lines.is_empty() {
                write!(f, "\n\n{}", printable(&lines.join("\n")))?;
            }
        }
        Ok(())
    }
}
