//! The MCTS agent, which runs the playouts, keeps the tree between moves, and picks the move.

use std::time::{Duration, Instant};

use super::Mcts;
use super::search::MctsSearch;
use super::tree::{Node, Proof, ROOT, Tree};
use crate::core::agent::{Agent, Candidate, Fault, Reasoning, Turn};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::guard_rules;
use crate::core::rng::Rng;

/// The clock and the observer are asked once in this many playouts.
const PLAYOUTS_PER_CLOCK_CHECK: u32 = 16;
/// The most moves that are followed to find the new position in the old tree.
const MAX_MOVES_BETWEEN: usize = 8;
const MAX_LINE: usize = 20;

#[derive(Clone)]
pub struct MctsPlayer<G: Game> {
    keys: Mcts,
    range: PayoffRange,
    /// A search for each thread. They share nothing, and their root statistics are merged at the
    /// end.
    searches: Vec<MctsSearch<G>>,
    /// The view at the roots, and the move that was made there.
    last: Option<(G::View, G::Move)>,
    seat: usize,
    playouts: u32,
    is_game_over: bool,
}

impl<G: Game> MctsPlayer<G> {
    pub fn new(game: &G, keys: Mcts) -> Self {
        let searches =
            (0..keys.threads).map(|thread| MctsSearch::new(game, &keys, thread)).collect();
        Self {
            keys,
            range: PayoffRange::of(game),
            searches,
            last: None,
            seat: 0,
            playouts: 0,
            is_game_over: false,
        }
    }

    /// Moves each tree's root to the current position, or starts a new tree.
    fn advance(&mut self, turn: &mut Turn<G>) {
        let reuses = !std::mem::take(&mut self.is_game_over) && self.keys.reuse;
        let last = self.last.take().filter(|_| reuses && turn.game.perfect_information());
        for MctsSearch { tree, .. } in &mut self.searches {
            let found = last.as_ref().and_then(|(view, mv)| {
                let child =
                    tree.nodes[ROOT].children().find(|&child| tree.nodes[child].mv == *mv)?;
                let state = turn.game.sample(view, turn.rng);
                find(tree, child, state, turn, MAX_MOVES_BETWEEN)
            });
            match found {
                Some(node) if !tree.nodes[node].is_leaf() => tree.keep_subtree(node),
                _ => tree.reset(turn.legal[0]),
            }
        }
    }

    /// Shares the playouts among the threads, and returns how many were run.
    fn search(&mut self, turn: Turn<G>, deadline: Option<Instant>) -> Result<u32, Fault> {
        let Turn { game, seat, view, legal, rng, observer } = turn;
        let playouts = if legal.len() == 1 { 1 } else { self.keys.playouts };
        let threads = self.keys.threads as u32;
        let work = move |search: &mut MctsSearch<G>, thread: u32, rng: &mut Rng| {
            let share = playouts.saturating_sub(thread).div_ceil(threads);
            let turn = Turn::new(game, seat, view, legal, rng).observed_by(observer);
            guard_rules(|| run_playouts(search, turn, share, deadline))
        };
        let (own, others) = self.searches.split_at_mut(1);
        std::thread::scope(|scope| {
            let mut helpers = Vec::new();
            for (search, thread) in others.iter_mut().zip(1..) {
                let mut rng = Rng::new(rng.bits());
                helpers.push(scope.spawn(move || work(search, thread, &mut rng)));
            }
            let mut done = work(&mut own[0], 0, rng)?;
            for helper in helpers {
                done += helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            }
            if observer.is_cancelled() { Err(Fault::Quit) } else { Ok(done) }
        })
    }

    /// The root's moves with the statistics of all threads merged, the best first.
    fn ranking(&self) -> Vec<Node<G::Move>> {
        let mut pooled = self.searches[0].tree.root_moves().to_vec();
        for other in self.searches[1..].iter().flat_map(|search| search.tree.root_moves()) {
            let Some(node) = pooled.iter_mut().find(|node| node.mv == other.mv) else { continue };
            node.visits = node.visits.saturating_add(other.visits);
            node.mean += (other.mean - node.mean) * other.visits as f32 / node.visits.max(1) as f32;
            if node.proof == Proof::Unproven {
                (node.proof, node.distance) = (other.proof, other.distance);
            }
        }
        pooled.sort_by(|a, b| compare(b, a, self.seat as u8));
        pooled
    }
}

/// Orders moves from worst to best. The best is the fastest win, or else the most visited move that
/// does not lose, or else the slowest loss.
fn compare<M>(a: &Node<M>, b: &Node<M>, seat: u8) -> std::cmp::Ordering {
    let preference = |node: &Node<M>| match node.proof {
        Proof::WonBy(winner) if winner == seat => (2, -i32::from(node.distance), node.visits),
        Proof::WonBy(_) => (0, node.distance.into(), node.visits),
        _ => (1, 0, node.visits),
    };
    preference(a).cmp(&preference(b)).then(a.mean.total_cmp(&b.mean))
}

/// Finds the turn's position at or below `node`. `state` is the state before the move of `node`.
fn find<G: Game>(
    tree: &Tree<G::Move>,
    node: usize,
    mut state: G::State,
    turn: &mut Turn<G>,
    depth: usize,
) -> Option<usize> {
    turn.game.play(&mut state, tree.nodes[node].mv, turn.rng);
    if turn.game.mover(&state) == Some(turn.seat) {
        return (turn.game.view(&state, turn.seat) == *turn.view).then_some(node);
    }
    tree.nodes[node]
        .children()
        .find_map(|child| find(tree, child, state.clone(), turn, depth.checked_sub(1)?))
}

/// Searches until the playouts or the time run out, or the result is proven. Returns the number of
/// playouts that were run.
fn run_playouts<G: Game>(
    search: &mut MctsSearch<G>,
    turn: Turn<G>,
    playouts: u32,
    deadline: Option<Instant>,
) -> u32 {
    search.reserve(turn.game, playouts, turn.legal.len());
    for done in 0..playouts {
        let is_late = || {
            done % PLAYOUTS_PER_CLOCK_CHECK == PLAYOUTS_PER_CLOCK_CHECK - 1
                && (deadline.is_some_and(|deadline| Instant::now() >= deadline)
                    || turn.observer.is_cancelled())
        };
        if search.is_solved() || is_late() {
            return done;
        }
        let state = if search.has_beliefs {
            turn.game.sample_likely(turn.view, turn.rng)
        } else {
            turn.game.sample(turn.view, turn.rng)
        };
        search.iterate(turn.game, state, turn.rng);
    }
    playouts
}

impl<G: Game> Agent<G> for MctsPlayer<G> {
    fn choose(&mut self, mut turn: Turn<G>) -> Result<G::Move, Fault> {
        let deadline =
            self.keys.time_ms.map(|ms| Instant::now() + Duration::from_millis(ms.into()));
        self.advance(&mut turn);
        let Turn { seat, view, legal, .. } = turn;
        self.playouts = self.search(turn, deadline)?;
        self.seat = seat;
        let mv = self.ranking().first().map_or(legal[0], |node| node.mv);
        self.last = Some((view.clone(), mv));
        Ok(mv)
    }

    fn finish(&mut self, _payoffs: &[f64]) {
        // In a series, the next game must not start from this one's tree.
        self.is_game_over = true;
    }

    fn explain(&self) -> Option<Reasoning<G::Move>> {
        self.last.as_ref()?;
        let ranking = self.ranking();
        let tree = &self.searches[0].tree;
        let first = tree.root_moves().iter().find(|node| node.mv == ranking[0].mv);
        let line = std::iter::successors(first, |node| {
            let replies = tree.nodes[node.children()].iter().filter(|child| child.visits > 0);
            replies.max_by(|a, b| compare(a, b, node.mover))
        });
        let candidate = |node: &Node<G::Move>| {
            let proven = match node.proof {
                Proof::Unproven => None,
                Proof::Draw => self.searches[0].draw,
                Proof::WonBy(winner) => Some(f64::from(usize::from(winner) == self.seat)),
            };
            let value = proven.unwrap_or(node.mean.into());
            Candidate {
                proven: proven.is_some(),
                ..Candidate::new(node.mv, node.visits.into(), value)
            }
        };
        let reasoning = Reasoning {
            line: line.take(MAX_LINE).map(|node| node.mv).collect(),
            ..Reasoning::new(self.playouts.into(), ranking.iter().map(candidate).collect())
        };
        Some(reasoning.in_units(self.range))
    }
}
