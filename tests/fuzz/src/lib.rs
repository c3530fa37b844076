//! Fuzz targets for the parsers that Berth has of its own. Each takes any bytes, and panics if a
//! property does not hold.
//!
//! `cargo test` runs them on a fixed series of mutations, and `tests/fuzz/run` under libFuzzer.

mod cursor;
mod dump;
mod items;
mod layout;
mod message;
mod mutate;
mod pass;
mod reservation;
mod sale;
mod stripe;
mod table;

use berth_domain::{Secret, Timestamp};
pub use mutate::mutate;

pub struct Target {
    pub name: &'static str,
    /// Says whether the input was accepted, so that a test can tell that it gets past the first check.
    pub run: fn(&[u8]) -> bool,
    /// Valid inputs to start from.
    pub seeds: fn() -> Vec<String>,
}

pub const TARGETS: [Target; 9] = [
    Target {
        name: "pass",
        run: pass::run,
        seeds: pass::seeds,
    },
    Target {
        name: "cursor",
        run: cursor::run,
        seeds: cursor::seeds,
    },
    Target {
        name: "layout",
        run: layout::run,
        seeds: layout::seeds,
    },
    Target {
        name: "sale",
        run: sale::run,
        seeds: sale::seeds,
    },
    Target {
        name: "signature",
        run: stripe::signature,
        seeds: stripe::signature_seeds,
    },
    Target {
        name: "event",
        run: stripe::event,
        seeds: stripe::event_seeds,
    },
    Target {
        name: "message",
        run: message::run,
        seeds: message::seeds,
    },
    Target {
        name: "reservation",
        run: reservation::run,
        seeds: reservation::seeds,
    },
    Target {
        name: "item",
        run: items::run,
        seeds: items::seeds,
    },
];

impl Target {
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }
}

/// Soon after the dump was made: its last hold still stands, and its train leaves tomorrow.
const NOW: Timestamp = Timestamp::from_millis(1_900_002_000_000);

fn secret(letter: &str) -> Secret {
    Secret::new(&letter.repeat(Secret::MIN_LENGTH)).expect("it is long enough")
}

/// The first line and the rest, for a target that takes two inputs.
fn two_parts(input: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = input.splitn(2, |byte| *byte == b'\n');
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}
