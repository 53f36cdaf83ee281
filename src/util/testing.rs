//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same inputs every time.
pub(crate) fn seeded() -> Config {
    Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}
