//! Reads stored games, and refuses those that the rules do not allow.

use anyhow::{Context, Result};

use super::GamesReader;
use crate::play::plan::Plan;
use crate::play::record::{GameId, Record};
use crate::play::record_checker::RecordChecker;
use crate::play::schedule::Schedule;
use crate::setup::rules::Rules;
use crate::setup::tournament::PointSetup;

pub(crate) struct GameChecker<'a> {
    plan: &'a Plan,
    schedule: &'a Schedule,
    /// The games of the tournament that is being played, which need not be registered.
    setups: &'a [PointSetup],
    /// The point of the last game, with its rules unless this program lacks them.
    current: Option<(usize, Option<KnownGame>)>,
}

struct KnownGame {
    rules: Rules,
    record_checker: Box<dyn RecordChecker>,
}

impl<'a> GameChecker<'a> {
    pub fn new(plan: &'a Plan, schedule: &'a Schedule) -> Self {
        Self { plan, schedule, setups: &[], current: None }
    }

    /// Takes the rules from `setups`, one for each point of the plan.
    pub fn use_rules_of(&mut self, setups: &'a [PointSetup]) {
        self.setups = setups;
    }

    /// Parses the reader's current line, which must belong to the game `id`.
    pub fn read(&mut self, id: GameId, reader: &GamesReader) -> Result<Record> {
        let record = reader.record(id, self.plan, self.schedule, true)?;
        let broken = || {
            format!(
                "{}, or the rules have changed: game {} does not follow the rules",
                reader.damage_message(),
                id.number
            )
        };
        self.check(&record).with_context(broken)?;
        Ok(record)
    }

    fn check(&mut self, record: &Record) -> Result<()> {
        let point = self.schedule.point_of(record.fixture.id);
        if self.current.as_ref().is_none_or(|(last, _)| *last != point) {
            let in_play = self.setups.get(point).map(|setup| setup.rules.clone());
            let rules = in_play.or_else(|| Rules::stored(&self.plan.points[point]).ok());
            self.current = Some((
                point,
                rules.map(|rules| KnownGame { record_checker: rules.record_checker(), rules }),
            ));
        }
        let Some((_, Some(KnownGame { rules, record_checker }))) = &mut self.current else {
            return Ok(());
        };
        let has_opening = record.fixture.opening.is_some();
        let start = if has_opening { Some(rules.game_for(&record.fixture)?) } else { None };
        record_checker.check(record, start.as_ref())
    }
}
