//! Learns the weights of Bobail's evaluation from the solved tables. `examples/fit_evaluation.rs`
//! runs it.

mod examples;
mod trainer;

use crate::core::rng::Rng;
use crate::games::bobail::Position;
use crate::util::error::{Error, ErrorKind, OrKind};
use crate::util::observer::Observer;
use crate::util::parallel::{all_cores, try_for_each};
use examples::Example;
use trainer::Trainer;

const EXAMPLES: usize = 50_000_000;
const EPOCHS: usize = 6;
/// One example in this many is kept out of training, and measures the error.
const TEST_ONE_IN: usize = 100;

/// The bytes of `weights.bin`. No position within a turn of one in `held_out` is learnt from.
///
/// # Errors
/// Fails without the solved tables for one to five pawns.
pub fn fit_evaluation(held_out: &[Position], observer: &dyn Observer) -> Result<Vec<u8>, Error> {
    let by_network = examples::gather(EXAMPLES, held_out).or_kind(ErrorKind::Data)?;
    let mut bytes = Vec::new();
    let fit_network =
        |(network_index, examples)| fit(examples, &mut Rng::new(network_index as u64));
    try_for_each(by_network.into_iter().enumerate(), all_cores(), fit_network, |fitted| {
        observer
            .note(&format!("{} examples, with an error of {:.4}", fitted.examples, fitted.error));
        bytes.extend(fitted.bytes);
        Ok::<_, Error>(())
    })?;
    Ok(bytes)
}

struct Fitted {
    bytes: Vec<u8>,
    examples: usize,
    /// The root mean square error on the test examples.
    error: f32,
}

fn fit(mut examples: Vec<Example>, rng: &mut Rng) -> Fitted {
    let count = examples.len();
    let (tests, training) = examples.split_at_mut(count / TEST_ONE_IN);
    let mut trainer = Trainer::new(EPOCHS * training.len(), rng);
    for _ in 0..EPOCHS {
        rng.shuffle(training);
        trainer.learn(training);
    }
    Fitted { bytes: trainer.to_bytes(), examples: count, error: trainer.error(tests) }
}
