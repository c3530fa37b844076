use std::process::ExitCode;

use berth_money::stripe::Stripe;
use berth_runtime::{Function, Settings, lambda};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let build = async |settings: &Settings| {
        let mut engine = settings.engine_of(Function::Sweeper)?;
        engine.provider = Stripe::from_settings(settings).await?.map(Stripe::into_provider);
        Ok(engine)
    };
    lambda::serve(build, berth_sweeper::handle).await
}
