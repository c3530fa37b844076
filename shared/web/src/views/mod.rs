//! What clients see. These shapes are the API: fields may be added, never changed or removed.

mod door;
mod events;
mod operations;
mod reservation;
mod sale;

pub use door::{ChallengeView, Exposed, Exposure, ExposureRequest, Withheld};
pub use events::{DeletedWebhookView, FeedView, NewWebhookView, ReplayRequest, TestView, WebhookView};
pub use operations::{BlockView, CancelSaleRequest, JobView, SaleRow};
pub use reservation::{
    CheckoutRequest, CheckoutView, OperatorReservationView, OrderView, OwedRefundView, ReservationView, StopView,
};
pub use sale::{AvailabilityView, ClassView, HealthView, JourneyView, SaleView, SeatOwnersView, SeatView, StationView};
