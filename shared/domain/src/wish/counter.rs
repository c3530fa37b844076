//! What a sale at the counter has beyond a buyer's own.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::SellRequest;
use crate::{BuyerId, Invalid, ReservationId, json, reservation::Payment, text};

/// A sell request, made by staff or by a shop's own server.
#[derive(Debug, Deserialize, ToSchema)]
pub struct CounterRequest {
    #[serde(flatten)]
    #[schema(value_type = SellRequest)]
    sell: Map<String, Value>,
    /// The `sub` of whoever may then read it, and whose limit it counts against. Without one there is no limit.
    #[schema(min_length = 1, max_length = 255)]
    buyer: Option<String>,
    /// With it, the reservation starts as `confirmed`.
    payment: Option<CounterPayment>,
    /// The id of a block, whose seats and legs it takes. The block ends.
    #[schema(value_type = Option<String>)]
    block: Option<ReservationId>,
}

/// The whole amount, taken by a provider that Berth does not talk to.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CounterPayment {
    /// Unique over all providers.
    #[schema(min_length = 1, max_length = 255)]
    pub payment_id: String,
    /// Default `manual`.
    #[serde(default = "manual")]
    #[schema(min_length = 1, max_length = 64)]
    provider: String,
}

fn manual() -> String {
    "manual".to_owned()
}

#[derive(Debug, Clone)]
pub struct Till {
    pub clerk: BuyerId,
    pub has_buyer: bool,
    pub payment: Option<CounterPayment>,
    pub block: Option<ReservationId>,
}

impl CounterRequest {
    pub fn sell_request(&self) -> Result<SellRequest, Invalid> {
        json::parse(Value::Object(self.sell.clone()).to_string().as_bytes())
    }

    pub fn buyer(&self) -> Result<Option<BuyerId>, Invalid> {
        self.buyer
            .as_deref()
            .map(|buyer| BuyerId::from_field("buyer", buyer))
            .transpose()
    }

    pub fn till(&self, clerk: &BuyerId) -> Result<Till, Invalid> {
        if let Some(payment) = &self.payment {
            text::check("payment.payment_id", &payment.payment_id, 255)?;
            text::check("payment.provider", &payment.provider, 64)?;
        }
        Ok(Till {
            clerk: clerk.clone(),
            has_buyer: self.buyer.is_some(),
            payment: self.payment.clone(),
            block: self.block,
        })
    }
}

impl CounterPayment {
    pub(crate) fn of(&self, amount: u64, currency: &str) -> Payment {
        Payment {
            id: self.payment_id.clone(),
            provider: self.provider.clone(),
            amount,
            currency: currency.to_owned(),
            automatic: false,
        }
    }
}
