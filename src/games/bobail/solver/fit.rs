//! Fits the weights of Bobail's evaluation to the solved table, by logistic regression:
//!
//! `cargo test --lib fit_the_evaluation -- --ignored --nocapture`

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::table::ValueTable;
use crate::core::rng::Rng;
use crate::core::value::ExactValue;
use crate::games::bobail::Position;
use crate::games::bobail::evaluation::{CASES, TRAITS, UNITS_PER_LOGIT};

const GAMES: usize = 4000;
/// A long win is worth less to a search that cannot see it.
const DISCOUNT: f64 = 0.985;

/// The positions that a search would meet: all those next to games between players who only
/// avoid losing at once.
fn examples(table: &ValueTable) -> Vec<(Position, f64)> {
    let (mut rng, mut examples) = (Rng::new(0), Vec::new());
    for _ in 0..GAMES {
        let mut position = Position::default();
        for _ in 0..40 {
            let moves = table.ranked_moves(&position).unwrap();
            for next in moves
                .iter()
                .map(|&(mv, _)| position.after(mv))
                .filter(|next| next.winner().is_none())
            {
                let value = table.value(&next).unwrap();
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
    examples
}

#[test]
#[ignore = "needs the full table, and prints weights instead of checking them"]
fn fit_the_evaluation() {
    let mut rows = vec![Vec::new(); CASES];
    for (position, target) in
        examples(&ValueTable::open(&crate::util::files::data_folder().unwrap(), 5).unwrap())
    {
        let (mut case, mut traits) = (0, Vec::new());
        let visit = |own_case, index| {
            case = own_case;
            traits.push(index);
        };
        if position.traits(visit) {
            rows[case].push((traits, target));
        }
    }
    for rows in rows {
        let mut weights = DVector::<f64>::zeros(TRAITS);
        for _ in 0..8 {
            let (mut gradient, mut curvature) =
                (-&weights, DMatrix::<f64>::identity(TRAITS, TRAITS));
            for (traits, target) in &rows {
                let chance =
                    1.0 / (1.0 + (-traits.iter().map(|&index| weights[index]).sum::<f64>()).exp());
                for &index in traits {
                    gradient[index] += target - chance;
                    traits
                        .iter()
                        .for_each(|&other| curvature[(index, other)] += chance * (1.0 - chance));
                }
            }
            weights += curvature.try_inverse().unwrap() * gradient;
        }
        let units = weights
            .iter()
            .map(|weight| format!("{:4},", (weight * f64::from(UNITS_PER_LOGIT)).round() as i16));
        println!(
            "    [{}],",
            units.chunks(15).into_iter().map(|mut line| line.join("")).join("\n     ")
        );
    }
}
