//! Writes CSV for spreadsheets, such as `standings.csv`.

use anyhow::Result;

use crate::play::plan::show_value;
use crate::stats::Summary;

/// A leading apostrophe keeps a spreadsheet from running text as a formula (CSV injection).
pub(crate) fn as_text(text: &str) -> String {
    let looks_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if looks_like_formula { format!("'{text}") } else { text.into() }
}

/// Formats a number. NaN means that no game was played, and gives an empty cell.
pub(crate) fn number(value: f64, decimals: usize) -> String {
    if value.is_nan() { String::new() } else { format!("{value:.decimals$}") }
}

pub(crate) fn standings(summary: &Summary) -> Result<Vec<u8>> {
    const COLUMNS: [&str; 13] = [
        "name",
        "games",
        "wins",
        "draws",
        "losses",
        "forfeits",
        "score",
        "score_low",
        "score_high",
        "elo",
        "elo_low",
        "elo_high",
        "mean_length",
    ];
    let keys = summary.points[0].params.keys().cloned();
    let mut rows = vec![keys.chain(COLUMNS.map(String::from)).collect()];
    for point in &summary.points {
        let param = |value: &serde_json::Value| {
            if value.is_number() { value.to_string() } else { as_text(&show_value(value)) }
        };
        for agent in &point.standings {
            let counts = [agent.games, agent.wins, agent.draws, agent.losses, agent.forfeits]
                .map(|count| count.to_string());
            let scores =
                [agent.score, agent.score_low, agent.score_high].map(|score| number(score, 6));
            let rest = [agent.elo, agent.elo_low, agent.elo_high, point.mean_length]
                .map(|figure| number(figure, 2));
            let texts = point.params.values().map(param).chain([as_text(&agent.name)]);
            rows.push(texts.chain(counts).chain(scores).chain(rest).collect());
        }
    }
    csv_file(rows, b',')
}

pub(crate) fn csv_file(
    rows: impl IntoIterator<Item = Vec<String>>,
    separator: u8,
) -> Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| csv.write_record(row))?;
    let table = csv.into_inner()?;
    // Without a byte-order mark, Excel misreads anything but ASCII.
    Ok(if table.is_ascii() { table } else { ["\u{feff}".as_bytes(), &table].concat() })
}
