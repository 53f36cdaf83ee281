//! Analyzes one position. It can also run perft, which counts the move sequences of a given length
//! to test a move generator.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::core::agent::{Candidate, Turn};
use crate::core::erased::{AnyGame, AnyState};
use crate::core::game::{Game, moves_of};
use crate::core::referee::ask;
use crate::core::rng::Rng;
use crate::core::value::ExactValue;
use crate::play::record::some_from_one;
use crate::play::session::Session;
use crate::setup::rules::Rules;
use crate::solve::{Assessment, quick_solution};
use crate::util::error::{Error, SpecError};
use crate::util::grid::grid;
use crate::util::observer::{Observer, Task};
use crate::util::text::{count, printable, thousands};

/// Perft up to this depth is so quick that it does not check for cancellation.
const QUICK_DEPTH: usize = 4;

/// `tournoi analyze`: a position's legal moves, an agent's choice and why, and exact values.
///
/// ```
/// use tournoi::{Quiet, Rules, ops::Analyze};
///
/// let rules = Rules::parse("bobail")?;
/// let analysis = Analyze::new(&rules).moves(["A1-D1"]).agent("mcts").execute(&Quiet)?;
/// assert_eq!(analysis.mover, Some(1));
/// assert!(analysis.legal.contains(&analysis.choice.unwrap().mv));
/// # Ok::<(), tournoi::Error>(())
/// ```
#[must_use]
pub struct Analyze<'a> {
    rules: &'a Rules,
    position: Option<String>,
    moves: Vec<String>,
    perft: Option<u8>,
    agent: Option<String>,
    seed: u64,
}

/// The analysis of a position. Seats count from 0 in code, and from 1 in JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The position in the game's notation, if the game has one.
    pub position: Option<String>,
    /// The seat that moves next, unless the game is over.
    #[serde(skip)]
    pub mover: Option<usize>,
    /// The legal moves of the seat that moves next.
    pub legal: Vec<String>,
    /// The seat that has won, if any.
    #[serde(serialize_with = "some_from_one")]
    pub winner: Option<usize>,
    /// The number of move sequences, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub perft: Option<u64>,
    /// The move that the agent would play, if an agent was asked.
    #[serde(flatten)]
    pub choice: Option<Choice>,
    /// The position's exact value for the mover, if the game is solved.
    pub value: Option<ExactValue>,
    /// The exact value of each move, if the game is solved.
    pub values: Option<BTreeMap<String, ExactValue>>,
    /// What the mover gets on average with best play, in a solved game of chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_payoff: Option<f64>,
    /// The same after each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_payoffs: Option<BTreeMap<String, f64>>,
    /// The probability of each move under a strategy that is hard to exploit, in a game with hidden
    /// information or chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[doc(alias = "mixed strategy")]
    pub policy: Option<BTreeMap<String, f64>>,
    #[serde(skip)]
    paragraphs: Vec<String>,
}

/// An agent's move, and its [reasons](crate::Agent::explain) if it gives any.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// The number of playouts that were run, or else of positions that were searched.
    pub playouts: u64,
    /// The number of moves that the agent looked ahead, if it searches by depth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// The moves that the agent considered, the best first.
    pub candidates: Vec<Candidate<String>>,
    /// The principal variation: the moves that the agent expects from this position.
    #[doc(alias = "principal variation")]
    pub line: Vec<String>,
}

impl<'a> Analyze<'a> {
    pub(crate) const MAX_PERFT: u8 = 12;

    /// An analysis of the game's start.
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, position: None, moves: Vec::new(), perft: None, agent: None, seed: 0 }
    }

    /// Starts from this position, in the [game's notation](crate::GameSpec::build_at).
    pub fn position(self, position: &str) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    /// Plays these moves first.
    pub fn moves(self, moves: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { moves: moves.into_iter().map(Into::into).collect(), ..self }
    }

    /// Counts the sequences of exactly `depth` moves, up to 12. Chance events are sampled, not
    /// enumerated.
    pub fn perft(self, depth: u8) -> Self {
        Self { perft: Some(depth), ..self }
    }

    /// Asks a registered agent, written as `mcts:playouts=5000`.
    pub fn agent(self, text: &str) -> Self {
        Self { agent: Some(text.into()), ..self }
    }

    /// The seed of the agent and of chance, which is otherwise 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Analyzes the position.
    ///
    /// # Errors
    /// When the position, a move or the agent is wrong, or the work is cancelled.
    pub fn execute(self, observer: &dyn Observer) -> Result<Analysis, Error> {
        SpecError::check_range("perft", self.perft.unwrap_or(0), 0..=Self::MAX_PERFT)?;
        let rules = match &self.position {
            Some(position) => self.rules.at(position)?,
            None => self.rules.clone(),
        };
        let mut session = Session::new(rules.game.clone(), self.seed)?;
        for (text, number) in self.moves.iter().zip(1..) {
            let advice = if text.contains(' ') { " (put commas between moves)" } else { "" };
            session
                .play_text(text)
                .map_err(|error| error.during(format!("move {number}{advice}")))?;
        }
        let mut analysis = Analysis::of(&session);
        let choice = self.ask_agent(&rules, &session, observer)?;
        let assessment = assess_by_solution(&session, observer)?;
        if let Some(depth) = self.perft {
            let task = Task::begin(observer, "counting", None);
            let sequences = perft(&rules.game, session.state(), depth.into(), &task)?;
            analysis.paragraphs.push(format!("perft {depth}: {sequences}"));
            analysis.perft = Some(sequences);
        }
        if let Some(choice) = choice {
            analysis.paragraphs.push(choice.to_string());
            analysis.choice = Some(choice);
        }
        if let Some(assessment) = assessment {
            analysis.add(&assessment);
        }
        Ok(analysis)
    }

    fn ask_agent(
        &self,
        rules: &Rules,
        session: &Session<AnyGame>,
        observer: &dyn Observer,
    ) -> Result<Option<Choice>, Error> {
        let Some(text) = &self.agent else { return Ok(None) };
        let mut agent = rules.agent(text, observer)?.make();
        let Some(seat) = session.mover() else { return Ok(None) };
        let view = session.view(seat);
        let mut rng = Rng::new(self.seed);
        let turn = Turn::new(&rules.game, seat, &view, session.legal_moves(), &mut rng);
        let answer = ask(&mut *agent, turn.observed_by(observer));
        let mv = answer
            .map_err(|fault| Error::from(fault).during("the agent gave no move"))?
            .to_string();
        let Some(reasoning) = agent.explain() else {
            return Ok(Some(Choice { mv, ..Choice::default() }));
        };
        let reasoning = reasoning.map(|mv| mv.to_string());
        Ok(Some(Choice {
            mv,
            playouts: reasoning.playouts,
            depth: reasoning.depth,
            candidates: reasoning.candidates,
            line: reasoning.line,
        }))
    }
}

fn assess_by_solution(
    session: &Session<AnyGame>,
    observer: &dyn Observer,
) -> Result<Option<Assessment>, Error> {
    let game = session.game();
    let Some(seat) = session.mover() else { return Ok(None) };
    let Some(solution) = quick_solution(game, "For exact values", observer)? else {
        return Ok(None);
    };
    Assessment::by_solution(game, &*solution, &session.view(seat), session.legal_moves())
}

fn perft(game: &AnyGame, state: &AnyState, depth: usize, task: &Task) -> Result<u64, Error> {
    if depth <= QUICK_DEPTH {
        task.advance(1)?;
        return Ok(game.perft(state, depth));
    }
    let mut sequences = 0;
    for mv in moves_of(game, state) {
        let mut next = state.clone();
        game.play(&mut next, mv, &mut Rng::new(0));
        sequences += perft(game, &next, depth - 1, task)?;
    }
    Ok(sequences)
}

impl Analysis {
    fn add(&mut self, assessment: &Assessment) {
        match assessment {
            Assessment::Exact(moves) => {
                let table = moves.grid();
                self.paragraphs.push(format!("With best play this is {}.\n{table}", moves.best()));
                self.value = Some(moves.best());
                self.values = Some(moves.by_name());
            }
            Assessment::Expected(moves) => {
                self.paragraphs.push(format!(
                    "With best play this is {}.\n{}",
                    moves.worth(),
                    moves.grid()
                ));
                self.expected_payoff = Some(moves.best());
                self.expected_payoffs = Some(moves.by_name());
            }
            Assessment::Mixed(policy, _) => {
                self.paragraphs.push(assessment.advice().text);
                self.policy = Some(policy.iter().map(|(mv, p)| (mv.to_string(), *p)).collect());
            }
            Assessment::Searched(_) | Assessment::Recommended(_) => {}
        }
    }

    fn of(session: &Session<AnyGame>) -> Self {
        let game = session.game();
        let state = session.state();
        let presentation = game.presentation();
        let legal = session.legal_moves().iter().map(ToString::to_string).collect_vec();
        let names = (1..=game.players()).map(|seat| format!("player {seat}")).collect_vec();
        let mut paragraphs = Vec::from_iter(presentation.draw(
            state,
            &[],
            &names.iter().map(String::as_str).collect_vec(),
        ));
        if let Some(seat) = session.mover()
            && (paragraphs.is_empty() || !game.hides_nothing())
        {
            paragraphs.extend(presentation.reminder(&session.view(seat)));
        }
        paragraphs.push(if let Some(seat) = session.mover() {
            format!("Player {} to move: {}", seat + 1, printable(&legal.join(" ")))
        } else if !game.payoff_range().is_shares() {
            format!("The game is over, and {}", session.verdict(&names).unwrap_or_default())
        } else if let Some(seat) = session.winner() {
            format!("Player {} has won: {}.", seat + 1, game.ending(state))
        } else {
            format!("A draw: {}.", game.ending(state))
        });
        Self {
            position: presentation.write_position(state),
            mover: session.mover(),
            legal,
            winner: session.winner(),
            perft: None,
            choice: None,
            value: None,
            values: None,
            expected_payoff: None,
            expected_payoffs: None,
            policy: None,
            paragraphs,
        }
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.paragraphs.join("\n\n"))
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.candidates.is_empty() {
            return write!(f, "The agent plays {}.", self.mv);
        }
        let row = |candidate: &Candidate<String>| {
            let remark = match candidate.forced_result() {
                Some(result) => format!("proven: {result}"),
                None if candidate.proven => "proven".into(),
                None if candidate.is_upper_bound => "at most".into(),
                None => String::new(),
            };
            vec![
                candidate.mv.clone(),
                thousands(candidate.visits),
                format!("{:.3}", candidate.value),
                remark,
            ]
        };
        let effort = if self.depth.is_some() { "positions" } else { "visits" };
        let work = match self.depth {
            Some(0) => "no search".into(),
            Some(depth) => format!(
                "{}, {} deep",
                count(self.playouts, "position"),
                count(depth.into(), "move")
            ),
            None => count(self.playouts, "playout"),
        };
        writeln!(f, "The agent plays {} after {work}.", self.mv)?;
        f.write_str(&grid(
            ["move", effort, "value", ""],
            &[0, 3],
            self.candidates.iter().map(row),
        ))?;
        if self.candidates.iter().any(|candidate| candidate.is_upper_bound) {
            f.write_str(
                "\nA move marked `at most` may be far worse; `all_moves=true` gives its value.",
            )?;
        }
        if !self.line.is_empty() {
            write!(f, "\nMain line: {}", self.line.join(" "))?;
        }
        Ok(())
    }
}
