use std::process::ExitCode;

use berth_money::stripe::Stripe;
use berth_payment::Payment;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_payment::routes(), async |settings| {
        let stripe = Stripe::from_settings(settings).await?;
        let webhook = stripe.as_ref().map(Stripe::webhook);
        let mut engine = settings.engine();
        engine.provider = stripe.map(Stripe::into_provider);
        Ok(Payment { engine, webhook }.into())
    })
    .await
}
