//! The labelled rows that one game yields.

use super::Row;
use crate::core::features::{Features, Style};
use crate::core::game::{Game, moves_of};

pub(crate) struct RowLabeller<'a, G: Game> {
    game: &'a G,
    features: &'a dyn Features<G>,
    has_extras: bool,
    rows: Vec<(Row, LabelRule)>,
}

/// How a row's label depends on the game's result.
enum LabelRule {
    Known,
    /// The row counts only if this seat wins.
    IfWonBy(usize),
    /// 1 if this seat wins, and 0 if it loses.
    ResultOf(usize),
}

impl<'a, G: Game> RowLabeller<'a, G> {
    pub fn new(game: &'a G, features: &'a dyn Features<G>) -> Self {
        Self { game, features, has_extras: false, rows: Vec::new() }
    }

    /// With `has_extras`, each row ends in the game's extra features.
    pub fn with_extras(self, has_extras: bool) -> Self {
        Self { has_extras, ..self }
    }

    /// Records a move whose label comes from what is known afterwards: the hidden state or the
    /// result.
    pub fn add_by_hindsight(&mut self, state: &G::State, seat: usize, mv: G::Move) {
        let view = self.game.view(state, seat);
        let (style, mut row) = self.row(&view, mv);
        let truth = self.features.truth(state);
        let label = if style == Style::RateMoves {
            LabelRule::ResultOf(seat)
        } else if let Some(truth) = truth {
            row.label = truth;
            LabelRule::Known
        } else {
            LabelRule::IfWonBy(seat)
        };
        self.rows.push((row, label));
    }

    /// Records a teacher's move, which is taken to be right (imitation learning).
    pub fn add_teacher_move(&mut self, state: &G::State, seat: usize, mv: G::Move) {
        let view = self.game.view(state, seat);
        let (style, row) = self.row(&view, mv);
        self.rows.push((row, LabelRule::Known));
        if style == Style::RateMoves {
            for other in moves_of(self.game, state).into_iter().filter(|&other| other != mv) {
                self.rows.push((Row { label: 0, ..self.row(&view, other).1 }, LabelRule::Known));
            }
        }
    }

    /// The row that says that `mv` is good.
    fn row(&self, view: &G::View, mv: G::Move) -> (Style, Row) {
        let decision = self.features.decisions()[self.features.decision(view)];
        let mut features = vec![0; self.features.names().len()];
        let label = if decision.style == Style::RateMoves {
            self.features.describe_move(view, mv, &mut features);
            1
        } else {
            self.features.describe_view(view, &mut features);
            self.features.label(mv)
        };
        if self.has_extras {
            let mut extras = vec![0; self.features.extra_names().len()];
            self.features.describe_extras(view, &mut extras);
            features.extend(extras);
        }
        (decision.style, Row { decision: decision.name.into(), features, label })
    }

    /// The rows of the moves that have been recorded since the last call.
    pub fn take_rows(&mut self, winner: Option<usize>) -> impl Iterator<Item = Row> {
        self.rows.drain(..).filter_map(move |(row, label)| match label {
            LabelRule::Known => Some(row),
            LabelRule::IfWonBy(seat) => (winner? == seat).then_some(row),
            LabelRule::ResultOf(seat) => Some(Row { label: (winner? == seat).into(), ..row }),
        })
    }
}
