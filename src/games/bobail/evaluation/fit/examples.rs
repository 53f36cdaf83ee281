//! Positions such as a search meets, with their values: all that is a turn away from games
//! between players who avoid only quick losses.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::core::rng::Rng;
use crate::core::value::ExactValue;
use crate::games::bobail::evaluation::inputs::{CASES, Inputs};
use crate::games::bobail::solver::table::ValueTable;
use crate::games::bobail::{Move, Phase, Position};
use crate::util::files::data_folder;
use crate::util::parallel::{all_cores, try_for_each};

/// A win is worth this much less for each turn that it takes, which leads a search towards it.
const DISCOUNT: f32 = 0.99;
const TURNS_PER_GAME: usize = 60;
/// The players see a loss coming if it is this near.
const QUICK_LOSS: ExactValue = ExactValue::Loss(6);
/// How many games in a hundred have one to five pawns a side.
const SHARES: [f64; 5] = [0.2, 0.8, 2.0, 4.0, 93.0];
/// Of the positions after a step of the bobail's slides, this many are taken.
const SLIDES_TAKEN: usize = 2;

#[derive(Clone, Copy)]
pub struct Example {
    pub position: Position,
    /// The mover's discounted result, from 0 to 1.
    pub target: f32,
}

impl Example {
    fn new(position: Position, value: ExactValue) -> Self {
        let lead = value.signed().signum() as f32 * DISCOUNT.powi(value.turns().into());
        Self { position, target: f32::midpoint(1.0, lead) }
    }
}

/// At least `wanted` examples, by their cases.
pub fn gather(wanted: usize, held_out: &[Position]) -> Result<Vec<Vec<Example>>> {
    let folder = data_folder()?;
    let tables: Vec<_> = (1..=5).map(|pawns| ValueTable::open(&folder, pawns)).try_collect()?;
    let barred = within_a_turn(held_out);
    let play = |seed: u64| {
        let mut rng = Rng::new(seed);
        let pawns = 1 + rng.weighted(&SHARES);
        let mut met = play_game(&tables[pawns - 1], Position::opening(pawns), &mut rng)?;
        met.retain(|Example { position, .. }| {
            !position.can_step_home() && !barred.contains(&outline(position))
        });
        anyhow::Ok(met)
    };
    let mut cases = vec![Vec::new(); CASES];
    let mut seeds = 0..0;
    while cases.iter().map(Vec::len).sum::<usize>() < wanted {
        seeds = seeds.end..seeds.end + 1000;
        try_for_each(seeds.clone(), all_cores(), play, |examples| {
            for example in examples? {
                cases[Inputs::of(&example.position).case()].push(example);
            }
            anyhow::Ok(())
        })?;
    }
    Ok(cases)
}

/// The case and a bit for each input, which are the same whichever seat is to move.
type Outline = (usize, u64);

fn outline(position: &Position) -> Outline {
    let inputs = Inputs::of(position);
    (inputs.case(), inputs.active().map(|input| 1 << input).sum())
}

/// These positions, those two moves on at most, and their mirror images.
fn within_a_turn(positions: &[Position]) -> FxHashSet<Outline> {
    let running =
        positions.iter().copied().filter(|position| position.winner().is_none()).collect_vec();
    let next = running.iter().flat_map(successors).collect_vec();
    let further = next.iter().flat_map(successors).collect_vec();
    let all = [running, next, further].concat().into_iter();
    all.flat_map(|position| [outline(&position), outline(&position.mirrored())]).collect()
}

/// The positions after each move that does not end the game.
fn successors(position: &Position) -> Vec<Position> {
    let mut moves = Vec::new();
    position.list_moves(&mut moves);
    moves.into_iter().map(|mv| position.after(mv)).filter(|next| next.winner().is_none()).collect()
}

struct Turn {
    end: Position,
    /// To its player.
    value: ExactValue,
}

fn play_game(table: &ValueTable, start: Position, rng: &mut Rng) -> Result<Vec<Example>> {
    let mut met = Vec::new();
    let mut position = start;
    for _ in 0..TURNS_PER_GAME {
        let halfway =
            if position.phase() == Phase::Pawn { vec![position] } else { successors(&position) };
        let mut turns = Vec::new();
        for middle in halfway {
            let slides = table.ranked_moves(&middle)?;
            met.push(Example::new(middle, slides[0].1));
            let turn = |&(mv, value): &(Move, ExactValue)| Turn { end: middle.after(mv), value };
            let first = turns.len();
            turns.extend(slides.iter().map(turn).filter(|turn| turn.end.winner().is_none()));
            rng.shuffle(&mut turns[first..]);
            for turn in turns[first..].iter().take(SLIDES_TAKEN) {
                met.push(Example::new(turn.end, table.value(&turn.end)?));
            }
        }
        let Some(next) = choose(turns, rng) else { break };
        met.push(Example::new(next, table.value(&next)?));
        position = next;
    }
    Ok(met)
}

/// A turn that keeps the game open, and in one case out of two the result as well.
fn choose(mut turns: Vec<Turn>, rng: &mut Rng) -> Option<Position> {
    turns.retain(|turn| QUICK_LOSS < turn.value && turn.value < QUICK_LOSS.before());
    let best = turns.iter().map(|turn| turn.value).max()?;
    if rng.below(2) == 0 {
        turns.retain(|turn| !turn.value.gives_away(best));
    }
    Some(turns[rng.below(turns.len())].end)
}
