//! The id of the sale of one trip on one service day.
//!
//! Ids are kept for good: changing this scheme would put every imported train on sale a second time.

use berth_domain::Invalid;
use chrono::NaiveDate;
use sha2::{Digest, Sha256};

const MAX_LENGTH: usize = 64;
/// 96 bits, beyond any accidental collision.
const HASH_BYTES: usize = 12;
/// Leaves room for the day, the hash and a recognisable part of the trip's id.
const MAX_PREFIX_LENGTH: usize = 16;

/// `20300603-525` where the trip's id fits as it is, else `20300603.` with what fits of it and a hash of all of it.
/// The character after the day keeps the two forms apart.
pub(crate) fn sale_id(prefix: &str, trip: &str, day: NaiveDate) -> String {
    let stem = format!("{prefix}{}", day.format("%Y%m%d"));
    if trip.chars().all(is_allowed) && stem.len() + 1 + trip.len() <= MAX_LENGTH {
        return format!("{stem}-{trip}");
    }
    let room = MAX_LENGTH - stem.len() - 2 - 2 * HASH_BYTES;
    let readable: String = trip
        .chars()
        .map(|c| if is_allowed(c) { c } else { '_' })
        .take(room)
        .collect();
    let hash: String = Sha256::digest(trip)
        .iter()
        .take(HASH_BYTES)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("{stem}.{readable}.{hash}")
}

pub(crate) fn check_prefix(text: &str) -> Result<(), Invalid> {
    let fits = text.len() <= MAX_PREFIX_LENGTH && text.chars().all(is_allowed) && !text.starts_with(['.', '_', '-']);
    let rule = format_args!("must be up to {MAX_PREFIX_LENGTH} of A-Z a-z 0-9 . _ - and start with a letter or digit");
    Invalid::unless(fits, "id_prefix", rule)
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')
}
