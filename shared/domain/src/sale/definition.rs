//! A sale as its operator writes it.

use std::{collections::BTreeMap, ops::Not};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Challenge, LastImport, Offer, PassengerType, Protect, RateLimit, validate};
use crate::{Invalid, LocalTime, SaleId, contact::ContactField, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Train,
    Goods,
}

/// One run of a train, or one drop of goods. Money is in minor units, 0 to 10^12 for each price or fare.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    pub kind: Kind,
    #[schema(min_length = 1, max_length = 200)]
    pub name: String,
    /// Plain text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 5000)]
    pub description: Option<String>,
    /// An http or https URL.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 2000)]
    pub image_url: Option<String>,
    /// Up to 20 pairs, for the operator's own use. They are public.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub metadata: BTreeMap<String, String>,
    /// Default true. If false, only a link or the operator's list finds the sale.
    #[serde(default = "yes")]
    pub listed: bool,
    /// An ISO 4217 code.
    #[schema(example = "EUR")]
    pub currency: String,
    pub opens_at: LocalTime,
    /// A journey also closes when its boarding stop departs.
    #[serde(default)]
    pub closes_at: Option<LocalTime>,
    /// The time to pay. Default 1800.
    #[serde(default = "default_hold_seconds")]
    #[schema(minimum = 1, maximum = 86400)]
    pub hold_seconds: u32,
    /// Items held or confirmed over all of a buyer's reservations; 0 is no limit. Default 1 for goods, 5 for trains.
    #[serde(default)]
    pub limit_per_buyer: Option<u32>,
    /// Trains: 2 to 129, in the order they are called at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stops: Vec<Stop>,
    /// Trains: the sales that this train runs on as. A passenger may stay on board from its last stop into their first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 8)]
    pub continues_as: Vec<SaleId>,
    /// Up to 10,000 seats or 1,000,000 units in all.
    #[schema(min_items = 1, max_items = 100)]
    pub classes: Vec<Class>,
    /// A passenger who names none pays in full.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 50)]
    pub passenger_types: Vec<PassengerType>,
    /// Whether buyers may refund themselves. Default true for trains, false for goods.
    #[serde(default)]
    pub refundable: Option<bool>,
    /// The share of each item that a buyer's own refund keeps, rounded down.
    #[serde(default)]
    #[schema(maximum = 100)]
    pub refund_fee_percent: u8,
    /// Default: as `refundable`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchangeable: Option<bool>,
    /// For each item.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub exchange_fee: u64,
    /// Trains: every passenger needs a document, and one document cannot hold overlapping journeys.
    #[serde(default)]
    pub real_name: bool,
    /// Whether each class has a waiting list, which gets stock that comes back or is added before anyone else.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub waitlist: bool,
    /// The time to pay for what the list offers. Default: `hold_seconds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 86400)]
    pub offer_seconds: Option<u32>,
    /// The parts of a buyer's contact that a checkout needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 3)]
    pub collect: Vec<ContactField>,
    /// Whether each ticket also comes signed, for gates that have no signal.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub signed_tickets: bool,
    /// For a sale of thousands a second. Its orders are spread more widely, and so take longer to list.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub high_volume: bool,
    /// Buyers' turns are spread over this long after the opening.
    #[serde(default)]
    #[schema(maximum = 86400)]
    pub spread_seconds: u32,
    #[serde(default)]
    pub challenge: Challenge,
    /// PBKDF2 rounds for each try at the challenge, which takes 256 tries on average. Default 1000.
    #[serde(default = "default_difficulty")]
    #[schema(minimum = 1, maximum = 100000)]
    pub challenge_difficulty: u32,
    #[serde(default)]
    pub rate_limit: Option<RateLimit>,
    /// An importer's own record, of up to 256 KiB. It is kept if this request creates the sale, and is no part of the
    /// definition: only the operator's `imports` routes show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>, write_only)]
    pub last_import: Option<LastImport>,
}

fn default_hold_seconds() -> u32 {
    1800
}

fn default_difficulty() -> u32 {
    1000
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    #[schema(min_length = 1, max_length = 200)]
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 32)]
    pub code: Option<String>,
    /// The station's id, which is the same in every sale. It works wherever the name does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 200)]
    pub station: Option<String>,
    /// The station's other names, of up to 200 characters each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub aliases: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrives_at: Option<LocalTime>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub departs_at: Option<LocalTime>,
    /// Whether passengers may board here. Default true.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub board: bool,
    /// Whether passengers may alight here. Default true.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub alight: bool,
}

fn is_zero(amount: &u64) -> bool {
    *amount == 0
}

fn yes() -> bool {
    true
}

/// A part of a sale with its own price. A train's has `carriages` and `leg_fares`; goods have `stock` and `price`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Class {
    #[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
    /// Up to 20 pairs, for the operator's own use. They are public.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub metadata: BTreeMap<String, String>,
    /// Takes the class off sale. What has been sold stays valid.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub withdrawn: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub carriages: Vec<Carriage>,
    /// Added once to a sum of `leg_fares`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub base_fare: u64,
    /// One for each leg. A journey costs the sum of its legs unless `fares` names it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leg_fares: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fares: Vec<Fare>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stock: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub price: Option<u64>,
    /// A request that names none gets the plain price and terms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 20)]
    pub offers: Vec<Offer>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Carriage {
    #[schema(min_length = 1, max_length = 32)]
    pub name: String,
    /// Required, unless `seat_names` tells it.
    #[serde(default)]
    #[schema(minimum = 1, maximum = 10000)]
    pub seats: u32,
    /// In place of numbered seats and a `layout`: each seat's name, of up to 16 characters, with neighbours next to
    /// each other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 10000)]
    pub seat_names: Vec<String>,
    /// A row's letters, with `_` for an aisle. Without it, seats are numbered from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(example = "ABC_DF")]
    pub layout: Option<String>,
    /// Takes the carriage off sale. Its passengers keep their seats until they are moved.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub withdrawn: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub protect: Option<Protect>,
}

/// The price between two stops, by their indexes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Fare {
    pub from: usize,
    pub to: usize,
    pub amount: u64,
}

impl Definition {
    /// Reads and checks a definition and fills in its defaults, so that two ways of saying the same
    /// thing compare equal.
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let definition = json::parse::<Self>(bytes)?.with_defaults();
        validate::definition(&definition)?;
        Ok(definition)
    }

    pub(super) fn with_defaults(mut self) -> Self {
        let carriages = self.classes.iter_mut().flat_map(|class| &mut class.carriages);
        for carriage in carriages.filter(|carriage| carriage.seats == 0) {
            carriage.seats = carriage.seat_names.len().try_into().unwrap_or(u32::MAX);
        }
        Self {
            limit_per_buyer: Some(self.limit().unwrap_or(0)),
            refundable: Some(self.is_refundable()),
            ..self
        }
    }

    /// The most items that one buyer may have, if there is a limit.
    pub fn limit(&self) -> Option<u32> {
        let default = if self.kind == Kind::Train { 5 } else { 1 };
        Some(self.limit_per_buyer.unwrap_or(default)).filter(|limit| *limit > 0)
    }

    pub(crate) fn is_refundable(&self) -> bool {
        self.refundable.unwrap_or(self.kind == Kind::Train)
    }
}
