//! Games and agents as the command line writes them: `type` or `type:key=value,key=value`.

use toml::{Table, Value};

use super::{Problem, keys};
use crate::core::agent::{Agent, Factory};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::setup::registry::{self, Rules};
use crate::spec::context::Context;
use crate::spec::{AgentSpec, Slot};
use crate::util::error::Error;
use crate::util::text::excerpt;

/// The table that `text` stands for.
pub(crate) fn table(text: &str) -> Result<Table, Error> {
    let (kind, keys) = text.split_once(':').unwrap_or((text, ""));
    let mut table = Table::from_iter([("type".into(), kind.trim().into())]);
    for pair in split_pairs(keys).filter(|pair| !pair.trim().is_empty()) {
        let wrong = |what| Problem::here(format!("`{}` {what}", excerpt(pair))).typed_as(text);
        let (key, value) =
            pair.split_once('=').ok_or_else(|| wrong("is not of the form key=value"))?;
        // Whatever is not a TOML value is text, so paths and positions need no quotes.
        let value = value.trim().parse().unwrap_or_else(|_| Value::from(value.trim()));
        if table.insert(key.trim().into(), value).is_some() {
            return Err(wrong("sets a key a second time"));
        }
    }
    Ok(table)
}

/// Splits at the commas that are outside lists and quotes.
fn split_pairs(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0_usize, false);
    text.split(move |c| {
        match c {
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0 && !quoted
    })
}

/// The game that `text` describes, and its table with the defaults filled in.
pub(crate) fn game(text: &str) -> Result<(serde_json::Value, Rules), Error> {
    super::build_game(&table(text)?).map_err(|problem| problem.typed_as(text))
}

/// Builds a registered agent for `game`, from text such as `mcts:playouts=5000`.
///
/// ```
/// use tournoi::{Game, Rng, Turn, games::Bobail};
///
/// let game = Bobail::default();
/// let mut agent = tournoi::build_agent(&game, "mcts:playouts=200")?;
///
/// let mut rng = Rng::new(1);
/// let state = game.start(&mut rng);
/// let mut legal = Vec::new();
/// game.legal_moves(&state, &mut legal);
/// let mv = agent.choose(Turn::new(&game, 0, &game.view(&state, 0), &legal, &mut rng))?;
/// assert!(legal.contains(&mv));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// When the text is wrong, or the agent does not play this game.
pub fn build_agent<G: Game>(game: &G, text: &str) -> Result<Box<dyn Agent<G>>, Error> {
    agents(game, &serde_json::json!({}), text).map(|agents| agents())
}

/// `rules` is the `[game]` table that bots are told.
pub(crate) fn agents<G: Game>(
    game: &G,
    rules: &serde_json::Value,
    text: &str,
) -> Result<Factory<G>, Error> {
    let spec: Box<dyn AgentSpec> =
        keys::read(&table(text)?).map_err(|problem| problem.typed_as(text))?;
    let (erased, context) = (AnyGame::new(game.clone()), Context::default());
    registry::build(game, &*spec, &mut Slot::new(&erased, rules, &context))
        .map_err(|why| Problem::from(why).typed_as(text))
}
