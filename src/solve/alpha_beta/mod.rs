//! Alpha-beta search, for two players with perfect information and a constant sum.
//!
//! Minimax gives each move the value of the best reply to it. Alpha-beta (Knuth and Moore, 1975)
//! gets the same result, but skips the remaining replies to a move that is already refuted. So it
//! is faster when good moves are tried first. The search uses iterative deepening: it goes one move
//! deeper at a time, and each iteration orders the moves for the next.
//!
//! Scores follow the negamax convention. A score changes sign only where the mover changes, so a
//! turn may have any number of moves.

mod score;
mod search;
mod tables;

use std::cmp::Reverse;
use std::time::Instant;

use crate::core::agent::{Candidate, Reasoning};
use crate::core::game::Game;
use crate::core::payoffs::PayoffRange;
use crate::util::observer::Observer;
use score::{Score, SearchResult, Window};
use search::{AlphaBetaSearch, Branch, SearchNode, Stopped};

pub(crate) const MAX_DEPTH: u8 = 200;

pub(crate) fn supports(game: &impl Game) -> bool {
    game.perfect_information() && game.players() == 2 && game.payoff_range().sum.is_some()
}

/// The limits of a search. The first one to be reached ends it, but never before it has looked one
/// move ahead.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    /// The greatest depth, in moves.
    pub depth: u8,
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub observer: &'a dyn Observer,
    /// The size of the transposition table, in bytes.
    pub memory: usize,
    /// Whether unpromising moves are searched less deeply (late move reductions).
    pub is_selective: bool,
    /// Whether every move gets its value, and not only the best one.
    pub values_all: bool,
}

struct RootMove<M> {
    branch: Branch<M>,
    outcome: SearchResult,
    /// Whether the score is only an upper bound.
    is_bound: bool,
    nodes: u64,
}

/// Searches `moves` by iterative deepening. Of two equally good moves, the earlier is preferred.
pub(crate) fn iterative_deepening<'a, G: Game>(
    game: &'a G,
    state: G::State,
    moves: &[G::Move],
    limits: Limits<'a>,
) -> Reasoning<G::Move> {
    let mut search =
        AlphaBetaSearch::new(game, Limits { nodes: u64::MAX, deadline: None, ..limits });
    let root = search.root(state);
    let unknown = SearchResult { score: Score::EVEN, is_certain: false };
    let root_move = |(legal_index, &mv)| RootMove {
        branch: Branch::new(mv, legal_index),
        outcome: unknown,
        is_bound: false,
        nodes: 0,
    };
    let mut ranking: Vec<_> = moves.iter().enumerate().map(root_move).collect();
    let deepen = if limits.values_all { value_all } else { find_best };
    let mut reached = 0;
    while reached < limits.depth && deepen(&mut search, &root, &mut ranking, reached).is_ok() {
        reached += 1;
        search.limits = limits;
        let is_forced = ranking.len() == 1 && !limits.values_all;
        if is_forced || ranking.iter().all(|mv| mv.outcome.is_certain) {
            break;
        }
    }
    // The best move stays ahead of moves that were only shown to be no better.
    let settled = usize::from(!limits.values_all);
    ranking[settled..].sort_by_key(|mv| Reverse(mv.outcome.score));
    let reasoning = Reasoning {
        line: search.line(&root, ranking[0].branch),
        depth: Some(reached.into()),
        ..Reasoning::new(search.nodes, ranking.iter().map(RootMove::candidate).collect())
    };
    reasoning.in_units(PayoffRange::of(game))
}

/// Searches `depth` moves beyond each root move, and puts the best first. If the budget ends
/// midway, a move that has beaten the previous best move still replaces it.
fn find_best<G: Game>(
    search: &mut AlphaBetaSearch<G>,
    root: &SearchNode<G>,
    ranking: &mut [RootMove<G::Move>],
    depth: u8,
) -> Result<(), Stopped> {
    let mut window = Window::FULL;
    for rank in 0..ranking.len() {
        let before = search.nodes;
        let mv = &mut ranking[rank];
        let searched = search.search_with_pvs(root, mv.branch, rank, depth, window);
        mv.nodes += search.nodes - before;
        mv.outcome = searched?;
        mv.is_bound = depth > 0 && mv.outcome.score <= window.alpha;
        if mv.outcome.score > window.alpha {
            window.alpha = mv.outcome.score;
            ranking[..=rank].rotate_right(1);
        }
    }
    ranking.sort_by_key(|mv| Reverse(mv.outcome.score));
    Ok(())
}

/// Works like [`find_best`], but gives every move its value. If the budget ends midway, only the
/// new proofs are kept, because estimates from two depths cannot be compared.
fn value_all<G: Game>(
    search: &mut AlphaBetaSearch<G>,
    root: &SearchNode<G>,
    ranking: &mut [RootMove<G::Move>],
    depth: u8,
) -> Result<(), Stopped> {
    let mut outcomes = Vec::new();
    for mv in &mut *ranking {
        let before = search.nodes;
        let searched = search.search_move(root, mv.branch, depth, Window::FULL);
        mv.nodes += search.nodes - before;
        let outcome = searched?;
        if outcome.is_certain || outcome.score.turns().is_some() {
            mv.outcome = outcome;
        }
        outcomes.push(outcome);
    }
    ranking.iter_mut().zip(outcomes).for_each(|(mv, outcome)| mv.outcome = outcome);
    ranking.sort_by_key(|mv| Reverse(mv.outcome.score));
    Ok(())
}

impl<M: Copy> RootMove<M> {
    fn candidate(&self) -> Candidate<M> {
        let score = self.outcome.score;
        // Nothing is worse than a loss, so an upper bound that is a loss is the exact value.
        let is_bound = self.is_bound && (score.turns().is_none() || score > Score::EVEN);
        let turns = score.turns().filter(|_| !is_bound);
        Candidate {
            proven: turns.is_some() || self.outcome.is_certain && !is_bound,
            turns,
            is_upper_bound: is_bound,
            ..Candidate::new(self.branch.mv, self.nodes, score.payoff())
        }
    }
}
