//! Two sales for each seed, small enough to sell out and large enough to span blocks and directory pages.

use anyhow::ensure;
use serde_json::{Value, json};

use crate::{OPERATOR, Weather, World, journal::Offer, sales};

/// A sale's classes. Both number their seats from 0, so only the class tells two seats apart.
pub(super) type Sale = Vec<Offer>;

pub(super) async fn define(world: &World) -> anyhow::Result<Vec<Sale>> {
    let weather = &world.weather;
    let sales = [large(weather), small(weather)].map(|offer| perhaps_with_first_class(weather, offer));
    for sale in &sales {
        let id = sale[0].sale;
        let line = format!("PUT /v1/admin/sales/{id}");
        let answer = world.insist(OPERATOR, &line, &definition(weather, sale)).await;
        ensure!(answer.outcome() == "ok", "{id} was not defined: {}", answer.body);
    }
    Ok(sales.into())
}

fn offer(sale: &'static str, seats: usize, carriages: usize, legs: usize) -> Offer {
    Offer {
        sale,
        class: "second",
        seats,
        carriages,
        legs,
        price: 999,
        limit: 0,
        fee_percent: 10,
        real_name: false,
    }
}

fn large(weather: &Weather) -> Offer {
    match weather.between(0..=9) {
        0 => offer("long", 7 * 33, 7, 128),
        1..=4 => offer("train", 2 * 36, 2, 3),
        _ => offer("goods", weather.between(60..=140), 0, 1),
    }
}

fn small(weather: &Weather) -> Offer {
    match weather.between(0..=2) {
        0 => Offer {
            limit: 3,
            ..offer("few", weather.between(3..=8), 0, 1)
        },
        kind => Offer {
            limit: 4,
            real_name: kind == 1,
            ..offer("railcar", 4, 1, 4)
        },
    }
}

fn perhaps_with_first_class(weather: &Weather, second: Offer) -> Sale {
    if weather.chance(0.5) {
        return vec![second];
    }
    let first = Offer {
        class: "first",
        seats: 4,
        carriages: second.carriages.min(1),
        price: 1500,
        ..second.clone()
    };
    vec![second, first]
}

fn definition(weather: &Weather, sale: &Sale) -> Value {
    let terms = &sale[0];
    let fields = json!({
        "classes": sale.iter().map(class).collect::<Vec<_>>(),
        "limit_per_buyer": terms.limit,
        "hold_seconds": weather.between(2..=8),
        "rate_limit": weather.chance(0.2).then(|| json!({"requests": 3, "seconds": 2})),
        "refundable": true,
        "refund_fee_percent": terms.fee_percent,
        "real_name": terms.real_name,
    });
    match terms.carriages {
        0 => sales::goods(0, &fields),
        _ => sales::train(0, 0, terms.legs, &fields),
    }
}

fn class(offer: &Offer) -> Value {
    if offer.carriages == 0 {
        return json!({"id": offer.class, "stock": offer.seats, "price": offer.price});
    }
    let carriage = |number| json!({"name": carriage_name(offer, number), "seats": offer.seats / offer.carriages, "layout": "AB_CD"});
    json!({
        "id": offer.class,
        "carriages": (1..=offer.carriages).map(carriage).collect::<Vec<_>>(),
        "leg_fares": vec![offer.price; offer.legs],
    })
}

pub(super) fn carriage_name(offer: &Offer, number: usize) -> String {
    format!("{}{number}", &offer.class[..1])
}
