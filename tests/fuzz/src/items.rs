//! Stored items, through the store's public methods. An input is an item in DynamoDB's JSON and, on the
//! next line, its `doc` without the escapes. It takes the place of the dump's item with the same key.

use berth_domain::{
    Reservation, Span,
    audit::Books,
    reservation::{RefundRequest, Requester, State},
    sale::RateLimit,
    search::MaxAge,
};
use berth_engine::{
    Cursor, Engine, Error, Paging, Result, availability, cancel::cancel, catalog, refund::refund, sell::Entrant,
};
use berth_store::ItemKind;
use serde_json::{Value, json};

use crate::{NOW, cursor, dump, reservation, secret, table::Table, two_parts};

/// More than any list of the dump has.
const MAX_PAGES: usize = 200;

/// The dump's items that some reader gets to.
pub(crate) fn seeds() -> Vec<String> {
    let seed = |item: &Value| {
        let mut item = item.clone();
        let doc = item
            .as_object_mut()
            .and_then(|item| item.remove("doc"))
            .unwrap_or_default();
        format!("{item}\n{}", doc["S"].as_str().unwrap_or_default())
    };
    dump::items()
        .filter(|item| !readers(dump::key(item)).is_empty())
        .map(seed)
        .collect()
}

pub(crate) fn run(input: &[u8]) -> bool {
    let (attributes, doc) = two_parts(input);
    let Ok(mut item @ Value::Object(_)) = serde_json::from_slice(attributes) else {
        return false;
    };
    if !doc.is_empty() {
        item["doc"] = json!({"S": String::from_utf8_lossy(doc)});
    }
    let key = dump::key(&item);
    if !dump::items().any(|stored| dump::key(stored) == key) {
        return false;
    }
    let format = item["v"]["N"].as_str().and_then(|format| format.parse::<u64>().ok());
    let newer = format > Some(ItemKind::of(key[0], key[1]).newest_format());
    let table = Table::with(item.clone());
    let mut accepted = true;
    for reader in readers(key) {
        let outcome = table.serve(async |engine| read(engine, reader, key).await);
        let understood = matches!(outcome, Ok(()) | Err(Error::Refused(_)));
        assert!(
            !(newer && table.was_read() && understood),
            "{reader} read an item of a newer format"
        );
        accepted &= understood;
    }
    accepted
}

fn readers([pk, sk]: [&str; 2]) -> &'static [&'static str] {
    match pk.split('#').next().unwrap_or_default() {
        "buyer" if !sk.starts_with("count#") => &["reservation"],
        "buyer" | "passenger" => &["release"],
        "seats" => &["sell", "audit"],
        "directory" => &["sell"],
        "rate" => &["rate"],
        "sale" => &["sale"],
        "sales" => &["sales"],
        "station" | "stations" => &["stations"],
        "departures" => &["journeys"],
        "orders" => &["orders"],
        "refunds" => &["refunds"],
        _ => &[],
    }
}

async fn read(engine: &Engine, reader: &str, [pk, sk]: [&str; 2]) -> Result<()> {
    match reader {
        "reservation" => {
            let found = stored()
                .find(|stored| sk.ends_with(&stored.id.to_string()))
                .expect("it is in the dump");
            let found = engine.store.reservation(found.id).await?;
            reservation::check(&found);
            release(engine, found).await
        }
        "release" => {
            let concerns = |stored: &Reservation| {
                let mut names = stored
                    .trips()
                    .into_iter()
                    .map(|trip| trip.document)
                    .chain([stored.buyer.digest()]);
                names.any(|name| pk.ends_with(&name))
            };
            let Some(found) = stored().find(concerns) else {
                return Ok(());
            };
            release(engine, found).await
        }
        "rate" => {
            let Some(found) = stored().find(|stored| pk.contains(&stored.buyer.digest())) else {
                return Ok(());
            };
            let limit = RateLimit {
                requests: 2,
                seconds: 3600,
            };
            let sale = &found.first().sale;
            let Some(window) = engine.store.start_window(&found.buyer, sale, limit, NOW).await?.window else {
                return Ok(());
            };
            engine
                .store
                .count_in_window(&found.buyer, sale, limit, window)
                .await
                .map(drop)
        }
        "sale" => {
            let sale = catalog::sale(engine, &pk.trim_start_matches("sale#").parse()?).await?;
            sale.stocks().for_each(|stock| crate::layout::check_plan(stock.plan));
            berth_domain::door::admit(&sale, &"ann".parse()?, &secret("l"), NOW);
            Ok(())
        }
        "sell" => sell(engine, pk.split('#').nth(1).unwrap_or_default()).await,
        "audit" => audit(engine, pk.split('#').nth(1).unwrap_or_default()).await,
        list => {
            let mut at = Cursor::default();
            for _ in 0..MAX_PAGES {
                let Some(next) = cursor::page(engine, list, &at).await? else {
                    return Ok(());
                };
                at = next;
            }
            panic!("the list of {list} does not end")
        }
    }
}

fn stored() -> impl Iterator<Item = Reservation> {
    reservation::seeds()
        .into_iter()
        .filter_map(|doc| reservation::read(doc.as_bytes()))
}

/// Gives a reservation's seats back, which reads them, its buyer's count and its passengers' journeys.
async fn release(engine: &Engine, reservation: Reservation) -> Result<()> {
    let released = match reservation.state {
        State::Held => cancel(engine, reservation).await?,
        _ => refund(engine, reservation, &RefundRequest::default(), Requester::Operator).await?,
    };
    assert_eq!(released.live_items().count(), 0);
    Ok(())
}

async fn sell(engine: &Engine, sale: &str) -> Result<()> {
    let sale = catalog::sale(engine, &sale.parse()?).await?;
    let stock = sale.stock(None)?;
    assert!(
        availability::count(engine, &sale, &[stock], Span::UNIT, MaxAge::default()).await?[0]
            .seats
            .available
            <= stock.plan.seats()
    );

    let entrant = Entrant {
        buyer: &"new".parse()?,
        sale: sale.id(),
        key: Some("key"),
        url_expires_at: NOW.plus_seconds(1),
        document_key: &secret("d"),
    };
    berth_engine::sell::sell(
        engine,
        &entrant,
        &|_, _| Ok(entrant.url_expires_at),
        br#"{"passengers": [{"name": "New", "document": "N1"}]}"#,
    )
    .await
    .map(drop)
}

/// The first page of evidence, which has the seats and those who own them.
async fn audit(engine: &Engine, sale: &str) -> Result<()> {
    let sale = catalog::sale(engine, &sale.parse()?).await?;
    let mut books = Books::default();
    books.extend(engine.store.evidence(&sale, &Paging::first(100)).await?.items);
    assert!(
        books.report(sale.id().clone(), None).ok,
        "one pass alone can prove no damage"
    );
    Ok(())
}
