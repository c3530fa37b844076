use std::process::ExitCode;

use berth_runtime::Function;
use berth_sell::Sell;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_sell::routes(), async |settings| {
        let engine = settings.engine_of(Function::Sell)?;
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
