use std::process::ExitCode;

use berth_expose_url::ExposeUrl;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_expose_url::routes(), async |settings| {
        let (url_keys, hash_key) = settings.keys().await?;
        Ok(ExposeUrl {
            engine: settings.engine(),
            url_keys,
            hash_key,
        }
        .into())
    })
    .await
}
