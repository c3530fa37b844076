use std::process::ExitCode;

use berth_money::stripe::Stripe;
use berth_payment::Payment;
use berth_runtime::{Function, Settings};
use berth_web::Origins;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_payment::routes(), async |settings| {
        let stripe = Stripe::from_settings(settings).await?;
        let webhook = stripe.as_ref().map(Stripe::webhook);
        let mut engine = settings.engine_of(Function::Payment)?;
        engine.provider = stripe.map(Stripe::into_provider);
        let allowed = Settings::optional("BERTH_ALLOWED_ORIGINS").unwrap_or_default();
        let own = Settings::optional("BERTH_RETURN_URL");
        let origins = Origins::of(allowed.split(',').chain(own.as_deref()));
        Ok(Payment {
            engine,
            webhook,
            origins,
        }
        .into())
    })
    .await
}
