//! Creates what the templates would: the table, the queues and the keys. Each step is safe to repeat,
//! also from several processes at once.

use std::time::Duration;

use anyhow::{Context, bail};
use aws_sdk_dynamodb::types::{AttributeValue, ReturnValue, TableStatus};
use aws_sdk_sqs::types::QueueAttributeName;
use berth_engine::Dice;
use data_encoding::HEXLOWER;
use rand::RngExt;

use crate::Keys;

/// Short, so that a failed message is soon tried again.
const VISIBILITY_SECONDS: &str = "3";
const MAX_RECEIVES: u32 = 5;

#[derive(Debug, Clone)]
pub struct Resources {
    pub table: String,
    pub orders_url: String,
    pub chores_url: String,
    pub events_url: String,
    pub webhooks_url: String,
}

impl Resources {
    pub async fn create(dynamodb: &aws_sdk_dynamodb::Client, sqs: &aws_sdk_sqs::Client) -> anyhow::Result<Self> {
        let table = "berth-dev".to_owned();
        Self::create_table(dynamodb, &table)
            .await
            .context("cannot create the table")?;
        let queue = async |name: &str| {
            let created = create_queue(sqs, &format!("berth-dev-{name}")).await;
            created.with_context(|| format!("cannot create the {name} queue"))
        };
        Ok(Self {
            table,
            orders_url: queue("orders").await?,
            chores_url: queue("chores").await?,
            events_url: queue("events").await?,
            webhooks_url: queue("webhooks").await?,
        })
    }

    pub async fn create_table(dynamodb: &aws_sdk_dynamodb::Client, table: &str) -> anyhow::Result<()> {
        if let Err(error) = berth_store::table_schema(table)?.send_with(dynamodb).await
            && !error
                .as_service_error()
                .is_some_and(|error| error.is_resource_in_use_exception())
        {
            return Err(berth_store::Error::from(error).into());
        }
        for _ in 0..100 {
            let described = dynamodb.describe_table().table_name(table).send().await?.table;
            if described.and_then(|table| table.table_status) == Some(TableStatus::Active) {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        bail!("it is still not active after 20 s")
    }

    /// The keys live in the table, so that they outlast a restart and are shared by all who share it.
    pub(crate) async fn keys(&self, dynamodb: &aws_sdk_dynamodb::Client, dice: &Dice) -> anyhow::Result<Keys> {
        let fresh = HEXLOWER.encode(&dice.roll(|rng| rng.random::<[u8; 32]>()));
        let output = (dynamodb.update_item().table_name(&self.table))
            .key("pk", AttributeValue::S("dev".to_owned()))
            .key("sk", AttributeValue::S("keys".to_owned()))
            .update_expression("SET seed = if_not_exists(seed, :fresh), v = if_not_exists(v, :format)")
            .expression_attribute_values(":fresh", AttributeValue::S(fresh))
            .expression_attribute_values(":format", AttributeValue::N("1".to_owned()))
            .return_values(ReturnValue::AllNew)
            .send()
            .await?;
        let seed = output.attributes().and_then(|item| item.get("seed")?.as_s().ok());
        seed.and_then(|seed| Keys::derive(seed))
            .context("the keys stored in the table are damaged")
    }
}

async fn create_queue(sqs: &aws_sdk_sqs::Client, name: &str) -> anyhow::Result<String> {
    let dead = sqs
        .create_queue()
        .queue_name(format!("{name}-dead"))
        .send()
        .await?
        .queue_url
        .context("no URL")?;
    let described = sqs
        .get_queue_attributes()
        .queue_url(dead)
        .attribute_names(QueueAttributeName::QueueArn)
        .send()
        .await?;
    let arn = described
        .attributes()
        .and_then(|all| all.get(&QueueAttributeName::QueueArn))
        .context("no ARN")?;
    let redrive = serde_json::json!({"deadLetterTargetArn": arn, "maxReceiveCount": MAX_RECEIVES});
    let created = (sqs.create_queue().queue_name(name))
        .attributes(QueueAttributeName::VisibilityTimeout, VISIBILITY_SECONDS)
        .attributes(QueueAttributeName::RedrivePolicy, redrive.to_string())
        .send()
        .await?;
    created.queue_url.context("no URL")
}
