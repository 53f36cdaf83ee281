//! Presents results for people to read: as tables, sentences, CSV and HTML.

pub(crate) mod aliases;
pub(crate) mod html;
pub(crate) mod report_data;
pub(crate) mod review;
pub(crate) mod sentences;
pub(crate) mod spreadsheet;
pub(crate) mod tables;
pub(crate) mod transcript;

/// Formats an Elo difference to the nearest point, with its sign.
pub(crate) fn elo(points: f64) -> String {
    format!("{:+}", points.round() as i64)
}
