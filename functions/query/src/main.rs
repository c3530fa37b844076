use std::{process::ExitCode, sync::Arc};

use berth_query::{Issuer, Query};
use berth_runtime::Function;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_query::routes(), async |settings| {
        Ok(Query {
            engine: settings.engine_of(Function::Query)?,
            tokens: Arc::new(Issuer::from_settings()),
        })
    })
    .await
}
