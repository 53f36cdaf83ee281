//! Asks the user for the choices that the command line left out.

use itertools::Itertools;

use super::PlaySetup;
use crate::agents::{DEFAULT_OPPONENT, LEVELS, PERSON};
use crate::cli::terminal::{BOLD, Terminal};
use crate::core::agent::Fault;
use crate::ops::{self, TypeInfo};
use crate::setup::registry::bundled_name;
use crate::setup::rules::Rules;
use crate::spec::Console;
use crate::util::error::Error;
use crate::util::text::{printable, suggest};

pub fn choose_game(terminal: &Terminal) -> Result<String, Fault> {
    let options = ops::list().games.iter().map(MenuItem::of).collect_vec();
    let menu = Menu { terminal, title: "Which game?".into(), options };
    menu.ask(|game| Rules::parse(game).map(|_| game.to_owned()))
}

/// Asks for the mode and the agents, until there are two players at least.
pub fn complete(mut agents: Vec<String>, setup: &PlaySetup) -> Result<Vec<String>, Fault> {
    if agents.is_empty() {
        agents.resize(choose_people(&setup.terminal)?, bundled_name(PERSON));
    }
    while agents.len() < 2 {
        agents.push(choose_agent(agents.len(), setup)?);
    }
    Ok(agents)
}

/// Asks how many of the first two seats are taken by people.
fn choose_people(terminal: &Terminal) -> Result<usize, Fault> {
    let options = vec![
        MenuItem::new("agent", "You against an agent"),
        MenuItem::new(PERSON, "People at one keyboard"),
        MenuItem::new("watch", "Watch two agents"),
    ];
    Menu { terminal, title: "Who plays?".into(), options }.ask(|mode| match mode {
        "agent" => Ok(1),
        PERSON => Ok(2),
        "watch" => Ok(0),
        _ => Err(Error::input("Type 1, 2 or 3.")),
    })
}

fn choose_agent(seat: usize, setup: &PlaySetup) -> Result<String, Fault> {
    let levels = LEVELS.iter().map(|level| {
        MenuItem::new(level.name, &format!("A level: {}", level.about.to_lowercase()))
    });
    let types = ops::agents_for(&setup.rules);
    let mut options = levels.chain(types.iter().map(MenuItem::of)).collect_vec();
    options.sort_by_key(|option| (option.name != DEFAULT_OPPONENT, !option.required.is_empty()));
    let title = format!("Which agent for seat {}? Keys may follow, as in NAME:KEY=VALUE", seat + 1);
    let menu = Menu { terminal: &setup.terminal, title, options };
    menu.ask(|agent| setup.tournament(&[agent.into()]).map(|_| agent.to_owned()))
}

struct Menu<'a> {
    terminal: &'a Terminal,
    title: String,
    options: Vec<MenuItem>,
}

struct MenuItem {
    name: String,
    about: String,
    /// The keys to ask for once this item is chosen.
    required: Vec<String>,
}

impl MenuItem {
    fn new(name: &str, about: &str) -> Self {
        Self { name: name.into(), about: about.into(), required: Vec::new() }
    }

    fn of(kind: &TypeInfo) -> Self {
        let required = kind.keys.iter().filter(|key| key.is_required).map(|key| key.name.clone());
        Self { required: required.collect(), ..Self::new(&kind.name, &kind.about) }
    }
}

impl Menu<'_> {
    /// Asks until the answer is an option's number or name, or other text that `accept` takes.
    /// An empty answer picks the first option.
    fn ask<T>(&self, accept: impl Fn(&str) -> Result<T, Error>) -> Result<T, Fault> {
        self.show()?;
        loop {
            let answer = self.read("Your choice [1]: ")?;
            if answer == "help" {
                self.show()?;
                continue;
            }
            let Some(text) = self.expand_answer(&answer)? else {
                self.terminal.show(format!("Type a number from 1 to {}.", self.options.len()))?;
                continue;
            };
            match accept(&text) {
                Ok(choice) => return Ok(choice),
                Err(_) if self.is_misspelt_name(&text) => {
                    let names = self.options.iter().map(|option| option.name.as_str());
                    self.terminal
                        .show(format!("That is not on the list; {}", suggest(&text, names)))?;
                }
                Err(why) => self.terminal.show(printable(&why.to_string()))?,
            }
        }
    }

    fn is_misspelt_name(&self, text: &str) -> bool {
        !text.contains([':', '.']) && self.place_of(text).is_none()
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let name = name.replace(' ', "-");
        self.options.iter().position(|option| option.name.eq_ignore_ascii_case(&name))
    }

    fn show(&self) -> Result<(), Fault> {
        let width = self.options.iter().map(|option| option.name.len()).max().unwrap_or(0);
        let digits = self.options.len().to_string().len();
        self.terminal.show(format!("\n{BOLD}{}{BOLD:#}", self.title))?;
        for (MenuItem { name, about, .. }, number) in self.options.iter().zip(1..) {
            self.terminal.show(format!("  {number:digits$}. {name:width$}  {about}"))?;
        }
        Ok(())
    }

    fn read(&self, prompt: &str) -> Result<String, Fault> {
        let answer = self.terminal.ask(prompt, false).ok_or(Fault::Quit)?;
        match answer.trim() {
            "q" | "quit" => Err(Fault::Quit),
            answer => Ok(answer.into()),
        }
    }

    /// Returns the text that an answer stands for, after asking for the keys that its option needs.
    /// Returns `None` if the answer is a number that no option has.
    fn expand_answer(&self, answer: &str) -> Result<Option<String>, Fault> {
        let place = match answer.parse::<usize>() {
            Ok(number) => number.wrapping_sub(1),
            Err(_) if answer.is_empty() => 0,
            Err(_) => match self.place_of(answer) {
                Some(place) => place,
                None => return Ok(Some(answer.into())),
            },
        };
        let Some(option) = self.options.get(place) else { return Ok(None) };
        let mut text = option.name.clone();
        for (index, key) in option.required.iter().enumerate() {
            let separator = if index == 0 { ':' } else { ',' };
            text += &format!("{separator}{key}={}", as_one_value(self.read(&format!("{key} = "))?));
        }
        Ok(Some(text))
    }
}

/// Quotes plain text whose commas would otherwise start another key.
fn as_one_value(answer: String) -> String {
    if answer.contains(',') && answer.parse::<toml::Value>().is_err() {
        return serde_json::Value::from(answer).to_string();
    }
    answer
}
