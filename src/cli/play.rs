//! `tournoi play`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use itertools::Itertools;
use toml::{Table, Value};

use super::spectator::watch;
use super::terminal::{BOLD, Terminal, is_interactive, note, print};
use crate::agents::human::COMMANDS;
use crate::core::agent::Fault;
use crate::core::game::Game;
use crate::setup::config::keys::registered;
use crate::setup::config::{Seed, inline, prepare};
use crate::setup::registry::GameSpec;
use crate::setup::tournament::Tournament;
use crate::spec::AgentSpec;
use crate::spec::console::Console;
use crate::spec::context::Context;
use crate::util::error::Error;
use crate::util::text::printable;

const HUMAN: &str = "human";

/// Play or watch a game in the terminal; a menu asks for what is missing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tournoi play\n  tournoi play bobail human mcts:playouts=5000\n  \
                        tournoi play three-pebbles:players=3 human human random"
)]
pub struct Args {
    /// The game, as `type` or `type:key=value,key=value`
    game: Option<String>,
    /// The players in seat order, written likewise; the last one takes any seats left over
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Repeat an earlier game's luck
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The pause before an agent's turn, in milliseconds [default: 700 on a terminal]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=60_000))]
    delay: Option<u64>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let terminal = Arc::new(Terminal::default());
        let game = match &self.game {
            Some(game) => game.clone(),
            None => choose_game(&terminal)?,
        };
        let seats = inline::game(&game)?.1.game.players();
        if self.agents.len() > seats {
            bail!("`{game}` has {seats} seats, too few for {} agents", self.agents.len());
        }
        let mut agents = self.agents.clone();
        let setup = Setup { game, seats, terminal: terminal.clone(), seed: self.seed };
        setup.complete(&mut agents)?;
        let tournament = setup.tournament(&agents)?;

        let interactive = is_interactive();
        let delay = Duration::from_millis(self.delay.unwrap_or(if interactive { 700 } else { 0 }));
        if tournament.has_people() {
            print(format!("\n{}\n{COMMANDS}", tournament.rules[0].game.presentation().help()))?;
        }
        let _span = tournament.span().entered();
        for id in tournament.schedule.games() {
            let record = watch(&tournament, id, &terminal, delay)?;
            record
                .forfeit
                .filter(|forfeit| !forfeit.details.is_empty())
                .inspect(|forfeit| note(&forfeit.details));
            let again = || terminal.ask("Play again, with the seats changed? [y/N] ", false);
            if !(interactive
                && tournament.has_people()
                && again().is_some_and(|answer| answer.trim().starts_with(['y', 'Y'])))
            {
                break;
            }
        }
        Ok(())
    }
}

/// Asks until the answer is an option's number or name, or other text that `accept` takes.
/// An empty answer picks the first option.
fn menu<T>(
    terminal: &Terminal,
    title: &str,
    options: &[(String, &str)],
    accept: impl Fn(&str) -> Result<T, Error>,
) -> Result<T, Fault> {
    let width = options.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines = options
        .iter()
        .zip(1..)
        .map(|((name, about), number)| format!("  {number}. {name:width$}  {about}"));
    terminal.show(format!("\n{BOLD}{title}{BOLD:#}\n{}", lines.format("\n")))?;
    loop {
        let answer = terminal.ask("Your choice [1]: ", false).ok_or(Fault::Quit)?;
        let answer = match answer.trim() {
            "q" | "quit" => return Err(Fault::Quit),
            "" => "1",
            answer => answer,
        };
        let option = answer.parse::<usize>().ok().map(|number| options.get(number.wrapping_sub(1)));
        match option
            .map_or(Some(answer), |option| option.map(|(name, _)| name.as_str()))
            .map(&accept)
        {
            Some(Ok(choice)) => return Ok(choice),
            Some(Err(why)) => terminal.show(printable(&why.to_string()))?,
            None => terminal.show(format!("Type a number from 1 to {}.", options.len()))?,
        }
    }
}

fn choose_game(terminal: &Terminal) -> Result<String, Fault> {
    let games = registered::<Box<dyn GameSpec>>().into_iter();
    let options =
        games.map(|game| (game.name, game.default.map_or("", |spec| spec.about()))).collect_vec();
    menu(terminal, "Which game?", &options, |game| inline::game(game).map(|_| game.to_owned()))
}

struct Setup {
    game: String,
    seats: usize,
    terminal: Arc<Terminal>,
    seed: Option<u64>,
}

impl Setup {
    /// Asks for the mode and the agents, until there are two players at least.
    fn complete(&self, agents: &mut Vec<String>) -> Result<(), Fault> {
        if agents.is_empty() {
            let modes = [
                ("agent", "You against an agent", 1),
                ("human", "People at one keyboard", 2),
                ("watch", "Watch two agents", 0),
            ];
            let options = modes.map(|(name, about, _)| (name.to_owned(), about));
            let people = menu(&self.terminal, "Who plays?", &options, |answer| {
                let mode = modes.iter().find(|(name, ..)| name.eq_ignore_ascii_case(answer));
                mode.map(|&(.., people)| people).ok_or_else(|| Error("Type 1, 2 or 3.".into()))
            })?;
            agents.resize(people, HUMAN.into());
        }
        while agents.len() < 2 {
            let kinds =
                registered::<Box<dyn AgentSpec>>().into_iter().filter(|kind| kind.name != HUMAN);
            let usable = kinds.filter_map(|kind| Some((kind.name, kind.default?.about())));
            let usable = usable.filter(|(name, _)| !matches!(name.as_str(), "external" | "model"));
            let options = usable.sorted_by_key(|(name, _)| name != "mcts").collect_vec();
            let title = format!(
                "Which agent for seat {}? Keys may follow, as in mcts:playouts=50000",
                agents.len() + 1
            );
            let accept = |agent: &str| self.tournament(&[agent.into()]).map(|_| agent.to_owned());
            agents.push(menu(&self.terminal, &title, &options, accept)?);
        }
        Ok(())
    }

    /// As many games as anyone could want, the first with the seats in the order given.
    fn tournament(&self, agents: &[String]) -> Result<Tournament, Error> {
        let texts =
            agents.iter().chain(agents.last().into_iter().cycle()).take(self.seats).collect_vec();
        let mut tables: Vec<Table> = texts.iter().map(|text| inline::table(text)).try_collect()?;
        let kinds = tables
            .iter()
            .map(|table| table["type"].as_str().unwrap_or_default().to_owned())
            .collect_vec();
        for ((table, kind), seat) in tables.iter_mut().zip(&kinds).zip(1..) {
            let base = if kind == HUMAN { "Player" } else { kind };
            let is_alone = kinds.iter().filter(|&other| other == kind).count() == 1;
            table.entry("name").or_insert(if is_alone {
                base.into()
            } else {
                format!("{base} {seat}").into()
            });
        }
        let config = Table::from_iter([
            ("game".into(), Value::from(inline::table(&self.game)?)),
            ("match".into(), toml::toml! { games = 1_000_000 }.into()),
            ("agents".into(), tables.into()),
        ]);
        let context = Context::default().with_console(Some(self.terminal.clone()));
        prepare(&config, &context, Seed { forced: self.seed, fallback: None }).map_err(|problem| {
            let agent =
                problem.path.get(1).and_then(|index| texts.get(index.parse::<usize>().ok()?));
            problem.typed_as(agent.unwrap_or(&&self.game))
        })
    }
}
