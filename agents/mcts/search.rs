//! One thread's search, in the four steps of MCTS: selection, expansion, simulation and
//! backpropagation.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::tree::{Node, Proof, ROOT, Tree};
use super::{Mcts, Rollout};
use crate::core::game::{Game, USUAL_MOVES, list_moves};
use crate::core::payoffs::PayoffRange;
use crate::core::rng::Rng;
use crate::play::playout::{HORIZON, Playout, has_evaluation};
use crate::solve::alpha_beta;

/// Without hidden information or chance an evaluation has no noise, so the exploration constant is
/// multiplied by this.
const EVALUATED_EXPLORATION: f32 = 0.15;

#[derive(Clone)]
pub struct MctsSearch<G: Game> {
    pub tree: Tree<G::Move>,
    exploration: f32,
    cutoff: u32,
    /// The weight of minimax values. Above 0, all children of a new node are evaluated at once.
    minimax: f32,
    solves: bool,
    /// Whether hidden states are drawn by how likely the game thinks them.
    pub has_beliefs: bool,
    /// What a draw pays each seat, normalised. In a general-sum game, equal payoffs may be any.
    pub draw: Option<f64>,
    /// The size of the noise that is added to evaluations. Without it, all threads would grow the
    /// same tree.
    noise: f32,
    /// Each move of this playout, as its node and the seat that made it.
    path: Vec<(usize, u8)>,
    playout: Playout<G>,
}

impl<G: Game> MctsSearch<G> {
    pub fn new(game: &G, keys: &Mcts, thread: usize) -> Self {
        let is_perfect_information = game.perfect_information();
        let range = PayoffRange::of(game);
        let evaluates = keys.rollout == Rollout::Evaluated && has_evaluation(game);
        Self {
            tree: Tree::new((keys.memory_mb << 20) / keys.threads, !is_perfect_information),
            exploration: keys.exploration as f32
                * if evaluates && is_perfect_information { EVALUATED_EXPLORATION } else { 1.0 },
            cutoff: if keys.rollout == Rollout::Evaluated { keys.cutoff } else { HORIZON },
            minimax: if evaluates && alpha_beta::supports(game) {
                keys.minimax as f32
            } else {
                0.0
            },
            solves: keys.solver && is_perfect_information,
            has_beliefs: keys.beliefs,
            draw: range.normalised_fair_share(game.players()),
            noise: if thread == 0 { 0.0 } else { 0.1 },
            path: Vec::new(),
            playout: Playout::new(game),
        }
    }

    pub fn reserve(&mut self, game: &G, playouts: u32, root_moves: usize) {
        let move_sets = if game.perfect_information() { 0 } else { playouts as usize };
        self.tree.reserve(
            (playouts as usize).saturating_mul(root_moves + USUAL_MOVES),
            move_sets.min(1 << 20),
        );
        self.path.reserve(256);
        self.playout.moves.reserve(root_moves + USUAL_MOVES);
    }

    pub fn is_solved(&self) -> bool {
        self.tree.nodes[ROOT].proof != Proof::Unproven
    }

    /// Runs one iteration of MCTS from `state`, which is a determinization of the root.
    pub fn iterate(&mut self, game: &G, mut state: G::State, rng: &mut Rng) {
        let mut node = ROOT;
        while let Some(parent) = self.expand_if_needed(game, &state, node, rng) {
            let mover = self.tree.nodes[parent].mover;
            let is_new;
            (node, is_new) = self.select(parent, rng);
            self.path.push((node, mover));
            game.play(&mut state, self.tree.nodes[node].mv, rng);
            if is_new {
                break;
            }
        }
        self.simulate(game, state, node, rng);
        self.backpropagate();
    }

    /// Returns the node whose children are the moves from `state`, and expands it if needed.
    /// Returns `None` where selection ends.
    #[inline]
    fn expand_if_needed(
        &mut self,
        game: &G,
        state: &G::State,
        mut node: usize,
        rng: &mut Rng,
    ) -> Option<usize> {
        if self.tree.nodes[node].proof != Proof::Unproven {
            return None;
        }
        if !self.tree.nodes[node].is_leaf() {
            return Some(node);
        }
        let mover = game.mover(state)?;
        let moves = list_moves(game, state, &mut self.playout.moves);
        if !game.perfect_information() {
            node = self.tree.move_set_node(node, FxBuildHasher.hash_one((mover, moves)))?;
            self.tree.nodes[node].visits += 1;
        }
        if self.tree.nodes[node].is_leaf() {
            if !self.tree.expand(node, mover, moves) {
                return None;
            }
            if self.minimax > 0.0 {
                self.evaluate_children(game, state, node, rng);
            }
        }
        Some(node)
    }

    fn evaluate_children(&mut self, game: &G, state: &G::State, parent: usize, rng: &mut Rng) {
        let mover = self.tree.nodes[parent].mover;
        for child in self.tree.nodes[parent].children() {
            let mut next = state.clone();
            game.play(&mut next, self.tree.nodes[child].mv, rng);
            let is_over = self.playout.run(game, next, 0, rng);
            let mut value = self.playout.payoffs[usize::from(mover)];
            if is_over {
                self.mark_terminal(child);
            } else if self.noise > 0.0 {
                value += self.noise * (rng.fraction() as f32 - 0.5) * value * (1.0 - value);
            }
            let node = &mut self.tree.nodes[child];
            (node.visits, node.mean, node.minimax, node.inverse_sqrt_visits) =
                (1, value, value, 1.0);
            Self::avoid_if_lost(node, mover);
        }
    }

    /// Selects a child by UCB1, with untried moves first and in random order. Also returns whether
    /// the playout starts at that child.
    #[inline]
    fn select(&mut self, parent: usize, rng: &mut Rng) -> (usize, bool) {
        let node = &mut self.tree.nodes[parent];
        let (children, visits) = (node.children(), node.visits);
        let next = children.start + usize::from(node.tried);
        if next < children.end && self.minimax == 0.0 {
            node.tried += 1;
            self.tree.nodes.swap(next, next + rng.below(children.end - next));
            return (next, true);
        }
        // Children that have just been evaluated all count as tried, and the best is played out.
        node.tried = children.len() as u16;
        let exploration_scale = self.exploration * libm::logf(visits.max(1) as f32).sqrt();
        // Positive floats have the same order as their bits, which lets `max` run without branches.
        let rank = |(index, child): (usize, &Node<G::Move>)| {
            let bound = 2.0
                + child.mean
                + self.minimax * (child.minimax - child.mean)
                + exploration_scale * child.inverse_sqrt_visits;
            u64::from(bound.to_bits()) << 32 | index as u64
        };
        let best =
            self.tree.nodes[children.clone()].iter().enumerate().map(rank).fold(0, u64::max) as u32;
        (children.start + best as usize, next < children.end)
    }

    /// The simulation step: writes the expected payoffs of `leaf` to the playout's buffer.
    #[inline]
    fn simulate(&mut self, game: &G, state: G::State, leaf: usize, rng: &mut Rng) {
        let payoffs = &mut self.playout.payoffs;
        match self.tree.nodes[leaf].proof {
            Proof::Unproven => {
                if self.playout.run(game, state, self.cutoff, rng) {
                    self.mark_terminal(leaf);
                }
            }
            Proof::Draw => payoffs.fill(self.draw.unwrap_or_default() as f32),
            Proof::WonBy(winner) => {
                payoffs.fill(0.0);
                payoffs[usize::from(winner)] = 1.0;
            }
        }
    }

    /// Records that the game is over at `node`. The payoffs are read from the playout's buffer.
    fn mark_terminal(&mut self, node: usize) {
        let payoffs = &self.playout.payoffs;
        // Only a seat that gets the most, while all others get the least, has simply won.
        let is_alone = || payoffs.iter().filter(|&&payoff| payoff > 0.0).count() == 1;
        let are_equal = || payoffs.iter().all(|&payoff| payoff == payoffs[0]);
        self.tree.nodes[node].proof = match payoffs.iter().position(|&payoff| payoff == 1.0) {
            _ if !self.solves => Proof::Unproven,
            Some(winner) if is_alone() => Proof::WonBy(winner as u8),
            None if self.draw.is_some() && are_equal() => Proof::Draw,
            _ => Proof::Unproven,
        };
    }

    #[inline]
    fn backpropagate(&mut self) {
        // `below` holds the seat that moves below the current node, and whether its move has just
        // been proven.
        let mut below: Option<(u8, bool)> = None;
        while let Some((index, seat)) = self.path.pop() {
            if let Some((mover, is_proven)) = below {
                self.update_from_children(index, mover == seat, is_proven);
            }
            let node = &mut self.tree.nodes[index];
            node.record(self.playout.payoffs[usize::from(seat)]);
            Self::avoid_if_lost(node, seat);
            below = Some((seat, node.proof != Proof::Unproven));
        }
        self.update_from_children(ROOT, true, below.is_some_and(|(_, is_proven)| is_proven));
        self.tree.nodes[ROOT].visits += 1;
    }

    #[inline]
    fn update_from_children(&mut self, node: usize, moves_again: bool, has_new_proof: bool) {
        if has_new_proof {
            self.tree.prove(node);
        }
        if self.minimax > 0.0 {
            let best = self
                .tree
                .children(node)
                .iter()
                .map(|child| child.minimax)
                .fold(0.0, |a, b| if b > a { b } else { a });
            self.tree.nodes[node].minimax = if moves_again { best } else { 1.0 - best };
        }
    }

    /// Keeps a move that is known to lose from being tried while there is another.
    #[inline]
    fn avoid_if_lost(node: &mut Node<G::Move>, seat: u8) {
        if node.loses_for(seat) {
            (node.mean, node.minimax, node.inverse_sqrt_visits) = (-1.0, -1.0, 0.0);
        }
    }
}
