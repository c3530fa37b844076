//! Takes the orders queue's messages.

use std::time::Duration;

use berth_engine::{Engine, Error, write_order::write_order};
use berth_runtime::batch::{self, SqsBatchResponse, SqsEvent};
use berth_store::Message;
use tracing::{Span, field::display};

/// Of the function's 30 seconds.
const PATIENCE: Duration = Duration::from_secs(25);

pub async fn handle(engine: &Engine, event: SqsEvent) -> SqsBatchResponse {
    batch::process(event, PATIENCE, |message| write(engine, message)).await
}

async fn write(engine: &Engine, message: Message) -> Result<(), Error> {
    let Message::Order { reservation } = message else {
        return Err(Error::Damaged("the message is not an order".to_owned()));
    };
    Span::current().record("reservation", display(reservation));
    write_order(engine, reservation).await
}
