//! The search of one position to one depth: principal variation search (PVS) with a transposition
//! table, the history heuristic and late move reductions.

use std::cmp::Reverse;
use std::time::Instant;

use super::Limits;
use super::score::{Score, SearchResult, Window};
use super::tables::{Entry, History, TranspositionTable};
use crate::core::game::{Game, list_moves};
use crate::core::payoffs::PayoffRange;
use crate::core::referee::dead_end;
use crate::core::rng::Rng;

/// The clock is read once in this many positions.
const NODES_PER_CLOCK_CHECK: u64 = 64;

/// The weights of a late move reduction, found by trial on Bobail. Similar values do as well.
const LATENESS: f64 = 0.55;
const SHORTFALL: f64 = 4.0;
const SHORTFALL_PER_DEPTH: f64 = 0.5;

/// The error that ends a search when its budget is used up.
pub struct Stopped;

pub struct SearchNode<G: Game> {
    state: G::State,
    /// The seat to move, or `None` once the game is over.
    pub mover: Option<usize>,
    /// The number of moves since the root.
    ply: u16,
    /// The turn that the next move belongs to, from 1.
    turn: u16,
    /// A hash of the moves since the root.
    path: u64,
}

/// A move that is yet to be searched.
#[derive(Clone, Copy)]
pub struct Branch<M> {
    pub mv: M,
    /// The index of the move among the legal moves.
    pub legal_index: usize,
    /// The static evaluation of the position after the move, for the seat that makes it.
    static_eval: Option<SearchResult>,
}

impl<M> Branch<M> {
    pub fn new(mv: M, legal_index: usize) -> Self {
        Self { mv, legal_index, static_eval: None }
    }
}

pub struct AlphaBetaSearch<'a, G: Game> {
    game: &'a G,
    pub limits: Limits<'a>,
    /// The number of positions visited so far.
    pub nodes: u64,
    table: TranspositionTable,
    history: History,
    /// A stack with the moves of every position on the current path, one list after another.
    branches: Vec<Branch<G::Move>>,
    buffer: Vec<G::Move>,
    /// This generator is never used, because moves involve no chance.
    chance: Rng,
}

impl<'a, G: Game> AlphaBetaSearch<'a, G> {
    pub fn new(game: &'a G, limits: Limits<'a>) -> Self {
        Self {
            game,
            limits,
            nodes: 0,
            table: TranspositionTable::new(limits.memory),
            history: History::new(),
            branches: Vec::new(),
            buffer: Vec::new(),
            chance: Rng::new(0),
        }
    }

    pub fn root(&self, state: G::State) -> SearchNode<G> {
        SearchNode { mover: self.game.mover(&state), state, ply: 0, turn: 1, path: 0 }
    }

    /// What a move is worth to its mover, if `depth` more moves are searched after it.
    pub fn search_move(
        &mut self,
        node: &SearchNode<G>,
        branch: Branch<G::Move>,
        depth: u8,
        window: Window,
    ) -> Result<SearchResult, Stopped> {
        if let Some(static_eval) =
            branch.static_eval.filter(|static_eval| depth == 0 || static_eval.is_certain)
        {
            return Ok(static_eval);
        }
        self.count_node()?;
        let child = self.after(node, branch);
        match child.mover {
            Some(mover) if depth > 0 && child.mover == node.mover => {
                self.value(&child, mover, depth, window)
            }
            Some(mover) if depth > 0 => Ok(-self.value(&child, mover, depth, -window)?),
            _ => Ok(self.evaluate_statically(node, &child)),
        }
    }

    /// The moves that the search expects, from `first` on.
    pub fn line(&mut self, root: &SearchNode<G>, first: Branch<G::Move>) -> Vec<G::Move> {
        let mut line = vec![first.mv];
        let mut node = self.after(root, first);
        while node.mover.is_some()
            && let Some(entry) = self.table.get(self.key(&node))
            && let Some(&mv) =
                list_moves(self.game, &node.state, &mut self.buffer).get(entry.best as usize)
        {
            line.push(mv);
            node = self.after(&node, Branch::new(mv, entry.best as usize));
        }
        line
    }

    fn value(
        &mut self,
        node: &SearchNode<G>,
        mover: usize,
        depth: u8,
        window: Window,
    ) -> Result<SearchResult, Stopped> {
        // Mate distance pruning: no result can come sooner than in this turn.
        let quickest = Score::win_in(node.turn);
        if quickest <= window.alpha {
            return Ok(SearchResult::certain(quickest));
        }
        if -quickest >= window.beta {
            return Ok(SearchResult::certain(-quickest));
        }
        let key = self.key(node);
        let known = self.table.get(key);
        if let Some(outcome) = known.and_then(|entry| entry.usable_result(depth, window)) {
            return Ok(outcome);
        }
        let first = self.branches.len();
        self.list_branches(node, mover, known);
        let (outcome, best) = self.best_branch(node, first, known.is_some(), depth, window)?;
        self.branches.truncate(first);
        if outcome.score >= window.beta {
            self.history.record_cutoff(mover, best.mv, depth);
        }
        self.table.store(key, Entry::new(outcome, window, depth, best.legal_index));
        Ok(outcome)
    }

    /// Lists a node's moves. The best move of an earlier search comes first, and the others follow
    /// by their history scores.
    fn list_branches(&mut self, node: &SearchNode<G>, mover: usize, known: Option<Entry>) {
        let first = self.branches.len();
        let moves = list_moves(self.game, &node.state, &mut self.buffer);
        if moves.is_empty() {
            dead_end();
        }
        self.branches.extend(
            moves.iter().enumerate().map(|(legal_index, &mv)| Branch::new(mv, legal_index)),
        );
        self.branches[first..].sort_by_key(|branch| {
            let was_best = known.is_some_and(|entry| entry.best as usize == branch.legal_index);
            Reverse((was_best, self.history.history_score(mover, branch.mv)))
        });
    }

    /// Searches the branches from `first` on, until one is too good for the other player to allow
    /// (a beta cutoff).
    fn best_branch(
        &mut self,
        node: &SearchNode<G>,
        first: usize,
        has_table_move: bool,
        depth: u8,
        mut window: Window,
    ) -> Result<(SearchResult, Branch<G::Move>), Stopped> {
        let mut best = self.branches[first];
        let mut result = SearchResult::certain(Window::FULL.alpha);
        for rank in 0..self.branches.len() - first {
            // The best move of an earlier search often causes a cutoff, so the others are evaluated
            // only after it.
            if depth > 1 && rank == usize::from(has_table_move) {
                self.sort_by_static_eval(node, first + rank)?;
            }
            let branch = self.branches[first + rank];
            let outcome = self.search_with_pvs(node, branch, rank, depth - 1, window)?;
            if outcome.score >= window.beta {
                return Ok((outcome, branch));
            }
            result.is_certain &= outcome.is_certain;
            if outcome.score > result.score {
                result.score = outcome.score;
                best = branch;
                window.alpha = window.alpha.max(outcome.score);
            }
        }
        Ok((result, best))
    }

    /// Searches a move as PVS does. Every move but the first gets a cheap null-window search, which
    /// shows whether it beats the best move so far. Only then does it get a full search.
    pub fn search_with_pvs(
        &mut self,
        node: &SearchNode<G>,
        branch: Branch<G::Move>,
        rank: usize,
        depth: u8,
        window: Window,
    ) -> Result<SearchResult, Stopped> {
        if depth == 0 {
            return self.search_move(node, branch, depth, window);
        }
        let reduced = depth.saturating_sub(self.reduction(branch, rank, depth, window));
        if reduced < depth {
            let outcome = self.search_move(node, branch, reduced, window.null_window())?;
            if outcome.score <= window.alpha {
                return Ok(outcome);
            }
        }
        if rank > 0 {
            let outcome = self.search_move(node, branch, depth, window.null_window())?;
            if !window.contains(outcome.score) {
                return Ok(outcome);
            }
        }
        self.search_move(node, branch, depth, window)
    }

    /// The late move reduction: how many moves less deeply an unpromising move is searched. It
    /// grows with the move's place in the order, and with how far its static evaluation is below
    /// `alpha`.
    fn reduction(&self, branch: Branch<G::Move>, rank: usize, depth: u8, window: Window) -> u8 {
        let Some(static_eval) = branch.static_eval.filter(|_| self.limits.is_selective && rank > 0)
        else {
            return 0;
        };
        let shortfall = (window.alpha.payoff() - static_eval.score.payoff()).max(0.0);
        let depth = f64::from(depth);
        let for_lateness = LATENESS * (rank as f64 * depth).sqrt();
        let for_shortfall = shortfall * (SHORTFALL + SHORTFALL_PER_DEPTH * depth);
        (for_lateness + for_shortfall) as u8
    }

    fn sort_by_static_eval(&mut self, node: &SearchNode<G>, first: usize) -> Result<(), Stopped> {
        for index in first..self.branches.len() {
            self.count_node()?;
            let child = self.after(node, self.branches[index]);
            self.branches[index].static_eval = Some(self.evaluate_statically(node, &child));
        }
        self.branches[first..]
            .sort_by_key(|branch| Reverse(branch.static_eval.map(|static_eval| static_eval.score)));
        Ok(())
    }

    /// What `child` is worth to the mover at `parent`, without any search.
    #[inline]
    fn evaluate_statically(&self, parent: &SearchNode<G>, child: &SearchNode<G>) -> SearchResult {
        let seat = parent.mover.unwrap_or_default();
        let range = PayoffRange::of(self.game);
        if child.mover.is_none() {
            let payoff = range.normalise(self.game.payoff(&child.state, seat));
            return SearchResult::certain(Score::of_ending(payoff, parent.turn));
        }
        let mut payoffs = [0.5; 2];
        let score = if self.game.evaluate(&child.state, &mut payoffs) {
            Score::of_payoff(range.normalise(payoffs[seat].into()))
        } else {
            Score::EVEN
        };
        SearchResult { score, is_certain: false }
    }

    #[inline]
    fn after(&mut self, node: &SearchNode<G>, branch: Branch<G::Move>) -> SearchNode<G> {
        let mut state = node.state.clone();
        self.game.play(&mut state, branch.mv, &mut self.chance);
        let mover = self.game.mover(&state);
        SearchNode {
            state,
            mover,
            ply: node.ply + 1,
            turn: node.turn + u16::from(mover != node.mover),
            path: mix(node.path, branch.legal_index as u64),
        }
    }

    /// A game's own key may leave out the counters that end long games, so these are added.
    #[inline]
    fn key(&self, node: &SearchNode<G>) -> u64 {
        let Some(position) = self.game.position_key(&node.state) else { return node.path };
        let length = self.game.length(&node.state).unwrap_or_default();
        mix(mix(0, position), length << 32 | u64::from(node.ply) << 16 | u64::from(node.turn))
    }

    #[inline]
    fn count_node(&mut self) -> Result<(), Stopped> {
        let Limits { nodes, deadline, observer, .. } = self.limits;
        let must_stop = || {
            deadline.is_some_and(|deadline| Instant::now() >= deadline) || observer.is_cancelled()
        };
        if self.nodes >= nodes || self.nodes.is_multiple_of(NODES_PER_CLOCK_CHECK) && must_stop() {
            return Err(Stopped);
        }
        self.nodes += 1;
        Ok(())
    }
}

/// A hash of two numbers, by the last steps of SplitMix64.
#[inline]
fn mix(hash: u64, number: u64) -> u64 {
    let mut bits = (hash ^ number).wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
