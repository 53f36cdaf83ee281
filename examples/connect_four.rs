//! Connect Four on bitboards, with a drawing and with features for the learners.
//!
//! `cargo run --release --example connect_four -- play connect-four human mcts:playouts=100000`

use serde::{Deserialize, Serialize};
use tournoi::{Features, Game, GameSpec, Presentation, Rng, Rules, SpecError};

// Seven bits to a column: six squares from the bottom up, and a gap that keeps lines apart.
const BOTTOM: u64 = 0x0000_0408_1020_4081;
const BOARD: u64 = BOTTOM * 0b11_1111;

/// The rules.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConnectFour {}

/// A position, which is also each seat's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "Picture")]
pub struct Board {
    /// The discs of the seat that moved last.
    last: u64,
    taken: u64,
    discs: u8,
}

/// What bots receive: the rows from the top, as strings of `1`, `2` and `.`.
#[derive(Serialize)]
struct Picture {
    board: Vec<String>,
}

impl From<Board> for Picture {
    fn from(board: Board) -> Self {
        let first = if board.discs % 2 == 1 { board.last } else { board.last ^ board.taken };
        let symbol = |bit: u64| {
            ['.', '2', '1'][usize::from(board.taken & bit != 0) + usize::from(first & bit != 0)]
        };
        let row = |row: u8| (0..7).map(|column| symbol(1 << (7 * column + row))).collect();
        Self { board: (0..6).rev().map(row).collect() }
    }
}

fn has_four(discs: u64) -> bool {
    let lines = [1, 6, 7, 8].map(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    });
    lines[0] | lines[1] | lines[2] | lines[3] != 0
}

impl Board {
    /// The square that a disc dropped in `column`, from 1, lands on; none if it is full.
    fn landing(&self, column: u8) -> u64 {
        (self.taken + BOTTOM) & BOARD & (0b11_1111 << (7 * (column - 1)))
    }

    fn after(&self, column: u8) -> Self {
        let taken = self.taken | self.landing(column);
        Self { last: self.last ^ taken, taken, discs: self.discs + 1 }
    }

    /// The columns in which one more of `discs` makes four.
    fn wins_for(&self, discs: u64) -> i32 {
        (1..=7).filter(|&column| has_four(discs | self.landing(column))).count() as i32
    }
}

impl Game for ConnectFour {
    type State = Board;
    type View = Board;
    type Move = u8;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, _chance: &mut Rng) -> Board {
        Board::default()
    }

    #[inline]
    fn mover(&self, board: &Board) -> Option<usize> {
        (board.discs < 42 && !has_four(board.last)).then_some(usize::from(board.discs % 2))
    }

    #[inline]
    fn legal_moves(&self, board: &Board, moves: &mut Vec<u8>) {
        moves.extend((1..8).filter(|&column| board.landing(column) != 0));
    }

    #[inline]
    fn play(&self, board: &mut Board, column: u8, _chance: &mut Rng) {
        *board = board.after(column);
    }

    fn payoff(&self, board: &Board, seat: usize) -> f64 {
        if has_four(board.last) { f64::from(usize::from(board.discs % 2) != seat) } else { 0.5 }
    }

    fn view(&self, board: &Board, _seat: usize) -> Board {
        *board
    }

    fn sample(&self, board: &Board, _rng: &mut Rng) -> Board {
        *board
    }

    // The rest is optional.

    fn perfect_information(&self) -> bool {
        true
    }

    #[inline]
    fn random_move(&self, board: &Board, _buffer: &mut Vec<u8>, rng: &mut Rng) -> u8 {
        loop {
            let column = 1 + rng.below(7) as u8;
            if board.landing(column) != 0 {
                return column;
            }
        }
    }

    fn ending(&self, board: &Board) -> &'static str {
        if has_four(board.last) { "four in a row" } else { "the board is full" }
    }

    fn presentation(&self) -> &dyn Presentation<Self> {
        self
    }

    fn features(&self) -> Option<&dyn Features<Self>> {
        Some(self)
    }
}

impl Presentation<Self> for ConnectFour {
    fn help(&self) -> String {
        "Type a column to drop a disc in it. Four in a line win.".into()
    }

    fn draw(&self, board: &Board, _recent: &[u8], names: &[&str]) -> Option<String> {
        let rows = Picture::from(*board)
            .board
            .join("\n")
            .replace('1', "● ")
            .replace('2', "○ ")
            .replace('.', "· ");
        Some(format!("{rows}\n1 2 3 4 5 6 7   ● {}  ○ {}", names[0], names[1]))
    }
}

impl Features<Self> for ConnectFour {
    fn rules(&self) -> String {
        "connect-four".into()
    }

    fn names(&self) -> &'static [&'static str] {
        &["wins", "own_threats", "their_threats", "off_centre"]
    }

    fn describe_move(&self, board: &Board, column: u8, row: &mut [i32]) {
        let after = board.after(column);
        row.copy_from_slice(&[
            has_four(after.last).into(),
            after.wins_for(after.last),
            after.wins_for(board.last),
            column.abs_diff(4).into(),
        ]);
    }
}

#[typetag::serde(name = "connect-four")]
impl GameSpec for ConnectFour {
    fn build(&self) -> Result<Rules, SpecError> {
        Ok(Rules::new(self.clone()))
    }

    fn about(&self) -> &'static str {
        "Four in a line on a 7 by 6 board"
    }
}

fn main() -> std::process::ExitCode {
    tournoi::main()
}

#[test]
fn it_conforms() {
    tournoi::conformance::check_game(&ConnectFour {}).unwrap();
}

#[test]
fn lines_win_in_every_direction_but_not_across_columns() {
    let winner = |columns: &str| {
        let board =
            columns.bytes().fold(Board::default(), |board, digit| board.after(digit - b'0'));
        ConnectFour {}
            .mover(&board)
            .is_none()
            .then(|| usize::from(ConnectFour {}.payoff(&board, 1) == 1.0))
    };
    for line in ["1212121", "1122334", "12233434474", "76655454414"] {
        assert_eq!(winner(line), Some(0), "{line}");
    }
    assert_eq!(winner("71122334"), Some(1));
    assert_eq!(winner("21211117171"), None);
}

#[test]
fn search_and_learners_play_it_unaided() {
    for agent in ["mcts", "flat-mc", "tree", "naive-bayes"] {
        let config = format!(
            "seed = 1\ngame.type = 'connect-four'\nagents = [{{ type = '{agent}' }}, {{ type = 'random' }}]"
        );
        let summary = tournoi::Tournament::from_toml(&config).unwrap().run().unwrap();
        let best = &summary.points[0].standings[0];
        assert!(best.name == agent && best.score > 0.85, "{best:?}");
    }
}
