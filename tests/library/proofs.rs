//! The search's proofs with three players, against every line of small random trees.

use tournoi::{Game, Rng};

use crate::search::think;

/// Each node is a number, from which its mover and its result are drawn.
#[derive(Clone, Debug)]
pub struct RandomTree(pub u64);

type Node = (u64, u8);

const DEPTH: u8 = 5;

impl RandomTree {
    pub fn child((number, depth): Node, mv: u8) -> Node {
        (Rng::new(number ^ u64::from(mv)).bits(), depth + 1)
    }

    /// Every result that play can have if each seat seeks its own best, however it breaks ties.
    pub fn results(&self, node: Node) -> Vec<[f64; 3]> {
        let Some(seat) = self.mover(&node) else {
            return vec![[0, 1, 2].map(|seat| self.payoff(&node, seat))];
        };
        let options = [0, 1, 2].map(|mv| self.results(Self::child(node, mv)));
        let worst =
            |results: &Vec<[f64; 3]>| results.iter().map(|paid| paid[seat]).fold(1.0, f64::min);
        let assured = options.iter().map(worst).fold(0.0, f64::max);
        options.concat().into_iter().filter(|paid| paid[seat] >= assured).collect()
    }
}

impl Game for RandomTree {
    type State = Node;
    type View = Node;
    type Move = u8;

    fn players(&self) -> usize {
        3
    }

    fn start(&self, _: &mut Rng) -> Node {
        (self.0, 0)
    }

    fn mover(&self, &(number, depth): &Node) -> Option<usize> {
        (depth == 0 || depth < DEPTH && !number.is_multiple_of(5)).then_some(number as usize % 3)
    }

    fn legal_moves(&self, _: &Node, moves: &mut Vec<u8>) {
        moves.extend(0..3);
    }

    fn play(&self, node: &mut Node, mv: u8, _: &mut Rng) {
        *node = Self::child(*node, mv);
    }

    fn payoff(&self, &(number, _): &Node, seat: usize) -> f64 {
        let shares = if number.is_multiple_of(7) { [0.5, 0.5, 0.0] } else { [1.0, 0.0, 0.0] };
        shares[(number as usize / 7 + seat) % 3]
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
}

#[test]
fn a_proven_value_holds_however_the_others_break_their_ties() {
    let mut proofs = 0;
    for game in (0..300).map(RandomTree) {
        let root = game.start(&mut Rng::new(0));
        let seat = game.mover(&root).unwrap();
        for candidate in think(&game, "mcts:playouts=2000")
            .1
            .candidates
            .iter()
            .filter(|candidate| candidate.proven)
        {
            let results = game.results(RandomTree::child(root, candidate.mv));
            assert!(
                results.iter().all(|paid| paid[seat] == candidate.value),
                "{game:?}: {candidate:?}, {results:?}"
            );
            proofs += 1;
        }
    }
    assert!(proofs > 300, "{proofs}");
}
