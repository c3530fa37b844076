use std::process::ExitCode;

use berth_runtime::Function;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_query::routes(), async |settings| {
        settings.engine_of(Function::Query)
    })
    .await
}
