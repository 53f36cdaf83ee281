//! Shows the board as text, and explains why a typed move is illegal.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::notation::read_squares;
use super::square::{DIRECTIONS, SIDE, around};
use super::{Bobail, Move, Phase, Position, Square, State};
use crate::core::presentation::Presentation;

const PAWNS: [(char, Style); 2] =
    [('●', AnsiColor::BrightRed.on_default()), ('○', AnsiColor::BrightCyan.on_default().bold())];
const BOBAIL: (char, Style) = ('◆', AnsiColor::BrightYellow.on_default());

fn paint((symbol, style): (char, Style)) -> String {
    format!("{style}{symbol}{style:#}")
}

fn cell(position: &Position, square: Square, recent: &[Move]) -> String {
    let piece = match position.owner(square) {
        Some(seat) => paint(PAWNS[seat]),
        None if square == position.bobail() => paint(BOBAIL),
        None if recent.iter().any(|mv| mv.from == square) => "·".into(),
        None => " ".into(),
    };
    if recent.iter().any(|mv| mv.to == square) {
        format!("[{piece}]")
    } else {
        format!(" {piece} ")
    }
}

impl Presentation<Self> for Bobail {
    fn help(&self) -> String {
        "Bring the bobail ◆ to your home row, or leave your opponent with no move.\n\
         A turn is two moves, each along a row, column or diagonal:\n  \
         1. Step the bobail to an empty neighbouring square (skipped on the first turn).\n  \
         2. Slide one of your pawns as far as it can go.\n\
         Type a move as `a1 d1`; for the bobail, its target is enough."
            .into()
    }

    fn draw(&self, state: &State, recent: &[Move], names: &[&str]) -> Option<String> {
        let rule = |left, middle, right| format!("   {left}{}{right}", ["───"; SIDE].join(middle));
        let side = |seat: usize| format!("  {} home of {}", paint(PAWNS[seat]), names[seat]);
        let row = |(row, letter)| {
            let cells =
                (0..SIDE).map(|column| cell(&state.position, Square::at(row, column), recent));
            let legend = match row {
                0 => side(0),
                2 => format!("  {} bobail", paint(BOBAIL)),
                3 if !recent.is_empty() => format!("  [ ] last: {}", recent.iter().format(", ")),
                4 => side(1),
                _ => String::new(),
            };
            format!(" {letter} │{}│{legend}\n", cells.format("│"))
        };
        let rows = (0..SIDE).zip('A'..).map(row).join(&(rule('├', "┼", '┤') + "\n"));
        let columns = (1..=SIDE).format("   ");
        Some(format!("     {columns}\n{}\n{rows}{}", rule('┌', "┬", '┐'), rule('└', "┴", '┘')))
    }

    fn picture(
        &self,
        state: &State,
        viewer: Option<usize>,
        recent: &[Move],
        names: &[&str],
    ) -> Option<String> {
        Some(super::picture::board(&state.position, viewer, recent, names))
    }

    fn rules_in_brief(&self) -> String {
        "Bring the yellow bobail to your home row, or leave your opponent with no move. Your home \
         row is the one on which your pawns start: A for red, and E for blue.\n\
         A turn is two moves, each along a row, column or diagonal. First step the bobail to an \
         empty neighbouring square; the game's first turn skips this. Then slide one of your pawns \
         as far as it can go.\n\
         When the bobail reaches a home row, that row's owner wins, whoever moved it."
            .into()
    }

    fn picture_style(&self) -> &'static str {
        include_str!("picture.css")
    }

    fn spots(&self, Move { from, to }: Move) -> Vec<String> {
        vec![from.to_string(), to.to_string()]
    }

    fn click_prompt(&self, view: &State) -> String {
        match view.position.phase() {
            Phase::Bobail => "first step the bobail (move 1 of 2)",
            Phase::Pawn if view.turns == 0 => "slide a pawn (the first turn has no bobail move)",
            Phase::Pawn => "now slide a pawn (move 2 of 2)",
        }
        .into()
    }

    fn explain_clicks(&self, view: &State, spots: &[String]) -> Option<String> {
        let position = &view.position;
        let squares = read_squares(&spots.join(" ")).ok()?;
        let (from, to) = (*squares.first()?, *squares.last()?);
        let is_own_pawn = position.owner(to) == Some(position.mover());
        match position.phase() {
            Phase::Bobail if is_own_pawn => Some("The bobail moves first, and then a pawn.".into()),
            Phase::Bobail => step(position, Move { from: position.bobail(), to }).err(),
            Phase::Pawn if is_own_pawn => Some(format!("The pawn on {to} has no room to slide.")),
            Phase::Pawn => slide(position, Move { from, to }).err(),
        }
    }

    fn length_unit(&self) -> Option<&'static str> {
        Some("turns")
    }

    fn write_position(&self, state: &State) -> Option<String> {
        Some(state.position.to_string())
    }

    fn read_view(&self, json: &serde_json::Value) -> Option<State> {
        let position: Position = json["position"].as_str()?.parse().ok()?;
        let turn = u32::try_from(json["turn"].as_u64()?).ok()?;
        let has_begun = position.phase() == Phase::Pawn && (position, turn) != (self.start, 1);
        Some(State { position, turns: turn.checked_sub(1)? + u32::from(has_begun) })
    }

    fn round(&self, state: &State) -> Option<u64> {
        Some(state.next_turn().into())
    }

    fn narrate(&self, before: &State, mv: Move, _after: &State, names: &[&str]) -> Option<String> {
        let name = names[before.position.mover()];
        Some(match before.position.phase() {
            Phase::Bobail => format!("{name} moves the bobail {mv}."),
            Phase::Pawn => format!("{name} slides {mv}."),
        })
    }

    fn prompt(&self, view: &State) -> String {
        let position = &view.position;
        match position.phase() {
            Phase::Bobail => {
                format!("step the bobail {} from {} to", paint(BOBAIL), position.bobail())
            }
            Phase::Pawn => format!("slide a pawn {} (from, to)", paint(PAWNS[position.mover()])),
        }
    }

    fn interpret(&self, view: &State, text: &str) -> Result<Move, String> {
        let position = &view.position;
        let squares = read_squares(text).map_err(|why| format!("{why}."))?;
        match (position.phase(), &squares[..]) {
            (Phase::Bobail, &[to]) => step(position, Move { from: position.bobail(), to }),
            (Phase::Bobail, &[from, to]) => step(position, Move { from, to }),
            (Phase::Bobail, _) => {
                Err("Give the square that the bobail steps to, such as `b3`.".into())
            }
            (Phase::Pawn, &[from, to]) => slide(position, Move { from, to }),
            (Phase::Pawn, _) => Err("A pawn move is two squares, such as `a1 d1`.".into()),
        }
    }
}

fn step(position: &Position, mv @ Move { from, to }: Move) -> Result<Move, String> {
    if from != position.bobail() {
        Err(format!("The bobail moves first, and it is on {}.", position.bobail()))
    } else if !to.is_in(position.empty()) {
        Err(format!("{to} is occupied."))
    } else if !to.is_in(around(from.bit())) {
        Err(format!("The bobail steps one square, and {to} is not next to {from}."))
    } else {
        Ok(mv)
    }
}

fn slide(position: &Position, mv @ Move { from, to }: Move) -> Result<Move, String> {
    match position.owner(from) {
        None if from == position.bobail() => return Err("A pawn moves now, not the bobail.".into()),
        None => return Err(format!("There is no pawn on {from}.")),
        Some(seat) if seat != position.mover() => {
            return Err(format!("The pawn on {from} is not yours."));
        }
        Some(_) => {}
    }
    let rows = to.row() as i8 - from.row() as i8;
    let columns = to.column() as i8 - from.column() as i8;
    if from == to || (rows != 0 && columns != 0 && rows.abs() != columns.abs()) {
        return Err("A pawn slides along a row, column or diagonal.".into());
    }
    let direction = rows.signum() * DIRECTIONS[6] + columns.signum();
    let stop = from.slide(direction, position.empty());
    if stop == to {
        Ok(mv)
    } else if (stop < to) == (direction > 0) {
        Err(format!("The piece on {} is in the way.", stop.step(direction)))
    } else {
        Err(format!("A pawn slides as far as it can: that way it stops on {stop}."))
    }
}
