//! The trains after the first in a sell request: a connection, or a return.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{SellRequest, request::SeatRequest};
use crate::{Invalid, Refusal, SaleId, sale::StopRef};

const MAX_ONWARD_TRAINS: usize = 3;
/// The fields that each train has of its own.
const OWN_FIELDS: [&str; 7] = ["url", "sale", "class", "from", "to", "offer", "seats"];

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OnwardTrain {
    /// The buyer's sell URL for this train.
    #[schema(max_length = 2000)]
    url: Option<String>,
    /// In place of `url`, where there is no door: in a quote, and at the counter.
    #[schema(value_type = Option<String>)]
    sale: Option<SaleId>,
    /// May be left out where the sale has one class.
    class: Option<String>,
    /// Default: the first stop.
    from: Option<StopRef>,
    /// Default: the last stop.
    to: Option<StopRef>,
    offer: Option<String>,
    /// These seats and no others.
    #[schema(min_items = 1, max_items = 20)]
    pub(super) seats: Option<Vec<SeatRequest>>,
}

impl OnwardTrain {
    fn url_parts(&self) -> Result<(SaleId, &str), Invalid> {
        let url = self.url.as_deref().ok_or_else(|| Invalid::new("url", "is required"))?;
        let parts = url
            .split_once("/v1/sales/")
            .and_then(|(_, rest)| rest.split_once("/sell/"));
        let parts = parts.and_then(|(sale, pass)| Some((sale.parse().ok()?, pass)));
        parts.ok_or_else(|| Invalid::new("url", "must be a sell URL, as that sale's door gave it"))
    }

    /// The pass in its URL.
    pub fn pass(&self) -> Result<&str, Invalid> {
        Ok(self.url_parts()?.1)
    }

    fn sale(&self) -> Result<SaleId, Invalid> {
        match &self.sale {
            Some(sale) => Invalid::unless(self.url.is_none(), "sale", "cannot come with `url`").map(|()| sale.clone()),
            None => Ok(self.url_parts()?.0),
        }
    }
}

impl SellRequest {
    pub fn onward(&self) -> &[OnwardTrain] {
        self.then.as_deref().unwrap_or_default()
    }

    /// The sales that it asks of, from the `first` on.
    pub fn sales(&self, first: &SaleId) -> Result<Vec<SaleId>, Refusal> {
        Invalid::count("then", self.onward().len(), 0, MAX_ONWARD_TRAINS)?;
        let mut sales = vec![first.clone()];
        for train in self.onward() {
            let blame = |invalid: Invalid| self.blame(sales.len(), invalid.into());
            let sale = train.sale().map_err(blame)?;
            Invalid::unless(
                !sales.contains(&sale),
                "url",
                "is of a train that this request has already",
            )
            .map_err(blame)?;
            sales.push(sale);
        }
        Ok(sales)
    }

    /// Names the train that caused a refusal, and where its field is in the request.
    pub fn blame(&self, segment: usize, refusal: Refusal) -> Refusal {
        blame(segment, 1 + self.onward().len(), refusal)
    }

    /// What it asks of each onward train, as a request of its own.
    pub(super) fn onward_requests(&self) -> impl Iterator<Item = Self> {
        self.onward().iter().cloned().map(|train| Self {
            class: train.class,
            from: train.from,
            to: train.to,
            offer: train.offer,
            seats: train.seats,
            quantity: self.said_quantity(),
            passengers: self.passengers.clone(),
            preference: self.preference,
            seat_changes: self.seat_changes,
            replaces: self.replaces.clone(),
            ..Self::default()
        })
    }
}

pub(super) fn blame(segment: usize, segments: usize, mut refusal: Refusal) -> Refusal {
    if let Refusal::Invalid(Invalid { field, .. }) = &mut refusal
        && segment > 0
        && field
            .split(['.', '['])
            .next()
            .is_some_and(|name| OWN_FIELDS.contains(&name))
    {
        *field = format!("then[{}].{field}", segment - 1);
    }
    refusal.in_segment((segments > 1).then_some(segment))
}
