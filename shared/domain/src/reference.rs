//! The short name of a reservation that is read out on the phone, and the ticket codes that lead to it.
//!
//! Both follow from the reservation's id, so old reservations have a reference too, and neither rule may change.

use std::fmt;

use data_encoding::BASE32_NOPAD;
use rand::{Rng, RngExt};
use sha2::{Digest, Sha256};

use crate::{ReservationId, text};

/// Of any two characters that look or sound alike, it has one.
const ALPHABET: &[u8; 25] = b"0123456789ACEFGHJKMPRTWXY";
const LENGTH: usize = 8;
/// As many as make the first eight characters of a ticket.
const SEED_BYTES: usize = 5;

/// Among a million reservations, a few pairs share one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reference(String);

fn seed(id: ReservationId) -> [u8; SEED_BYTES] {
    let digest = Sha256::digest(id.bytes());
    std::array::from_fn(|index| digest[index])
}

/// What someone typed, in capitals and without spaces or dashes.
pub fn as_code(typed: &str) -> String {
    let is_filler = |c: &char| c.is_whitespace() || matches!(c, '-' | '\u{2010}'..='\u{2015}');
    text::fold_case(typed)
        .to_uppercase()
        .chars()
        .filter(|c| !is_filler(c))
        .collect()
}

/// The start leads to the reservation's reference, so a gate needs no index of tickets. The other 88 bits are random.
pub(crate) fn draw_ticket(id: ReservationId, rng: &mut impl Rng) -> String {
    BASE32_NOPAD.encode(&[&seed(id)[..], &rng.random::<[u8; 11]>()].concat())
}

impl Reference {
    pub fn of(id: ReservationId) -> Self {
        Self::from_seed(&seed(id))
    }

    /// `None` if it is no ticket's code. One that an earlier release drew leads nowhere.
    pub fn of_ticket(code: &str) -> Option<Self> {
        let bytes = BASE32_NOPAD
            .decode(code.as_bytes())
            .ok()
            .filter(|bytes| bytes.len() == 16)?;
        Some(Self::from_seed(&bytes[..SEED_BYTES]))
    }

    fn from_seed(seed: &[u8]) -> Self {
        let mut number = seed.iter().fold(0, |number, byte| number << 8 | u64::from(*byte));
        let mut reference = String::new();
        for _ in 0..LENGTH {
            reference.push(ALPHABET[(number % ALPHABET.len() as u64) as usize].into());
            number /= ALPHABET.len() as u64;
        }
        Self(reference)
    }

    /// The reference that someone meant, if they can have meant one.
    pub fn heard(typed: &str) -> Option<Self> {
        let meant = |character| match character {
            'O' | 'Q' => '0',
            'I' | 'L' => '1',
            'Z' => '2',
            'S' => '5',
            'B' => '8',
            'N' => 'M',
            'D' => 'T',
            'U' | 'V' => 'W',
            other => other,
        };
        let meant: String = as_code(typed).chars().map(meant).collect();
        (meant.len() == LENGTH && meant.bytes().all(|byte| ALPHABET.contains(&byte))).then_some(Self(meant))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::rng;

    #[test]
    fn a_reference_is_frozen_and_its_tickets_lead_to_it() {
        let id = ReservationId::from_bytes([7; 20]);
        assert_eq!(Reference::of(id).to_string(), "0G72EJR7");
        let ticket = draw_ticket(id, &mut rng());
        assert_eq!(
            (ticket.len(), Reference::of_ticket(&ticket)),
            (26, Some(Reference::of(id)))
        );
    }

    #[test]
    fn what_is_misread_or_misheard_is_forgiven() {
        for typed in ["0125-8MTW", " oiz sbndv ", "QL25–8mtu", "０１２５８ＭＴＷ"] {
            assert_eq!(
                Reference::heard(typed),
                Some(Reference("01258MTW".to_owned())),
                "{typed}"
            );
        }
        assert_eq!(
            [Reference::heard("01258MT"), Reference::heard("01258MT?")],
            [None, None]
        );
    }
}
