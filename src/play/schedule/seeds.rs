//! Seeds as hashes of what they are for.

use siphasher::sip::SipHasher13;

/// A family of seeds. SipHash keeps a seat's seed from giving away the others.
#[derive(Clone, Copy)]
pub struct Seeds(SipHasher13);

impl Seeds {
    pub fn new(run_seed: u64, family: &str) -> Self {
        let key = SipHasher13::new_with_keys(run_seed, 0).hash(family.as_bytes());
        Self(SipHasher13::new_with_keys(run_seed, key))
    }

    pub fn get(&self, index: u64, stream: u8) -> u64 {
        self.0.hash(&(index << 8 | u64::from(stream)).to_le_bytes())
    }
}

pub const CHANCE_STREAM: u8 = 255;
pub const ORDER_STREAM: u8 = 254;
pub const START_STREAM: u8 = 253;
