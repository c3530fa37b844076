//! The id of the sale of one trip on one service day.
//!
//! Ids are kept for good: changing this scheme would put every imported train on sale a second time.

use berth_domain::Invalid;
use jiff::civil::Date;

use crate::digest;

const MAX_LENGTH: usize = 64;
/// Leaves room for the day, the hash and a recognisable part of the trip's id.
const MAX_PREFIX_LENGTH: usize = 16;

/// `20300603-525` where the trip's id fits as it is, else `20300603.` with what fits of it and a hash of all of it.
/// The character after the day keeps the two forms apart.
pub(crate) fn sale_id(prefix: &str, trip: &str, day: Date) -> String {
    let stem = stem(prefix, day);
    if trip.chars().all(is_allowed) && stem.len() + 1 + trip.len() <= MAX_LENGTH {
        return format!("{stem}-{trip}");
    }
    hashed(&stem, trip, &digest::of_bytes(trip.as_bytes()))
}

/// For a trip whose own id is taken, by the sale of the train that an earlier edition gave that number.
pub(crate) fn spare_id(prefix: &str, trip: &str, day: Date, attempt: usize) -> String {
    hashed(&stem(prefix, day), trip, &digest::of(&(trip, attempt)))
}

/// What the ids of one day start with.
pub(crate) fn stem(prefix: &str, day: Date) -> String {
    format!("{prefix}{}", day.strftime("%Y%m%d"))
}

pub(crate) fn is_of_day(id: &str, prefix: &str, day: Date) -> bool {
    let rest = id.strip_prefix(&stem(prefix, day));
    rest.is_some_and(|rest| rest.starts_with(['-', '.']))
}

fn hashed(stem: &str, trip: &str, hash: &str) -> String {
    let room = MAX_LENGTH.saturating_sub(stem.len() + 2 + hash.len());
    let readable: String = trip
        .chars()
        .map(|c| if is_allowed(c) { c } else { '_' })
        .take(room)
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
