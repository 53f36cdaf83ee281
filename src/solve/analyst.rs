//! Judges moves by search, for games that have no solution. Each result says whether it is proven.

use super::assessment::{Advice, Mistake};
use crate::core::agent::{Candidate, Factory, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::known_legal_win;
use crate::core::payoffs::PayoffRange;
use crate::core::referee::ask;
use crate::core::rng::Rng;
use crate::util::error::Error;

/// An estimate below `LOST` counts as a lost game, and one above `WON` as a won game. Differences
/// beyond these bounds are ignored.
pub const LOST: f64 = 0.25;
const WON: f64 = 0.75;
/// A move is a mistake if it lowers the estimate, within those bounds, by more than this.
const MISTAKE_THRESHOLD: f64 = 0.17;

#[derive(Clone)]
pub(crate) struct Analyst {
    /// The searches, in order. A later search gives the values that the earlier ones could not
    /// prove.
    searches: Vec<Factory<AnyGame>>,
}

pub(crate) struct RankedMoves {
    /// The legal moves of one position, the best first, with normalised values.
    moves: Vec<Candidate<AnyMove>>,
    range: PayoffRange,
}

impl Analyst {
    pub fn new(searches: Vec<Factory<AnyGame>>) -> Self {
        Self { searches }
    }

    /// Values the legal moves. A win that the game itself knows counts as proven.
    pub fn rank_moves(
        &self,
        game: &AnyGame,
        seat: usize,
        view: &AnyView,
        legal: &[AnyMove],
    ) -> Result<RankedMoves, Error> {
        let mut moves: Vec<Candidate<AnyMove>> = Vec::new();
        for search in &self.searches {
            if !moves.is_empty() && moves.iter().all(|candidate| candidate.proven) {
                break;
            }
            let mut agent = search.make();
            ask(&mut *agent, Turn::new(game, seat, view, legal, &mut Rng::new(0)))?;
            let mut found =
                agent.explain().map(|reasoning| reasoning.candidates).unwrap_or_default();
            moves.retain(|candidate| candidate.proven);
            found.retain(|candidate| moves.iter().all(|proven| proven.mv != candidate.mv));
            let has_proofs = !moves.is_empty();
            moves.extend(found);
            if has_proofs {
                moves.sort_by(|a, b| b.value.total_cmp(&a.value));
            }
        }
        if moves.is_empty() {
            return Err(Error::input("the search says nothing of this position"));
        }
        let range = PayoffRange::of(game);
        moves.iter_mut().for_each(|candidate| candidate.value = range.normalise(candidate.value));
        let mut ranked = RankedMoves { moves, range };
        if let Some(win) = known_legal_win(game, view, legal) {
            ranked.put_first_unless_slower(win.into());
        }
        Ok(ranked)
    }
}

impl RankedMoves {
    pub fn best(&self) -> &Candidate<AnyMove> {
        &self.moves[0]
    }

    /// Whether the value of the position is proven, so that no deeper search could change it.
    pub fn is_certain(&self) -> bool {
        let wins = self.best().proven && self.best().value == 1.0;
        wins || self.moves.iter().all(|candidate| candidate.proven)
    }

    fn put_first_unless_slower(&mut self, win: Candidate<AnyMove>) {
        let best = self.best();
        let has_win = best.proven && best.value == 1.0;
        if has_win && best.turns.zip(win.turns).is_some_and(|(found, known)| found < known) {
            return;
        }
        self.moves.retain(|candidate| candidate.mv != win.mv);
        self.moves.insert(0, win);
    }

    pub fn advice(&self) -> Advice {
        let best = self.best();
        let text = if self.is_certain() {
            format!("This is proven to be {}: play {}.", self.describe_proven(best), best.mv)
        } else {
            format!(
                "Search suggests {}, with {}. Nothing better is proven.",
                best.mv,
                self.describe(best)
            )
        };
        Advice { text, moves: vec![best.mv] }
    }

    pub fn allows_a_mistake(&self) -> bool {
        self.moves.iter().any(|candidate| self.is_mistake(candidate))
    }

    pub fn mistake(&self, played: AnyMove) -> Option<Mistake> {
        let best = self.best();
        let own = self.moves.iter().find(|own| own.mv == played && self.is_mistake(own))?;
        let is_proven = best.proven && own.proven;
        let text = if is_proven {
            format!(
                "A proven blunder: this is {}, and {} was {}.",
                self.describe_proven(own),
                best.mv,
                self.describe_proven(best)
            )
        } else {
            format!(
                "Probably a mistake: it leaves {}, where {} kept {}.",
                self.describe(own),
                best.mv,
                self.describe(best)
            )
        };
        Some(Mistake { is_proven, text, cost: Some(best.value - own.value), better: vec![best.mv] })
    }

    fn is_mistake(&self, own: &Candidate<AnyMove>) -> bool {
        let best = self.best();
        if best.proven && own.proven {
            return own.value < best.value;
        }
        best.value.clamp(LOST, WON) - own.value.clamp(LOST, WON) > MISTAKE_THRESHOLD
    }

    /// Describes the result of a proven move, such as "a win".
    fn describe_proven(&self, candidate: &Candidate<AnyMove>) -> String {
        if !self.range.is_shares() {
            return format!("a payoff of {}", self.range.show_normalised(candidate.value));
        }
        candidate.forced_result().unwrap_or_else(|| match candidate.value {
            1.0 => "a win".into(),
            0.5 => "a draw".into(),
            0.0 => "a loss".into(),
            share => format!("a share of {}", self.range.show_normalised(share)),
        })
    }

    fn describe(&self, candidate: &Candidate<AnyMove>) -> String {
        if candidate.proven {
            format!("{} (proven)", self.describe_proven(candidate))
        } else {
            format!("an estimated {}", self.range.show_normalised(candidate.value))
        }
    }
}
