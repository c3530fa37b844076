//! What is on offer, and at which price.

use berth_domain::{
    Sale, Span, Timestamp,
    sale::{Class, FareTerms, Offer},
    wish::Priced,
};
use berth_engine::availability::{Availability, ClassCount};
use serde::Serialize;
use utoipa::ToSchema;

use super::segment::SegmentView;

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = ClassAvailability)]
pub struct ClassView {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    available: u32,
    /// False for an estimate, which a class of more than 2,000 may give. 0 is always exact.
    exact: bool,
    /// Whether no seat is free throughout, and one change of seats would do.
    with_seat_change: bool,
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
            name: class.name.clone(),
            available: count.seats.available,
            exact: count.seats.exact,
            with_seat_change: count.with_seat_change,
            price: class.fare(span),
            offers: class.offers.iter().zip(&count.quotas).filter_map(offer).collect(),
        }
    }
}

/// What a sell request would cost now, and on which terms. It says nothing of what is left.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Quote)]
pub struct QuoteView {
    /// What there is to pay.
    amount: u64,
    currency: String,
    /// In order of segment.
    items: Vec<QuotedItem>,
    /// Those of the first train.
    #[serde(flatten)]
    terms: FareTerms,
    /// Each train, with its terms.
    segments: Vec<SegmentView>,
    /// With `replaces`: what the old items are worth.
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<u64>,
    /// With `replaces`: what the exchange costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    fee: Option<u64>,
    /// With `replaces`: what would be paid back.
    #[serde(skip_serializing_if = "Option::is_none")]
    refund: Option<u64>,
}

#[derive(Debug, Serialize, ToSchema)]
struct QuotedItem {
    amount: u64,
}

impl From<&Priced> for QuoteView {
    fn from(priced: &Priced) -> Self {
        let items = priced.segments.iter().flat_map(|segment| &segment.items);
        let exchange = priced.exchange.as_ref();
        Self {
            amount: priced.amount(),
            currency: priced.currency.clone(),
            items: items.map(|item| QuotedItem { amount: item.amount }).collect(),
            terms: priced.segments.head.terms.for_buyer(),
            segments: priced.segments.iter().map(Into::into).collect(),
            credit: exchange.map(|exchange| exchange.credit),
            fee: exchange.map(|exchange| exchange.fee),
            refund: exchange.map(|exchange| exchange.refund),
        }
    }
}
