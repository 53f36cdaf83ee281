//! Alpha-beta search, for two players with nothing hidden.
//!
//! Minimax gives each move the value of the best reply to it. Alpha-beta (Knuth and Moore, 1975)
//! gets the same result while it skips the replies to a move that is already refuted, so it pays to
//! try good moves first. The search goes one move deeper at a time, and each round orders the next.
//! A score changes sign only where the mover does, so a turn may have any number of moves.

mod memory;
mod score;
mod search;

use std::cmp::Reverse;
use std::time::Instant;

use crate::core::agent::{Candidate, Reasoning};
use crate::core::game::Game;
use score::{Score, Verdict, Window};
use search::{Branch, Node, Search, Stopped};

pub(crate) const MAX_DEPTH: u8 = 200;

pub(crate) fn suits(game: &impl Game) -> bool {
    game.perfect_information() && game.players() == 2
}

/// The first to be reached ends a search, though never before it has looked one move ahead.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// In moves.
    pub depth: u8,
    pub nodes: u64,
    pub deadline: Option<Instant>,
    /// In bytes.
    pub memory: usize,
    /// Whether unpromising moves are searched less deeply.
    pub is_selective: bool,
    /// Whether every move gets its value, and not only the best one.
    pub values_all: bool,
}

struct RootMove<M> {
    branch: Branch<M>,
    verdict: Verdict,
    /// Whether it is only known to be worth no more than its score.
    is_bound: bool,
    nodes: u64,
}

/// Weighs `moves`, of which the earlier wins a tie.
pub(crate) fn think<G: Game>(
    game: &G,
    state: G::State,
    moves: &[G::Move],
    limits: Limits,
) -> Reasoning<G::Move> {
    let mut search = Search::new(game, Limits { nodes: u64::MAX, deadline: None, ..limits });
    let root = search.root(state);
    let unknown = Verdict { score: Score::EVEN, is_certain: false };
    let root_move = |(place, &mv)| RootMove {
        branch: Branch::new(mv, place),
        verdict: unknown,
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
        if is_forced || ranking.iter().all(|mv| mv.verdict.is_certain) {
            break;
        }
    }
    // The favourite stays ahead of moves that were only shown to be no better.
    let settled = usize::from(!limits.values_all);
    ranking[settled..].sort_by_key(|mv| Reverse(mv.verdict.score));
    Reasoning {
        line: search.line(&root, ranking[0].branch),
        depth: Some(reached.into()),
        ..Reasoning::new(search.nodes, ranking.iter().map(RootMove::candidate).collect())
    }
}

/// Searches `depth` moves beyond each of the root's, and puts the best first. If the budget ends
/// midway, a move that has beaten the last favourite still takes its place.
fn find_best<G: Game>(
    search: &mut Search<G>,
    root: &Node<G>,
    ranking: &mut [RootMove<G::Move>],
    depth: u8,
) -> Result<(), Stopped> {
    let mut window = Window::OPEN;
    for rank in 0..ranking.len() {
        let before = search.nodes;
        let mv = &mut ranking[rank];
        let searched = search.try_in_turn(root, mv.branch, rank, depth, window);
        mv.nodes += search.nodes - before;
        mv.verdict = searched?;
        mv.is_bound = depth > 0 && mv.verdict.score <= window.alpha;
        if mv.verdict.score > window.alpha {
            window.alpha = mv.verdict.score;
            ranking[..=rank].rotate_right(1);
        }
    }
    ranking.sort_by_key(|mv| Reverse(mv.verdict.score));
    Ok(())
}

/// As [`find_best`], but every move gets its value. If the budget ends midway, only the new proofs
/// are kept, since estimates of two depths cannot be compared.
fn value_all<G: Game>(
    search: &mut Search<G>,
    root: &Node<G>,
    ranking: &mut [RootMove<G::Move>],
    depth: u8,
) -> Result<(), Stopped> {
    let mut verdicts = Vec::new();
    for mv in &mut *ranking {
        let before = search.nodes;
        let searched = search.try_move(root, mv.branch, depth, Window::OPEN);
        mv.nodes += search.nodes - before;
        let verdict = searched?;
        if verdict.is_certain || verdict.score.turns().is_some() {
            mv.verdict = verdict;
        }
        verdicts.push(verdict);
    }
    ranking.iter_mut().zip(verdicts).for_each(|(mv, verdict)| mv.verdict = verdict);
    ranking.sort_by_key(|mv| Reverse(mv.verdict.score));
    Ok(())
}

impl<M: Copy> RootMove<M> {
    fn candidate(&self) -> Candidate<M> {
        let score = self.verdict.score;
        // Nothing is worse than a loss, so there a bound is the value.
        let is_bound = self.is_bound && (score.turns().is_none() || score > Score::EVEN);
        let turns = score.turns().filter(|_| !is_bound);
        Candidate {
            proven: turns.is_some() || self.verdict.is_certain && !is_bound,
            turns,
            is_upper_bound: is_bound,
            ..Candidate::new(self.branch.mv, self.nodes, score.payoff())
        }
    }
}
