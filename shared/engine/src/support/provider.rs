//! What Berth needs from a payment provider.

use async_trait::async_trait;
use berth_domain::{
    RefundId, Reservation, ReservationId,
    reservation::{Checkout, Payment, Refund},
};

#[derive(Debug, thiserror::Error)]
pub enum ProviderError {
    /// Asking again will not help.
    #[error("{0}")]
    Refused(String),
    /// The call may have taken effect.
    #[error("no answer from the payment provider: {0}")]
    Unanswered(String),
}

/// Where a checkout stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    Paid(Payment),
    /// The buyer chose a method that takes days, such as a bank debit.
    Pending,
    /// It was not paid, and no longer can be.
    Closed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RefundProgress {
    Done,
    Pending,
    Failed(String),
}

/// News from the provider. It may come late, twice and in any order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notice {
    Checkout {
        reservation: ReservationId,
        session: String,
        standing: Standing,
    },
    Refund {
        id: RefundId,
        progress: RefundProgress,
    },
}

/// Every call may be repeated, and must then move no more money.
#[async_trait]
pub trait Provider: Send + Sync {
    /// The name that its payments carry.
    fn name(&self) -> &'static str;

    async fn open_checkout(&self, reservation: &Reservation, number: u8) -> Result<Checkout, ProviderError>;

    /// Ends a checkout unless it has been paid, and says where it stands.
    async fn close_checkout(&self, session: &str) -> Result<Standing, ProviderError>;

    async fn refund(&self, id: RefundId, refund: &Refund) -> Result<RefundProgress, ProviderError>;
}
