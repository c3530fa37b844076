use std::process::ExitCode;

use berth_admin::Admin;
use berth_runtime::Settings;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_admin::routes(), async |settings| {
        let uses_stripe = Settings::optional("BERTH_PAYMENT_PROVIDER").is_some_and(|name| name == "stripe");
        let mut engine = settings.engine();
        engine.chores = Some(settings.chores_queue()?);
        Ok(Admin { engine, uses_stripe }.into())
    })
    .await
}
