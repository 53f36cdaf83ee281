//! Judges moves by search, where no solution is at hand. Each verdict says if it is proven.

use super::Advice;
use crate::core::agent::{Candidate, Factory, Turn};
use crate::core::erased::{AnyGame, AnyMove, AnyView};
use crate::core::game::win_on_offer;
use crate::core::referee::ask;
use crate::core::rng::Rng;
use crate::util::error::Error;

/// An estimate beyond these is taken for a won or a lost game, however much further it goes.
const LOST: f64 = 0.25;
const WON: f64 = 0.75;
/// The fall in an estimate, within those bounds, that makes a move a mistake.
const COSTLY: f64 = 0.17;

#[derive(Clone)]
pub(crate) struct Analyst {
    /// A later one gives the values that the earlier ones could not prove.
    searches: Vec<Factory<AnyGame>>,
}

/// The legal moves of one position, the best first.
pub(crate) struct Appraisal(Vec<Candidate<AnyMove>>);

pub(crate) struct Mistake {
    pub is_proven: bool,
    pub text: String,
}

impl Analyst {
    pub fn new(searches: Vec<Factory<AnyGame>>) -> Self {
        Self { searches }
    }

    /// A hint. The game's own knowledge of a win comes before any search.
    pub fn advise(
        &self,
        game: &AnyGame,
        seat: usize,
        view: &AnyView,
        legal: &[AnyMove],
    ) -> Result<Advice, Error> {
        let Some(win) = win_on_offer(game, view, legal) else {
            return Ok(self.appraise(game, seat, view, legal)?.advice());
        };
        let text = format!("This is proven to be {}: play {}.", worth(&win.into()), win.mv);
        Ok(Advice { text, moves: vec![win.mv] })
    }

    pub fn appraise(
        &self,
        game: &AnyGame,
        seat: usize,
        view: &AnyView,
        legal: &[AnyMove],
    ) -> Result<Appraisal, Error> {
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
        Ok(Appraisal(moves))
    }
}

impl Appraisal {
    pub fn best(&self) -> &Candidate<AnyMove> {
        &self.0[0]
    }

    /// Whether no deeper search could change what the position is worth.
    pub fn is_certain(&self) -> bool {
        let wins = self.best().proven && self.best().value == 1.0;
        wins || self.0.iter().all(|candidate| candidate.proven)
    }

    fn advice(&self) -> Advice {
        let best = self.best();
        let text = if self.is_certain() {
            format!("Search proves {}: play {}.", worth(best), best.mv)
        } else {
            format!(
                "Search suggests {}, with {}. Nothing better is proven.",
                best.mv,
                describe(best)
            )
        };
        Advice { text, moves: vec![best.mv] }
    }

    pub fn allows_a_mistake(&self) -> bool {
        self.0.iter().any(|candidate| self.is_mistake(candidate))
    }

    pub fn mistake(&self, played: AnyMove) -> Option<Mistake> {
        let best = self.best();
        let own = self.0.iter().find(|own| own.mv == played && self.is_mistake(own))?;
        let is_proven = best.proven && own.proven;
        let text = if is_proven {
            format!(
                "A proven blunder: this is {}, and {} was {}.",
                worth(own),
                best.mv,
                worth(best)
            )
        } else {
            format!(
                "Probably a mistake: it leaves {}, where {} kept {}.",
                describe(own),
                best.mv,
                describe(best)
            )
        };
        Some(Mistake { is_proven, text })
    }

    fn is_mistake(&self, own: &Candidate<AnyMove>) -> bool {
        let best = self.best();
        if best.proven && own.proven {
            return own.value < best.value;
        }
        best.value.clamp(LOST, WON) - own.value.clamp(LOST, WON) > COSTLY
    }
}

/// Of a proven move.
fn worth(candidate: &Candidate<AnyMove>) -> String {
    candidate.forced_result().unwrap_or_else(|| match candidate.value {
        1.0 => "a win".into(),
        0.5 => "a draw".into(),
        0.0 => "a loss".into(),
        share => format!("a share of {:.0}%", 100.0 * share),
    })
}

fn describe(candidate: &Candidate<AnyMove>) -> String {
    if candidate.proven {
        format!("{} (proven)", worth(candidate))
    } else {
        format!("an estimated {:.0}%", 100.0 * candidate.value)
    }
}
