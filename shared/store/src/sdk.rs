//! SDK clients with Berth's timeouts and retries.
//!
//! By default the SDK waits for minutes and backs off from a throttle for a second. A buyer is better
//! served by one quick retry and then `busy`.
//!
//! Each call's future is boxed. It is large, and would otherwise be part of every caller's.

use std::time::Duration;

pub use aws_sdk_dynamodb::config::BehaviorVersion;
use aws_sdk_dynamodb::{
    config::{
        ConfigBag, Intercept, RuntimeComponents, StalledStreamProtectionConfig,
        interceptors::BeforeTransmitInterceptorContextRef, retry::RetryConfig, timeout::TimeoutConfig,
    },
    error::BoxError,
};
use tokio::time::Instant;

/// Pinned, so that a new SDK changes no default unseen.
pub fn behavior() -> BehaviorVersion {
    BehaviorVersion::v2026_12_14()
}

fn retries() -> RetryConfig {
    RetryConfig::standard()
        .with_max_attempts(2)
        .with_initial_backoff(Duration::from_millis(25))
        .with_max_backoff(Duration::from_millis(50))
}

fn timeouts(attempt_millis: u64, operation_millis: u64) -> TimeoutConfig {
    TimeoutConfig::builder()
        .connect_timeout(Duration::from_secs(1))
        .operation_attempt_timeout(Duration::from_millis(attempt_millis))
        .operation_timeout(Duration::from_millis(operation_millis))
        .build()
}

pub fn dynamodb(config: aws_sdk_dynamodb::config::Builder) -> aws_sdk_dynamodb::Client {
    let config = config
        .behavior_version(behavior())
        .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
    aws_sdk_dynamodb::Client::from_conf(
        config
            .retry_config(retries())
            .timeout_config(timeouts(2000, 3000))
            .build(),
    )
}

/// Gives up sooner than DynamoDB's client: a winner is waiting, and the sweeper sends what is lost.
pub fn sqs(config: aws_sdk_sqs::config::Builder) -> aws_sdk_sqs::Client {
    let config = config
        .behavior_version(behavior())
        .stalled_stream_protection(StalledStreamProtectionConfig::disabled());
    aws_sdk_sqs::Client::from_conf(
        config
            .retry_config(retries())
            .timeout_config(timeouts(1000, 1500))
            .build(),
    )
}

/// Stops the SDK from sending a request, for the first time or again, after this moment.
#[derive(Debug)]
pub(crate) struct SendBy(pub(crate) Option<Instant>);

impl Intercept for SendBy {
    fn name(&self) -> &'static str {
        "SendBy"
    }

    fn read_before_transmit(
        &self,
        _: &BeforeTransmitInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        match self.0 {
            Some(deadline) if deadline < Instant::now() => Err("it is too late to send this write".into()),
            _ => Ok(()),
        }
    }
}
