//! Tests the solver against the game's own rules.

use std::path::Path;

use itertools::{Itertools, iproduct};

use super::code::{decode, encode};
use super::disk::LongValue;
use super::retrograde::Retrograde;
use super::table::ValueTable;
use crate::core::value::ExactValue;
use crate::games::bobail::Position;
use crate::games::bobail::book::known_win;
use crate::util::observer::Quiet;

fn solve(folder: &Path, pawns: u32) -> ValueTable {
    let mut solver = Retrograde::open(folder, pawns, 2, &Quiet).unwrap();
    while !solver.is_complete() {
        solver.step(&Quiet).unwrap();
    }
    ValueTable::open(folder, pawns).unwrap()
}

fn successors(position: &Position) -> impl Iterator<Item = Position> {
    let mut moves = Vec::new();
    position.list_moves(&mut moves);
    moves.into_iter().map(|mv| position.after(mv))
}

fn position(first: &[usize], second: &[usize], bobail: usize, mover: usize) -> Position {
    let symbol = |square| match square {
        _ if square == bobail => 'B',
        _ if first.contains(&square) => '1',
        _ if second.contains(&square) => '2',
        _ => '.',
    };
    let board = (0..5)
        .map(|row| (0..5).map(|column| symbol(5 * row + column)).collect::<String>())
        .join("/");
    format!("{board} {mover} b").parse().unwrap()
}

/// The value of a position by two moves of look-ahead, given those at the next turn.
fn look_ahead(position: &Position, next_turn: &impl Fn(&Position) -> ExactValue) -> ExactValue {
    let value = |after: Position| match after.winner() {
        Some(winner) if winner == position.mover() => ExactValue::Win(1),
        Some(_) => ExactValue::Loss(1),
        None if after.mover() == position.mover() => look_ahead(&after, next_turn),
        None => next_turn(&after).before(),
    };
    successors(position).map(value).max().unwrap()
}

/// Distances fall with each turn, so values that follow from each other everywhere are the true
/// ones.
#[test]
fn every_position_with_two_pawns_agrees_with_the_rules() {
    let folder = tempfile::tempdir().unwrap();
    let table = solve(folder.path(), 2);
    let sets = (0..25).combinations(2).collect_vec();
    let placements = iproduct!(&sets, &sets, 5..20)
        .filter(|(a, b, bobail)| a.iter().chain(*b).chain([bobail]).all_unique());
    // The table holds each position once, whichever seat is to move and however it is mirrored.
    let positions = placements.map(|(a, b, bobail)| position(a, b, bobail, 1));
    let mut longest = 0;
    for position in positions.filter(|position| position.winner().is_none()) {
        let expected = look_ahead(&position, &|next| table.value(next).unwrap());
        assert_eq!(table.value(&position).unwrap(), expected, "{position}");
        longest = longest.max(expected.turns());
    }
    assert_eq!(longest, table.longest());
}

/// Three pawns a side can trap the bobail and each other, which two cannot.
#[test]
fn three_pawns_agree_with_the_rules_and_survive_a_torn_save() {
    let (whole, broken) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let table = solve(whole.path(), 3);
    let (mut squares, mut rng) = ((0..25).collect_vec(), crate::core::rng::Rng::new(1));
    for _ in 0..100_000 {
        rng.shuffle(&mut squares);
        let position = position(&squares[..3], &squares[3..6], squares[6], 1 + rng.below(2));
        if position.winner().is_none() {
            let expected = look_ahead(&position, &|next| table.value(next).unwrap());
            assert_eq!(table.value(&position).unwrap(), expected, "{position}");
            let quick_win = Some(expected).filter(|&value| value >= ExactValue::Win(3));
            let known = known_win(&position).map(|win| ExactValue::Win(win.turns));
            assert_eq!(known, quick_win, "{position}");
        }
    }

    let (mut solver, index) = (
        Retrograde::open(broken.path(), 3, 1, &Quiet).unwrap(),
        broken.path().join("bobail-3.json"),
    );
    let mut save_after = |passes| {
        (0..passes).for_each(|_| assert!(solver.step(&Quiet).is_ok()));
        solver.save().unwrap();
        std::fs::read(&index).unwrap()
    };
    let early_index = save_after(4);
    save_after(3);
    std::fs::write(&index, early_index).unwrap();
    assert_eq!(Retrograde::open(broken.path(), 3, 1, &Quiet).unwrap().passes(), 4);
    solve(broken.path(), 3);
    for file in ["bobail-3.values", "bobail-3.json"] {
        assert!(
            std::fs::read(whole.path().join(file)).unwrap()
                == std::fs::read(broken.path().join(file)).unwrap()
        );
    }
}

#[test]
fn every_distance_survives_its_byte() {
    for value in (1..300).flat_map(|turns| [ExactValue::Win(turns), ExactValue::Loss(turns)]) {
        let fits = value.turns() < 127 || value == ExactValue::Win(127);
        assert_eq!(decode(encode(value)), fits.then_some(value));
        assert_eq!(LongValue::new(0, value).value(), value);
    }
}
