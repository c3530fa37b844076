//! Runs a function under the Lambda runtime.

use std::{fmt::Display, process::ExitCode};

use lambda_runtime::{LambdaEvent, service_fn};
use serde::{Serialize, de::DeserializeOwned};
use tracing::{Level, Subscriber};
use tracing_subscriber::{filter::Targets, fmt::MakeWriter, layer::SubscriberExt, util::SubscriberInitExt};

use crate::{Settings, StartError};

/// Writes JSON logs. Libraries log only their warnings, since at finer levels the SDK and the runtime
/// write out requests, with tokens and passengers in them.
pub fn logger(
    writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static,
    level: Level,
) -> impl Subscriber + Send + Sync {
    let filter = Targets::new()
        .with_default(level.min(Level::WARN))
        .with_target("berth", level);
    let format = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_span_list(false)
        .with_writer(writer);
    tracing_subscriber::registry().with(format).with(filter)
}

async fn start() -> Result<Settings, StartError> {
    let level = Settings::optional("BERTH_LOG").map_or(Ok(Level::INFO), |level| level.parse());
    logger(std::io::stdout, *level.as_ref().unwrap_or(&Level::INFO)).init();
    level.map_err(|_| StartError::new("BERTH_LOG", "must be error, warn, info or debug"))?;
    Settings::load().await
}

/// Builds a function once from its settings, and then runs it. A setting that is wrong is named in the log.
pub async fn start_and_run<F>(
    build: impl AsyncFnOnce(&Settings) -> Result<F, StartError>,
    run: impl AsyncFnOnce(F) -> Result<(), lambda_runtime::Error>,
) -> ExitCode {
    let function = match async { build(&start().await?).await }.await {
        Ok(function) => function,
        Err(error) => {
            tracing::error!(%error, "refusing to start");
            return ExitCode::FAILURE;
        }
    };
    match run(function).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!(error, "the runtime stopped");
            ExitCode::FAILURE
        }
    }
}

/// The same for a function that takes any other kind of event than HTTP.
pub async fn serve<W, E: DeserializeOwned, R: Serialize, X: Display>(
    build: impl AsyncFnOnce(&Settings) -> Result<W, StartError>,
    handle: impl AsyncFn(&W, E) -> Result<R, X>,
) -> ExitCode {
    let run = async |worker| {
        let invoke =
            async |event: LambdaEvent<E>| handle(&worker, event.payload).await.map_err(|error| error.to_string());
        lambda_runtime::run(service_fn(&invoke)).await
    };
    start_and_run(build, run).await
}
