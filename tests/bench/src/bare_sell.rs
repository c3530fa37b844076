//! A Lambda function that makes the calls of `sell`'s first request and nothing else: the floor for a cold start.

mod bare;

use std::env::var;

use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::{Value, json};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let aws = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
    let dynamodb = aws_sdk_dynamodb::Client::new(&aws);
    let sqs = aws_sdk_sqs::Client::new(&aws);
    let secrets = aws_sdk_secretsmanager::Client::new(&aws);
    let secret = |id, stage| secrets.get_secret_value().secret_id(id).version_stage(stage).send();
    tokio::try_join!(
        secret("url", "AWSCURRENT"),
        secret("url", "AWSPREVIOUS"),
        secret("hash", "AWSCURRENT")
    )?;

    let table = var("BERTH_TABLE")?;
    let queue = var("BERTH_ORDERS_QUEUE_URL")?;
    lambda_runtime::run(service_fn(async |_: LambdaEvent<Value>| {
        bare::query(&dynamodb, &table, "sale#s").await?;
        bare::sale(&dynamodb, &sqs, (&table, &queue), std::process::id() as usize).await?;
        Ok::<_, Error>(json!({"statusCode": 202}))
    }))
    .await
}
