//! Whole definitions, and selling from them. An input is a definition and, on the next line, a sell request.

use std::collections::BTreeSet;

use berth_domain::{
    Block, Definition, Reservation, ReservationId, Sale, Seat, door, json,
    picking::pick,
    wish::{MAX_ITEMS, SellRequest, Wish},
};
use berth_engine::Dice;
use berth_web::views::SaleView;
use serde_json::json;

use crate::{NOW, layout::check_plan, reservation, secret, two_parts};

pub(crate) fn seeds() -> Vec<String> {
    let train = json!({
        "kind": "train", "name": "Loop", "currency": "CNY", "opens_at": "2030-01-01T09:00:00+08:00", "real_name": true,
        "refund_fee_percent": 5, "limit_per_buyer": 4, "hold_seconds": 600,
        "stops": [
            {"name": "北京南", "code": "VNP", "departs_at": "2030-06-01T09:00:00+08:00", "alight": false},
            {"name": "Côte Bleue"},
            {"name": "Straße", "arrives_at": "2030-06-01T03:00:00Z", "departs_at": "2030-06-01T03:02:00Z"},
            {"name": "北京南", "arrives_at": "2030-06-01T12:00:00+08:00", "board": false},
        ],
        "classes": [{
            "id": "second", "leg_fares": [100, 0, 250], "fares": [{"from": 0, "to": 2, "amount": 90}],
            "carriages": [{"name": "1", "seats": 12, "layout": "ABC_DF"}, {"name": "2", "seats": 70}],
        }],
    });
    let goods = json!({
        "kind": "goods", "name": "Drop", "currency": "EUR", "opens_at": NOW, "closes_at": "2031-01-01T00:00:00Z",
        "spread_seconds": 10, "challenge": "altcha", "rate_limit": {"requests": 5, "seconds": 60}, "limit_per_buyer": 0,
        "classes": [{"id": "a", "stock": 65, "price": 1999}, {"id": "free", "stock": 1, "price": 0}],
    });
    let ann = json!({"name": "Ann", "document": "E 123-4567"});
    let bo = json!({"name": "小蒋", "document": "7"});
    [
        (
            &train,
            json!({"from": "vnp", "to": "STRASSE", "passengers": [ann, bo], "preference": "window"}),
        ),
        (
            &train,
            json!({"from": "cote bleue", "to": 3, "passengers": [ann], "seats": [{"carriage": "1", "seat": "3b"}]}),
        ),
        (&goods, json!({"class": "a", "quantity": 3})),
        (&goods, json!({"class": "free"})),
    ]
    .map(|(definition, request)| format!("{definition}\n{request}"))
    .into()
}

pub(crate) fn run(input: &[u8]) -> bool {
    let (definition, request) = two_parts(input);
    let Some(sale) = define(definition) else { return false };
    let wish = json::parse::<SellRequest>(request).and_then(|request| request.resolve(&sale, &secret("d")));
    wish.inspect(|wish| sell(&sale, wish)).is_ok()
}

/// A definition that parses must make a sound sale, and be the same once it has been stored and read.
pub(crate) fn define(bytes: &[u8]) -> Option<Sale> {
    let definition = Definition::parse(bytes).ok()?;
    assert_eq!(
        Definition::parse(json!(definition).to_string().as_bytes()).as_ref(),
        Ok(&definition)
    );
    let sale = Sale::new("s".parse().ok()?, definition).expect("a definition that parses makes a sale");
    sale.stocks().for_each(|stock| check_plan(stock.plan));
    let admission = door::admit(&sale, &"ann".parse().ok()?, &secret("l"), NOW);
    assert!(admission != door::Admission::Enter || json!(SaleView::new(&sale, NOW))["state"] == "open");
    Some(sale)
}

/// Sells from an empty train.
fn sell(sale: &Sale, wish: &Wish) {
    let plan = sale
        .stock(Some(&wish.class))
        .expect("a wish names a class of its sale")
        .plan;
    assert!((1..=MAX_ITEMS).contains(&wish.quantity) && wish.span.end() <= plan.legs().into());
    if wish.check(sale, NOW).is_err() {
        return;
    }
    let empty = |number| {
        let seats = plan.seats_of(number);
        Block {
            number,
            first: seats.start,
            seats: vec![Seat::default(); seats.len()],
            damage: Default::default(),
        }
    };
    let blocks: Vec<_> = (0..plan.blocks().min(3)).map(empty).collect();
    let dice = Dice::seeded(0);
    let picked = dice.roll(|rng| pick(plan, &blocks, wish, rng));
    assert_eq!(
        picked.is_some(),
        blocks.iter().map(|block| block.seats.len()).sum::<usize>() >= wish.quantity
    );
    let Some(picked) = picked else { return };
    let seats = if wish.seats.is_empty() {
        &picked.seats
    } else {
        &wish.seats
    };
    assert_eq!(
        seats
            .iter()
            .filter(|seat| **seat < plan.seats())
            .collect::<BTreeSet<_>>()
            .len(),
        wish.quantity
    );

    let (id, buyer) = (
        ReservationId::from_bytes([1; ReservationId::BYTES]),
        "ann".parse().expect("a buyer"),
    );
    let mut won = dice
        .roll(|rng| Reservation::draft(id, buyer, sale, wish, NOW, rng))
        .expect("a wish has a draft");
    won.segments.head.seat(plan, seats);
    assert!(won.amount() < 1 << 53, "every client can read the amount");
    reservation::check(&won);
}
