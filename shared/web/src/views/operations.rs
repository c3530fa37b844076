//! What operators see of running their sales: the short list, blocks and jobs.

use berth_domain::{
    LocalTime, Reservation, ReservationId, Sale, SaleId, Timestamp,
    job::{Failure, Job, JobKind},
    reservation::TicketStop,
    sale::{Kind, Phase, Stop},
};
use berth_engine::browse::Listed;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::StopView;

/// A sale without its stops and classes. One that is `unreadable` has only `id` and `state`.
#[derive(Debug, Serialize, ToSchema)]
pub struct SaleRow {
    id: SaleId,
    /// An open set: `upcoming`, `open`, `paused`, `closed`, `cancelled`, `unreadable`.
    #[schema(value_type = String)]
    state: RowState,
    kind: Option<Kind>,
    name: Option<String>,
    currency: Option<String>,
    paused: Option<bool>,
    listed: Option<bool>,
    revision: Option<u64>,
    opens_at: Option<LocalTime>,
    closes_at: Option<LocalTime>,
    /// A train's first and last time.
    departs_at: Option<LocalTime>,
    arrives_at: Option<LocalTime>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum RowState {
    Unreadable,
    #[serde(untagged)]
    Readable(Phase),
}

impl SaleRow {
    pub fn new(listed: &Listed, now: Timestamp) -> Self {
        let (id, sale) = match listed {
            Listed::Sale(sale) => (sale.id(), Some(sale)),
            Listed::Unreadable(id) => (id, None),
        };
        let definition = sale.map(Sale::definition);
        let settings = sale.map(|sale| &sale.settings);
        Self {
            id: id.clone(),
            state: sale.map_or(RowState::Unreadable, |sale| RowState::Readable(sale.phase(now))),
            kind: definition.map(|definition| definition.kind),
            name: definition.map(|definition| definition.name.clone()),
            currency: definition.map(|definition| definition.currency.clone()),
            paused: settings.map(|settings| settings.paused),
            listed: definition.map(|definition| definition.listed),
            revision: settings.map(|settings| settings.revision()),
            opens_at: settings.map(|settings| settings.opens_at),
            closes_at: settings.and_then(|settings| settings.closes_at),
            departs_at: sale.and_then(|sale| sale.departure(0)),
            arrives_at: sale.and_then(|sale| sale.stops().iter().rev().find_map(Stop::reached)),
        }
    }
}

/// Seats or units that the operator keeps off sale.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Block)]
pub struct BlockView {
    id: ReservationId,
    class: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<StopView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<StopView>,
    items: Vec<BlockedView>,
    #[schema(required)]
    note: Option<String>,
    #[schema(required)]
    until: Option<LocalTime>,
    /// False once it has been lifted, or has ended by itself.
    in_force: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = BlockItem)]
struct BlockedView {
    #[serde(skip_serializing_if = "Option::is_none")]
    carriage: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<String>,
}

impl BlockView {
    /// Its stops are shown as the sale has them now.
    pub fn new(block: &Reservation, sale: &Sale) -> Self {
        let segment = block.first();
        let (from, to) = TicketStop::ends(sale, segment.span)
            .map(|stops| StopView::ends(segment.span, &stops))
            .unzip();
        let labels = segment.items.iter().map(|item| item.label.clone().unzip());
        Self {
            id: block.id,
            class: segment.class.clone(),
            from,
            to,
            items: labels.map(|(carriage, seat)| BlockedView { carriage, seat }).collect(),
            note: block.block.as_ref().and_then(|terms| terms.note.clone()),
            until: block.block.as_ref().and_then(|terms| terms.until),
            in_force: block.state.is_live(),
        }
    }
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CancelSaleRequest {
    /// Shown to the public.
    #[schema(min_length = 1, max_length = 500)]
    pub reason: Option<String>,
}

/// Work that goes on after the answer, and survives any crash.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Job)]
pub struct JobView {
    id: String,
    /// An open set: `cancel_sale`, `delete_sale`, `reseat`, `erase`, `catch_up`.
    #[schema(value_type = String)]
    kind: JobKind,
    /// `running` or `done`.
    state: &'static str,
    /// How many reservations it has dealt with.
    done: u64,
    /// Those that it could not, up to 2,000.
    failed: Vec<FailureView>,
    /// How many more it could not.
    more_failed: u64,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = JobFailure)]
struct FailureView {
    reservation: ReservationId,
    /// As a problem's.
    code: String,
}

impl From<Job> for JobView {
    fn from(job: Job) -> Self {
        let failure = |Failure { reservation, code }| FailureView { reservation, code };
        Self {
            id: job.id.to_string(),
            kind: job.kind,
            state: if job.is_done() { "done" } else { "running" },
            done: job.done,
            failed: job.failed.into_iter().map(failure).collect(),
            more_failed: job.more_failed,
        }
    }
}
