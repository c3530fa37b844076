//! Short hashes. They are stored in sales' ids and records, so the scheme must not change.

use data_encoding::HEXLOWER;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// 96 bits, beyond any accidental collision.
const BYTES: usize = 12;

pub(crate) fn of_bytes(bytes: &[u8]) -> String {
    HEXLOWER.encode(&Sha256::digest(bytes)[..BYTES])
}

/// Of its JSON.
pub(crate) fn of(value: &impl Serialize) -> String {
    of_bytes(&serde_json::to_vec(value).expect("strings, numbers and lists of them always serialise"))
}
