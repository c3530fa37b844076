use std::{convert::Infallible, process::ExitCode};

use berth_runtime::{Function, Settings, lambda};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let build = async |settings: &Settings| settings.engine_of(Function::Publisher);
    lambda::serve(build, async |engine, event| {
        Ok::<_, Infallible>(berth_publisher::handle(engine, event).await)
    })
    .await
}
