//! Sales, their availability and their seats.

use berth_domain::{Definition, Owner, ReservationId, Sale, SaleId, Timestamp, reservation::State, sale::Phase};
use berth_engine::{browse::Journey, seat_map::MappedSeat};
use serde::Serialize;
use utoipa::ToSchema;

use super::{ClassView, StopView};

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Health)]
pub struct HealthView {
    pub now: Timestamp,
}

/// The definition in force, with its defaults filled in.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Sale)]
pub struct SaleView {
    id: SaleId,
    /// An open set: `upcoming`, `open`, `paused`, `closed`, `cancelled`.
    #[schema(value_type = String)]
    state: Phase,
    paused: bool,
    /// Goes up with each change.
    revision: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cancel_reason: Option<String>,
    #[serde(flatten)]
    definition: Definition,
    /// Only in the answer to defining or changing it: what is allowed, but probably a mistake.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl SaleView {
    pub fn new(sale: &Sale, now: Timestamp) -> Self {
        Self {
            id: sale.id().clone(),
            state: sale.phase(now),
            paused: sale.settings.paused,
            revision: sale.settings.revision(),
            cancel_reason: sale
                .settings
                .cancellation
                .as_ref()
                .and_then(|cancellation| cancellation.reason.clone()),
            definition: sale.current_definition(),
            warnings: Vec::new(),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Availability)]
pub struct AvailabilityView {
    /// When the oldest read behind this answer began.
    pub as_of: Timestamp,
    /// The sale's. While this and `state` stay the same, a page need not read the sale again.
    pub revision: u64,
    /// The sale's.
    #[schema(value_type = String)]
    pub state: Phase,
    pub classes: Vec<ClassView>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Journey)]
pub struct JourneyView {
    sale: SaleId,
    name: String,
    currency: String,
    /// As a sale's, but `closed` once the train has left `from`.
    #[schema(value_type = String)]
    state: Phase,
    from: StopView,
    to: StopView,
    /// When the oldest read behind the counts began, if `max_age` has let them be older than usual.
    #[serde(skip_serializing_if = "Option::is_none")]
    as_of: Option<Timestamp>,
    classes: Vec<ClassView>,
}

impl JourneyView {
    pub fn new(journey: &Journey, now: Timestamp) -> Self {
        let Journey {
            sale,
            span,
            stops,
            counts,
        } = journey;
        let (from, to) = StopView::ends(*span, stops);
        let classes = sale
            .stocks()
            .zip(counts)
            .map(|(stock, count)| ClassView::new(sale, stock.class, *span, count, now))
            .collect();
        Self {
            sale: sale.id().clone(),
            name: sale.definition().name.clone(),
            currency: sale.definition().currency.clone(),
            state: sale.journey_phase(*span, now),
            from,
            to,
            as_of: Some(journey.as_of(now)).filter(|as_of| *as_of < now.plus_seconds(-1)),
            classes,
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Seat)]
pub struct SeatView {
    class: String,
    carriage: String,
    seat: String,
    available: bool,
}

impl From<&MappedSeat<'_, bool>> for SeatView {
    fn from(MappedSeat { stock, index, value }: &MappedSeat<'_, bool>) -> Self {
        let (carriage, seat) = stock.plan.label(*index).unwrap_or_default();
        Self {
            class: stock.class.id.clone(),
            carriage,
            seat,
            available: *value,
        }
    }
}

/// A seat or unit, and who has which of its legs.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = SeatOwners)]
pub struct SeatOwnersView {
    class: String,
    index: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    carriage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<String>,
    owners: Vec<OwnerView>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = SeatOwner)]
struct OwnerView {
    reservation: ReservationId,
    /// A stop's index. A unit of goods runs from 0 to 1.
    from: usize,
    to: usize,
    /// `held`, `confirmed`, `blocked`, or `exchanged` for a used ticket whose onward train was exchanged.
    #[schema(value_type = String)]
    state: State,
}

impl SeatOwnersView {
    pub fn new(MappedSeat { stock, index, value }: &MappedSeat<'_, Vec<(Owner, State)>>) -> Self {
        let owner = |&(Owner { reservation, span }, state): &(Owner, State)| OwnerView {
            reservation,
            from: span.start(),
            to: span.end(),
            state,
        };
        let (carriage, seat) = stock.plan.label(*index).unzip();
        Self {
            class: stock.class.id.clone(),
            index: *index,
            carriage,
            seat,
            owners: value.iter().map(owner).collect(),
        }
    }
}
