//! `berth export`: a sale's order book or passenger list, written page by page so that its size does not matter.

mod rows;

use berth_domain::SaleId;
use clap::ValueEnum;
use serde_json::Value;

use crate::{
    api::Api,
    listing::{Format, Listing},
    output,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    sale: SaleId,

    /// What to list
    #[arg(long, value_enum, default_value_t = List::Passengers)]
    list: List,

    /// How to write it [default: csv, or json with --json]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum List {
    /// One row for each seat or unit that is held or confirmed now
    Passengers,
    /// One row for each order, in any state
    Orders,
}

pub(crate) async fn run(args: Args, api: &Api, json: bool) -> anyhow::Result<()> {
    let format = Format::chosen(args.format, json)?;
    let columns = match args.list {
        List::Passengers => rows::PASSENGER_COLUMNS,
        List::Orders => rows::ORDER_COLUMNS,
    };
    let mut listing = Listing::new(format, columns);

    let sale: Value = api.get(&format!("/v1/sales/{}", args.sale)).await?;
    let path = format!("/v1/admin/sales/{}/orders", args.sale);
    let mut pages = api.pages(&path);
    while let Some(orders) = pages.next::<Value>().await? {
        let rows: Vec<Value> = match (args.list, format) {
            (List::Passengers, _) => orders.iter().flat_map(|order| rows::passengers(order, &sale)).collect(),
            (List::Orders, Format::Csv) => orders
                .iter()
                .map(|order| rows::order(order, args.sale.as_str()))
                .collect(),
            (List::Orders, Format::Json) => orders,
        };
        if !output::piece(&listing.page(&rows)?)? {
            return Ok(());
        }
    }
    output::piece(&listing.end()?).map(drop)
}
