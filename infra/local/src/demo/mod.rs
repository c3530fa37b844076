//! Sales to try things on, dated from today. The timetables and prices are made up.

mod drops;
mod trains;

use std::net::SocketAddr;

use berth_domain::{Definition, Refusal, SaleId, wish::BlockRequest};
use berth_engine::{Engine, Error, block::block, define};
use jiff::ToSpan;
use serde_json::Value;

pub(crate) use drops::picture;

const DAYS_OF_TRAINS: usize = 3;

struct Demo {
    id: String,
    definition: Value,
    /// Stock that is off sale from the start, so that a lone visitor meets what happens when it runs short.
    blocks: Vec<Value>,
}

/// Defines those that an earlier start has not, and returns the ids of all. Their pictures are served at `address`.
pub(crate) async fn define(engine: &Engine, address: SocketAddr) -> anyhow::Result<Vec<SaleId>> {
    let now = engine.now();
    let today = now.date();
    let days = today.series(1.day()).skip(1).take(DAYS_OF_TRAINS);
    let trains = days.flat_map(|day| trains::on(day, now));

    let mut ids = Vec::new();
    for demo in trains.chain(drops::on(today, now, address)) {
        ids.push(create(engine, demo).await?);
    }
    Ok(ids)
}

async fn create(engine: &Engine, demo: Demo) -> anyhow::Result<SaleId> {
    let id: SaleId = demo.id.parse().map_err(Error::from)?;
    let definition = Definition::parse(demo.definition.to_string().as_bytes()).map_err(Error::from)?;
    match define::define(engine, &id, definition).await {
        Ok(_) => {}
        Err(Error::Refused(Refusal::SaleExists)) => return Ok(id),
        Err(error) => return Err(error.into()),
    }

    let by = "demo".parse().map_err(Error::from)?;
    for (index, request) in demo.blocks.into_iter().enumerate() {
        let request: BlockRequest = serde_json::from_value(request)?;
        block(engine, &id, &by, Some(&index.to_string()), &request).await?;
    }
    Ok(id)
}
