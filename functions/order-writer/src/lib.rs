//! Takes the orders queue's messages.

use std::time::Duration;

use berth_engine::{Engine, Error, Result, write_order::write_orders};
use berth_runtime::batch::{self, SqsBatchResponse, SqsEvent};
use berth_store::Message;

/// Of the function's 30 seconds.
const PATIENCE: Duration = Duration::from_secs(25);

pub async fn handle(engine: &Engine, event: SqsEvent) -> SqsBatchResponse {
    batch::process_together(event, PATIENCE, |messages| write(engine, messages)).await
}

async fn write(engine: &Engine, messages: Vec<Message>) -> Result<Vec<Result<()>>> {
    let named = |message| match message {
        Message::Order { reservation } => Ok(reservation),
        _ => Err(Error::Damaged("the message is not an order".to_owned())),
    };
    let named: Vec<_> = messages.into_iter().map(named).collect();

    let failures = write_orders(engine, &named.iter().flatten().copied().collect::<Vec<_>>()).await?;
    let outcome = |id: Result<_>| failures.get(&id?).cloned().map_or(Ok(()), Err);
    Ok(named.into_iter().map(outcome).collect())
}
