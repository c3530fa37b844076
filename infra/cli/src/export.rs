//! `berth export`: a sale's order book or passenger list, written page by page so that its size does not matter.

mod sheet;

use std::io::{self, Write};

use berth_domain::SaleId;
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::api::Api;
use crate::sale::text;
use crate::{output, wrong_usage};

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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Csv,
    Json,
}

const PASSENGER_COLUMNS: &[&str] = &[
    "name",
    "document",
    "class",
    "carriage",
    "seat",
    "from",
    "departs_at",
    "to",
    "arrives_at",
    "state",
    "ticket",
    "amount",
    "currency",
    "reservation",
    "order",
    "buyer",
];
const ORDER_COLUMNS: &[&str] = &[
    "order",
    "reservation",
    "buyer",
    "state",
    "created_at",
    "class",
    "from",
    "departs_at",
    "to",
    "arrives_at",
    "quantity",
    "amount",
    "refunds",
    "currency",
];

pub(crate) async fn run(args: Args, api: &Api, json: bool) -> anyhow::Result<()> {
    let format = match args.format {
        Some(Format::Csv) if json => return Err(wrong_usage("--json cannot be used with --format csv")),
        Some(format) => format,
        None if json => Format::Json,
        None => Format::Csv,
    };
    let path = format!("/v1/admin/sales/{}/orders", args.sale);
    let mut pages = api.pages(&path);
    let mut document = Document::new(args.list, format);
    // Nothing is written before the first page has come, and a JSON array is closed only after the last.
    while let Some(orders) = pages.next().await? {
        if let Err(error) = flush(&document.page(orders)?) {
            return output::unless_closed(Err(error));
        }
    }
    output::unless_closed(flush(document.end()))
}

fn flush(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    out.flush()
}

/// Turns pages of orders into the successive pieces of one file.
struct Document {
    list: List,
    format: Format,
    started: bool,
}

impl Document {
    fn new(list: List, format: Format) -> Self {
        Self {
            list,
            format,
            started: false,
        }
    }

    fn page(&mut self, orders: Vec<Value>) -> anyhow::Result<Vec<u8>> {
        let rows: Vec<Value> = match (self.list, self.format) {
            (List::Passengers, _) => orders.iter().flat_map(passengers).collect(),
            (List::Orders, Format::Csv) => orders.iter().map(order_row).collect(),
            (List::Orders, Format::Json) => orders,
        };
        let mut piece = Vec::new();
        if self.format == Format::Json {
            for row in rows {
                piece.extend(if std::mem::replace(&mut self.started, true) {
                    b",\n"
                } else {
                    b"[\n"
                });
                serde_json::to_writer(&mut piece, &row)?;
            }
            return Ok(piece);
        }
        let columns = match self.list {
            List::Passengers => PASSENGER_COLUMNS,
            List::Orders => ORDER_COLUMNS,
        };
        if !std::mem::replace(&mut self.started, true) {
            sheet::start(&mut piece, columns)?;
        }
        sheet::append(
            &mut piece,
            rows.iter().map(|row| columns.iter().map(|column| text(&row[column]))),
        )?;
        Ok(piece)
    }

    fn end(self) -> &'static [u8] {
        match self.format {
            Format::Csv => b"",
            Format::Json if self.started => b"\n]\n",
            Format::Json => b"[]\n",
        }
    }
}

/// What both lists say of an order.
fn common_row(order: &Value) -> Value {
    json!({
        "order": order["id"],
        "reservation": order["reservation"],
        "buyer": order["buyer"],
        "state": order["state"],
        "class": order["class"],
        "from": order["from"]["name"],
        "departs_at": order["from"]["departs_at"],
        "to": order["to"]["name"],
        "arrives_at": order["to"]["arrives_at"],
        "currency": order["currency"],
    })
}

fn order_row(order: &Value) -> Value {
    let refunds = elements(&order["refunds"]).filter_map(|refund| refund["amount"].as_u64());
    let mut row = common_row(order);
    row["created_at"] = order["created_at"].clone();
    row["amount"] = order["amount"].clone();
    row["quantity"] = elements(&order["items"]).count().into();
    row["refunds"] = refunds.fold(0, u64::saturating_add).into();
    row
}

fn passengers(order: &Value) -> impl Iterator<Item = Value> {
    let live = order["state"] == "held" || order["state"] == "confirmed";
    elements(&order["items"])
        .filter(move |item| live && item["refunded"] != true)
        .map(move |item| {
            let mut row = common_row(order);
            for field in ["carriage", "seat", "ticket", "amount"] {
                row[field] = item[field].clone();
            }
            for field in ["name", "document"] {
                row[field] = item["passenger"][field].clone();
            }
            row
        })
}

fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
