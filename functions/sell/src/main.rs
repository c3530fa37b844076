use std::process::ExitCode;

use berth_sell::Sell;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_sell::routes(), async |settings| {
        let mut engine = settings.engine();
        engine.orders = Some(settings.orders_queue()?);
        let (url_keys, hash_key) = settings.keys().await?;
        Ok(Sell {
            engine,
            url_keys,
            hash_key,
        }
        .into())
    })
    .await
}
