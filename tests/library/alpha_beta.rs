//! `alpha-beta` against plain minimax, the solved tables and the reference positions.

use tournoi::games::{Bobail, ThreePebbles};
use tournoi::ops::Solve;
use tournoi::{ExactValue, Game, Quiet, Rng, Rules, build_agent, conformance};

use crate::search::{HARD, VALUES, share_kept, think};
use crate::{legal, use_fresh_data_folder};

/// Each node is a number, from which its mover, its estimate and its result are drawn. So turns do
/// not alternate, and with few numbers many lines meet.
#[derive(Clone, Debug)]
struct ToyTree {
    seed: u64,
    numbers: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
struct Node {
    number: u64,
    depth: u8,
}

const HEIGHT: u8 = 7;

impl ToyTree {
    fn draw(&self, node: &Node, purpose: u64) -> u64 {
        Rng::new(self.seed << 32 ^ node.number << 8 ^ purpose).bits() >> 8
    }

    fn after(&self, node: &Node, mv: u8) -> Node {
        Node { number: self.draw(node, mv.into()) % self.numbers, depth: node.depth + 1 }
    }

    /// Seat 0's payoff, when `depth` more moves are searched.
    fn minimax(&self, node: &Node, depth: u8) -> f64 {
        let Some(mover) = self.mover(node) else { return self.payoff(node, 0) };
        if depth == 0 {
            let mut payoffs = [0.0; 2];
            self.evaluate(node, &mut payoffs);
            return payoffs[0].into();
        }
        let values =
            legal(self, node).into_iter().map(|mv| self.minimax(&self.after(node, mv), depth - 1));
        values.reduce(if mover == 0 { f64::max } else { f64::min }).unwrap()
    }

    /// What a first move is worth to its mover.
    fn value(&self, mv: u8, depth: u8) -> f64 {
        let root = self.start(&mut Rng::new(0));
        let value = self.minimax(&self.after(&root, mv), depth - 1);
        if self.mover(&root) == Some(0) { value } else { 1.0 - value }
    }
}

impl Game for ToyTree {
    type State = Node;
    type View = Node;
    type Move = u8;

    fn players(&self) -> usize {
        2
    }

    fn start(&self, _: &mut Rng) -> Node {
        Node { number: 0, depth: 0 }
    }

    fn mover(&self, node: &Node) -> Option<usize> {
        let ends_early = node.depth > 0 && self.draw(node, 10).is_multiple_of(8);
        (node.depth < HEIGHT && !ends_early).then_some(self.draw(node, 11) as usize % 2)
    }

    fn legal_moves(&self, node: &Node, moves: &mut Vec<u8>) {
        moves.extend(0..2 + (self.draw(node, 12) % 3) as u8);
    }

    fn play(&self, node: &mut Node, mv: u8, _: &mut Rng) {
        *node = self.after(node, mv);
    }

    fn payoff(&self, node: &Node, seat: usize) -> f64 {
        let first = (self.draw(node, 13) % 5) as f64 / 4.0;
        if seat == 0 { first } else { 1.0 - first }
    }

    fn view(&self, node: &Node, _: usize) -> Node {
        *node
    }

    fn sample(&self, node: &Node, _: &mut Rng) -> Node {
        *node
    }

    fn perfect_information(&self) -> bool {
        true
    }

    /// It leaves out the depth, a counter that only cuts the game short.
    fn position_key(&self, node: &Node) -> Option<u64> {
        self.seed.is_multiple_of(2).then_some(node.number)
    }

    fn evaluate(&self, node: &Node, payoffs: &mut [f32]) -> bool {
        let first = (1 + self.draw(node, 14) % 63) as f32 / 64.0;
        payoffs.copy_from_slice(&[first, 1.0 - first]);
        true
    }
}

fn toy_trees() -> impl Iterator<Item = ToyTree> {
    (0..200).map(|seed| ToyTree { seed, numbers: if seed < 100 { 30 } else { 1 << 20 } })
}

#[test]
fn at_a_fixed_depth_it_is_minimax() {
    for (game, depth) in toy_trees().zip((1..=HEIGHT).cycle()) {
        let all = think(&game, &format!("alpha-beta:depth={depth},all_moves=true")).1;
        for candidate in &all.candidates {
            assert_eq!(candidate.value, game.value(candidate.mv, depth), "{game:?} at {depth}");
        }
        let (mv, reasoning) = think(&game, &format!("alpha-beta:depth={depth}"));
        assert_eq!(game.value(mv, depth), all.candidates[0].value, "{game:?} at {depth}");
        for candidate in reasoning.candidates {
            let value = game.value(candidate.mv, depth);
            assert!(
                value == candidate.value || candidate.is_upper_bound && value < candidate.value
            );
        }
    }
}

#[test]
fn what_it_proves_is_true_at_any_budget_and_with_enough_it_proves_all() {
    for game in toy_trees() {
        for nodes in [1, 30, 300, 1_000_000] {
            let (_, reasoning) = think(&game, &format!("alpha-beta:nodes={nodes}"));
            for candidate in reasoning.candidates.iter().filter(|candidate| candidate.proven) {
                assert_eq!(candidate.value, game.value(candidate.mv, HEIGHT), "{game:?}, {nodes}");
            }
            assert!(reasoning.playouts <= nodes.max(4));
            assert!(nodes < 1_000_000 || reasoning.candidates[0].proven, "{game:?}");
        }
    }
}

#[test]
fn with_all_moves_the_best_comes_first_wherever_the_budget_ends() {
    for (game, nodes) in toy_trees().zip(1..) {
        let candidates =
            think(&game, &format!("alpha-beta:nodes={nodes},all_moves=true")).1.candidates;
        assert!(candidates.is_sorted_by(|a, b| a.value >= b.value), "{game:?}, {nodes}");
    }
}

#[test]
#[ignore = "slow"]
fn its_distances_are_those_of_the_solved_table() {
    use_fresh_data_folder();
    let rules = Rules::parse("bobail:pawns=3").unwrap();
    Solve::new(&rules).execute(&Quiet).unwrap();
    let small = rules.game().downcast::<Bobail>().unwrap();
    let table = small.solver().unwrap().open().unwrap();
    let mut rng = Rng::new(1);
    let mut proofs = 0;
    for _ in 0..60 {
        let mut state = small.start(&mut rng);
        while small.mover(&state).is_some() {
            let game = Bobail::default().with_start(*state.position());
            for candidate in think(&game, "alpha-beta:depth=5,all_moves=true").1.candidates {
                let found = match candidate.turns {
                    Some(turns) if candidate.value == 1.0 => Some(ExactValue::Win(turns)),
                    turns => turns.map(ExactValue::Loss),
                };
                let value = table.value(&state, candidate.mv).unwrap().unwrap();
                let is_within_reach = value >= ExactValue::Win(2) || value <= ExactValue::Loss(2);
                assert!(
                    found == Some(value) || found.is_none() && !is_within_reach,
                    "{game:?} {candidate:?}"
                );
                proofs += usize::from(candidate.turns > Some(1));
            }
            let mv = rng.pick(&legal(small, &state));
            small.play(&mut state, mv, &mut rng);
        }
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn a_win_that_comes_after_the_turn_limit_is_no_win() {
    let game = Bobail::default().with_start(".1..1/12.../2B..1/...1./2..22 2 b".parse().unwrap());
    let best = |max_turns| {
        think(&game.clone().with_max_turns(max_turns).unwrap(), "alpha-beta:depth=9")
            .1
            .candidates
            .remove(0)
    };
    assert_eq!((best(3).value, best(3).turns), (1.0, Some(3)));
    assert_eq!((best(2).value, best(2).proven), (0.5, true));
}

#[test]
#[ignore = "slow"]
fn a_few_thousand_nodes_keep_most_results() {
    assert!(share_kept(VALUES, "alpha-beta:nodes=3000") > 0.98);
    assert!(share_kept(HARD, "alpha-beta:nodes=3000") > 0.95);
}

#[test]
fn it_conforms_and_declines_games_with_secrets() {
    for agent in ["alpha-beta:depth=2", "alpha-beta:nodes=200", "alpha-beta:nodes=1,all_moves=true"]
    {
        conformance::check_agent(&Bobail::default(), agent).unwrap();
        conformance::check_series(&Bobail::default(), agent).unwrap();
    }
    let refusal = build_agent(&ThreePebbles::new(&[3, 3]).unwrap(), "alpha-beta").err().unwrap();
    assert!(refusal.to_string().contains("does not play this game"));
}
