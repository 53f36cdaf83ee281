//! The search of one position to one depth.

use std::cmp::Reverse;
use std::time::Instant;

use super::Limits;
use super::memory::{Entry, History, Transpositions};
use super::score::{Score, Verdict, Window};
use crate::core::game::{Game, list_moves};
use crate::core::referee::dead_end;
use crate::core::rng::Rng;

/// The clock is read once in this many positions.
const CLOCK_EVERY: u64 = 64;

/// The weights of a reduction, found by trial on Bobail. Others nearby do as well.
const LATENESS: f64 = 0.55;
const SHORTFALL: f64 = 4.0;
const SHORTFALL_PER_DEPTH: f64 = 0.5;

/// The budget is spent.
pub struct Stopped;

pub struct Node<G: Game> {
    state: G::State,
    /// `None` once the game is over.
    pub mover: Option<usize>,
    /// The moves since the root, and the turn that the next move belongs to, from 1.
    ply: u16,
    turn: u16,
    /// Stands for the moves since the root.
    path: u64,
}

/// A move that is yet to be searched.
#[derive(Clone, Copy)]
pub struct Branch<M> {
    pub mv: M,
    /// Among the legal moves.
    pub place: usize,
    /// For its mover, by a look at the position after it.
    guess: Option<Verdict>,
}

impl<M> Branch<M> {
    pub fn new(mv: M, place: usize) -> Self {
        Self { mv, place, guess: None }
    }
}

pub struct Search<'a, G: Game> {
    game: &'a G,
    pub limits: Limits,
    /// The positions looked at.
    pub nodes: u64,
    table: Transpositions,
    history: History,
    /// Those of all the positions on the way down, one list after another.
    branches: Vec<Branch<G::Move>>,
    buffer: Vec<G::Move>,
    /// Never drawn from, since moves involve no chance.
    chance: Rng,
}

impl<'a, G: Game> Search<'a, G> {
    pub fn new(game: &'a G, limits: Limits) -> Self {
        Self {
            game,
            limits,
            nodes: 0,
            table: Transpositions::new(limits.memory),
            history: History::new(),
            branches: Vec::new(),
            buffer: Vec::new(),
            chance: Rng::new(0),
        }
    }

    pub fn root(&self, state: G::State) -> Node<G> {
        Node { mover: self.game.mover(&state), state, ply: 0, turn: 1, path: 0 }
    }

    /// What a move is worth to its mover, if `depth` more moves are searched after it.
    pub fn try_move(
        &mut self,
        node: &Node<G>,
        branch: Branch<G::Move>,
        depth: u8,
        window: Window,
    ) -> Result<Verdict, Stopped> {
        if let Some(guess) = branch.guess.filter(|guess| depth == 0 || guess.is_certain) {
            return Ok(guess);
        }
        self.count_node()?;
        let child = self.after(node, branch);
        match child.mover {
            Some(mover) if depth > 0 && child.mover == node.mover => {
                self.value(&child, mover, depth, window)
            }
            Some(mover) if depth > 0 => Ok(-self.value(&child, mover, depth, -window)?),
            _ => Ok(self.glance(node, &child)),
        }
    }

    /// The moves that the search expects, from `first` on.
    pub fn line(&mut self, root: &Node<G>, first: Branch<G::Move>) -> Vec<G::Move> {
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
        node: &Node<G>,
        mover: usize,
        depth: u8,
        window: Window,
    ) -> Result<Verdict, Stopped> {
        // No result can come sooner than in this turn.
        let quickest = Score::win_in(node.turn);
        if quickest <= window.alpha {
            return Ok(Verdict::certain(quickest));
        }
        if -quickest >= window.beta {
            return Ok(Verdict::certain(-quickest));
        }
        let key = self.key(node);
        let known = self.table.get(key);
        if let Some(verdict) = known.and_then(|entry| entry.answer(depth, window)) {
            return Ok(verdict);
        }
        let first = self.branches.len();
        self.list_branches(node, mover, known);
        let (verdict, best) = self.best_branch(node, first, known.is_some(), depth, window)?;
        self.branches.truncate(first);
        if verdict.score >= window.beta {
            self.history.credit(mover, best.mv, depth);
        }
        self.table.store(key, Entry::new(verdict, window, depth, best.place));
        Ok(verdict)
    }

    /// The move that was best before comes first, and then those that did well elsewhere.
    fn list_branches(&mut self, node: &Node<G>, mover: usize, known: Option<Entry>) {
        let first = self.branches.len();
        let moves = list_moves(self.game, &node.state, &mut self.buffer);
        if moves.is_empty() {
            dead_end();
        }
        self.branches.extend(moves.iter().enumerate().map(|(place, &mv)| Branch::new(mv, place)));
        self.branches[first..].sort_by_key(|branch| {
            let was_best = known.is_some_and(|entry| entry.best as usize == branch.place);
            Reverse((was_best, self.history.merit(mover, branch.mv)))
        });
    }

    /// Searches the branches from `first` on, until one is too good for the other player to allow.
    fn best_branch(
        &mut self,
        node: &Node<G>,
        first: usize,
        has_favourite: bool,
        depth: u8,
        mut window: Window,
    ) -> Result<(Verdict, Branch<G::Move>), Stopped> {
        let mut best = self.branches[first];
        let mut result = Verdict::certain(Window::OPEN.alpha);
        for rank in 0..self.branches.len() - first {
            // The favourite often settles the matter, so the others are not looked at before it.
            if depth > 1 && rank == usize::from(has_favourite) {
                self.sort_by_guesses(node, first + rank)?;
            }
            let branch = self.branches[first + rank];
            let verdict = self.try_in_turn(node, branch, rank, depth - 1, window)?;
            if verdict.score >= window.beta {
                return Ok((verdict, branch));
            }
            result.is_certain &= verdict.is_certain;
            if verdict.score > result.score {
                result.score = verdict.score;
                best = branch;
                window.alpha = window.alpha.max(verdict.score);
            }
        }
        Ok((result, best))
    }

    /// A later move is first asked the cheap question, whether it beats the best so far.
    pub fn try_in_turn(
        &mut self,
        node: &Node<G>,
        branch: Branch<G::Move>,
        rank: usize,
        depth: u8,
        window: Window,
    ) -> Result<Verdict, Stopped> {
        if depth == 0 {
            return self.try_move(node, branch, depth, window);
        }
        let reduced = depth.saturating_sub(self.reduction(branch, rank, depth, window));
        if reduced < depth {
            let verdict = self.try_move(node, branch, reduced, window.narrowed())?;
            if verdict.score <= window.alpha {
                return Ok(verdict);
            }
        }
        if rank > 0 {
            let verdict = self.try_move(node, branch, depth, window.narrowed())?;
            if !window.holds(verdict.score) {
                return Ok(verdict);
            }
        }
        self.try_move(node, branch, depth, window)
    }

    /// By how many moves the search of an unpromising move is cut short: the more, the later it
    /// stands in the order, and the further it seems to fall short of `alpha`.
    fn reduction(&self, branch: Branch<G::Move>, rank: usize, depth: u8, window: Window) -> u8 {
        let Some(guess) = branch.guess.filter(|_| self.limits.is_selective && rank > 0) else {
            return 0;
        };
        let shortfall = (window.alpha.payoff() - guess.score.payoff()).max(0.0);
        let depth = f64::from(depth);
        let for_lateness = LATENESS * (rank as f64 * depth).sqrt();
        let for_shortfall = shortfall * (SHORTFALL + SHORTFALL_PER_DEPTH * depth);
        (for_lateness + for_shortfall) as u8
    }

    fn sort_by_guesses(&mut self, node: &Node<G>, first: usize) -> Result<(), Stopped> {
        for index in first..self.branches.len() {
            self.count_node()?;
            let child = self.after(node, self.branches[index]);
            self.branches[index].guess = Some(self.glance(node, &child));
        }
        self.branches[first..].sort_by_key(|branch| Reverse(branch.guess.map(|guess| guess.score)));
        Ok(())
    }

    /// What `child` is worth to the mover at `parent`, without any search.
    #[inline]
    fn glance(&self, parent: &Node<G>, child: &Node<G>) -> Verdict {
        let seat = parent.mover.unwrap_or_default();
        if child.mover.is_none() {
            return Verdict::certain(Score::of_ending(
                self.game.payoff(&child.state, seat),
                parent.turn,
            ));
        }
        let mut payoffs = [0.5; 2];
        let is_estimated = self.game.evaluate(&child.state, &mut payoffs);
        let score = if is_estimated { Score::of_share(payoffs[seat].into()) } else { Score::EVEN };
        Verdict { score, is_certain: false }
    }

    #[inline]
    fn after(&mut self, node: &Node<G>, branch: Branch<G::Move>) -> Node<G> {
        let mut state = node.state.clone();
        self.game.play(&mut state, branch.mv, &mut self.chance);
        let mover = self.game.mover(&state);
        Node {
            state,
            mover,
            ply: node.ply + 1,
            turn: node.turn + u16::from(mover != node.mover),
            path: mix(node.path, branch.place as u64),
        }
    }

    /// A game's own key may leave out the counters that end long games, so these are added.
    #[inline]
    fn key(&self, node: &Node<G>) -> u64 {
        let Some(position) = self.game.position_key(&node.state) else { return node.path };
        let length = self.game.length(&node.state).unwrap_or_default();
        mix(mix(0, position), length << 32 | u64::from(node.ply) << 16 | u64::from(node.turn))
    }

    #[inline]
    fn count_node(&mut self) -> Result<(), Stopped> {
        let is_late =
            |deadline| self.nodes.is_multiple_of(CLOCK_EVERY) && Instant::now() >= deadline;
        if self.nodes >= self.limits.nodes || self.limits.deadline.is_some_and(is_late) {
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
