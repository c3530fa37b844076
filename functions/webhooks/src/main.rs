use std::{convert::Infallible, process::ExitCode, sync::Arc};

use berth_runtime::{Function, Settings, lambda};
use berth_webhooks::EventBridge;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let build = async |settings: &Settings| {
        let mut outlets = berth_courier::outlets(settings).await?;
        if let Some(bus_name) = Settings::event_bus() {
            let client = aws_sdk_eventbridge::Client::new(settings.aws());
            outlets.bus = Some(Arc::new(EventBridge { client, bus_name }));
        }
        Ok((settings.engine_of(Function::Webhooks)?, outlets))
    };
    lambda::serve(build, async |(engine, outlets), event| {
        Ok::<_, Infallible>(berth_webhooks::handle(engine, outlets, event).await)
    })
    .await
}
