//! Collects training positions like those that a search meets, with their exact values. They are at
//! most a turn away from games between players who avoid only quick losses.

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::core::rng::Rng;
use crate::core::value::ExactValue;
use crate::games::bobail::evaluation::inputs::{Inputs, NETWORK_COUNT};
use crate::games::bobail::solver::table::ValueTable;
use crate::games::bobail::{Move, Phase, Position};
use crate::util::files::data_folder;
use crate::util::parallel::{all_cores, try_for_each};

/// A win is worth this much less for each turn that it takes, which leads a search towards it.
const DISCOUNT: f32 = 0.99;
const TURNS_PER_GAME: usize = 60;
/// The players avoid a loss that is at most this many turns away.
const QUICK_LOSS: ExactValue = ExactValue::Loss(6);
/// How many games in a hundred have one to five pawns a side.
const SHARES: [f64; 5] = [0.2, 0.8, 2.0, 4.0, 93.0];
/// After each step of the bobail, this many of the possible slides become examples.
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

/// Collects at least `wanted` examples, grouped by the network that they train.
pub fn gather(wanted: usize, held_out: &[Position]) -> Result<Vec<Vec<Example>>> {
    let folder = data_folder()?;
    let tables: Vec<_> = (1..=5).map(|pawns| ValueTable::open(&folder, pawns)).try_collect()?;
    let excluded = within_a_turn(held_out);
    let play = |seed: u64| {
        let mut rng = Rng::new(seed);
        let pawns = 1 + rng.weighted(&SHARES);
        let mut collected = play_game(&tables[pawns - 1], Position::opening(pawns), &mut rng)?;
        collected.retain(|Example { position, .. }| {
            !position.can_step_home() && !excluded.contains(&input_key(position))
        });
        anyhow::Ok(collected)
    };
    let mut by_network = vec![Vec::new(); NETWORK_COUNT];
    let mut seeds = 0..0;
    while by_network.iter().map(Vec::len).sum::<usize>() < wanted {
        seeds = seeds.end..seeds.end + 1000;
        try_for_each(seeds.clone(), all_cores(), play, |examples| {
            for example in examples? {
                by_network[Inputs::of(&example.position).network_index()].push(example);
            }
            anyhow::Ok(())
        })?;
    }
    Ok(by_network)
}

/// A position's network and a bit for each of its inputs. Both are the same whichever seat is to
/// move.
type InputKey = (usize, u64);

fn input_key(position: &Position) -> InputKey {
    let inputs = Inputs::of(position);
    (inputs.network_index(), inputs.active().map(|input| 1 << input).sum())
}

/// The keys of these positions, of those at most two moves later, and of their mirror images.
fn within_a_turn(positions: &[Position]) -> FxHashSet<InputKey> {
    let running =
        positions.iter().copied().filter(|position| position.winner().is_none()).collect_vec();
    let next = running.iter().flat_map(successors).collect_vec();
    let further = next.iter().flat_map(successors).collect_vec();
    let all = [running, next, further].concat().into_iter();
    all.flat_map(|position| [input_key(&position), input_key(&position.mirrored())]).collect()
}

/// The positions after each move that does not end the game.
fn successors(position: &Position) -> Vec<Position> {
    let mut moves = Vec::new();
    position.list_moves(&mut moves);
    moves.into_iter().map(|mv| position.after(mv)).filter(|next| next.winner().is_none()).collect()
}

struct ValuedTurn {
    end: Position,
    /// The value of the turn to the player who makes it.
    value: ExactValue,
}

fn play_game(table: &ValueTable, start: Position, rng: &mut Rng) -> Result<Vec<Example>> {
    let mut collected = Vec::new();
    let mut position = start;
    for _ in 0..TURNS_PER_GAME {
        let halfway =
            if position.phase() == Phase::Pawn { vec![position] } else { successors(&position) };
        let mut turns = Vec::new();
        for middle in halfway {
            let slides = table.ranked_moves(&middle)?;
            collected.push(Example::new(middle, slides[0].1));
            let turn =
                |&(mv, value): &(Move, ExactValue)| ValuedTurn { end: middle.after(mv), value };
            let first = turns.len();
            turns.extend(slides.iter().map(turn).filter(|turn| turn.end.winner().is_none()));
            rng.shuffle(&mut turns[first..]);
            for turn in turns[first..].iter().take(SLIDES_TAKEN) {
                collected.push(Example::new(turn.end, table.value(&turn.end)?));
            }
        }
        let Some(next) = choose(turns, rng) else { break };
        collected.push(Example::new(next, table.value(&next)?));
        position = next;
    }
    Ok(collected)
}

/// Picks a random turn that leads to no quick win or loss. Half of the time, the turn must also
/// keep the best result.
fn choose(mut turns: Vec<ValuedTurn>, rng: &mut Rng) -> Option<Position> {
    turns.retain(|turn| QUICK_LOSS < turn.value && turn.value < QUICK_LOSS.before());
    let best = turns.iter().map(|turn| turn.value).max()?;
    if rng.below(2) == 0 {
        turns.retain(|turn| !turn.value.gives_away(best));
    }
    Some(turns[rng.below(turns.len())].end)
}
