//! The games and players that a browser may choose. The browser only picks from lists and gives
//! numbers, so nothing that it sends becomes a command or a file's name.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::agents::{LEVELS, SELF_CONTAINED};
use crate::core::erased::AnyGame;
use crate::core::game::Game;
use crate::ops::{self, Key, TypeInfo};
use crate::setup::inline;
use crate::setup::loaded::PYTHON_GAMES;
use crate::setup::registry::{self, bundled_name};
use crate::setup::rules::{DynGameSpec, Rules};
use crate::spec::DynAgentSpec;
use crate::util::error::Error;
use crate::util::observer::Quiet;
use crate::util::text::excerpt;

const PERSON: &str = "person";

pub(crate) struct Lobby {
    games: Vec<GameOption>,
    /// The agents that the command line has added, each as a name and the text that describes the
    /// agent.
    extra_agents: Vec<(String, String)>,
}

#[derive(Serialize)]
struct GameOption {
    name: String,
    about: String,
    /// The game's keys that take a number.
    keys: Vec<Key>,
}

#[derive(Serialize)]
struct PlayerOption {
    name: String,
    about: String,
    group: &'static str,
    /// The agent, as the command line writes it. It is `None` for a person.
    #[serde(skip)]
    agent: Option<String>,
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
    pub players: Vec<String>,
}

impl Lobby {
    /// Makes a lobby with extra games and agents. An agent is written `TEXT` or `NAME=TEXT`.
    pub fn new(games: &[String], agents: &[String]) -> Result<Self, Error> {
        let mut options = Vec::new();
        for text in games {
            Rules::parse(text)?;
            options.push(GameOption { name: text.clone(), about: String::new(), keys: Vec::new() });
        }
        // A game from Python is named by a file or a module, which no browser may choose.
        let games = ops::list().games.into_iter();
        options
            .extend(games.filter(|game| !PYTHON_GAMES.contains(&&*game.name)).map(GameOption::of));
        let extra_agents = agents.iter().map(|text| parse_extra_agent(text)).try_collect()?;
        Ok(Self { games: options, extra_agents })
    }

    /// Returns a warning for each extra agent that can play none of the games, with the reason from
    /// the first game. This is not an error, because the agent may play a game with other keys.
    pub fn warnings(&self) -> Vec<String> {
        let games = self.games.iter().filter_map(|game| Rules::parse(&game.name).ok());
        let games = games.collect_vec();
        let warning = |(name, text): &(String, String)| {
            let errors = games.iter().map(|rules| rules.agent(text, &Quiet).err());
            let errors: Vec<_> = errors.collect::<Option<_>>()?;
            Some(format!("`{name}` cannot play: {}", errors.first()?))
        };
        self.extra_agents.iter().filter_map(warning).collect()
    }

    /// Returns the data that `lobby.html` shows, for the game that is chosen in the form.
    pub(super) fn page(&self, form: &BTreeMap<String, String>) -> Value {
        let chosen = self
            .games
            .iter()
            .find(|game| Some(&game.name) == form.get("game"))
            .unwrap_or(&self.games[0]);
        let number = |key: &Key| {
            Some((key.name.clone(), form.get(&format!("key-{}", key.name))?.trim().parse().ok()?))
        };
        let order = Order {
            game: chosen.name.clone(),
            keys: chosen.keys.iter().filter_map(number).collect(),
            players: Vec::new(),
        };
        let mut content = json!({
            "title": "play",
            "games": self.games,
            "chosen": chosen,
            "order": order,
            "form": form,
        });
        match self.rules(&order) {
            Ok(rules) => {
                content["seats"] = rules.game().players().into();
                content["rules"] = rules.game().presentation().rules_in_brief().into();
                content["players"] = json!(self.players(&rules));
            }
            Err(why) => content["error"] = why.to_string().into(),
        }
        content
    }

    pub(super) fn rules(&self, order: &Order) -> Result<Rules, Error> {
        let option = self.games.iter().find(|option| option.name == order.game);
        let option = option.ok_or_else(|| not_offered(&order.game))?;
        if let Some(unknown) =
            order.keys.keys().find(|&name| option.keys.iter().all(|key| key.name != *name))
        {
            return Err(not_offered(unknown));
        }
        let keys = order.keys.iter().map(|(key, number)| format!("{key}={number}")).join(",");
        Rules::parse(&if keys.is_empty() {
            option.name.clone()
        } else {
            format!("{}:{keys}", option.name)
        })
    }

    /// Returns each seat's name and its agent's text. The text is `None` for a person.
    pub(super) fn seats(
        &self,
        order: &Order,
        rules: &Rules,
    ) -> Result<Vec<(String, Option<String>)>, Error> {
        let seats = rules.game().players();
        if !(1..=seats).contains(&order.players.len()) {
            return Err(Error::input(format!("name 1 to {seats} players")));
        }
        let options = self.players(rules);
        let names =
            order.players.iter().chain(order.players.last().into_iter().cycle()).take(seats);
        let seat = |name: &String| {
            let option = options
                .iter()
                .find(|option| option.name == *name)
                .ok_or_else(|| not_offered(name))?;
            Ok((option.agent.as_ref().map_or("Player", |_| name).to_owned(), option.agent.clone()))
        };
        names.map(seat).collect()
    }

    fn players(&self, rules: &Rules) -> Vec<PlayerOption> {
        let option = |name: &str, about: &str, group, agent| PlayerOption {
            name: name.into(),
            about: about.into(),
            group,
            agent,
        };
        let mut options = vec![option(PERSON, "Somebody at this screen", "People", None)];
        options.extend(
            self.extra_agents
                .iter()
                .map(|(name, text)| option(name, "", "Yours", Some(text.clone()))),
        );
        for level in &LEVELS {
            let agent = level.agent(rules.game());
            if rules.game().can_sample() || about_if_it_plays(agent, rules.game()).is_some() {
                options.push(option(level.name, level.about, "Levels", Some(agent.into())));
            }
        }
        for name in SELF_CONTAINED {
            if let Some(about) = about_if_it_plays(&bundled_name(name), rules.game()) {
                options.push(option(name, about, "Agents", Some(bundled_name(name))));
            }
        }
        options.into_iter().unique_by(|option| option.name.clone()).collect()
    }
}

impl GameOption {
    fn of(TypeInfo { name, about, mut keys, .. }: TypeInfo) -> Self {
        // A key with no default is known to take a number if the type reads one there.
        let takes_a_number = |key: &Key| match &key.default {
            Some(default) => default.is_number(),
            None => registry::takes_a_number::<DynGameSpec>(&name, &key.name),
        };
        keys.retain(takes_a_number);
        Self { name, about, keys }
    }
}

fn about_if_it_plays(agent: &str, game: &AnyGame) -> Option<&'static str> {
    let spec = registry::read::<DynAgentSpec>(&inline::table(agent).ok()?).ok()?.spec;
    spec.plays(game).unwrap_or(true).then(|| spec.about())
}

fn parse_extra_agent(text: &str) -> Result<(String, String), Error> {
    let named = text.split_once('=').filter(|(name, _)| !name.contains(':'));
    let (name, agent) = named.unwrap_or((text.split(':').next().unwrap_or_default(), text));
    registry::read::<DynAgentSpec>(&inline::table(agent)?)
        .map_err(|problem| problem.typed_as(agent))?;
    Ok((name.into(), agent.into()))
}

fn not_offered(name: &str) -> Error {
    Error::input(format!("`{}` is not on offer here", excerpt(name)))
}
