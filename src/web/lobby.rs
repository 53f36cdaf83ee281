//! The games and players that a browser may choose. The browser only picks from lists and gives
//! numbers and people's names, so nothing that it sends becomes a command or a file's name.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::game_options::{GameOption, NumberKey, not_offered};
use super::opponents::{Opponent, Opponents};
use crate::core::game::Game;
use crate::ops;
use crate::setup::config::Config;
use crate::setup::loaded::PYTHON_GAMES;
use crate::setup::rules::Rules;
use crate::spec::Console;
use crate::stats::RunDescription;
use crate::util::error::Error;
use crate::util::observer::Observer;

pub(super) const PERSON: &str = "person";
const MAX_NAME_LETTERS: usize = 40;

pub(crate) struct Lobby {
    games: Vec<GameOption>,
    pub(super) opponents: Opponents,
}

/// A browser's request for a new game.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    game: String,
    #[serde(default)]
    keys: BTreeMap<String, serde_json::Number>,
    /// The player of each seat. The last player also takes any seats that are left over.
    #[serde(default)]
    players: Vec<String>,
    /// The names that people have given themselves, by seat.
    #[serde(default)]
    names: Vec<String>,
}

pub struct Seat {
    pub name: String,
    /// The seat's agent, which a person has none of.
    pub opponent: Option<Opponent>,
}

impl Lobby {
    /// Makes a lobby with extra games and agents, and with those of some configs.
    pub fn new(
        games: &[String],
        agents: &[String],
        configs: Vec<Config>,
        console: Arc<dyn Console>,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let mut opponents = Opponents::new(agents, console.clone())?;
        let mut options = Vec::new();
        for config in configs {
            let tournament = config.prepare_with(Some(console.clone()), observer)?;
            let about =
                format!("{}, with this config's agents", RunDescription::of(&tournament.plan).game);
            options.push(GameOption::fixed(
                config.name(),
                about,
                tournament.setups[0].rules.clone(),
            ));
            opponents.add_config(config, &tournament)?;
        }
        for text in games {
            options.push(GameOption::fixed(text, String::new(), Rules::parse(text)?));
        }
        // A game from Python is named by a file or a module, which no browser may choose.
        let games = ops::list().games.into_iter();
        options
            .extend(games.filter(|game| !PYTHON_GAMES.contains(&&*game.name)).map(GameOption::of));
        Ok(Self { games: options, opponents })
    }

    pub fn warnings(&self) -> Vec<String> {
        let games = self.games.iter().filter_map(|game| game.rules(&BTreeMap::new()).ok());
        self.opponents.warnings(&games.collect_vec())
    }

    /// Returns the data that `lobby.html` shows, for the game that is chosen in the form.
    pub(super) fn page(&self, form: &BTreeMap<String, String>) -> Value {
        let chosen = self
            .games
            .iter()
            .find(|game| Some(&game.name) == form.get("game"))
            .unwrap_or(&self.games[0]);
        let number = |NumberKey { key, .. }: &NumberKey| {
            let typed = form.get(&format!("key-{}", key.name))?.trim();
            Some((key.name.clone(), typed.parse::<u64>().map(Into::into).or(typed.parse()).ok()?))
        };
        let mut content = json!({
            "title": "play",
            "games": self.games,
            "chosen": chosen,
            "form": form,
            "max_name": MAX_NAME_LETTERS,
        });
        match chosen.rules(&chosen.keys.iter().filter_map(number).collect()) {
            Ok(rules) => {
                content["seats"] = rules.game().players().into();
                content["rules"] = rules.game().presentation().rules_in_brief().into();
                content["opponents"] = json!(self.opponents.offered(&chosen.name, &rules));
            }
            Err(why) => content["error"] = why.to_string().into(),
        }
        content
    }

    pub(super) fn rules(&self, order: &Order) -> Result<Rules, Error> {
        let option = self.games.iter().find(|option| option.name == order.game);
        option.ok_or_else(|| not_offered(&order.game))?.rules(&order.keys)
    }

    pub(super) fn seats(&self, order: &Order, rules: &Rules) -> Result<Vec<Seat>, Error> {
        let seats = rules.game().players();
        if !(1..=seats).contains(&order.players.len()) {
            return Err(Error::input(format!("name 1 to {seats} players")));
        }
        let offered = self.opponents.offered(&order.game, rules);
        let players =
            order.players.iter().chain(order.players.last().into_iter().cycle()).take(seats);
        let seat = |(seat, player): (usize, &String)| {
            if player == PERSON {
                return Ok(Seat { name: order.name_at(seat)?, opponent: None });
            }
            let opponent = offered.iter().find(|opponent| opponent.name == *player);
            let opponent = opponent.ok_or_else(|| not_offered(player))?;
            Ok(Seat { name: player.clone(), opponent: Some(opponent.clone()) })
        };
        players.enumerate().map(seat).collect()
    }
}

impl Order {
    fn name_at(&self, seat: usize) -> Result<String, Error> {
        let given = self.names.get(seat).map(|name| name.trim()).filter(|name| !name.is_empty());
        if given.is_some_and(|name| name.chars().count() > MAX_NAME_LETTERS) {
            return Err(Error::input(format!("a name has at most {MAX_NAME_LETTERS} letters")));
        }
        Ok(given.unwrap_or("Player").into())
    }

    /// The order for another game of the same players, each of whom moves up one seat.
    pub(super) fn rematch(&self, seats: &[Seat], names: &[String]) -> Self {
        let player = |seat: &Seat| seat.opponent.as_ref().map_or(PERSON, |own| &own.name).into();
        let mut players = seats.iter().map(player).collect_vec();
        let mut names =
            names.iter().map(|name| name.chars().take(MAX_NAME_LETTERS).collect()).collect_vec();
        players.rotate_left(1);
        names.rotate_left(1);
        Self { players, names, ..self.clone() }
    }
}
