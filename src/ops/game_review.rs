//! The verdict on each move of a stored game, as data.

use serde::Serialize;

use super::blunders::Blunders;
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::play::record::{Record, from_one, some_from_one};
use crate::play::replay::Replayer;
use crate::runs::StoredRun;
use crate::solve::{Assessment, Coach};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::{Observer, check_cancelled};

/// A stored game with a verdict on each move. Seats and points count from 0 in code, and from 1 in
/// JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameReview {
    /// The game's number.
    pub game: u64,
    /// The game's point of the sweep.
    #[serde(serialize_with = "from_one")]
    pub point: usize,
    /// The agent at each seat.
    pub seats: Vec<String>,
    /// The seat that won, if any.
    #[serde(serialize_with = "some_from_one")]
    pub winner: Option<usize>,
    /// The number of mistakes that each seat made.
    pub mistakes: Vec<u64>,
    /// What the verdicts rest on, in a sentence.
    pub method: String,
    /// All moves, in order.
    pub moves: Vec<ReviewedMove>,
}

/// One move, and the verdict on it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The move's number within the game, from 1.
    pub number: u64,
    /// The seat that made the move.
    #[serde(serialize_with = "from_one")]
    pub seat: usize,
    /// The agent at that seat.
    pub agent: String,
    /// The move, in the game's notation.
    #[serde(rename = "move")]
    pub mv: String,
    /// Whether the move was part of an opening, and so is not judged.
    #[serde(rename = "opening")]
    pub is_opening: bool,
    /// The position before the move, as `tournoi analyze` reads it. Where the game has no notation
    /// for it, a mistake has the mover's view as JSON.
    pub position: Option<String>,
    /// The payoff that the mover could expect with best play, if that has been judged.
    pub value: Option<f64>,
    /// Whether the move is a mistake.
    #[serde(rename = "mistake")]
    pub is_mistake: bool,
    /// Whether it is a mistake for certain, and not only by an estimate.
    #[serde(rename = "proven")]
    pub is_proven: bool,
    /// How much of that payoff a mistake gave away. A game with secrets may not know it.
    pub cost: Option<f64>,
    /// The moves that were better than a mistake.
    pub better: Vec<String>,
    /// The verdict on a mistake, in a sentence.
    pub comment: Option<String>,
    #[serde(skip)]
    pub(super) counts: Blunders,
    /// Whether `value` is certain.
    #[serde(skip)]
    pub(super) is_value_proven: bool,
    /// Whether the verdict, with its cost, tells the situation better than the view does. A view
    /// with secrets also has facts such as the round's number, so the same one hardly ever recurs.
    #[serde(skip)]
    pub(super) is_known_by_verdict: bool,
}

impl GameReview {
    pub(super) fn of(
        run: &StoredRun,
        record: &Record,
        game: &AnyGame,
        coach: &Coach,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let seats: Vec<String> =
            record.fixture.names(run.agents()).into_iter().map(String::from).collect();
        let range = PayoffRange::of(game);
        let mut replay = Replayer::new(game, &record.fixture, Vec::new());
        let mut mistakes = vec![0; seats.len()];
        let mut moves: Vec<ReviewedMove> = Vec::new();
        for (text, number) in record.moves.iter().zip(1..) {
            check_cancelled(observer)?;
            let mv = replay.read(text).or_kind(ErrorKind::Data)?;
            let (state, seat) = (&replay.state, replay.mover().unwrap_or_default());
            let is_opening = replay.is_opening(mv);
            // The first position's value tells whether the opening had decided the game.
            let is_first = moves.last().is_none_or(|last| last.is_opening);
            let assessment = if is_opening {
                None
            } else if is_first {
                coach.assess(game, state)?
            } else {
                coach.assess_choice(game, state)?
            };
            let notation = replay.position();
            let value = assessment.as_ref().and_then(Assessment::value);
            let mistake = assessment.as_ref().and_then(|assessment| assessment.mistake(mv));
            let view = || serde_json::to_string(&game.view(state, seat)).ok();
            mistakes[seat] += u64::from(mistake.is_some());
            moves.push(ReviewedMove {
                number,
                seat,
                agent: seats[seat].clone(),
                mv: text.into(),
                is_opening,
                is_known_by_verdict: notation.is_none()
                    && matches!(assessment, Some(Assessment::Mixed(_, Some(_)))),
                position: notation.or_else(|| mistake.as_ref().and_then(|_| view())),
                value: value.map(|(value, _)| range.in_units(value)),
                is_value_proven: value.is_some_and(|(_, is_proven)| is_proven),
                counts: Blunders::of_move(assessment.as_ref(), mv, coach.searches(game)),
                is_mistake: mistake.is_some(),
                is_proven: mistake.iter().any(|mistake| mistake.is_proven),
                cost: mistake.as_ref().and_then(|mistake| Some(mistake.cost? * range.width())),
                better: mistake
                    .iter()
                    .flat_map(|mistake| &mistake.better)
                    .map(ToString::to_string)
                    .collect(),
                comment: mistake.map(|mistake| mistake.text),
            });
            replay.play(mv);
        }
        replay.verify(record).or_kind(ErrorKind::Data)?;
        let id = record.fixture.id;
        Ok(Self {
            game: id.number,
            point: run.schedule.point_of(id),
            seats,
            winner: record.outcome.winner,
            mistakes,
            method: coach.method(game).into(),
            moves,
        })
    }
}
