//! What clients see. These shapes are the API: fields may be added, never changed or removed.

mod door;
mod events;
mod fares;
mod gate;
mod office;
mod operations;
mod refund;
mod reservation;
mod sale;
mod search;
mod segment;
mod waitlist;

pub use door::{ChallengeView, Exposed, Exposure, ExposureRequest, Withheld};
pub use events::{DeletedWebhookView, FeedView, NewWebhookView, ReplayRequest, TestView, WebhookView};
pub use fares::{ClassView, QuoteView};
pub use gate::{CheckInView, TicketKeysView};
pub use office::{ErasureRequest, OperatorReservationView, OrderView};
pub use operations::{BlockView, CancelSaleRequest, JobView, SaleRow};
pub use refund::OwedRefundView;
pub use reservation::{CheckoutRequest, CheckoutView, ReservationView};
pub use sale::{AvailabilityView, HealthView, JourneyView, SaleView, SeatOwnersView, SeatView};
pub use search::{ConnectionView, StationView};
pub use segment::StopView;
pub use waitlist::{OperatorWaiterView, WaiterView};
