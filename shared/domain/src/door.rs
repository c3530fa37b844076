//! Who may try to buy, and when: the lottery and the signed pass in a sell URL.

use data_encoding::BASE64URL_NOPAD;

use crate::{BuyerId, Refusal, Sale, SaleId, Secret, Timestamp, sale::Phase};

/// How long a sell URL and a challenge are good for.
pub const PASS_SECONDS: u32 = 600;
const TAG_BYTES: usize = 16;

/// What the door tells a buyer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Admission {
    Enter,
    /// The sale has not opened. This is the buyer's turn.
    NotOpen(Timestamp),
    /// The sale is open, but this buyer's turn is still to come.
    Waiting(Timestamp),
    Paused,
    Closed,
}

pub fn admit(sale: &Sale, buyer: &BuyerId, lottery: &Secret, now: Timestamp) -> Admission {
    let turn = turn(sale, buyer, lottery);
    match sale.phase(now) {
        Phase::Closed | Phase::Cancelled => Admission::Closed,
        Phase::Paused => Admission::Paused,
        Phase::Upcoming => Admission::NotOpen(turn),
        Phase::Open if now < turn => Admission::Waiting(turn),
        Phase::Open => Admission::Enter,
    }
}

/// A keyed hash of buyer and sale, so that it needs no write and asking again gains nothing.
fn turn(sale: &Sale, buyer: &BuyerId, lottery: &Secret) -> Timestamp {
    let [a, b, c, d, ..] = lottery.hash("turn", &[buyer.as_str().as_bytes(), sale.id().as_str().as_bytes()]);
    let spread_millis = i64::from(sale.settings.spread_seconds) * 1000;
    sale.settings
        .opens_at
        .instant()
        .plus_millis((spread_millis * i64::from(u32::from_be_bytes([a, b, c, d]))) >> 32)
}

/// The last part of a sell URL: its expiry, and a signature over that, the buyer and the sale.
pub fn sign_pass(key: &Secret, buyer: &BuyerId, sale: &SaleId, expires_at: Timestamp) -> String {
    let expiry = expires_at.millis().to_be_bytes();
    let tag = key.hash("pass", &signed_parts(&expiry, buyer, sale));
    BASE64URL_NOPAD.encode(&[&expiry[..], &tag[..TAG_BYTES]].concat())
}

/// When the pass expires, if one of `keys` signed it for this buyer and sale.
pub fn verify_pass<'a>(
    keys: impl IntoIterator<Item = &'a Secret>,
    pass: &str,
    buyer: &BuyerId,
    sale: &SaleId,
) -> Result<Timestamp, Refusal> {
    let bytes = BASE64URL_NOPAD.decode(pass.as_bytes()).unwrap_or_default();
    bytes
        .split_first_chunk()
        .filter(|(_, tag)| tag.len() == TAG_BYTES)
        .filter(|(expiry, tag)| {
            keys.into_iter()
                .any(|key| key.verifies("pass", &signed_parts(expiry, buyer, sale), tag))
        })
        .map(|(expiry, _)| Timestamp::from_millis(i64::from_be_bytes(*expiry)))
        .ok_or(Refusal::BadUrl("this URL was not issued to this buyer for this sale"))
}

fn signed_parts<'a>(expiry: &'a [u8; 8], buyer: &'a BuyerId, sale: &'a SaleId) -> [&'a [u8]; 3] {
    [expiry, buyer.as_str().as_bytes(), sale.as_str().as_bytes()]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::{NOW, goods, secret};

    #[test]
    fn a_pass_is_good_for_its_buyer_sale_and_key_alone() {
        let ann = "ann".parse().unwrap();
        let sale = "s".parse().unwrap();
        let other_key = Secret::new(&"x".repeat(32)).unwrap();
        let pass = sign_pass(&secret(), &ann, &sale, NOW);
        assert_eq!(verify_pass([&other_key, &secret()], &pass, &ann, &sale), Ok(NOW));
        assert!(verify_pass([&other_key], &pass, &ann, &sale).is_err());
        assert!(verify_pass([&secret()], &pass, &"bo".parse().unwrap(), &sale).is_err());
        assert!(verify_pass([&secret()], &pass, &ann, &"t".parse().unwrap()).is_err());
        assert!(
            verify_pass([&secret()], &pass[..12], &ann, &sale).is_err(),
            "a shortened signature is no signature"
        );
    }

    #[test]
    fn turns_are_spread_evenly_and_each_buyer_enters_at_theirs() {
        let sale = goods(json!({"spread_seconds": 100, "opens_at": NOW}));
        let mut tenths = [0; 10];
        for number in 0..5000 {
            let buyer = format!("buyer {number}").parse().unwrap();
            let Admission::NotOpen(turn) = admit(&sale, &buyer, &secret(), NOW.plus_seconds(-1)) else {
                panic!()
            };
            assert_ne!(admit(&sale, &buyer, &secret(), turn.plus_millis(-1)), Admission::Enter);
            assert_eq!(admit(&sale, &buyer, &secret(), turn), Admission::Enter);
            tenths[(turn.millis_since(NOW) / 10_000) as usize] += 1;
        }
        assert!(tenths.iter().all(|count| (420..580).contains(count)), "{tenths:?}");
    }
}
