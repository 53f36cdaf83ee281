//! Lays out a line chart of scores with their confidence intervals, for the `chart` macro in
//! `macros.html` to draw.

use itertools::{Itertools, iproduct};
use serde::Serialize;

use crate::core::payoffs::PayoffRange;
use crate::report::tables::step_label;
use crate::stats::{CurveStep, Estimate, Standing};

/// The stylesheet has this many colours that are easy to tell apart, also for colour-blind readers.
pub const MAX_LINES: usize = 7;

const PLOT_HEIGHT: f64 = 240.0;
const TOP: f64 = 12.0;
const LEAST_WIDTH: f64 = 400.0;
/// The least width for each value, so that slanted labels do not touch.
const LEAST_STEP: f64 = 24.0;
/// The lines are shifted sideways by this much each, so that their intervals do not overlap.
const DODGE: f64 = 5.0;
const LETTER_WIDTH: f64 = 8.0;
const MAX_LABEL: usize = 26;
/// The scores span at most this many spaces between grid lines.
const MAX_STEPS: f64 = 6.0;

#[derive(Serialize)]
pub struct LinePlot {
    key: String,
    left: f64,
    width: f64,
    height: f64,
    /// The y coordinate at which the values' labels begin.
    floor: f64,
    is_slanted: bool,
    columns: Vec<Column>,
    levels: Vec<GridLine>,
    lines: Vec<ChartLine>,
}

#[derive(Serialize)]
struct Column {
    x: f64,
    label: String,
    whole_label: String,
}

#[derive(Serialize)]
struct GridLine {
    y: f64,
    label: String,
}

#[derive(Serialize)]
struct ChartLine {
    name: String,
    dots: Vec<Dot>,
}

#[derive(Serialize)]
struct Dot {
    x: f64,
    y: f64,
    low: f64,
    high: f64,
    score: String,
}

/// The vertical axis. Its grid lines are at round numbers, which for shares are whole percentages.
struct ScoreAxis {
    range: PayoffRange,
    spacing: f64,
    /// The first and the last grid line, as multiples of the spacing.
    lowest: i64,
    highest: i64,
}

impl ScoreAxis {
    fn covering(low: f64, high: f64, range: PayoffRange) -> Self {
        let finest = libm::pow(10.0, -(range.decimals().unwrap_or(2) as f64));
        let mut round_numbers = iproduct!(0..20, [1.0, 2.0, 5.0])
            .map(|(zeros, digit)| finest * digit * libm::pow(10.0, zeros.into()));
        let spacing = round_numbers.find(|step| high - low <= MAX_STEPS * step).unwrap_or(1.0);
        let lowest = (low / spacing + 1e-9).floor() as i64;
        let highest = ((high / spacing - 1e-9).ceil() as i64).max(lowest + 1);
        Self { range, spacing, lowest, highest }
    }

    fn y(&self, score: f64) -> f64 {
        let below_top = self.highest as f64 - score / self.spacing;
        round_to_tenth(TOP + PLOT_HEIGHT * below_top / (self.highest - self.lowest) as f64)
    }

    fn dot(&self, x: f64, Estimate { mean, low, high }: Estimate) -> Dot {
        let score = self.range.show(mean);
        Dot { x, y: self.y(mean), low: self.y(low), high: self.y(high), score }
    }

    fn grid_lines(&self) -> Vec<GridLine> {
        let decimals = (-libm::log10(self.spacing) - 1e-9).ceil().max(0.0) as usize;
        let line = |step: i64| {
            let score = step as f64 * self.spacing;
            let label = if self.range.is_shares() {
                format!("{:.0}%", 100.0 * score)
            } else {
                format!("{score:.decimals$}")
            };
            GridLine { y: self.y(score), label }
        };
        (self.lowest..=self.highest).map(line).collect()
    }
}

/// An agent's name, and its score at each value where it has played.
pub type Scores<'a> = (&'a String, Vec<Option<Estimate>>);

/// Makes a chart of the best agents' learning curves, if they play in series.
pub fn curves(standings: &[Standing], range: PayoffRange) -> Option<LinePlot> {
    let shown = standings.iter().filter(|agent| !agent.learning_curve.is_empty());
    let shown = shown.take(MAX_LINES).collect_vec();
    let steps = shown.iter().map(|agent| &agent.learning_curve).max_by_key(|curve| curve.len())?;
    let score = |step: &CurveStep| {
        Some(Estimate { mean: step.score, low: step.score_low, high: step.score_high })
    };
    let scores =
        shown.iter().map(|agent| (&agent.name, agent.learning_curve.iter().map(score).collect()));
    let values = steps.iter().map(step_label).collect_vec();
    lines("game of the series", &values, &scores.collect_vec(), range)
}

/// Makes a chart with one line for each agent. Returns `None` if there is no score yet.
pub fn lines(
    key: &str,
    values: &[String],
    agents: &[Scores],
    range: PayoffRange,
) -> Option<LinePlot> {
    let bounds = agents
        .iter()
        .flat_map(|(_, scores)| scores)
        .flatten()
        .flat_map(|score| [score.low, score.high]);
    let (low, high) = bounds.minmax().into_option()?;
    let axis = ScoreAxis::covering(low, high, range);
    let levels = axis.grid_lines();
    let widest_level = levels.iter().map(|level| level.label.len()).max()? as f64 * LETTER_WIDTH;

    let labels = values.iter().map(|value| shortened(value)).collect_vec();
    let longest = labels.iter().map(|label| label.chars().count()).max()? as f64 * LETTER_WIDTH;
    let dodged_width = DODGE * (agents.len() + 2) as f64;
    let step = LEAST_STEP.max(dodged_width).max(LEAST_WIDTH / values.len() as f64);
    let is_slanted = longest + LETTER_WIDTH > step;
    // A label at 45 degrees extends equally far to the left and down.
    let reach = if is_slanted { 0.72 * longest } else { 0.0 };
    let left = (reach - step / 2.0).max(widest_level + 6.0).max(46.0);
    let x = |place: usize| round_to_tenth(left + step * (place as f64 + 0.5));

    let mut columns = Vec::new();
    for (place, label) in labels.into_iter().enumerate() {
        columns.push(Column { x: x(place), label, whole_label: values[place].clone() });
    }
    let mut lines = Vec::new();
    for (line, (name, scores)) in agents.iter().enumerate() {
        let shift = DODGE * (line as f64 - (agents.len() - 1) as f64 / 2.0);
        let mut dots = Vec::new();
        for (place, score) in scores.iter().enumerate() {
            if let Some(score) = *score {
                dots.push(axis.dot(round_to_tenth(x(place) + shift), score));
            }
        }
        lines.push(ChartLine { name: (*name).clone(), dots });
    }

    let floor = TOP + PLOT_HEIGHT + 20.0;
    Some(LinePlot {
        key: key.into(),
        left,
        width: round_to_tenth(left + step * values.len() as f64),
        height: round_to_tenth(floor + reach + 8.0),
        floor,
        is_slanted,
        columns,
        levels,
        lines,
    })
}

/// Shortens a label by cutting its middle, because long values such as paths often differ only at
/// their ends.
fn shortened(value: &str) -> String {
    let letters = value.chars().collect_vec();
    if letters.len() <= MAX_LABEL {
        return value.into();
    }
    let end = letters.len() - MAX_LABEL * 2 / 3;
    letters[..MAX_LABEL / 3].iter().chain(&['…']).chain(&letters[end..]).collect()
}

fn round_to_tenth(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}
