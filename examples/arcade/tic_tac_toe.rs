//! Tic-tac-toe, with a notation for positions, features to learn from, and an exact solution.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tournoi::{
    Error, ExactValue, Features, Game, GameSpec, Presentation, Rng, Rules, Solution, Solver,
    SpecError,
};

use crate::alpha_beta::AlphaBeta;

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const MARKS: [char; 2] = ['x', 'o'];

/// The seat that has marked each square, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Board([Option<usize>; 9]);

impl Board {
    fn turn(&self) -> usize {
        self.0.iter().flatten().count() % 2
    }

    fn winner(&self) -> Option<usize> {
        (0..2).find(|&seat| LINES.iter().any(|line| self.count(line, seat) == 3))
    }

    fn count(&self, line: &[usize], seat: usize) -> usize {
        line.iter().filter(|&&square| self.0[square] == Some(seat)).count()
    }

    /// Moves number the squares from 1.
    fn free(&self) -> impl Iterator<Item = usize> {
        (1..=9).filter(|square| self.0[square - 1].is_none())
    }

    fn after(mut self, mv: usize) -> Self {
        self.0[mv - 1] = Some(self.turn());
        self
    }

    fn text(&self) -> String {
        self.0.iter().map(|square| square.map_or('.', |seat| MARKS[seat])).collect()
    }
}

#[derive(Clone, Default)]
pub struct TicTacToe {
    start: Board,
}

impl Game for TicTacToe {
    type State = Board;
    type View = Board;
    type Move = usize;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, _chance: &mut Rng) -> Board {
        self.start
    }

    fn mover(&self, board: &Board) -> Option<usize> {
        (board.winner().is_none() && board.0.contains(&None)).then(|| board.turn())
    }

    fn legal_moves(&self, board: &Board, moves: &mut Vec<usize>) {
        moves.extend(board.free());
    }

    fn play(&self, board: &mut Board, mv: usize, _chance: &mut Rng) {
        *board = board.after(mv);
    }

    fn payoff(&self, board: &Board, seat: usize) -> f64 {
        board.winner().map_or(0.5, |winner| f64::from(winner == seat))
    }

    fn view(&self, board: &Board, _seat: usize) -> Board {
        *board
    }

    fn sample(&self, view: &Board, _rng: &mut Rng) -> Board {
        *view
    }

    fn perfect_information(&self) -> bool {
        true
    }

    fn position_key(&self, board: &Board) -> Option<u64> {
        let digits = board.0.iter().map(|square| square.map_or(2, |seat| seat as u64));
        Some(digits.fold(0, |key, digit| key * 3 + digit))
    }

    fn spec(&self) -> Option<String> {
        (self.start == Board::default()).then(|| "tic-tac-toe".into())
    }

    fn presentation(&self) -> &dyn Presentation<Self> {
        self
    }

    fn features(&self) -> Option<&dyn Features<Self>> {
        Some(self)
    }

    fn solver(&self) -> Option<&dyn Solver<Self>> {
        Some(self)
    }
}

impl Presentation<Self> for TicTacToe {
    fn help(&self) -> String {
        "Get three in a row. Type a square from 1 to 9, counted row by row.".into()
    }

    fn draw(&self, board: &Board, _recent: &[usize], _names: &[&str]) -> Option<String> {
        let text = board.text();
        Some([&text[..3], &text[3..6], &text[6..]].join("\n"))
    }

    fn write_position(&self, board: &Board) -> Option<String> {
        Some(board.text())
    }
}

impl Features<Self> for TicTacToe {
    fn rules(&self) -> String {
        "tic-tac-toe".into()
    }

    fn names(&self) -> &'static [&'static str] {
        &["lines", "completes", "blocks"]
    }

    fn describe_move(&self, board: &Board, mv: usize, row: &mut [i32]) {
        let seat = board.turn();
        row.fill(0);
        for line in LINES.iter().filter(|line| line.contains(&(mv - 1))) {
            row[0] += 1;
            row[1] += i32::from(board.count(line, seat) == 2);
            row[2] += i32::from(board.count(line, 1 - seat) == 2);
        }
    }
}

impl Solver<Self> for TicTacToe {
    fn covers(&self) -> String {
        "tic-tac-toe".into()
    }

    fn open(&self) -> Result<Box<dyn Solution<Self>>, Error> {
        let mut values = Values(HashMap::new());
        values.solve(self.start);
        Ok(Box::new(values))
    }
}

/// What each position is worth to the seat that has just moved.
struct Values(HashMap<Board, ExactValue>);

impl Values {
    fn solve(&mut self, board: Board) -> ExactValue {
        if let Some(&known) = self.0.get(&board) {
            return known;
        }
        let value = if board.winner().is_some() {
            ExactValue::Win(1)
        } else {
            let best_reply = board.free().map(|mv| self.solve(board.after(mv))).max();
            best_reply.map_or(ExactValue::Draw, ExactValue::before)
        };
        self.0.insert(board, value);
        value
    }
}

impl Solution<TicTacToe> for Values {
    fn value(&self, board: &Board, mv: usize) -> Result<Option<ExactValue>, Error> {
        Ok(self.0.get(&board.after(mv)).copied())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TicTacToeSpec {}

#[typetag::serde(name = "tic-tac-toe")]
impl GameSpec for TicTacToeSpec {
    fn build(&self) -> Result<Rules, SpecError> {
        self.build_at(".........")
    }

    fn build_at(&self, position: &str) -> Result<Rules, SpecError> {
        let mut start = Board::default();
        for (square, mark) in start.0.iter_mut().zip(position.chars()) {
            *square = MARKS.iter().position(|&own| own == mark);
        }
        let lead = position.matches('x').count().checked_sub(position.matches('o').count());
        if start.text() != position || !matches!(lead, Some(0 | 1)) {
            return Err(SpecError::new(
                "position",
                "expected nine of `x`, `o` and `.`, with `x` moving first",
            ));
        }
        Ok(Rules::new(TicTacToe { start }).compile::<TicTacToe, AlphaBeta>())
    }

    fn about(&self) -> &'static str {
        "Three in a row; 2 players"
    }
}
