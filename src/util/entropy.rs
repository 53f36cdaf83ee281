//! Randomness that no seed decides.

/// 64 bits from the system. A generator in memory would give forked processes the same ones.
pub(crate) fn fresh_bits() -> u64 {
    getrandom::u64().expect("the system has a source of randomness")
}
