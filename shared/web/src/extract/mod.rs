//! What a handler can ask of its request. Each type also describes itself to the OpenAPI document.

mod body;
mod headers;
mod path;
mod query;

pub use body::Body;
pub(crate) use body::BodyLimit;
pub use headers::{Caller, IdempotencyKey};
pub use path::{InBlock, InJob, InRefund, InReservation, InSale, InWaitlist, InWebhook, NewSale, Pass};
pub(crate) use query::RawQuery;
pub use query::{Page, Query, SaleSearch, date, limit};

/// Makes a type an extractor, given how it is read from the request's head.
macro_rules! extractor {
    ($type:ty, |$parts:ident| $read:expr) => {
        impl<S: Sync> axum::extract::FromRequestParts<S> for $type {
            type Rejection = crate::Problem;

            async fn from_request_parts($parts: &mut http::request::Parts, _: &S) -> Result<Self, crate::Problem> {
                $read
            }
        }
    };
}
use extractor;
