use std::process::ExitCode;

use berth_admin::Admin;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    berth_web::lambda::serve(berth_admin::routes(), async |settings| {
        Ok(Admin {
            engine: settings.engine(),
        }
        .into())
    })
    .await
}
