//! The names of things. Each is checked once, where it is parsed.

use std::{fmt, str::FromStr};

use data_encoding::{BASE32_DNSSEC, HEXLOWER};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::Invalid;

/// Implements the conversions that serde's `try_from` and `into` need, from `FromStr` and `Display`.
macro_rules! stored_as_text {
    ($($name:ty),*) => {$(
        impl TryFrom<String> for $name {
            type Error = Invalid;
            fn try_from(text: String) -> Result<Self, Invalid> {
                text.parse()
            }
        }
        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }
    )*};
}
stored_as_text!(SaleId, BuyerId, ReservationId, RefundId);

/// Passes a sale's or a class's id. Neither can hold `#`, which separates the parts of a stored key.
pub(crate) fn check_name(field: impl fmt::Display, text: &str) -> Result<(), Invalid> {
    let fits = text.len() <= 64
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-'));
    Invalid::unless(
        fits,
        field,
        "must be 1 to 64 of A-Z a-z 0-9 . _ - and start with a letter or digit",
    )
}

/// The operator's name for a sale.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]
pub struct SaleId(String);

impl SaleId {
    /// For an id that was checked before it was stored.
    pub fn from_stored(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for SaleId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        check_name("sale", text).map(|()| Self(text.to_owned()))
    }
}

impl fmt::Display for SaleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The `sub` of a buyer's token.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
pub struct BuyerId(String);

/// Each half of a reservation's id: 80 bits.
const HALF: usize = 10;

fn half_digest(parts: &[&str]) -> [u8; HALF] {
    let digest = parts
        .iter()
        .fold(Sha256::new(), |hash, part| hash.chain_update(part).chain_update([0]))
        .finalize();
    std::array::from_fn(|index| digest[index])
}

impl BuyerId {
    /// For an id that was checked before it was stored.
    pub fn from_stored(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// OpenID Connect limits a subject to 255 characters.
    pub fn from_field(field: &str, text: &str) -> Result<Self, Invalid> {
        crate::text::check(field, text, 255).map(|()| Self(text.to_owned()))
    }

    /// Stands for the buyer in keys, where their own text does not belong.
    pub fn digest(&self) -> String {
        HEXLOWER.encode(&half_digest(&[&self.0]))
    }
}

impl FromStr for BuyerId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::from_field("sub", text)
    }
}

impl fmt::Display for BuyerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An opaque id.
// A hash of the buyer, then a hash of sale and idempotency key: repeats of a request meet the same
// item, and the id alone says which partition holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String)]
pub struct ReservationId([u8; 2 * HALF]);

impl ReservationId {
    pub const BYTES: usize = 2 * HALF;

    pub fn keyed(buyer: &BuyerId, sale: &SaleId, key: &str) -> Self {
        Self::join(buyer, half_digest(&[&sale.0, key, &buyer.0]))
    }

    pub fn random(buyer: &BuyerId, rng: &mut impl Rng) -> Self {
        Self::join(buyer, rng.random())
    }

    fn join(buyer: &BuyerId, request: [u8; HALF]) -> Self {
        let halves = [half_digest(&[&buyer.0]), request];
        Self(std::array::from_fn(|index| halves[index / HALF][index % HALF]))
    }

    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Self {
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8; Self::BYTES] {
        &self.0
    }

    /// The [`BuyerId::digest`] of its buyer.
    pub fn buyer_digest(&self) -> String {
        HEXLOWER.encode(&self.0[..HALF])
    }

    /// Spreads ids evenly over `shards`, which divides 256.
    pub fn shard(&self, shards: u8) -> u8 {
        self.shard_of_256() % shards
    }

    pub fn shard_of_256(&self) -> u8 {
        self.0[Self::BYTES - 1]
    }
}

impl FromStr for ReservationId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let bytes = BASE32_DNSSEC
            .decode(text.as_bytes())
            .ok()
            .and_then(|bytes| bytes.try_into().ok());
        bytes
            .map(Self)
            .ok_or_else(|| Invalid::new("id", "is not a reservation's id"))
    }
}

impl fmt::Display for ReservationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE32_DNSSEC.encode(&self.0))
    }
}

impl fmt::Debug for ReservationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A refund's place in its reservation's list of refunds, which only grows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct RefundId {
    pub reservation: ReservationId,
    pub number: usize,
}

impl FromStr for RefundId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parts = text
            .split_once("-r")
            .and_then(|(id, number)| id.parse().ok().zip(number.parse().ok()));
        let (reservation, number) = parts.ok_or_else(|| Invalid::new("id", "is not a refund's id"))?;
        Ok(Self { reservation, number })
    }
}

impl fmt::Display for RefundId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-r{}", self.reservation, self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_scoped_to_its_buyer_and_sale() {
        let id =
            |buyer: &str, sale: &str, key| ReservationId::keyed(&buyer.parse().unwrap(), &sale.parse().unwrap(), key);
        assert_eq!(id("ann", "s", "k"), id("ann", "s", "k"));
        for other in [id("bo", "s", "k"), id("ann", "t", "k"), id("ann", "s", "l")] {
            assert_ne!(id("ann", "s", "k"), other);
        }
        assert_ne!(id("ann", "s1", "k"), id("ann", "s", "1k"));
    }

    #[test]
    fn an_id_survives_being_text_and_names_its_buyer() {
        let buyer: BuyerId = "小蒋#1".parse().unwrap();
        let id = ReservationId::keyed(&buyer, &"s".parse().unwrap(), "k");
        assert_eq!(id.to_string().parse(), Ok(id));
        assert_eq!(id.buyer_digest(), buyer.digest());
        let refund = RefundId {
            reservation: id,
            number: 12,
        };
        assert_eq!(refund.to_string().parse(), Ok(refund));
    }

    #[test]
    fn sale_ids_cannot_reach_into_keys() {
        for text in ["", "-a", "a#b", "a/b", "é", &"a".repeat(65)] {
            assert!(text.parse::<SaleId>().is_err(), "{text}");
        }
    }
}
