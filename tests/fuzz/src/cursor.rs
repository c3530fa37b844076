//! Cursors, and what each list makes of one that a client forged. An input is the list's name and,
//! on the next line, what the cursor encodes.

use berth_domain::{Refusal, Span, search::MaxAge};
use berth_engine::{Cursor, Engine, Error, Paging, Result, browse, connections, seat_map, stations};
use data_encoding::BASE64URL_NOPAD;

use crate::{dump, table::Table, two_parts};

const LISTS: [&str; 10] = [
    "sales",
    "stations",
    "journeys",
    "connections",
    "reservations",
    "orders",
    "refunds",
    "evidence",
    "owners",
    "seats",
];

pub(crate) fn seeds() -> Vec<String> {
    let more = [
        "sales\n0:drop",
        "stations\n0:stop 1",
        "connections\n0:1900086400000 0",
        "seats\n40:",
        "owners\n71:",
        "orders\n15:3",
        "evidence\n2:",
    ];
    LISTS
        .iter()
        .map(|list| format!("{list}\n0:"))
        .chain(more.map(String::from))
        .collect()
}

pub(crate) fn run(input: &[u8]) -> bool {
    let (list, content) = two_parts(input);
    parse(&String::from_utf8_lossy(content));
    let Some(cursor) = parse(&BASE64URL_NOPAD.encode(content)) else {
        return false;
    };
    match Table::default().serve(async |engine| page(engine, &String::from_utf8_lossy(list), &cursor).await) {
        Ok(next) => {
            assert_ne!(next.as_ref(), Some(&cursor), "a list must move on");
            assert_eq!(next.as_ref().and_then(|next| parse(&next.to_string())), next);
            true
        }
        Err(Error::Refused(Refusal::Invalid(_) | Refusal::NotFound(_))) => false,
        Err(error) => panic!("a cursor is the client's mistake at worst, and this one gave: {error}"),
    }
}

fn parse(text: &str) -> Option<Cursor> {
    let cursor: Cursor = text.parse().ok()?;
    assert_eq!(cursor.to_string().parse().as_ref(), Ok(&cursor));
    Some(cursor)
}

/// Reads a page of one of the dump's lists, and returns where the next one starts.
pub(crate) async fn page(engine: &Engine, list: &str, cursor: &Cursor) -> Result<Option<Cursor>> {
    let store = &engine.store;
    let paging = &Paging {
        cursor: cursor.clone(),
        limit: 50,
    };
    let train = dump::train();
    let stocks = train.stocks_of(None)?;
    let search = |from| browse::Search {
        from,
        to: "Stop 3",
        date: train.departure(0).expect("the train has times").date(),
        max_age: MaxAge::default(),
    };
    Ok(match list {
        "sales" => browse::sales(engine, &Default::default(), paging).await?.next,
        "stations" => {
            stations::suggest(engine, "zro", &Paging::first(50)).await?;
            stations::suggest(engine, "st", paging).await?.next
        }
        "journeys" => browse::journeys(engine, &search("zro"), paging).await?.next,
        "connections" => connections::find(engine, &search("Stop 0"), 10, paging).await?.next,
        "reservations" => store.reservations_of(&"party".parse()?, paging).await?.next,
        "orders" => store.orders(&train, paging).await?.next,
        "refunds" => store.owed_refunds(paging).await?.next,
        "evidence" => store.evidence(&train, paging).await?.next,
        "owners" => seat_map::owners(engine, &stocks, paging).await?.next,
        "seats" => {
            seat_map::free_seats(engine, &train, &stocks, Span::UNIT, paging)
                .await?
                .0
                .next
        }
        _ => return Err(Refusal::NotFound("list").into()),
    })
}
