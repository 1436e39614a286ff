//! The one source of randomness.

use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A random stream that gives the same numbers on every platform.
pub type Stream = rand_pcg::Pcg64Mcg;

/// Streams are named rather than shared: a draw for one purpose or villager never shifts
/// another's, and there is no generator state to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for one purpose.
    pub fn named(self, purpose: &str) -> Seed {
        Seed(xxh3_64_with_seed(purpose.as_bytes(), self.0))
    }

    /// An independent seed for one villager, quarter or moment.
    pub fn numbered(self, number: u64) -> Seed {
        Seed(xxh3_64_with_seed(&number.to_le_bytes(), self.0))
    }

    pub fn stream(self) -> Stream {
        Stream::seed_from_u64(self.0)
    }
}
