//! Keeps "no", "try again" and "something is broken" apart.

use aws_sdk_dynamodb::error::{DisplayErrorContext, ProvideErrorMetadata, SdkError};
use berth_domain::{Invalid, Refusal};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the store is over its capacity")]
    Throttled,
    #[error("someone else was writing the same item")]
    WriteInProgress,
    #[error("others kept changing the same items")]
    OutOfTries,
    /// A write may have taken effect.
    #[error("no answer: {0}")]
    Unanswered(String),
    #[error("stored data has format {found}, and this release reads up to format {known}: deploy a newer release")]
    NewerFormat { found: u64, known: u64 },
    #[error("stored data is damaged: {0}")]
    Damaged(String),
    /// A missing table or permission, say. Repeating will not help.
    #[error("the call was rejected: {0}")]
    Rejected(String),
}

impl Error {
    /// The refusal that it is, whichever segment caused that.
    pub fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Refused(refusal) => Some(refusal.cause()),
            _ => None,
        }
    }

    pub fn map_refusal(self, map: impl FnOnce(Refusal) -> Refusal) -> Self {
        match self {
            Self::Refused(refusal) => Self::Refused(map(refusal)),
            other => other,
        }
    }

    /// Whether the same call may well succeed a moment later.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Throttled | Self::WriteInProgress | Self::OutOfTries | Self::Unanswered(_)
        )
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Refused(invalid.into())
    }
}

impl<E: ProvideErrorMetadata + std::error::Error + 'static> From<SdkError<E>> for Error {
    fn from(error: SdkError<E>) -> Self {
        let Some(response) = error.as_service_error().and(error.raw_response()) else {
            return Self::Unanswered(DisplayErrorContext(&error).to_string().chars().take(300).collect());
        };
        let described = || {
            format!(
                "{}: {}",
                error.code().unwrap_or("no code"),
                error.message().unwrap_or("no message")
            )
        };
        match error.code().unwrap_or_default() {
            "ThrottlingException"
            | "ProvisionedThroughputExceededException"
            | "RequestLimitExceeded"
            | "RequestThrottled" => Self::Throttled,
            "TransactionConflictException" => Self::WriteInProgress,
            "TransactionInProgressException" => Self::Unanswered(described()),
            _ if response.status().is_server_error() => Self::Unanswered(described()),
            _ => Self::Rejected(described()),
        }
    }
}
