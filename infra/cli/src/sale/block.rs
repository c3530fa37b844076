//! `berth sale block`: taking seats or units off sale, listing those blocks, and lifting them.

use anyhow::Context;
use berth_domain::{LocalTime, ReservationId, SaleId};
use clap::{ArgGroup, value_parser};
use reqwest::Method;
use serde::Serialize;
use serde_json::{Value, json};

use super::{admin_path, carriages::find_carriage, current, entries, stops, text};
use crate::{
    api::{self, Api},
    output,
};

/// The most that the API takes in one block.
const MAX_ITEMS: u32 = 20;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("action").required(true))]
pub(crate) struct Args {
    id: SaleId,

    /// Block this seat, as B/12A; may be repeated, up to 20 times
    #[arg(long = "seat", value_name = "CARRIAGE/SEAT", group = "action", value_parser = seat)]
    seats: Vec<Seat>,

    /// Block so many free seats or units, 20 to a block
    #[arg(long, value_name = "N", group = "action", value_parser = value_parser!(u32).range(1..=10_000))]
    quantity: Option<u32>,

    /// List the blocks in force
    #[arg(long, group = "action", conflicts_with = "Terms")]
    list: bool,

    /// Put these blocks back on sale
    #[arg(long, value_name = "BLOCK", num_args = 1.., group = "action", conflicts_with = "Terms")]
    lift: Vec<ReservationId>,

    #[command(flatten)]
    terms: Terms,
}

#[derive(clap::Args)]
struct Terms {
    /// The class [default: the only one, or that of the first seat]
    #[arg(long, value_name = "ID")]
    class: Option<String>,

    /// The stop where the block begins: its index, name or code [default: the first]
    #[arg(long, value_name = "STOP")]
    from: Option<String>,

    /// The stop where it ends [default: the last]
    #[arg(long, value_name = "STOP")]
    to: Option<String>,

    /// What it is for
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,

    /// When it ends by itself, as 2030-06-03T08:00:00+02:00
    #[arg(long, value_name = "TIME", value_parser = |text: &str| LocalTime::try_from(text.to_owned()))]
    until: Option<LocalTime>,

    /// With the same key, the same command again blocks nothing more [default: a new one]
    #[arg(long)]
    key: Option<String>,
}

#[derive(Clone, Serialize)]
struct Seat {
    carriage: String,
    seat: String,
}

fn seat(text: &str) -> Result<Seat, &'static str> {
    let (carriage, seat) = text
        .rsplit_once('/')
        .ok_or("expected a carriage and a seat, such as B/12A")?;
    Ok(Seat {
        carriage: carriage.to_owned(),
        seat: seat.to_owned(),
    })
}

pub(super) async fn run(api: &Api, args: Args, json: bool) -> anyhow::Result<()> {
    let path = format!("{}/blocks", admin_path(&args.id));
    if args.list {
        print(&api.list::<Value>(&path).await?, json)
    } else if args.lift.is_empty() {
        take(api, &path, &args, json).await
    } else {
        lift(api, &path, &args.lift, json).await
    }
}

/// Each block is all or nothing. If one is refused, those before it stay, and are printed.
async fn take(api: &Api, path: &str, args: &Args, json: bool) -> anyhow::Result<()> {
    let requests = requests(&current(api, &args.id).await?, args)?;
    let key = args.terms.key.clone().unwrap_or_else(api::new_key);

    let mut blocks = Vec::new();
    for (number, request) in requests.iter().enumerate() {
        match api.post_once(path, request, &format!("{key}-{number}")).await {
            Ok(block) => blocks.push(block),
            Err(error) if blocks.is_empty() => return Err(error.context(format!("cannot block in {}", args.id))),
            Err(error) => {
                print(&blocks, json)?;
                return Err(error.context(format!(
                    "only the first {} were blocked",
                    blocks.len() * MAX_ITEMS as usize
                )));
            }
        }
    }
    print(&blocks, json)
}

fn requests(sale: &Value, args: &Args) -> anyhow::Result<Vec<Value>> {
    let terms = &args.terms;
    let mut request = json!({"class": terms.class, "note": terms.note, "until": terms.until});
    for (field, stop) in [("from", &terms.from), ("to", &terms.to)] {
        if let Some(stop) = stop {
            request[field] = stops::find(sale, stop)?.into();
        }
    }

    if let Some(first) = args.seats.first() {
        if terms.class.is_none() {
            let (class, _) = find_carriage(sale, &first.carriage)?;
            request["class"] = sale["classes"][class]["id"].clone();
        }
        request["seats"] = json!(args.seats);
        return Ok(vec![request]);
    }

    let quantity = args.quantity.unwrap_or(1);
    let block_after = |taken: u32| {
        let mut request = request.clone();
        request["quantity"] = MAX_ITEMS.min(quantity - taken).into();
        request
    };
    Ok((0..quantity).step_by(MAX_ITEMS as usize).map(block_after).collect())
}

async fn lift(api: &Api, path: &str, blocks: &[ReservationId], json: bool) -> anyhow::Result<()> {
    let mut lifted: Vec<Value> = Vec::new();
    for block in blocks {
        let answer = api.call(Method::DELETE, &format!("{path}/{block}"), None).await;
        lifted.push(answer.with_context(|| format!("cannot lift {block}"))?);
        if !json {
            output::line(format_args!("Lifted {block}."))?;
        }
    }
    if json { output::json(&lifted) } else { Ok(()) }
}

fn print(blocks: &[Value], json: bool) -> anyhow::Result<()> {
    if json {
        return output::json(&blocks);
    }
    if blocks.is_empty() {
        return output::line("There are no blocks.");
    }
    let mut rows = vec![["BLOCK", "CLASS", "FROM", "TO", "ITEMS", "UNTIL", "NOTE"].map(String::from)];
    for block in blocks {
        let [id, class, until, note] = ["id", "class", "until", "note"].map(|field| text(&block[field]));
        let [from, to] = ["from", "to"].map(|end| text(&block[end]["name"]));
        rows.push([id, class, from, to, items(entries(&block["items"])), until, note]);
    }
    output::table(&rows)
}

/// A train's seats by name, and units by their number.
fn items(items: &[Value]) -> String {
    let name = |item: &Value| Some(format!("{}/{}", item["carriage"].as_str()?, item["seat"].as_str()?));
    let seats: Option<Vec<String>> = items.iter().map(name).collect();
    seats.map_or_else(|| items.len().to_string(), |seats| seats.join(" "))
}
