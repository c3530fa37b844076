use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_query::routes(), async |settings| Ok(settings.engine())).await
}
