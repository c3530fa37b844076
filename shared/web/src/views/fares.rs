//! What is on offer, and at which price.

use berth_domain::{
    Sale, Span, Timestamp,
    sale::{Class, FareTerms, Offer, Quote},
};
use berth_engine::availability::{Availability, ClassCount};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = ClassAvailability)]
pub struct ClassView {
    id: String,
    available: u32,
    /// False for an estimate, which a class of more than 2,000 may give. 0 is always exact.
    exact: bool,
    /// Of one item.
    price: u64,
    offers: Vec<OfferView>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = OfferAvailability)]
struct OfferView {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Of one item without a passenger type.
    price: u64,
    /// No more than its class or its quota has left, and 0 once its time is over.
    available: u32,
    /// If it has a quota. Above 2,000 it may be an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    quota_left: Option<u32>,
    #[serde(flatten)]
    terms: FareTerms,
}

impl ClassView {
    pub fn new(sale: &Sale, class: &Class, span: Span, count: &ClassCount, now: Timestamp) -> Self {
        let offer = |(offer, quota): (&Offer, &Option<Availability>)| {
            let quote = sale.quote(class, span, Some(&offer.id), &[None]).ok()?;
            let quota_left = quota.map(|quota| quota.available);
            let available = count.seats.available.min(quota_left.unwrap_or(u32::MAX));
            Some(OfferView {
                id: offer.id.clone(),
                name: offer.name.clone(),
                price: quote.amount(),
                available: sale.check_offer_runs(offer, span, now).map_or(0, |()| available),
                quota_left,
                terms: quote.terms,
            })
        };
        Self {
            id: class.id.clone(),
            available: count.seats.available,
            exact: count.seats.exact,
            price: class.fare(span),
            offers: class.offers.iter().zip(&count.quotas).filter_map(offer).collect(),
        }
    }
}

/// What a sell request would cost now, and on which terms. It says nothing of what is left.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Quote)]
pub struct QuoteView {
    amount: u64,
    currency: String,
    items: Vec<QuotedItem>,
    #[serde(flatten)]
    terms: FareTerms,
}

#[derive(Debug, Serialize, ToSchema)]
struct QuotedItem {
    amount: u64,
}

impl QuoteView {
    pub fn new(sale: &Sale, quote: &Quote) -> Self {
        Self {
            amount: quote.amount(),
            currency: sale.definition().currency.clone(),
            items: quote
                .items
                .iter()
                .map(|amount| QuotedItem { amount: *amount })
                .collect(),
            terms: quote.terms,
        }
    }
}
