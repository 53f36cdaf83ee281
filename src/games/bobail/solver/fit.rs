//! Fits the weights of Bobail's evaluation to the solved table, by logistic regression:
//!
//! `cargo run --release --features tools --example fit_evaluation`

use anyhow::{Context, Result};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::table::ValueTable;
use crate::core::rng::Rng;
use crate::core::value::ExactValue;
use crate::games::bobail::Position;
use crate::games::bobail::evaluation::{CASES, TRAITS, UNITS_PER_LOGIT};
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::files::data_folder;

const GAMES: usize = 4000;
/// A long win is worth less to a search that cannot see it.
const DISCOUNT: f64 = 0.985;

/// The positions that a search would meet: all those next to games between players who only
/// avoid losing at once.
fn examples(table: &ValueTable) -> Result<Vec<(Position, f64)>> {
    let mut rng = Rng::new(0);
    let mut examples = Vec::new();
    for _ in 0..GAMES {
        let mut position = Position::default();
        for _ in 0..40 {
            let moves = table.ranked_moves(&position)?;
            for next in moves
                .iter()
                .map(|&(mv, _)| position.after(mv))
                .filter(|next| next.winner().is_none())
            {
                let value = table.value(&next)?;
                let lead = f64::from(value.signed().signum()) * DISCOUNT.powi(value.turns().into());
                examples.push((next, f64::midpoint(1.0, lead)));
            }
            let sensible = moves
                .iter()
                .filter(|(_, value)| *value > ExactValue::Loss(4))
                .map(|&(mv, _)| mv)
                .collect_vec();
            if sensible.is_empty() || moves[0].1 == ExactValue::Win(1) {
                break;
            }
            position = position.after(rng.pick(&sensible));
        }
    }
    Ok(examples)
}

/// A position's traits, and the chance that it stands for.
#[derive(Clone)]
struct Row {
    traits: Vec<usize>,
    target: f64,
}

/// The rows of `WEIGHTS` in `evaluation.rs`, as Rust.
///
/// # Errors
/// Without the full solved table.
pub fn fit_evaluation() -> Result<String, Error> {
    fit_all().or_kind(ErrorKind::Data)
}

fn fit_all() -> Result<String> {
    let mut cases = vec![Vec::new(); CASES];
    for (position, target) in examples(&ValueTable::open(&data_folder()?, 5)?)? {
        let mut case = 0;
        let mut traits = Vec::new();
        let visit = |own_case, index| {
            case = own_case;
            traits.push(index);
        };
        if position.traits(visit) {
            cases[case].push(Row { traits, target });
        }
    }
    let mut text = String::new();
    for rows in cases {
        let units = fit(&rows)?.map(|weight| (weight * f64::from(UNITS_PER_LOGIT)).round());
        let mut lines = units
            .as_slice()
            .chunks(15)
            .map(|line| line.iter().map(|&unit| format!("{:4},", unit as i16)).join(""));
        text += &format!("    [{}],\n", lines.join("\n     "));
    }
    Ok(text)
}

/// Newton's method, with a little pull towards 0.
fn fit(rows: &[Row]) -> Result<DVector<f64>> {
    let mut weights = DVector::<f64>::zeros(TRAITS);
    for _ in 0..8 {
        let mut gradient = -&weights;
        let mut curvature = DMatrix::<f64>::identity(TRAITS, TRAITS);
        for Row { traits, target } in rows {
            let logit: f64 = traits.iter().map(|&index| weights[index]).sum();
            let chance = 1.0 / (1.0 + (-logit).exp());
            for &index in traits {
                gradient[index] += target - chance;
                traits
                    .iter()
                    .for_each(|&other| curvature[(index, other)] += chance * (1.0 - chance));
            }
        }
        weights += curvature.try_inverse().context("the fit does not converge")? * gradient;
    }
    Ok(weights)
}
