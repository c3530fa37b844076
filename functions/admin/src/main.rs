use std::process::ExitCode;

use berth_admin::Admin;
use berth_runtime::{Function, Settings};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_admin::routes(), async |settings| {
        let uses_stripe = Settings::optional("BERTH_PAYMENT_PROVIDER").is_some_and(|name| name == "stripe");
        let outlets = berth_courier::outlets(settings).await?;
        let admin = Admin {
            engine: settings.engine_of(Function::Admin)?,
            hash_key: outlets.key.clone(),
            outlets,
            uses_stripe,
        };
        Ok(admin.into())
    })
    .await
}
