//! Hints and reviews: by a game's solution where it has one at hand, and otherwise by search.

use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Serialize;

use crate::agents::ANALYST;
use crate::core::agent::{Candidate, Factory, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyState};
use crate::core::game::{Game, moves_of};
use crate::core::referee::ask;
use crate::core::rng::Rng;
use crate::core::solution::{Effort, Solution};
use crate::core::value::ExactValue;
use crate::report::transcript::Transcript;
use crate::setup::rules::Rules;
use crate::solve::{Advice, ValuedMoves, advice, adviser_within, blunder, open_if_solved};
use crate::util::error::Error;
use crate::util::observer::Quiet;
use crate::util::parallel::all_cores;
use crate::util::text::percent;

/// Of the usual budget, where a sound strategy must be learnt first.
const EFFORT: f64 = 0.2;
/// The loss of winning chances that search calls a mistake.
const COSTLY: f64 = 0.25;
/// Later moves of a review are not searched.
const REVIEW_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Coach {
    solution: Option<Box<dyn Solution<AnyGame>>>,
    search: Factory<AnyGame>,
}

/// What there is to say of one frame of a game.
#[derive(Default, Serialize)]
pub(crate) struct Insight {
    /// The payoff that the chosen seat can expect.
    pub chance: Option<f64>,
    pub value: Option<String>,
    /// About the move that led here.
    pub mistake: Option<String>,
    /// Who made that move.
    #[serde(skip)]
    pub seat: usize,
}

/// What is known of a position.
#[derive(Default)]
struct Outlook {
    /// By seat, where they are known.
    chances: Vec<f64>,
    exact: Option<ExactValue>,
    /// Where there was a search, the best first.
    candidates: Vec<Candidate<AnyMove>>,
}

impl Coach {
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        let game = rules.game();
        let solution = if game.perfect_information() {
            open_if_solved(game, "", &Quiet)?
        } else {
            adviser_within(game, Effort { scale: EFFORT, ..Effort::new(all_cores(), &Quiet) })?
        };
        Ok(Self { solution, search: rules.agent(ANALYST, &Quiet)? })
    }

    /// What its verdicts rest on, in a sentence.
    pub fn method(&self, game: &AnyGame) -> &'static str {
        match (&self.solution, game.perfect_information()) {
            (Some(_), true) => "Values and mistakes are exact.",
            (None, true) => {
                "Values and mistakes are estimates by search, unless they say that they are proven."
            }
            (Some(_), false) => "Marked are the moves that a sound strategy hardly ever makes.",
            (None, false) => "This game is too large to judge its moves.",
        }
    }

    /// It rests on the mover's view alone.
    pub fn hint(&self, game: &AnyGame, state: &AnyState) -> Result<Advice, Error> {
        if let Some(advice) = self.advice(game, state)? {
            return Ok(advice);
        }
        let best = self.candidates(game, state)?.into_iter().next();
        let Candidate { mv, value, proven, .. } =
            best.ok_or_else(|| Error::input("the game is over"))?;
        let text = if proven {
            format!("Play {mv}: it is proven to pay {}.", percent(value))
        } else {
            format!("Search suggests {mv}, and estimates your chances at {:.0}%.", 100.0 * value)
        };
        Ok(Advice { text, moves: vec![mv] })
    }

    /// For so many `frames` from the `first` on, with the chances of `seat`.
    pub fn review(
        &self,
        transcript: &Transcript,
        first: usize,
        frames: usize,
        seat: usize,
    ) -> Result<Vec<Insight>, Error> {
        let deadline = Instant::now() + REVIEW_TIME;
        let game = &transcript.game;
        let mut replay = transcript.after(first);
        let mut outlook = self.outlook(game, &replay.state, true)?;
        let mut insights = vec![outlook.insight(transcript, &replay.state, seat)];
        for &mv in transcript.moves.iter().skip(first).take(frames - 1) {
            let before = replay.state.clone();
            let is_choice = !replay.is_opening(mv);
            replay.play(mv);
            let next = self.outlook(game, &replay.state, Instant::now() < deadline)?;
            let mistake =
                if is_choice { self.mistake(game, &before, mv, &outlook, &next)? } else { None };
            let mover = game.mover(&before).unwrap_or_default();
            insights.push(Insight {
                mistake,
                seat: mover,
                ..next.insight(transcript, &replay.state, seat)
            });
            outlook = next;
        }
        Ok(insights)
    }

    fn advice(&self, game: &AnyGame, state: &AnyState) -> Result<Option<Advice>, Error> {
        let Some((solution, seat)) = self.solution.as_ref().zip(game.mover(state)) else {
            return Ok(None);
        };
        advice(&**solution, &game.view(state, seat), &moves_of(game, state))
    }

    fn candidates(
        &self,
        game: &AnyGame,
        state: &AnyState,
    ) -> Result<Vec<Candidate<AnyMove>>, Error> {
        let Some(seat) = game.mover(state) else { return Ok(Vec::new()) };
        let mut agent = self.search.make();
        let view = game.view(state, seat);
        ask(&mut *agent, Turn::new(game, seat, &view, &moves_of(game, state), &mut Rng::new(0)))?;
        Ok(agent.explain().map(|reasoning| reasoning.candidates).unwrap_or_default())
    }

    fn outlook(
        &self,
        game: &AnyGame,
        state: &AnyState,
        may_search: bool,
    ) -> Result<Outlook, Error> {
        let seats = 0..game.players();
        let Some(mover) = game.mover(state) else {
            return Ok(Outlook {
                chances: seats.map(|seat| game.payoff(state, seat)).collect(),
                ..Outlook::default()
            });
        };
        let mut outlook = Outlook::default();
        let legal = moves_of(game, state);
        if let Some(solution) = &self.solution {
            outlook.exact = ValuedMoves::of(&**solution, &game.view(state, mover), &legal)?
                .map(|moves| moves.best());
        } else if may_search && game.perfect_information() && legal.len() > 1 {
            outlook.candidates = self.candidates(game, state)?;
        }
        let own = match outlook.exact {
            Some(value) => Some(f64::from(value.signed().signum() + 1) / 2.0),
            None => outlook.candidates.first().map(|best| best.value),
        };
        let mut estimates = vec![0.0; game.players()];
        if let Some(own) = own.filter(|_| game.players() == 2) {
            outlook.chances =
                seats.map(|seat| if seat == mover { own } else { 1.0 - own }).collect();
        } else if game.evaluate(state, &mut estimates) {
            outlook.chances = estimates.into_iter().map(f64::from).collect();
        }
        Ok(outlook)
    }

    fn mistake(
        &self,
        game: &AnyGame,
        state: &AnyState,
        played: AnyMove,
        before: &Outlook,
        after: &Outlook,
    ) -> Result<Option<String>, Error> {
        match &self.solution {
            Some(solution) if game.perfect_information() => {
                blunder(game, &**solution, state, played)
            }
            Some(_) => Ok(self
                .advice(game, state)?
                .filter(|advice| !advice.moves.contains(&played))
                .map(|advice| advice.text)),
            None => Ok(game.mover(state).and_then(|mover| before.mistake(played, mover, after))),
        }
    }
}

impl Outlook {
    fn mistake(&self, played: AnyMove, mover: usize, after: &Self) -> Option<String> {
        let best = self.candidates.first().filter(|best| best.mv != played)?;
        let own = self.candidates.iter().find(|candidate| candidate.mv == played)?;
        // The next search has looked at the move that was played far longer than this one did.
        let has_looked = !own.proven && !after.candidates.is_empty();
        let left = after.chances.get(mover).copied().filter(|_| has_looked).unwrap_or(own.value);
        let verdict =
            if best.proven && own.proven { "A proven blunder" } else { "Probably a mistake" };
        (best.value - left > COSTLY).then(|| {
            format!(
                "{verdict}: it leaves {:.0}%, where {} kept {:.0}%.",
                100.0 * left,
                best.mv,
                100.0 * best.value
            )
        })
    }

    fn insight(&self, transcript: &Transcript, state: &AnyState, seat: usize) -> Insight {
        let names = &transcript.names;
        let chance = self.chances.get(seat).copied();
        let is_certain = self.candidates.first().is_some_and(|best| best.proven);
        let value = match (transcript.game.mover(state), self.exact) {
            (Some(mover), Some(value)) => {
                Some(format!("With best play this is {value} for {}.", names[mover]))
            }
            (mover, _) => chance.map(|chance| {
                let kind = if is_certain || mover.is_none() { "certain" } else { "estimated" };
                format!("Chances of {}: {:.0}%, {kind}.", names[seat], 100.0 * chance)
            }),
        };
        Insight { chance, value, ..Insight::default() }
    }
}

/// Who made how many mistakes, in a sentence.
pub(crate) fn tally(insights: &[Insight], names: &[String]) -> String {
    let counts = insights
        .iter()
        .filter(|insight| insight.mistake.is_some())
        .counts_by(|insight| insight.seat);
    if counts.is_empty() {
        return "No mistake was found.".into();
    }
    let each = counts.iter().sorted().map(|(&seat, count)| format!("{} {count}", names[seat]));
    format!("Mistakes: {}.", each.format(", "))
}
