//! A table of move values, learnt a step at a time and played from a file.
//!
//! The type is called `model`, and so takes that name from the bundled `tournoi/model`.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tournoi::{
    Agent, AgentSpec, AnyGame, AnyMove, AnyView, Error, Fault, Game, Quiet, Rng, Rules, Session,
    Slot, SpecError, Turn,
};

const EXPLORATION: f64 = 0.2;
const LEARNING_RATE: f64 = 0.2;
const UNKNOWN: f64 = 0.5;

#[derive(Serialize, Deserialize)]
pub struct QTable {
    /// The `type` of the game that it was learnt at.
    game: String,
    /// By view and move.
    values: BTreeMap<String, f64>,
}

fn entry(view: &AnyView, mv: AnyMove) -> String {
    format!("{} {mv}", serde_json::json!(view))
}

fn best(legal: &[AnyMove], value: impl Fn(AnyMove) -> Option<f64>) -> (AnyMove, f64) {
    let valued = legal.iter().map(|&mv| (mv, value(mv).unwrap_or(UNKNOWN)));
    valued.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a mover has a move")
}

/// Q-learning against a registered agent, from each seat in turn.
pub fn learn(game: &str, opponent: &str, games: u64) -> Result<QTable, Error> {
    let rules = Rules::parse(game)?;
    let opponents = rules.agent(opponent, &Quiet)?;
    let players = rules.game().players();
    let mut values: HashMap<(AnyView, AnyMove), f64> = HashMap::new();
    let mut rng = Rng::new(0);
    for seed in 0..games {
        let own = seed as usize % players;
        let mut session = Session::new(rules.game().clone(), seed)?;
        for seat in (0..players).filter(|&seat| seat != own) {
            session.seat(seat, opponents.make())?;
        }
        let mut last_step = None;
        while session.advance()?.is_some() {
            let view = session.view(own);
            let (greedy, worth) =
                best(session.legal_moves(), |mv| values.get(&(view.clone(), mv)).copied());
            let mv =
                if rng.fraction() < EXPLORATION { rng.pick(session.legal_moves()) } else { greedy };
            if let Some(step) = last_step.replace((view, mv)) {
                nudge(values.entry(step).or_insert(UNKNOWN), worth);
            }
            session.play(mv)?;
        }
        if let Some((step, payoffs)) = last_step.zip(session.payoffs()) {
            nudge(values.entry(step).or_insert(UNKNOWN), payoffs[own]);
        }
    }
    let values = values.iter().map(|((view, mv), value)| (entry(view, *mv), *value)).collect();
    Ok(QTable { game: game.split(':').next().unwrap_or_default().into(), values })
}

fn nudge(value: &mut f64, target: f64) {
    *value += LEARNING_RATE * (target - *value);
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct QSpec {
    table: String,
}

#[typetag::serde(name = "model")]
impl AgentSpec for QSpec {
    fn build(&self, slot: &mut Slot) -> Result<(), SpecError> {
        let table =
            slot.load_text("table", &self.table, |text| serde_json::from_str::<QTable>(text))?;
        if slot.rules()["type"] != table.game {
            return Err(SpecError::new("table", format!("it was learnt at `{}`", table.game)));
        }
        slot.fill::<AnyGame>(QPlayer(table));
        Ok(())
    }

    fn about(&self) -> &'static str {
        "Plays by a table from Q-learning"
    }
}

#[derive(Clone)]
struct QPlayer(Arc<QTable>);

impl Agent<AnyGame> for QPlayer {
    fn choose(&mut self, turn: Turn<AnyGame>) -> Result<AnyMove, Fault> {
        let (mv, _) = best(turn.legal, |mv| self.0.values.get(&entry(turn.view, mv)).copied());
        Ok(mv)
    }
}
