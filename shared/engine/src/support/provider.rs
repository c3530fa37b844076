//! What Berth needs from a payment provider.

use async_trait::async_trait;
use berth_domain::{
    RefundId, Reservation, ReservationId, Timestamp,
    reservation::{Checkout, Payback, Payment, Refund},
};

#[derive(Debug, thiserror::Error)]
pub enum ProviderError {
    /// The provider has definitely not done it, and asking again will not help.
    #[error("{0}")]
    Refused(String),
    #[error("the payment provider is over its rate limit")]
    Throttled,
    /// The call may have taken effect.
    #[error("no answer from the payment provider: {0}")]
    Unanswered(String),
}

/// What a checkout is opened for.
#[derive(Debug, Clone, Copy)]
pub struct Bill<'a> {
    pub reservation: &'a Reservation,
    /// Of the checkout, among the reservation's.
    pub number: u8,
    pub sale_name: &'a str,
    /// Where the buyer goes afterwards, if not to the stack's own page.
    pub return_url: Option<&'a str>,
    pub now: Timestamp,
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
    /// It was not made, because the payment has been refunded already.
    Forestalled,
    /// It was not made, because the buyer's bank has taken the payment back.
    Disputed,
}

/// All that the provider has paid back of one payment.
#[derive(Debug, Clone, Default)]
pub struct Statement {
    /// The refunds that Berth has sent.
    pub sent: Vec<(RefundId, RefundProgress)>,
    pub others: Vec<Payback>,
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
    Payback {
        payment_id: String,
        payback: Payback,
    },
}

/// Every call may be repeated, and must then move no more money.
#[async_trait]
pub trait Provider: Send + Sync {
    /// The name that its payments carry.
    fn name(&self) -> &'static str;

    /// How many requests a second one of its endpoints takes, if there is a limit.
    fn requests_a_second(&self) -> Option<u32>;

    async fn open_checkout(&self, bill: Bill<'_>) -> Result<Checkout, ProviderError>;

    /// Ends a checkout unless it has been paid, and says where it stands.
    async fn close_checkout(&self, session: &str) -> Result<Standing, ProviderError>;

    /// The news of the checkout through which a payment came. `None` if that was not one of Berth's.
    async fn find_checkout(&self, _payment_id: &str) -> Result<Option<Notice>, ProviderError> {
        Ok(None)
    }

    /// Whole or not at all: a refund that is missing from it will be sent.
    async fn statement(&self, payment_id: &str) -> Result<Statement, ProviderError>;

    /// Sends a refund that is not in the payment's statement.
    async fn refund(&self, id: RefundId, refund: &Refund) -> Result<RefundProgress, ProviderError>;
}
